"""How each family of games is handed to the kernel, and its answers read back."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.games import dealer_for
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Family
from fewmoves.planner import _kernel
from fewmoves.planner.games import freecell, hole, spider


class KernelGame(Protocol):
    # The name under which the quick lower bound is reported.
    RELAXATION: str
    # Whether every game ends within some number of moves, so that SAT can refute them all.
    HAS_BOUNDED_PLAY: bool
    FIRST_WIDTH: int
    # The widest beam that pays under `--fast`.
    FAST_WIDTH: int
    # How many states the exact search expands for each one that the beams get.
    SEARCH_SHARE: float
    # With the bounds this close, the exact search needs no more beams.
    WIDEST_GAP_FOR_SWEEPS: int

    def game(self, problem: Problem, without: frozenset[str]) -> _kernel.Game:
        """`without` names reductions to switch off."""

    def moves(self, board: Board, plan: Sequence[tuple[int, int]], /) -> list[Move]: ...


_KERNEL_GAMES: Mapping[Family, KernelGame] = {"freecell": freecell, "hole": hole, "spider": spider}


def kernel_for(problem: Problem) -> KernelGame:
    return _KERNEL_GAMES[problem.board.rules.family]


def why_not_searchable(problem: Problem) -> str | None:
    # A run stands for single moves through the cells, and it is not settled whether those count.
    if problem.constraints and problem.metric == "runs":
        return "side constraints need the cards metric"
    return None


def fixed_moves(problem: Problem) -> int:
    """The kernel leaves these out of a plan's cost, since every plan makes them."""
    return dealer_for(problem.board.rules).fixed_moves(problem.board)


def cost_limit(problem: Problem, horizon: int | None) -> int:
    most = _kernel.NO_COST_LIMIT
    return most if horizon is None else min(horizon - fixed_moves(problem), most)
