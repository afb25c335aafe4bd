"""Pairs the solutions in a text with their boards, one at a time."""

import os
import pickle
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from fewmoves.cards.board import Board
from fewmoves.cards.deals import with_deal_name
from fewmoves.cards.errors import InputError, check_choice, errors_at, quote
from fewmoves.cards.moves import find_move
from fewmoves.cards.rules import Rules
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.card_names import find_card
from fewmoves.formats.deal_lists import DealKey, DealList, key_of_text
from fewmoves.formats.remarks import TextClaim
from fewmoves.formats.solutions.counts import quick_play
from fewmoves.formats.solutions.entry import Entry
from fewmoves.formats.solutions.notations import NOTATIONS
from fewmoves.formats.solutions.positions import DECK_SIZES
from fewmoves.formats.solutions.reading import (
    OtherBoardError,
    board_of_deal,
    format_of_deal,
    is_deal_of,
    read_entry,
    stated_rules,
)
from fewmoves.formats.solutions.solution import NO_FORMAT, Written
from fewmoves.formats.solutions.splitting import EmptyTextError, split_entries
from fewmoves.formats.text import TextSource, naming
from fewmoves.formats.words import plural
from fewmoves.paths import DEAL_IN_NAME

Pair = tuple[Board, Written]

_MAX_NAMED_MISSING = 100_000
# If a file opens with so many unreadable entries, the file is refused.
_MAX_LEADING_UNREADABLE = 1000
_MAX_TRACED_BOARDS = 20
_NO_DEAL_FIELD = "it is unclear which field gives the deal; name that field 'deal'"


@dataclass
class Pairing:
    """Solutions with their boards, read only as they are drawn.

    An entry that cannot be read is a `Written` with its `unreadable` set. If its board is unknown,
    it gets one with no columns.

    Attributes:
        pairs: To be iterated once. It raises `InputError` if the file as a whole is at fault, or
            if no entry can be read.
        missing: How many of the listed deals have no entry; known once `pairs` is exhausted.
        missing_deals: The first 100,000 of them.
        is_single: Whether there is just one pair. `pair_solutions` looks ahead to set it.
    """

    pairs: Iterator[Pair]
    missing: int = 0
    missing_deals: tuple[str, ...] = ()
    is_single: bool = False


def the_solution_for(board: Board, solution: TextSource | Sequence[str], notation: str) -> Written:
    """Returns the one solution for the board, from a text, a file or a list of moves.

    Raises:
        InputError: There is no such solution, there are several, or an entry that may be for the
            board cannot be read.
    """
    if not isinstance(solution, str | os.PathLike):
        found = ((word, move) for word in solution if (move := find_move(word)))
        moves = [move for word, move in found if word in (str(move), move.spelt(board.rules))]
        # In a hole game, 2C is a card and no move.
        has_cards = board.hole is not None and any(find_card(word) is not None for word in solution)
        if notation == "auto" and len(moves) == len(solution) and not has_cards:
            return Written("golf", moves)
        solution = text_of_moves(solution)
    with _naming(solution):
        first, count = None, 0
        for _, written in pair_with_board(board, solution, notation):
            if written.unreadable:
                raise written.unreadable
            first, count = first or written, count + 1
        if first is None or count > 1:
            raise InputError(f"there are {count} solutions for this board; give one")
        return first


def text_of_moves(moves: Sequence[str]) -> str:
    """Joins a list of moves. Those of several words, such as fc-solve's, each need a line."""
    return ("\n" if any(len(move.split()) > 1 for move in moves) else " ").join(moves)


def pair_with_board(board: Board, source: TextSource, notation: str) -> Iterator[Pair]:
    """Yields the solutions that are not for another board. It is an error if none is left."""
    return _checked(source, notation, _for_board(board, source, notation))


def _for_board(board: Board, source: TextSource, notation: str) -> Iterator[Pair]:
    first_other, is_found = None, False
    for entry in split_entries(source, notation):
        deal = entry.deal
        if deal and _is_another_deal(deal, board):
            reason = f"no solution is for this board; the first is for deal {quote(deal.value)}"
            first_other = first_other or InputError(reason, line=deal.line)
            continue
        pair = _read(entry, board.rules, board, notation)
        if isinstance(pair[1].unreadable, OtherBoardError) and not deal:
            first_other = first_other or pair[1].unreadable
            continue
        is_found = True
        yield pair
    if first_other and not is_found:
        raise first_other


def _is_another_deal(deal: TextClaim, board: Board) -> bool:
    try:
        return not is_deal_of(deal, board)
    except InputError:
        # An entry whose deal cannot be read is kept, since it may be for this board.
        return False


