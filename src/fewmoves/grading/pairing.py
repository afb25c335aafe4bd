"""Finds the solutions in a text, and the board that each is for."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board, identify
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import find_move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Rules, make_rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.deal_lists import DealKey, DealList, key_of_text
from fewmoves.formats.solutions.reading import read_solutions
from fewmoves.formats.solutions.written import NO_FORMAT, Written, require_readable
from fewmoves.formats.text import MAX_SOLUTION_BYTES, naming, read_text
from fewmoves.formats.words import plural
from fewmoves.grading.verdict import judge, may_start_from

Pair = tuple[Board, Written]

_MAX_NAMED_MISSING = 100_000
# Where the deal goes in a file's name: `{}`, or `{:05}` for leading zeros.
_DEAL_IN_NAME = re.compile(r"\{(?::0(\d)d?)?\}")
# Tracing a board to its number takes a tenth of a second.
_MAX_TRACED_BOARDS = 20


class Pairing(NamedTuple):
    pairs: list[Pair]
    # How many of the listed deals have no entry, and the first of them.
    missing: int = 0
    missing_deals: tuple[str, ...] = ()


def the_solution_for(board: Board, solution: str | Sequence[str], notation: str) -> Written:
    if not isinstance(solution, str):
        moves = [move for word in solution if (move := find_move(word)) and word == str(move)]
        if notation == "auto" and len(moves) == len(solution):
            return Written("golf", moves)
        solution = " ".join(solution)
    found = [written for _, written in pair_with_board(board, solution, notation)]
    for written in found:
        require_readable([written])
    if len(found) > 1:
        raise InputError(f"there are {len(found)} solutions for this board; give one")
    return found[0]


def pair_with_board(board: Board, text: str, notation: str) -> list[Pair]:
    """The solutions that are not marked as another deal's."""
    found = read_solutions(text, board.rules, len(board.cards_in_play()), notation)
    matching = [written for written in found if _may_be_for(board, written, len(found) == 1)]
    if not matching:
        deal = found[0].deal
        first = f"is for deal {quote(deal.strip())}" if deal else "starts from another position"
        raise InputError(f"no solution is for this board; the first {first}")
    require_readable(matching)
    return [(board, _noting_cells(written, board.rules)) for written in matching]


def _may_be_for(board: Board, written: Written, is_alone: bool) -> bool:
    if written.deal is None:
        return is_alone or may_start_from(board, written)
    if _own_board(written, board.rules)[0] == board:
        return True
    # A line such as "#2 by hand" was a comment after all, if the moves win.
    return is_alone and written.has_header and judge(Problem(board, "runs"), written).valid


def _noting_cells(written: Written, rules: Rules) -> Written:
    if written.cells in (None, rules.cells):
        return written
    note = f"its header says {plural(written.cells or 0, 'cell')}, but {rules.cells} were allowed"
    return replace(written, notes=(*written.notes, note))


def pair_with_deals(
    rules: Rules, deals: DealList | None, text: str, notation: str, *, cells_given: bool
) -> Pairing:
    """Solutions with no deal number go with the listed deals, in order."""
    cards = len(deal_board(rules, DealNumber(1)).cards_in_play())
    found = read_solutions(text, rules, cards, notation, None if deals is None else len(deals))
    is_numbered = any(written.deal is not None for written in found)
    if deals is not None and not is_numbered:
        return Pairing(_in_order(deals, found))
    pairing = Pairing([])
    if deals is not None:
        keys = [_key(written, rules) for written in found]
        found = [w for w, key in zip(found, keys, strict=True) if key is None or key in deals]
        pairing = _absent(deals.distinct(), {key for key in keys if key is not None})
    pairs = [_own_board(written, rules, may_set_cells=not cells_given) for written in found]
    if deals is None:
        require_readable([written for _, written in pairs])
    if len(pairs) <= _MAX_TRACED_BOARDS:
        pairs = [(identify(board) if written.start else board, written) for board, written in pairs]
    return pairing._replace(pairs=[(b, _noting_cells(written, b.rules)) for b, written in pairs])


def is_pattern(source: FilePath) -> bool:
    """Whether it names a file for each deal. A string may also be the text of solutions."""
    name = os.fspath(source)
    return "\n" not in name and bool(_DEAL_IN_NAME.search(name)) and not os.path.exists(name)


def pair_with_files(deals: DealList, pattern: str, notation: str) -> Pairing:
    pairs, present = [], set()
    for index, deal in enumerate(deals.distinct(), 1):
        # A deck line goes by its place in the list.
        label = str(index if " " in str(deal) else deal)
        path = _name_for(label, pattern)
        if os.path.lexists(path):
            board = board_from_text(str(deal), deals.rules)
            pairs.append((board, _solution_in(path, board, notation)))
            present.add(deal)
        if index - len(present) > _MAX_NAMED_MISSING:
            raise InputError(
                f"over {_MAX_NAMED_MISSING:,} of the deals have no file {quote(pattern)}"
            )
    return _absent(deals.distinct(), present)._replace(pairs=pairs)


def _name_for(label: str, pattern: str) -> str:
    return _DEAL_IN_NAME.sub(lambda match: label.zfill(int(match[1] or 0)), pattern)


def _solution_in(path: str, board: Board, notation: str) -> Written:
    """An empty file means that the solver gave up."""
    try:
        text = read_text(path, MAX_SOLUTION_BYTES)
        with naming(path):
            if text.strip():
                return the_solution_for(board, text, notation)
    except InputError as error:
        return Written(NO_FORMAT, [], unreadable=str(error))
    return Written(NO_FORMAT, [], gave_up=True)


def _in_order(deals: DealList, found: list[Written]) -> list[Pair]:
    if len(found) != len(deals):
        raise InputError(
            f"{plural(len(found), 'solution')} for {plural(len(deals), 'deal')}; "
            "start each line with its deal's number and a colon"
        )
    return list(zip((board_from_text(str(d), deals.rules) for d in deals), found, strict=True))


def _key(written: Written, rules: Rules) -> DealKey | None:
    try:
        return None if written.deal is None else key_of_text(rules, written.deal)
    except InputError:
        return None


def _absent(deals: DealList, present: set[DealKey]) -> Pairing:
    absent = (str(key) for key in deals if key not in present)
    first = [
        key if len(key) < 30 else f"{key[:15]}..." for key in islice(absent, _MAX_NAMED_MISSING)
    ]
    return Pairing([], len(deals) - sum(key in deals for key in present), tuple(first))


def _own_board(written: Written, rules: Rules, *, may_set_cells: bool = False) -> Pair:
    """A solution that does not lead to a board is unreadable, and gets one with no cards."""
    if written.start:
        return written.start, written
    try:
        if written.deal is None:
            raise InputError("the solution does not say which deal it is for: give the board too")
        if may_set_cells and written.cells is not None:
            rules = make_rules(**{**rules.parameters(), "cells": written.cells})
        return board_from_text(written.deal, rules), written
    except InputError as error:
        return Board(rules, ()), replace(written, unreadable=written.unreadable or str(error))
