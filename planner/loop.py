"""The planner's loop: engines take turns at the horizon until the bounds meet.

schedule.py says whose turn it is, budget.py what an engine may use, and run.py starts the loop.
"""

from collections.abc import Callable, Collection, Iterator

from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine, Turn
from fewmoves.planner.result import StopReason
from fewmoves.verify.replay import find_fault


def tighten(
    problem: Problem,
    bounds: Bounds,
    turns: Iterator[Turn],
    budget: Budget,
    report: Callable[[Engine], None],
) -> StopReason | None:
    """Tightens the bounds, and says why that ended. Returns None if the turns ran out."""
    while not bounds.have_met:
        turn = next(turns, None)
        if turn is None:
            return None
        if reason := budget.reason_to_stop():
            return reason
        progress = turn.engine.advance(bounds.horizon, budget.allow(turn.slice))
        if progress.plan is not None:
            bounds.update_incumbent(verified(problem, fit_to_autoplay(problem, progress.plan)))
        if progress.lower_bound is not None:
            bounds.raise_lower(progress.lower_bound)
        report(turn.engine)
        if progress.failure and not bounds.have_met:
            return progress.failure
    return "proved"


def verified(problem: Problem, plan: Collection[Move]) -> list[Move]:
    """Returns the plan once the independent verifier has replayed it."""
    moves = list(plan)
    if fault := find_fault(problem, moves):
        raise InternalError(f"the verifier refused an engine's plan: {fault}")
    return moves