def pair_with_deals(
    rules: Rules,
    deals: DealList | None,
    source: TextSource,
    notation: str,
    given: Collection[str],
) -> Pairing:
    """Pairs each solution with the deal that it names, or with the board that it opens with.

    Args:
        rules: The rules of every deal.
        deals: The deals to take, or None for all. Solutions that name none go with these in order.
        source: The text of the solutions, or the path of their file.
        notation: The name of their notation, or "auto".
        given: The names of the rules that the user chose. If no deals are listed, an entry may
            state its own cells or draw, and its board may set the size of the deck, unless given.
    """
    pairing = Pairing(iter(()))
    if deals is None:
        pairs = _traced(_as_stated(rules, source, notation, given))
    else:
        pairs = _for_deals(deals, source, notation, pairing)
    pairing.pairs = _checked(source, notation, pairs)
    return pairing


def _as_stated(
    rules: Rules, source: TextSource, notation: str, given: Collection[str]
) -> Iterator[Pair]:
    for entry in split_entries(source, notation):
        try:
            own_rules = stated_rules(entry, rules, given)
            possible = _possible_deals(entry)
            if len(possible) > 1 or (possible and int(possible[0].value) < 1):
                raise InputError(_NO_DEAL_FIELD, line=possible[0].line)
            deal = possible[0] if possible else entry.deal
            board = board_of_deal(deal, own_rules) if deal else None
        except InputError as error:
            yield _unreadable(error, rules)
        else:
            sizes = DECK_SIZES if board else given
            pair = _read(entry, own_rules, board, notation, sizes, is_guessed=bool(possible))
            yield _unless_dealt_otherwise(pair, deal) if deal else pair


def _unless_dealt_otherwise(pair: Pair, deal: TextClaim) -> Pair:
    """Refuses moves that fail on a bare deck of a game that programs deal in several orders."""
    board, written = pair
    if format_of_deal(deal, board.rules) != "golf" or not written.moves:
        return pair
    play = quick_play(board, written)
    if play and (play.is_won or not play.error):
        return pair
    game = board.rules.game.title()
    reason = (
        f"the moves do not fit this deck in PySolFC's order, and programs deal {game} in others"
    )
    return _unreadable(InputError(f"{reason}; give the board too", line=deal.line), board.rules)


