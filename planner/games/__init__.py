"""How each family of games is handed to the kernel, and its answers read back."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.games import dealer_for
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Family
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.games import freecell, hole, spider


class KernelGame(Protocol):
    # The name under which the quick lower bound is reported.
    RELAXATION: str
    # Whether every game ends within some number of moves, so that SAT can refute them all.
    HAS_BOUNDED_PLAY: bool
    # Whether the search can prove the optimum of a whole deal. If not, runs get a time limit.
    CAN_SETTLE_WHOLE_DEALS: bool
    # Whether searches from positions of one game can share what they prove.
    HAS_SEARCH_SERIES: bool
    # Whether the decision searches play it.
    HAS_DECISION_SEARCH: bool
    # The width of the first beam.
    FIRST_WIDTH: int
    # The widest beam that pays in a fast run.
    FAST_WIDTH: int
    # How many states the exact search expands for each one that the beams get.
    SEARCH_SHARE: float
    # With the bounds this close, the exact search needs no more beams.
    MAX_GAP_FOR_SWEEPS: int

    def game(self, problem: Problem, without: frozenset[str]) -> _kernel.Game:
        """Hands the problem to the kernel. `without` names reductions to switch off."""

    def moves(self, board: Board, plan: Sequence[tuple[int, int]], /) -> list[Move]:
        """Turns a plan of the kernel's into moves."""


_KERNEL_GAMES: Mapping[Family, KernelGame] = {"freecell": freecell, "hole": hole, "spider": spider}


def kernel_for(problem: Problem) -> KernelGame:
    return _KERNEL_GAMES[problem.board.rules.family]


def why_not_searchable(problem: Problem) -> str | None:
    # A run stands for single moves through the cells, and it is not settled whether those count.
    if problem.constraints and problem.metric != "cards":
        return "side constraints need the cards metric"
    if problem.constraints and problem.autoplay != "none":
        return "side constraints need a game without autoplay"
    return None


def fixed_moves(problem: Problem) -> int:
    """Counts the moves that every plan makes. The kernel leaves them out of a plan's cost."""
    if problem.omits_automatic_moves:
        return 0
    return dealer_for(problem.board.rules).fixed_moves(problem.board)


def cost_limit(problem: Problem, horizon: int | None) -> int:
    """Turns a horizon into the highest cost that the kernel need consider."""
    no_limit = _kernel.NO_COST_LIMIT
    return no_limit if horizon is None else min(horizon - fixed_moves(problem), no_limit)


def relaxation(problem: Problem) -> LowerBound:
    """Returns the lower bound that costs next to nothing: for FreeCell, the lattice bound.

    Side constraints only forbid plans, so this bound may ignore them.
    """
    kernel = kernel_for(problem)
    detours = kernel.game(problem.unconstrained(), frozenset()).root_bound()
    return LowerBound(fixed_moves(problem) + detours, kernel.RELAXATION)
