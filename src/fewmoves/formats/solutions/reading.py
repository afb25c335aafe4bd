"""Reads one entry: finds its notation and its moves, and checks all that it claims."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, islice

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, Remedy, errors_at
from fewmoves.cards.moves import CELL_INDEX
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import WASTE_OPTIONS, Rules, make_rules
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats import remarks
from fewmoves.formats.boards.reading import board_from_text, check_rules
from fewmoves.formats.deal_numbers import find_deal, is_deal_number
from fewmoves.formats.remarks import HOME_FIRST_NOTE, SOLVED, UNSOLVABLE, TextClaim
from fewmoves.formats.solutions import fc_solve, klondike, short, spelled_out
from fewmoves.formats.solutions.counts import quick_play, split_off_numbers
from fewmoves.formats.solutions.entry import UNKNOWN_NOTATION, Body, Entry, unknown_notation
from fewmoves.formats.solutions.notations import NOTATIONS, SCOPES, load
from fewmoves.formats.solutions.positions import DECK_SIZES, read_position, split_opening_board
from fewmoves.formats.solutions.solution import NO_FORMAT, Written, check_length
from fewmoves.formats.text import Passage, TextLine
from fewmoves.formats.words import plural

# A planner's log may be long before its plan starts.
_SAMPLE_LINES = 5000
# As in "Deal 3 (73 moves): 5h 6h".
_LENGTH_NOTE = re.compile(r"\((\d{1,9}) moves?\)")
# Below so many cards, a line with that many moves home may be just a part of one solution.
_MIN_CARDS_OF_DEAL = 20
_FROM_WASTE = re.compile(r"S[\s,]++W[1-7F]\b|: the waste to ")
_STOCK = re.compile(r"^[ \t]*+(?:stock|talon|waste|foundations)\b", re.I | re.MULTILINE)
_PLAIN_MOVES = re.compile(r"(?:\s*+[0-9A-Za-m][0-9A-Za-r](?:[vx]\w\w?)?\b)*+\s*+")


class OtherBoardError(InputError):
    """The entry is for another board than the one that it was read against."""


def notation_of(passage: Passage, name: str) -> str:
    """Returns the notation's name, or "short" for any of those of two characters a move."""
    if name != "auto":
        return "short" if NOTATIONS[name].is_short else name
    if short.is_line_of_pairs(passage.text) or _PLAIN_MOVES.fullmatch(passage.text):
        return "short"
    for known, notation in NOTATIONS.items():
        if notation.text_test and load(notation.text_test)(passage.text):
            return known
    tests = {known: load(each.line_test) for known, each in NOTATIONS.items() if each.line_test}
    texts = (remarks.without_comment(line.text) for line in islice(passage.lines(), _SAMPLE_LINES))
    return next((known for text in texts for known, fits in tests.items() if fits(text)), "short")


def stated_rules(entry: Entry, rules: Rules, given: Collection[str]) -> Rules:
    """Returns the rules with the cells, or Klondike's options, that the entry is first to state."""
    unset = set(WASTE_OPTIONS if rules.kind == "klondike" else ["cells"]).difference(given)
    for subject, value, line in entry.claims:
        name = "cells" if subject == "cells used" and int(value) > rules.cells else subject
        if name in unset:
            unset.remove(name)
            with errors_at(line=line):
                rules = make_rules(**{**rules.options(), name: remarks.rule_value(value)})
    return rules


def format_of_deal(deal: TextClaim, rules: Rules) -> str:
    """Returns the deal's board format. Our tables list a deck in dealing order, with no label."""
    is_bare = rules.hides_cards and re.fullmatch(r"\w++(?: \w++)++", deal.value)
    return "golf" if is_bare else "line"


def board_of_deal(deal: TextClaim, rules: Rules) -> Board:
    """Returns the board that a claim names by its number or by its cards."""
    with errors_at(line=deal.line):
        if number := find_deal(rules, deal.value):
            return deal_board(rules, number)
        return board_from_text(deal.value, rules, format_of_deal(deal, rules))