def _traced(pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Finds the deal number of each unnamed board, unless there are too many to afford that."""
    first = list(islice(pairs, _MAX_TRACED_BOARDS + 1))
    if len(first) <= _MAX_TRACED_BOARDS:
        first = [
            (with_deal_name(board) if board.columns else board, written) for board, written in first
        ]
    yield from chain(first, pairs)


def _for_deals(
    deals: DealList, source: TextSource, notation: str, pairing: Pairing
) -> Iterator[Pair]:
    """Yields the pairs of the listed deals, and then gives `pairing` the missing ones."""
    present: set[DealKey] = set()
    entries = split_entries(source, notation, by_line=len(deals) > 1)
    for key, entry in _with_keys(entries, deals):
        if key is None:
            yield _read(entry, deals.rules, None, notation)
        else:
            present.add(key)
            yield _read(entry, deals.rules, board_from_text(str(key), deals.rules), notation)
    _note_missing(pairing, deals, present)


def _with_keys(entries: Iterator[Entry], deals: DealList) -> Iterator[tuple[DealKey | None, Entry]]:
    """Yields each entry for a listed deal with its key, and each with an error but no deal.

    An entry that names no deal goes with the one at its place in the list, but only while all the
    entries above it have followed the list too.
    """
    first = list(islice(entries, 2))
    entries = chain(first, entries)
    is_unnamed = not any(entry.deal for entry in first) and not all(entry.error for entry in first)
    due_keys = iter(deals)
    for entry in _counted(entries, len(deals)) if is_unnamed else entries:
        due, key = next(due_keys, None), None
        if entry.deal:
            try:
                with errors_at(line=entry.deal.line):
                    name = format_of_deal(entry.deal, deals.rules)
                    key = deals.own_key(key_of_text(deals.rules, entry.deal.value, name))
            except InputError as error:
                entry = entry._replace(error=error)
        elif is_unnamed or (not entry.error and (entry.claims or entry.passage.text)):
            key = due
        if key is None or key != due:
            due_keys = iter(())
        if key is None:
            reason = "the solution does not say which deal it is for"
            yield None, entry if entry.error else Entry.refused(reason, entry.passage.first_line)
        elif key == due or key in deals:
            yield key, entry


def _counted(entries: Iterator[Entry], deals: int) -> Iterator[Entry]:
    """Yields entries that go with the deals in order, once it is sure that they are as many.

    With one too few or too many, those after it would be judged against the wrong deals. Meanwhile
    the entries wait on disk, since a pipe cannot be read twice.
    """
    with tempfile.SpooledTemporaryFile(max_size=1 << 22) as spool:
        count = 0
        for entry in entries:
            pickle.dump(entry, spool)
            count += 1
        if count != deals:
            raise InputError(
                f"{plural(count, 'solution')} for {plural(deals, 'deal')}; "
                "start each line with its deal's number and a colon"
            )
        spool.seek(0)
        yield from (pickle.load(spool) for _ in range(count))


def _possible_deals(entry: Entry) -> list[TextClaim]:
    return [claim for claim in entry.claims if claim.subject == "possible deal"]


def _require_right_board(entry: Entry, board: Board, written: Written, *, is_guessed: bool) -> None:
    """Refuses a record whose deal may be in a field such as `id`, unless the board is surely right.

    It is if the moves win it, or if the user named the board and the field agrees.
    """
    possible = _possible_deals(entry)
    if not possible:
        return
    agrees = any(board.name.endswith(f"deal {claim.value}") for claim in possible)
    if not is_guessed and (agrees or written.gave_up):
        return
    play = quick_play(board, written) if written.moves else None
    if not (play and play.is_won):
        raise InputError(_NO_DEAL_FIELD, line=possible[0].line)


def is_pattern(source: FilePath) -> bool:
    """Whether the name stands for a file for each deal. A string may also be solutions' text."""
    name = os.fspath(source)
    if "\n" in name or name.lstrip().startswith(('{"', "[")):
        return False
    return bool(DEAL_IN_NAME.search(name)) and not os.path.exists(name)


def pair_with_files(deals: DealList, pattern: str, notation: str) -> Pairing:
    """Pairs each deal with the solution in its own file, such as `out/{}.sol`."""
    _check_notation(notation)

    def pairs() -> Iterator[Pair]:
        present: set[DealKey] = set()
        for index, deal in enumerate(deals.distinct(), 1):
            # A deck line goes by its place in the list.
            path = _name_for(str(index if " " in str(deal) else deal), pattern)
            if os.path.lexists(path):
                present.add(deal)
                board = board_from_text(str(deal), deals.rules)
                yield board, _solution_in(Path(path), board, notation)
            if index - len(present) > _MAX_NAMED_MISSING:
                raise InputError(
                    f"over {_MAX_NAMED_MISSING:,} of the deals have no file {quote(pattern)}"
                )
        _note_missing(pairing, deals, present)

    pairing = Pairing(pairs())
    return pairing


def _name_for(label: str, pattern: str) -> str:
    return DEAL_IN_NAME.sub(lambda match: label.zfill(int(match[1] or 0)), pattern)


def _solution_in(path: Path, board: Board, notation: str) -> Written:
    """Returns the solution in a deal's own file. An empty file means that the solver gave up."""
    try:
        return the_solution_for(board, path, notation)
    except EmptyTextError:
        return Written(NO_FORMAT, [], gave_up=True)
    except InputError as error:
        return _unreadable(error, board.rules)[1]


def _note_missing(pairing: Pairing, listed: DealList, present: set[DealKey]) -> None:
    deals = listed.distinct()
    absent = islice((str(key) for key in deals if key not in present), _MAX_NAMED_MISSING)
    pairing.missing = len(deals) - len(present)
    pairing.missing_deals = tuple(key if len(key) < 30 else f"{key[:15]}..." for key in absent)


def _read(
    entry: Entry,
    rules: Rules,
    board: Board | None,
    notation: str,
    given: Collection[str] = DECK_SIZES,
    *,
    is_guessed: bool = False,
) -> Pair:
    try:
        pair = read_entry(entry, rules, board, notation, given)
        _require_right_board(entry, *pair, is_guessed=is_guessed)
    except InputError as error:
        return _unreadable(error, rules, None if is_guessed else board)
    return pair


def _unreadable(error: InputError, rules: Rules, board: Board | None = None) -> Pair:
    # The error outlives the reading, and must not keep the text alive.
    error.__traceback__ = error.__context__ = None
    return board or Board(rules, ()), Written(NO_FORMAT, [], unreadable=error)


def _checked(source: TextSource, notation: str, pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Yields the pairs, unless none can be read: the input is then at fault, and no verdict due."""
    _check_notation(notation)
    with _naming(source):
        held: list[Pair] = []
        for pair in islice(pairs, _MAX_LEADING_UNREADABLE):
            held.append(pair)
            if not pair[1].unreadable:
                break
        if held and held[-1][1].unreadable:
            raise held[0][1].unreadable or held[-1][1].unreadable
        # An entry with no moves is in the notation of those above it.
        usual = NO_FORMAT if notation == "auto" else notation
        for board, written in chain(held, pairs):
            if written.moves:
                usual = written.format
            yield board, replace(written, format=usual) if written.format == NO_FORMAT else written


def _check_notation(notation: str) -> None:
    check_choice("solution format", notation, ("auto", *NOTATIONS))


def _naming(source: TextSource) -> AbstractContextManager[None]:
    return nullcontext() if isinstance(source, str) else naming(source)
