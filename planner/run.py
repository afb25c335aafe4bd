"""One run of the planner. Every command that solves a board goes through `run_planner`."""

import sys
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fewmoves.cards import autoplay, scopes
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import spell_plan
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds, ContradictionError, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten, verified
from fewmoves.planner.result import OnProgress, Result, StopReason
from fewmoves.planner.schedule import Schedule
from fewmoves.planner.strategy import Strategy, WarmStart, is_sat_unasked, limit_if_endless

if TYPE_CHECKING:
    from fewmoves.planner.clause_schedule import ClauseSchedule

_COLD_START = WarmStart()


class Run:
    """What a run has established so far. It passes that on to `on_progress` after each turn."""

    def __init__(
        self, problem: Problem, budget: Budget, on_progress: OnProgress | None = None
    ) -> None:
        self.problem = problem
        self.budget = budget
        self.bounds = Bounds()
        self.stop_reason: StopReason | None = None
        # An entry for each change of a bound, as in `Result`.
        self.history: list[dict[str, Any]] = []
        self.audited: bool | None = None
        self.without: frozenset[str] = frozenset()
        self.clauses: ClauseSchedule | None = None
        # The bound whose certificate has been written.
        self.certified: LowerBound | None = None
        self.why_uncertified: str | None = None
        # Whether SAT proved a bound, but could not write all of the proof to its file.
        self.has_lost_proof = False
        self._on_progress = on_progress
        self._last_bounds: tuple[object, ...] = (None, None)
        self._last_engine: Engine | None = None

    def after_turn(self, engine: Engine) -> None:
        is_news = self.record(engine.name, engine.counts) or engine is not self._last_engine
        self._last_engine = engine
        # The module is slow to load, and nobody can be listening before it is.
        logging = sys.modules.get("logging")
        if logging and (logger := logging.getLogger("fewmoves.planner")).isEnabledFor(logging.INFO):
            logger.log(
                logging.INFO if is_news else logging.DEBUG,
                "%s, %.3f s: %s took a turn (%s); lower bound %s, upper bound %s",
                self.problem.board.name or "board",
                self.budget.seconds(),
                engine.name,
                ", ".join(f"{name} {count}" for name, count in engine.counts.items()),
                self.bounds.lower and self.bounds.lower.finite,
                self.bounds.upper,
            )
        self.report()

    def report(self) -> None:
        if self._on_progress:
            so_far = replace(self.result(), stop_reason=None) if self.stop_reason else self.result()
            self.budget.stop.catching_interrupts(self._on_progress, so_far)

    def record(self, engine: str, counts: Mapping[str, float] | None = None) -> bool:
        """Adds an entry to the history if a bound has moved, and says whether one has."""
        lower, upper = self.bounds.lower, self.bounds.upper
        if (now := (lower and lower.moves, upper)) == self._last_bounds:
            return False
        self._last_bounds = now
        seconds = round(self.budget.seconds(), 3)
        entry = {"seconds": seconds, "lower_bound": lower and lower.finite, "upper_bound": upper}
        self.history.append({**entry, "engine": engine, **(counts or {})})
        return True

    def result(self) -> Result:
        """Returns the public record of the run as it stands."""
        problem, budget, bounds = self.problem, self.budget, self.bounds
        plan = list(bounds.plan or ())
        return Result(
            status=bounds.status,
            lower_bound=bounds.lower.finite if bounds.lower else None,
            upper_bound=bounds.upper,
            moves=spell_plan(plan, problem.board.rules),
            home_first=() if bounds.plan is None else autoplay.home_first(problem, plan),
            board=problem.board,
            metric=problem.metric,
            autoplay=problem.autoplay,
            without=tuple(sorted(self.without)),
            clauses=self.clauses.shares() if self.clauses else None,
            constraints=problem.constraints.to_dict() if problem.constraints else None,
            proved_by=bounds.lower.proved_by if bounds.lower else None,
            stop_reason=self.stop_reason,
            seconds=budget.seconds(),
            states=budget.states(),
            conflicts=budget.conflicts(),
            default_time_limit_s=budget.default_time_limit_s,
            audited=self.audited,
            certified=self.certified is not None,
            certified_bound=self.certified.finite if self.certified else None,
            why_uncertified=self.why_uncertified,
            history=tuple(self.history),
        )


