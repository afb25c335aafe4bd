"""How hard one horizon of a problem is for the exact search."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress

from fewmoves.cards.errors import InternalError
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Slice, Turn
from fewmoves.planner.engines.search import ExactSearch
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten
from fewmoves.planner.strategy import Strategy, limit_if_endless

_MIN_SLICE_STATES = 16
_MAX_SLICE_STATES = 20_000


def states_to_decide(problem: Problem, horizon: int, optimum: int, budget: Budget) -> int | None:
    """Counts the states that the search expands to find a plan within the horizon, or refute it.

    The count is the same in every run: the search works alone, on one thread, in slices that do not
    depend on the clock. Returns None if a limit stops it first.
    """
    if horizon < relaxation(problem).moves:
        return 0
    limit_if_endless(budget, problem, Strategy())
    bounds = Bounds(horizon=horizon)
    search = ExactSearch(problem, budget.share_beside_solver, frozenset(), reports_bounds=True)

    def turns() -> Iterator[Turn]:
        while bounds.plan is None and not search.is_spent:
            states = min(max(search.states // 16, _MIN_SLICE_STATES), _MAX_SLICE_STATES)
            yield Turn(search, Slice(math.inf, states))

    with suppress(MemoryError), closing(budget.add_engine(search)):
        tighten(problem, bounds, turns(), budget, lambda _: None)
    if bounds.plan is None and bounds.lower_moves <= horizon:
        return None
    if (bounds.plan is not None) != (horizon >= optimum):
        raise InternalError(f"the search at horizon {horizon} contradicts the optimum {optimum}")
    return search.states
