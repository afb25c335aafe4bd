"""A run under a user's own clauses."""

from collections.abc import Collection

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.budget import Budget
from fewmoves.planner.model import ConstrainedModel
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, WarmStart, limit_if_endless

# The search without the clauses gets at most this share of the time.
_SEARCH_SHARE = 1 / 3


def start_under_requirement(
    problem: Problem, strategy: Strategy, budget: Budget, given: WarmStart
) -> WarmStart:
    """Solves the problem without the user's clauses, for the first bounds under them.

    Clauses only take plans away, so the lower bound holds. The plan counts if it satisfies them.
    """
    require = strategy.require
    assert require
    limit_if_endless(budget, problem, strategy)

    def is_accepted(plan: Collection[Move] | None) -> bool | None:
        """Whether the plan satisfies the clauses. None for no plan, or for too little memory."""
        if plan is None:
            return None
        memory_bytes = budget.solver_share().memory_bytes
        try:
            return ConstrainedModel(problem, len(plan), require, memory_bytes).accepts(list(plan))
        except MemoryError:
            return None

    if (is_given_accepted := is_accepted(given.plan)) is False:
        raise InputError("the solution to start from does not satisfy the required clauses")
    relaxed = run_planner(problem, Strategy(), budget.part(_SEARCH_SHARE), start=given).bounds
    if is_accepted(relaxed.plan):
        return WarmStart(relaxed.plan, relaxed.lower)
    return WarmStart(given.plan if is_given_accepted else None, relaxed.lower)
