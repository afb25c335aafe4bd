"""The lower bound that costs next to nothing: for the FreeCell family, the lattice bound."""

from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.games import fixed_moves, kernel_for


def relaxation(problem: Problem) -> LowerBound:
    """Side constraints only forbid plans, so this bound, which `explain` can show, ignores them."""
    kernel = kernel_for(problem)
    detours = kernel.game(problem.unconstrained(), frozenset()).root_bound()
    return LowerBound(fixed_moves(problem) + detours, kernel.RELAXATION)