def read_entry(
    entry: Entry, rules: Rules, board: Board | None, name: str, given: Collection[str] = DECK_SIZES
) -> tuple[Board, Written]:
    """Reads an entry, and checks that it agrees with itself, the rules and the board.

    Args:
        entry: One of those that `split_entries` yields.
        rules: The rules that it must keep to.
        board: The board that it must be for; None to take the one that it opens with.
        name: The name of its notation, or "auto".
        given: Those of DECK_SIZES that the board that it opens with may not change.

    Returns:
        The board, and the solution.

    Raises:
        OtherBoardError: It names another deal, or opens with another position.
        InputError: Some part of it is not understood, or contradicts another.
    """
    if entry.error:
        raise entry.error
    with errors_at(line=entry.passage.first_line if entry.is_one_line else None):
        open_sizes = set(DECK_SIZES).difference(given)
        fixed = (claim for claim in entry.claims if claim.subject not in open_sizes)
        check_rules("the solution", fixed, rules)
        name = entry.format if name == "auto" and entry.format else name
        notation = notation_of(entry.passage, name)
        if name == "auto" and notation == "short":
            notation = klondike.notation_of_moves(entry.passage, rules) or notation
        is_of_peer = notation in (klondike.MINIMAL, klondike.SOLVER)
        if rules.kind != "klondike" and (is_of_peer or _FROM_WASTE.search(entry.passage.text)):
            reason = f"these are moves of klondike, not {rules.game}"
            raise InputError(reason, Remedy("game", ("klondike",)))
        start, passage = _split_start(entry.passage, rules, notation, given)
        board = board or start
        if board is None:
            reason = "the solution does not say which deal it is for: give the board too"
            raise InputError(reason, line=entry.passage.first_filled_line())
        if start and not _is_same_position(start, board, is_in_order=notation != "dbm"):
            reason = f"the solution starts from another position than {board.name or 'this board'}"
            raise OtherBoardError(reason, line=entry.passage.first_filled_line())
        body = Body(passage, [*entry.claims])
        if passage is not entry.passage:
            body.claims += remarks.claims_in_titles(entry.passage)
        if name == "auto" and notation == "short" and _card_lines(passage, rules):
            notation = "cards"
        # A line such as "Intractable!" looks like fc-solve's, but may report on any game.
        if (known := notation if name == "auto" else name) in SCOPES and any(_data_lines(passage)):
            SCOPES[known].require(Problem(board))
        if notation == "short":
            written = _read_short(body, board, name)
        else:
            written = load(NOTATIONS[notation].reader)(body, board)
        check_length(len(written.moves))
        claims = list(dict.fromkeys(body.claims))
        check_rules("the solution", claims, board.rules)
        _check_deals(claims, board)
        rule = next((claim.value for claim in claims if claim.subject == "autoplay"), None)
        if rule:
            written = replace(written, autoplay=(rule,), may_omit_autoplay=False)
        if not written.moves and not written.broken:
            return board, _without_moves(entry, body, board, written.format, rule)
        return board, _with_claims_checked(claims, board, written)


def _split_start(
    passage: Passage, rules: Rules, notation: str, given: Collection[str]
) -> tuple[Board | None, Passage]:
    """Returns the position that the entry prints before its moves, and the text left to read."""
    if notation == "golf-pairs":
        return None, passage
    if notation in ("fc-solve", "dbm") and (
        start := fc_solve.first_position(passage, rules, given)
    ):
        return start, passage
    if notation == klondike.SOLVER and (result := klondike.SOLVER_RESULT.search(passage.text)):
        above, rest = passage.part(0, result.start()), passage.part(result.start())
        if any(_data_lines(above)):
            return read_position(above, rules, given, "auto"), rest
        return None, passage
    if notation in (klondike.MINIMAL, klondike.SOLVER) and not _STOCK.search(passage.text):
        # Their moves spell cards too, such as KD and 3H.
        return None, passage
    # A hole game's list of cards may also read as a deck, but then no moves follow it.
    may_be_moves = _card_lines(passage, rules) not in (0, rules.columns)
    try:
        start, rest = split_opening_board(passage, rules, given)
    except InputError:
        if not may_be_moves:
            raise
        return None, passage
    return (None, passage) if may_be_moves and not any(_data_lines(rest)) else (start, rest)


def _data_lines(passage: Passage) -> Iterator[str]:
    return (line.text for line in passage.lines() if not remarks.is_remark(line.text))


def _card_lines(passage: Passage, rules: Rules) -> int:
    """Counts the lines of a hole game's text that opens each with a card. Any other text has 0."""
    if rules.foundations != "hole":
        return 0
    opens = [*map(spelled_out.opens_with_card, _data_lines(passage))]
    return len(opens) if all(opens) else 0


def _is_same_position(start: Board, board: Board, *, is_in_order: bool) -> bool:
    if is_in_order:
        return replace(start, face_down=board.face_down) == board
    return sorted(start.columns) == sorted(board.columns) and set(start.cells) == set(board.cells)


def _check_deals(claims: Iterable[TextClaim], board: Board) -> None:
    for claim in claims:
        if claim.subject == "deal" and not is_deal_of(claim, board):
            deal = f"deal {claim.value}" if is_deal_number(claim.value) else "another board"
            raise OtherBoardError(f"the solution is for {deal}", line=claim.line)
        if claim.subject == "earlier deal" and is_deal_of(claim, board):
            reason = f"the solution starts from a later position of deal {claim.value}"
            raise OtherBoardError(reason, line=claim.line)


def is_deal_of(deal: TextClaim, board: Board) -> bool:
    """Whether the claim names this board."""
    with errors_at(line=deal.line):
        number = find_deal(board.rules, deal.value)
    if number and board.name == str(number):
        return True
    return board_of_deal(deal, board.rules) == board


