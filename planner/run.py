"""One run of the planner: what comes before the loop, and after it."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine
from fewmoves.planner.history import History
from fewmoves.planner.loop import tighten, verified
from fewmoves.planner.relaxation import relaxation
from fewmoves.planner.result import OnProgress, Result, StopReason, result_of
from fewmoves.planner.schedule import Schedule
from fewmoves.planner.strategy import Strategy


class Run(NamedTuple):
    result: Result
    # The lower bounds that came with a proof, the best last.
    certified: list[LowerBound]


def run_planner(
    problem: Problem, strategy: Strategy, budget: Budget, on_progress: OnProgress | None = None
) -> Run:
    """Tightens the bounds, and has them audited if asked. However that ends, they are honest."""
    bounds = Bounds()
    schedule = Schedule(problem, strategy, bounds, budget)

    history = History(bounds, budget)

    def report(engine: Engine) -> None:
        history.note(engine.name, engine.counts)
        if on_progress:
            on_progress(result_of(problem, bounds, budget, history))

    def take(bound: LowerBound) -> None:
        bounds.raise_lower(bound)
        history.note(bound.proved_by, {})

    if strategy.start_plan is not None:
        bounds.lower_upper(verified(problem, strategy.start_plan))
        history.note("given", {})
    if strategy.start_bound is not None:
        take(strategy.start_bound)
    if schedule.starts_from_relaxation:
        take(relaxation(problem))
    stop_reason = _to_its_end(
        lambda: tighten(problem, bounds, schedule.turns(), budget, report), budget
    )
    if not schedule.starts_from_relaxation:
        take(relaxation(problem))
    if bounds.have_met and stop_reason != "interrupted":
        stop_reason = "proved"
    if (audit := schedule.audit) and stop_reason != "interrupted":
        stop_reason = _to_its_end(lambda: audit.finish(report), budget) or stop_reason
    audited = audit.is_confirmed if audit and strategy.audit else None
    return Run(result_of(problem, bounds, budget, history, stop_reason, audited), bounds.certified)


def _to_its_end(work: Callable[[], StopReason | None], budget: Budget) -> StopReason | None:
    try:
        with closing(budget):
            return work()
    except KeyboardInterrupt:
        return "interrupted"
    except MemoryError:
        return "memory_limit"
