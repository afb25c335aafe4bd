"""Puts a claim to the checkers and the auditor in closed_set/ and loss/."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.verify import _checkers

MAX_LOWER_BOUND = 30_000


class ClosedSet(NamedTuple):
    """The records of a closed set's members, in pieces."""

    records: list[bytes]


class LossProof(NamedTuple):
    """The same for a loss whose members leave twin parents open."""

    records: list[bytes]


def why_no_loss_proof(problem: Problem) -> str | None:
    if problem.board.rules.family != "freecell":
        return f"the FreeCell family only, not {problem.board.rules.game}"
    return "plain games only, with no side constraints" if problem.constraints else None


def why_no_closed_set(problem: Problem) -> str | None:
    if problem.metric != "cards" and problem.board.rules.family == "freecell":
        return f"the cards metric only, not {problem.metric}"
    return why_no_loss_proof(problem)


def claim_for(board: Board, lower_bound: int | None) -> tuple[_checkers.Board, int | None]:
    """Returns the board, and the most detours of a plan that would break the bound."""
    rules, in_cells = board.rules, [card for card in board.cells if card is not None]
    start = _checkers.Board(
        board.columns, in_cells, rules.cells, rules.ranks, rules.builds_in_suit, rules.kings_only
    )
    return start, None if lower_bound is None else lower_bound - 1 - len(board.cards_in_play())


def check_loss(board: Board, records: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    """Checks a loss's records. Every few milliseconds it yields the bytes read and the memory held.

    The loss is proved once the iterator has ended. It raises `ValueError` at a fault.
    """
    checker, done = _checkers.LossChecker(claim_for(board, None)[0]), 0
    for piece in records:
        while piece:
            taken = checker.read(piece)
            piece, done = piece[taken:], done + taken
            yield done, checker.memory_bytes
    while not checker.finish():
        yield done, checker.memory_bytes


def memory_bytes(members: int) -> int:
    """Returns the peak memory of a closed set: its members, their index and the bound's cache."""
    slots = 1 << (members * 4 // 3).bit_length()
    return (4 << 20) + 42 * members + 12 * slots + min(24 * slots, 48 << 20)