def _without_moves(entry: Entry, body: Body, board: Board, name: str, rule: str | None) -> Written:
    """Returns the solution of an entry with no moves: a solver's failure, or a win by autoplay.

    `rule` is the autoplay rule that the entry states, if any.
    """
    name = entry.format or name
    if not board.cards_in_play():
        return Written(name, [])
    outcomes = {claim.value: claim.line for claim in body.claims if claim.subject == "outcome"}
    # With no moves below it, our comment on the cards that go home first is the whole solution.
    if note := next(entry.passage.matches(HOME_FIRST_NOTE), None):
        outcomes[SOLVED] = note[1]
    is_reported = bool(outcomes)
    for subject, value, line in body.claims:
        if subject == "length" and int(value) > 0:
            raise InputError(f"the length is given as {value}, but no moves follow", line=line)
        is_reported |= subject == "length"
    if SOLVED in outcomes:
        written = Written(name, [], (rule,) if rule else AUTOPLAY_RULES)
        if len(outcomes) == 1 and (play := quick_play(board, written)) and play.is_won:
            return replace(written, autoplay=(play.convention.autoplay,))
        raise InputError("the deal is called solved, but no moves follow", line=outcomes[SOLVED])
    if not is_reported:
        # Prose on the header's own line is about the deal. Any other may be an unknown notation.
        header_line = entry.deal.line if entry.deal and not entry.is_one_line else None
        if body.title and body.title.number != header_line:
            raise unknown_notation(body.title)
        if not entry.deal and not entry.is_one_line:
            raise InputError("no moves found", line=entry.passage.first_filled_line())
    is_lost = UNSOLVABLE in outcomes
    if is_lost:
        # A win with fewer cells is a win with more, but a loss is no loss.
        cells = (c._replace(subject="cells") for c in body.claims if c.subject == "cells used")
        check_rules("the claim", cells, board.rules)
    return Written(name, [], (rule or "none",), gave_up=True, claims_unsolvable=is_lost)


def _with_claims_checked(claims: Iterable[TextClaim], board: Board, written: Written) -> Written:
    """Checks the outcome and the length that an entry with moves claims, and notes its cells."""
    notes = []
    for subject, value, line in claims:
        if subject == "outcome" and value == UNSOLVABLE:
            raise InputError("the deal is called unsolvable, but the entry has moves", line=line)
        if subject == "length" and not _has_length(int(value), board, written):
            found = plural(len(written.moves), "move")
            raise InputError(f"the length is given as {value}, but there are {found}", line=line)
        if subject == "cells used" and int(value) < board.rules.cells:
            cells = plural(int(value), "cell")
            if (used := _most_cells_used(board, written)) > int(value):
                raise InputError(f"the solution says {cells}, but uses {used}", line=line)
            notes.append(f"the solution says {cells}, but {board.rules.cells} were allowed")
    return replace(written, notes=(*written.notes, *notes)) if notes else written


def _most_cells_used(board: Board, written: Written) -> int:
    play = quick_play(board, written)
    moves = [move for _, move in play.whole] if play else []
    changes = ((move.target in CELL_INDEX) - (move.source in CELL_INDEX) for move in moves)
    return max(accumulate(changes, initial=len(board.cells) - board.cells.count(None)))


def _has_length(length: int, board: Board, written: Written) -> bool:
    """Whether the length counts the written moves, or all the moves that they imply."""
    if length == len(written.moves):
        return True
    play = quick_play(board, written)
    return bool(play and play.is_exact_win and length in (len(play.whole), len(play.singles)))


def _short_words(body: Body) -> short.Words:
    text = body.passage.text
    if short.is_line_of_pairs(text):
        return short.Words(texts := text.split(), [body.passage.first_line] * len(texts))

    def without_length_notes(line: TextLine) -> TextLine:
        body.claims += (
            TextClaim("length", n, line.number) for n in _LENGTH_NOTE.findall(line.text)
        )
        return TextLine(line.number, _LENGTH_NOTE.sub(" ", line.text))

    lines = body.move_lines(
        lambda text: short.has_moves(_LENGTH_NOTE.sub(" ", text)), UNKNOWN_NOTATION
    )
    return short.words_of(map(without_length_notes, lines))


def _read_short(body: Body, board: Board, name: str) -> Written:
    words = _short_words(body)
    cards = board.count_in_play()
    if (
        words.lines[:1] != words.lines[-1:]
        and cards >= _MIN_CARDS_OF_DEAL
        and short.count_solutions(words, cards) > 1
    ):
        reason = "several lines each hold a whole solution; list their deals, or number the lines"
        raise InputError(reason, line=words.lines[-1])
    words, claims = split_off_numbers(words, board, name)
    body.claims += claims
    return short.read(words, board, name) if words.texts else Written(NO_FORMAT, [])
