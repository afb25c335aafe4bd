"""A run under a user's own clauses."""

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.model import ConstrainedModel
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, WarmStart, choose_engine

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
    choose_engine(problem, strategy)
    budget.apply_default_time_limit()

    def is_accepted(plan: list[Move]) -> bool | None:
        """Whether the plan satisfies the clauses. None if its model does not fit in memory."""
        try:
            model = ConstrainedModel(
                problem, len(plan), require, budget.solver_share().memory_bytes
            )
        except MemoryError:
            return None
        return model.accepts(plan)

    plan = None
    if given.plan is not None:
        if (verdict := is_accepted(list(given.plan))) is False:
            raise InputError("the solution to start from does not satisfy the required clauses")
        plan = list(given.plan) if verdict else None
    relaxed = run_planner(problem, Strategy(), budget.part(_SEARCH_SHARE), start=given).result
    if relaxed.upper_bound is not None and is_accepted(found := parse_moves(relaxed.moves)):
        plan = found
    if plan is not None:
        budget.lift_default_time_limit()
    moves = NO_PLAN if relaxed.lower_bound is None else relaxed.lower_bound
    return WarmStart(plan, LowerBound(moves, relaxed.proved_by or "search"))
