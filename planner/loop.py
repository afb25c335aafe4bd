"""The planner's loop: engines take turns at the horizon until the bounds meet.

schedule.py says whose turn it is, budget.py what an engine may use, and run.py sets the loop going.
"""

from collections.abc import Callable, Iterator

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine
from fewmoves.planner.result import StopReason
from fewmoves.planner.schedule import Turn
from fewmoves.verify.replay import find_fault


def tighten(
    problem: Problem,
    bounds: Bounds,
    schedule: Iterator[Turn],
    budget: Budget,
    report: Callable[[Engine], None],
) -> StopReason:
    """The algorithm. The first turns go to a beam, whose plan gives the first horizon."""
    while not bounds.have_met:
        if limit := budget.limit_reached():
            return limit
        turn = next(schedule, None)
        if turn is None:
            return "fast"
        progress = turn.engine.advance(bounds.horizon, budget.allow(turn.slice))
        if progress.plan is not None:
            bounds.lower_upper(verified(problem, progress.plan))
        if progress.lower_bound is not None:
            bounds.raise_lower(progress.lower_bound)
        report(turn.engine)
        if progress.is_out_of_memory:
            return "memory_limit"
    return "proved"


def verified(problem: Problem, plan: list[Move]) -> list[Move]:
    if fault := find_fault(problem, plan):
        raise InternalError(f"the verifier refused an engine's plan: {fault}")
    return plan
