"""The planner's loop: engines take turns at the horizon until the bounds meet."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.relaxation import relaxation
from fewmoves.planner.result import OnProgress, Result, StopReason, result_of
from fewmoves.planner.schedule import Schedule, Turn
from fewmoves.planner.strategy import Strategy
from fewmoves.verify.replay import find_fault


def tighten(
    problem: Problem,
    bounds: Bounds,
    schedule: Iterator[Turn],
    budget: Budget,
    report: Callable[[], None],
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
        report()
        if progress.is_out_of_memory:
            return "memory_limit"
    return "proved"


def verified(problem: Problem, plan: list[Move]) -> list[Move]:
    if fault := find_fault(problem, plan):
        raise InternalError(f"the verifier refused an engine's plan: {fault}")
    return plan


class Run(NamedTuple):
    result: Result
    # The lower bounds that came with a proof, the best last.
    certified: list[LowerBound]


def run(
    problem: Problem, strategy: Strategy, budget: Budget, on_progress: OnProgress | None = None
) -> Run:
    """Tightens the bounds, and has them audited if asked. However that ends, they are honest."""
    bounds = Bounds()
    schedule = Schedule(problem, strategy, bounds, budget)

    def report() -> None:
        if on_progress:
            on_progress(result_of(problem, bounds, budget))

    if strategy.start_plan is not None:
        bounds.lower_upper(verified(problem, strategy.start_plan))
    if strategy.start_bound is not None:
        bounds.raise_lower(strategy.start_bound)
    if schedule.starts_from_relaxation:
        bounds.raise_lower(relaxation(problem))
    stop_reason = _to_its_end(
        lambda: tighten(problem, bounds, schedule.turns(), budget, report), budget
    )
    if not schedule.starts_from_relaxation:
        bounds.raise_lower(relaxation(problem))
    if bounds.have_met and stop_reason != "interrupted":
        stop_reason = "proved"
    if (audit := schedule.audit) and stop_reason != "interrupted":
        stop_reason = _to_its_end(lambda: audit.finish(report), budget) or stop_reason
    audited = audit.is_confirmed if audit and strategy.audit else None
    return Run(result_of(problem, bounds, budget, stop_reason, audited), bounds.certified)


def _to_its_end(work: Callable[[], StopReason | None], budget: Budget) -> StopReason | None:
    try:
        with closing(budget):
            return work()
    except KeyboardInterrupt:
        return "interrupted"
    except MemoryError:
        return "memory_limit"