def run_planner(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    on_progress: OnProgress | None = None,
    start: WarmStart = _COLD_START,
) -> Run:
    """Tightens the problem's bounds, and has them audited if asked.

    The bounds are valid even after a limit or an interrupt.
    """
    run = Run(problem, budget, on_progress)
    run.without = strategy.without
    if strategy.require:
        # Only these runs pay for loading the encoders.
        from fewmoves.planner.clause_schedule import ClauseSchedule

        run.clauses = ClauseSchedule(problem, strategy, run.bounds, budget)
        start = run.clauses.start(start, run_planner)
    if not is_sat_unasked(problem, strategy):
        run.stop_reason = _follow_schedule(run, run.bounds, strategy, budget, start)
        return run
    # SAT may need days where the search needs a second. So the search finds the bounds, and SAT
    # then proves as high a one as it can, for the certificate.
    by_search = replace(strategy, proof_path=None)
    limit_if_endless(budget, problem, by_search)
    stop_reason = _follow_schedule(run, run.bounds, by_search, budget.part(1 / 2), start)
    if run.bounds.status != "unsolvable" or scopes.DRAT_LOSS.takes(problem):
        by_sat, rest = replace(strategy, uses_beams=False), budget.part()
        limit_if_endless(rest, problem, by_sat)
        budget.default_time_limit_s = rest.default_time_limit_s
        start = WarmStart(run.bounds.plan)
        stop_reason = _follow_schedule(run, Bounds(run.bounds), by_sat, rest, start)
    run.stop_reason = stop_reason
    return run


def _follow_schedule(
    run: Run, bounds: Bounds, strategy: Strategy, budget: Budget, start: WarmStart
) -> StopReason:
    """Runs the loop and then any audit, and says why they ended."""
    problem = run.problem

    def take(bound: LowerBound) -> None:
        bounds.raise_lower(bound)
        run.record(bound.proved_by)

    if start.plan is not None:
        bounds.update_incumbent(verified(problem, start.plan))
        run.record("given")
    if start.bound is not None:
        take(start.bound)
    schedule = run.clauses or Schedule(problem, strategy, start, bounds, budget)
    if schedule.starts_from_relaxation:
        take(relaxation(problem, schedule.search_without))
    try:
        with closing(budget):
            stop_reason = tighten(problem, bounds, schedule.turns(), budget, run.after_turn)
    except MemoryError:
        stop_reason = "memory_limit"
    except (ContradictionError, InputError) as error:
        if isinstance(error, ContradictionError):
            if not strategy.solver:
                raise
            # The outside solver's bounds are worthless, so only the plan and our own are kept.
            bounds.lower = None
        failure = error if isinstance(error, InputError) else InputError(str(error))
        take(relaxation(problem, schedule.search_without))
        run.stop_reason = "solver_failed"
        failure.result = run.result()
        raise failure from None
    if not schedule.starts_from_relaxation:
        take(relaxation(problem, schedule.search_without))
    lower = bounds.lower
    run.has_lost_proof = bool(lower and lower.proved_by == "sat" and not lower.proof)
    if bounds.have_met:
        stop_reason = "proved"
    elif stop_reason is None:
        stop_reason = "fast" if strategy.goal == "good_plan" else "decided"
    if schedule.audit:
        stop_reason = schedule.audit.finish(run.after_turn) or stop_reason
        # A lower bound says nothing of whether a board can be won.
        is_undecided = strategy.goal == "verdict" and bounds.status == "unknown"
        run.audited = (schedule.audit.is_confirmed and not is_undecided) if strategy.audit else None
    return stop_reason
