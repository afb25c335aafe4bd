"""One run of the planner. Every command that solves a board goes through `run_planner`."""

import logging
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from fewmoves.cards.autoplay import home_first
from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds, ContradictionError, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten, verified
from fewmoves.planner.result import OnProgress, Result, StopReason
from fewmoves.planner.schedule import Schedule
from fewmoves.planner.strategy import Strategy, Switches, WarmStart

_LOG = logging.getLogger("fewmoves.planner")
_COLD_START = WarmStart()
_ALL_ON = Switches()


class Run(NamedTuple):
    result: Result
    # The lower bounds that came with a proof, the best last.
    certified: list[LowerBound]


def run_planner(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    on_progress: OnProgress | None = None,
    start: WarmStart = _COLD_START,
    switches: Switches = _ALL_ON,
    *,
    is_plan_shown: bool = True,
) -> Run:
    """Tightens the problem's bounds, and has them audited if asked.

    Returns valid bounds even after a limit or an interrupt. Unless `is_plan_shown` is false, it
    prefers a plan whose first move is legal whether or not autoplay waits for it.
    """
    bounds = Bounds()
    schedule = Schedule(problem, strategy, start, switches, bounds, budget)
    reporter = _Reporter(problem, bounds, budget, on_progress)

    if start.plan is not None:
        bounds.update_incumbent(verified(problem, start.plan))
        reporter.record("given")
    if start.bound is not None:
        reporter.take(start.bound)
    if schedule.starts_from_relaxation:
        reporter.take(relaxation(problem))
    failure = None
    try:
        with closing(budget):
            stop_reason = tighten(problem, bounds, schedule.turns(), budget, reporter.after_turn)
    except MemoryError:
        stop_reason = "memory_limit"
    except ContradictionError as error:
        if not strategy.solver:
            raise
        # The outside solver's bounds are worthless, so only the plan and our own bound are kept.
        bounds.lower = None
        failure = InputError(str(error))
    except InputError as error:
        failure = error
    if failure:
        reporter.take(relaxation(problem))
        failure.result = reporter.result("solver_failed")
        raise failure
    if not schedule.starts_from_relaxation:
        reporter.take(relaxation(problem))
    audit_stop = schedule.audit.finish(reporter.after_turn) if schedule.audit else None
    # Another plan might break the user's own clauses.
    if is_plan_shown and problem.autoplay != "none" and not strategy.require:
        _choose_opening(problem, strategy, bounds, budget, reporter)
    if bounds.have_met:
        stop_reason = "proved"
    elif stop_reason is None:
        stop_reason = "fast" if strategy.goal == "good_plan" else "decided"

    result = reporter.result(audit_stop or stop_reason)
    if schedule.audit and strategy.audit:
        # A lower bound says nothing of whether a board can be won.
        is_undecided = strategy.goal == "verdict" and result.status == "unknown"
        result = replace(result, audited=schedule.audit.is_confirmed and not is_undecided)
    return Run(result, bounds.certified)


def _choose_opening(
    problem: Problem, strategy: Strategy, bounds: Bounds, budget: Budget, reporter: "_Reporter"
) -> None:
    """Swaps the plan for one that opens either way, if one is found that is no longer."""
    if bounds.plan is None or not home_first(problem, list(bounds.plan)):
        return
    # Only a plan that needs another opening pays for loading this.
    from fewmoves.planner.analysis.opening import with_safe_opening

    # Where the run itself did not afford a proof, the exact search could take far longer than it.
    may_search = strategy.goal == "optimum" and bounds.have_met
    with suppress(MemoryError):
        plan = with_safe_opening(problem, bounds.plan, budget, may_search, reporter.report)
        if bounds.update_incumbent(plan):
            reporter.record("opening")
        bounds.plan = plan


class _Reporter:
    """Keeps the history of a run's bounds, and passes the result so far to the caller."""

    def __init__(
        self, problem: Problem, bounds: Bounds, budget: Budget, on_progress: OnProgress | None
    ) -> None:
        self._problem = problem
        self._bounds = bounds
        self._budget = budget
        self._on_progress = on_progress
        self._last_bounds: tuple[object, ...] = (None, None)
        self._last_engine: Engine | None = None
        self._history: list[dict[str, Any]] = []

    def take(self, bound: LowerBound) -> None:
        """Adds a lower bound that no engine's turn gave."""
        self._bounds.raise_lower(bound)
        self.record(bound.proved_by)

    def after_turn(self, engine: Engine) -> None:
        changes = len(self._history)
        self.record(engine.name, engine.counts)
        is_news = len(self._history) > changes or engine is not self._last_engine
        self._last_engine = engine
        _LOG.log(
            logging.INFO if is_news else logging.DEBUG,
            "%s, %.3f s: %s took a turn (%s); lower bound %s, upper bound %s",
            self._problem.board.name or "board",
            self._budget.seconds(),
            engine.name,
            ", ".join(f"{name} {count}" for name, count in engine.counts.items()),
            self._bounds.lower and self._bounds.lower.finite,
            self._bounds.upper,
        )
        self.report()

    def report(self) -> None:
        """Passes the result so far to the caller."""
        if self._on_progress:
            self._budget.stop.catching_interrupts(self._on_progress, self.result(None))

    def record(self, engine: str, counts: Mapping[str, float] | None = None) -> None:
        """Adds an entry to the history, if a bound has moved."""
        lower, upper = self._bounds.lower, self._bounds.upper
        if (now := (lower and lower.moves, upper)) != self._last_bounds:
            self._last_bounds = now
            entry = {
                "seconds": round(self._budget.seconds(), 3),
                "lower_bound": lower and lower.finite,
                "upper_bound": upper,
                "engine": engine,
            }
            self._history.append({**entry, **(counts or {})})

    def result(self, stop_reason: StopReason | None) -> Result:
        result = result_of(self._problem, self._bounds, self._budget, stop_reason)
        return replace(result, history=tuple(self._history))


def result_of(
    problem: Problem, bounds: Bounds, budget: Budget, stop_reason: StopReason | None
) -> Result:
    """Returns the public record of the bounds as they stand."""
    return Result(
        status=bounds.status,
        lower_bound=bounds.lower.finite if bounds.lower else None,
        upper_bound=bounds.upper,
        moves=tuple(map(str, bounds.plan or ())),
        board=problem.board,
        metric=problem.metric,
        autoplay=problem.autoplay,
        proved_by=bounds.lower.proved_by if bounds.lower else None,
        stop_reason=stop_reason,
        seconds=budget.seconds(),
        states=budget.states(),
        conflicts=budget.conflicts(),
        default_time_limit_s=budget.default_time_limit_s,
    )
