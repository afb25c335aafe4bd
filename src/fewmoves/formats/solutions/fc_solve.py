"""The output of fc-solve in each of its modes, of its dbm solver, and of black-hole-solve."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move, place_name
from fewmoves.cards.rules import Rules
from fewmoves.formats.remarks import is_title
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.entry import Body
from fewmoves.formats.solutions.positions import (
    POSITION_LINE,
    Piles,
    piles_of,
    positions_in,
    read_position,
)
from fewmoves.formats.solutions.solution import (
    ANY_CELL,
    ANY_COLUMN,
    ANYWHERE,
    IMPLIED,
    LISTED,
    Written,
)
from fewmoves.formats.solutions.spelled_out import NamedMove, from_named_moves
from fewmoves.formats.text import Passage, TextLine

# A run of the solver may print a banner or another opening, and always prints a result.
BANNER = r"(?:-=){11,}+-?"
OPENING = "Solved!|Success!"
RESULT = r"This game is solv|I could not solve|Iterations count exceeded|Unsolved!|Intractable!"
_OPENING = re.compile(f"{BANNER}|{OPENING}")
_RESULT = re.compile(RESULT, re.I)
_PHRASES = ("-=" * 11, *RESULT.lower().split("|"))
_SENTENCE = re.compile(
    r"move (a|\d{1,2}) cards? from (stack|freecell) (\d{1,2}) "
    r"to (?:(stack|freecell) (\d{1,2})|the foundations)\.?",
    re.I,
)
# In Simple Simon.
_REMOVAL = re.compile(r"move the sequence on top of stack (\d{1,2}) to the foundations\.?", re.I)
_ANY_SENTENCE = re.compile(
    r"move\s++(?:(?:a|\d++)\s++cards?\s++from\s++(?:stack|freecell)|the\s++sequence\s++on\s++top)"
)
_CARD_MOVED = re.compile(r"Info: Card moved is \w{2,3}", re.I)
_DIVIDER = re.compile(r"^[ \t]*+(?:==(?:\s*+=)*+|move[ :].*|\w++ \d++ -> .*)", re.I | re.MULTILINE)
_DBM_MOVE = re.compile(
    r"^[ \t]*+(Column|Freecell) (\d{1,2}) -> (Column|Freecell|Foundation) (\d{1,2})[ \t]*+$",
    re.MULTILINE,
)
# With -sn, it writes the numbers of two columns side by side, however many digits they have.
_TWO_COLUMNS = re.compile(r"(\d{2,4})(v\w)?", re.I)
_COMPLAINT = "is not a line of fc-solve's"


def is_fc_solve(text: str) -> bool:
    """Whether the text has a sentence or a phrase that only these solvers print."""
    # Searching in lower case is many times faster than a pattern that ignores case.
    lowered = text.lower()
    return any(phrase in lowered for phrase in _PHRASES) or bool(_ANY_SENTENCE.search(lowered))


def is_dbm(text: str) -> bool:
    return " -> " in text and bool(_DBM_MOVE.search(text))


def first_position(output: Passage, rules: Rules, given: Collection[str]) -> Board | None:
    """Returns the position from which the solver started, if it prints positions."""
    first = next(_positions(output, rules), None)
    return read_position(first, rules, given) if first else None


def _positions(output: Passage, rules: Rules) -> Iterator[Passage]:
    if rules.foundations == "hole":
        return iter(())
    opening = _OPENING.search(output.text)
    result = _RESULT.search(output.text)
    inner = output.part(opening.end() if opening else 0, result.start() if result else None)
    return positions_in(inner.split(_DIVIDER))


def read(body: Body, board: Board) -> Written:
    """Reads the moves, or infers them from the positions if it has no sentences for them."""
    rules = board.rules
    positions = _positions(body.passage, rules)
    first = next(positions, None)

    def is_output(text: str) -> bool:
        if first and POSITION_LINE.fullmatch(text):
            return True
        if rules.columns > 10 and _opens_with_two_columns(text):
            return True
        return bool(_CARD_MOVED.fullmatch(text) or _is_sentence(text) or short.has_moves(text))

    lines = [
        line
        for line in body.move_lines(is_output, _COMPLAINT)
        if not (first and POSITION_LINE.fullmatch(line.text)) and not _CARD_MOVED.match(line.text)
    ]
    if any(_is_sentence(line.text) for line in lines):
        spellings = [" ".join(line.text.split()) for line in lines]
        moves = [_sentence(line, rules) for line in lines]
        return replace(short.like_fc_solve("fc-solve", moves), spellings=spellings)
    words = short.words_of(lines)
    blocks = chain([first], positions) if first else ()
    seen, broken = _moves_between((piles_of(block, rules) for block in blocks), rules)
    if rules.columns > 10:
        words = words._replace(texts=[*_with_dashes(words, seen, rules)])
    written = short.standard_moves("fc-solve", words, rules)
    if not first:
        return replace(written, empty_column=short.empty_column_readings(words, "one"))
    if words.texts:
        return _with_counts(written, seen)
    return replace(short.like_fc_solve("fc-solve", seen), broken=broken)


def _opens_with_two_columns(text: str) -> bool:
    words = short.split_line(text, 1)
    is_numbers = [bool(_TWO_COLUMNS.fullmatch(word)) for word in words]
    return is_numbers[:1] == [True] and (is_numbers[-1] or short.is_move(words[-1]))


def _with_dashes(words: short.Words, seen: Sequence[Move], rules: Rules) -> Iterator[str]:
    """Parts the two columns of each move. Only the positions can tell 1-12 from 11-2."""
    names = COLUMN_NAMES[: rules.columns]
    for index, (word, line) in enumerate(zip(*words, strict=True)):
        match = _TWO_COLUMNS.fullmatch(word)
        splits = [(match[1][:cut], match[1][cut:]) for cut in (1, 2)] if match else []
        pairs = [pair for pair in splits if pair[0] in names and pair[1] in names]
        if len(pairs) > 1 and index < len(seen) and seen[index][:2] in pairs:
            pairs = [seen[index][:2]]
        readings = ["-".join(pair) for pair in pairs]
        if len(readings) > 1:
            reason = (
                f"{quote(word)} (move {index + 1}) could be {' or '.join(readings)}; "
                "run fc-solve without -sn and -snx, or without -m so that it prints the positions"
            )
            raise InputError(reason, line=line)
        yield readings[0] + (match[2] or "") if match and readings else word


def _is_sentence(text: str) -> bool:
    return text[:5].lower() in ("move ", "move\t")


def _sentence(line: TextLine, rules: Rules) -> Move:
    text = " ".join(line.text.split(maxsplit=12))
    if rules.foundations == "runs" and (removal := _REMOVAL.fullmatch(text)):
        return Move(_place("stack", removal[1], line.number), HOME)
    match = _SENTENCE.fullmatch(text)
    if not match or match[1] in ("0", "00"):
        raise InputError(f"{quote(line.text)} is not one of fc-solve's moves", line=line.number)

    source, target = (_place(match[i], match[i + 1], line.number) for i in (2, 4))
    if target == HOME and rules.foundations == "runs":
        reason = f"{quote(line.text)} is no move of {rules.game}, where only whole suits go home"
        raise InputError(reason, line=line.number)
    count = int(match[1]) if match[1].isdigit() else 1
    return Move(source, target, count)


def _place(kind: str | None, index: str, line: int, piles: Piles | None = None) -> str:
    """Returns our name for one of fc-solve's places, which must be among any given piles."""
    if kind is None or kind == "Foundation":
        return HOME
    names = CELL_NAMES if kind.lower() == "freecell" else COLUMN_NAMES
    if int(index) >= len(names) or (piles and names[int(index)] not in piles):
        raise InputError(f"there is no {kind.lower()} {index}", line=line)
    return names[int(index)]


