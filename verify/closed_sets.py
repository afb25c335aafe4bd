"""Puts a claim to the checkers and the auditor in closed_set/ and loss/."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.verify import _checkers

MAX_LOWER_BOUND = 30_000
# The name of the records in a certificate's ZIP file.
MEMBERS = "members.bin"
# What each thread of a check or an audit holds, most of it in the bound's cache.
BYTES_PER_THREAD = 3 << 20


class ClosedSet(NamedTuple):
    """A closed set, as a ZIP file that holds only the records of its members."""

    archive: bytes


class LossRecords(NamedTuple):
    """The records of a loss whose members leave parents open, in pieces."""

    records: list[bytes]


def is_plain_game(problem: Problem) -> bool:
    """Whether a closed set for this problem is one for single cards with no autoplay.

    Autoplay only takes plans away, so a bound without it holds with it. Only the greedy rule can
    raise the optimum, so only that is played.
    """
    return not problem.moves_runs and problem.autoplay != "greedy"


def plays_greedily(problem: Problem) -> bool:
    return problem.autoplay == "greedy" or problem.omits_automatic_moves


def claim_for(problem: Problem, lower_bound: int | None) -> tuple[_checkers.Board, int | None]:
    """Returns an open game's board, and the most detours of a plan that would break the bound."""
    board, rules = problem.board, problem.board.rules
    assert rules.kind == "open"
    assert scopes.CLOSED_SET.takes(problem)
    start = _checkers.Board(
        board.columns,
        board.cards_in_cells(),
        rules.cells,
        rules.ranks,
        _checkers.Build[rules.build],
        _checkers.Fill[rules.fill],
        problem.moves_runs,
        rules.run_moves == "unlimited",
        plays_greedily(problem),
    )
    return start, _max_detours(problem, lower_bound)


def _klondike_claim(
    problem: Problem, lower_bound: int | None
) -> tuple[_checkers.KlondikeBoard, int | None]:
    assert scopes.CLOSED_SET.takes(problem)
    board, rules = problem.board, problem.board.rules
    piles = board.columns, board.face_down, board.waste, board.stock
    start = _checkers.KlondikeBoard(*piles, rules.ranks, rules.draw, rules.take_back)
    return start, _max_detours(problem, lower_bound)


def _max_detours(problem: Problem, lower_bound: int | None) -> int | None:
    return None if lower_bound is None else lower_bound - 1 - problem.fixed_moves


def members_for(problem: Problem, lower_bound: int | None) -> _checkers.Members:
    """Returns the reader of a closed set for this claim."""
    if problem.board.rules.kind == "klondike":
        return _checkers.KlondikeMembers(*_klondike_claim(problem, lower_bound))
    return _checkers.Members(*claim_for(problem, lower_bound))


def auditor_for(
    problem: Problem,
    lower_bound: int | None,
    *,
    keeps_records: bool,
    threads: int = 1,
    takes_shortcuts: bool = False,
) -> _checkers.Auditor:
    """Returns the builder of a closed set for this claim. Klondike's knows no shortcuts."""
    if problem.board.rules.kind == "klondike":
        claim = _klondike_claim(problem, lower_bound)
        return _checkers.KlondikeAuditor(*claim, keeps_records, threads)
    start, max_detours = claim_for(problem, lower_bound)
    return _checkers.Auditor(start, max_detours, keeps_records, threads, takes_shortcuts)


def check_loss(board: Board, records: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    """Checks a loss's records. Every few milliseconds it yields the bytes read and the memory held.

    The loss is proved once the iterator has ended. It raises `ValueError` at a fault.
    """
    checker, done = _checkers.LossChecker(claim_for(Problem(board), None)[0]), 0
    for piece in records:
        while piece:
            taken = checker.read(piece)
            piece, done = piece[taken:], done + taken
            yield done, checker.memory_bytes
    while not checker.finish():
        yield done, checker.memory_bytes


def memory_bytes(members: int) -> int:
    """Returns the peak memory of a check with one thread: the members, their index and a cache."""
    slots = 1 << (members * 4 // 3).bit_length()
    return (1 << 20) + BYTES_PER_THREAD + 42 * members + 12 * slots
