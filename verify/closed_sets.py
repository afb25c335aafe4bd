"""Puts a claim to the checker and the auditor in closed_set/."""

from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.verify import _checkers

MAX_LOWER_BOUND = 30_000


class ClosedSet(NamedTuple):
    """The records of its members, in pieces."""

    records: list[bytes]


def why_no_closed_set(problem: Problem) -> str | None:
    if problem.board.rules.family != "freecell":
        return f"the FreeCell family only, not {problem.board.rules.game}"
    if problem.metric != "cards":
        return f"the cards metric only, not {problem.metric}"
    return "plain games only, with no side constraints" if problem.constraints else None


def claim_for(board: Board, lower_bound: int | None) -> tuple[_checkers.Board, int | None]:
    """The board, and the most detours of a plan that would break the bound."""
    rules, in_cells = board.rules, [card for card in board.cells if card is not None]
    start = _checkers.Board(
        board.columns, in_cells, rules.cells, rules.ranks, rules.builds_in_suit, rules.kings_only
    )
    return start, None if lower_bound is None else lower_bound - 1 - len(board.cards_in_play())


def memory_bytes(members: int) -> int:
    """The members, their index and the bound's cache, at the moment when those two double."""
    slots = 1 << (members * 4 // 3).bit_length()
    return (4 << 20) + 42 * members + 12 * slots + min(24 * slots, 48 << 20)