def _moves_between(positions: Iterable[Piles], rules: Rules) -> tuple[list[Move], str | None]:
    """Returns the move from each position to the next, and the reason if they end early."""
    seen: list[Move] = []
    for before, after in pairwise(positions):
        move = _difference(before, after, rules)
        if move is None:
            return seen, "the next position does not follow from this one by one move"
        seen.append(move)
    return seen, None


def _with_counts(stated: Written, seen: Sequence[Move]) -> Written:
    """Takes the counts that short moves leave out from the moves that the positions show."""
    agreed = [
        b if a[:2] == b[:2] and not a.cards else a for a, b in zip(stated.moves, seen, strict=False)
    ]
    return replace(stated, moves=[*agreed, *stated.moves[len(agreed) :]])


def _difference(before: Piles, after: Piles, rules: Rules) -> Move | None:
    changed = [name for name in before if before[name] != after[name]]
    changed.sort(key=lambda name: len(after[name]) - len(before[name]))
    if len(changed) not in (1, 2):
        return None
    source, target = (*changed, HOME)[:2]
    moved = before[source][len(after[source]) :]
    if not moved or before[source] != after[source] + moved:
        return None
    if target == HOME:
        return Move(source, HOME) if len(moved) == rules.cards_home_at_once() else None
    return Move(source, target, len(moved)) if after[target] == before[target] + moved else None


def read_dbm(body: Body, board: Board) -> Written:
    """Reads the dbm solver's output.

    The solver re-sorts its columns, so a move's numbers hold only in the position above it.
    """
    lines = body.move_lines(
        lambda text: _DBM_MOVE.fullmatch(text) or POSITION_LINE.fullmatch(text),
        _COMPLAINT,
        is_title,
    )
    moves = [(match, line) for line, text in lines if (match := _DBM_MOVE.fullmatch(text))]
    blocks = _positions(body.passage, board.rules)
    first = next(blocks, None)
    if first is None:
        raise InputError("the dbm solver's moves mean nothing without its positions")
    before, broken = piles_of(first, board.rules), None
    steps = []
    for match, line in moves:
        source, target = (_place(match[i], match[i + 1], line, before) for i in (1, 3))
        if not before.get(source):
            broken = f"{place_name(source)} is empty in the position above it"
            break
        block = next(blocks, None)
        after = piles_of(block, board.rules) if block else before
        move = Move(ANYWHERE, _by_content(target, before), IMPLIED)
        homes = frozenset(_cards(before) - _cards(after))
        steps.append(NamedMove(move, before[source][-1], match[0], homes))
        before = after
    return replace(from_named_moves("dbm", steps), autoplay=(LISTED,), broken=broken)


def _by_content(target: str, piles: Piles) -> str:
    """Names a target by what it holds, which no order of the columns changes."""
    if target not in COLUMN_NAMES:
        return HOME if target == HOME else ANY_CELL
    return card_name(piles[target][-1]) if piles[target] else ANY_COLUMN


def _cards(piles: Piles) -> set[Card]:
    return {card for pile in piles.values() for card in pile}
