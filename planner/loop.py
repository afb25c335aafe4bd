"""The planner's loop: engines take turns until the bounds meet or a limit is reached."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from fewmoves.cards.constraints import NO_CONDITIONS
from fewmoves.cards.moves import Move
from fewmoves.cards.result import Result, StopReason
from fewmoves.encode.recipe import why_not_encodable
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.engines import Engine, Finding, Problem, Slice
from fewmoves.planner.engines.heuristic import HeuristicEngine
from fewmoves.planner.engines.process import Job, ProcessEngine
from fewmoves.planner.engines.search import SearchEngine, relaxed_bound
from fewmoves.planner.games import kernel_for
from fewmoves.planner.limits import Limits, Meter
from fewmoves.planner.shorten import shorten
from fewmoves.planner.strategy import Strategy, choose_engine
from fewmoves.verify.replay import find_fault

_SLICE_S = 0.05
_RACE_AFTER_S = 1.0
# Solvers are slow to find plans, so the beams go this far before one starts, if time allows.
_WIDTH_BEFORE_SOLVERS = 6000
_SOLVER_RESERVE_S = 5.0
# Turns a solver's seconds into states, to give the beams their share of the time.
_STATES_PER_SECOND = 100_000


class Planner:
    """One run. After `run`, even one cut short by an exception, `result` is honest."""

    def __init__(self, problem: Problem, strategy: Strategy, limits: Limits) -> None:
        self._problem = problem
        self._strategy = strategy
        self._engine_name = choose_engine(problem, strategy)
        self._meter = Meter(limits)
        self._game = kernel_for(problem)
        # The exact search knows no side constraints. Its lower bounds hold all the same.
        self._relaxed = replace(problem, conditions=NO_CONDITIONS)
        self._beams = HeuristicEngine(problem, self._beam_threads(), self._free_bytes)
        self._search: SearchEngine | None = None
        self._stop_reason: StopReason | None = None
        self._exits = ExitStack()
        self._on_progress: Callable[[Result], None] | None = None
        self.solver: ProcessEngine | None = None
        self.bounds = Bounds(problem)

    def run(self, on_progress: Callable[[Result], None] | None = None) -> Result:
        self._on_progress = on_progress
        try:
            with self._exits:
                self._exits.callback(self._beams.close)
                self._plan()
        except KeyboardInterrupt:
            self._stop_reason = "interrupted"
        except MemoryError:
            self._stop_reason = "memory_limit"
        self._note_relaxed_bound()
        if self.bounds.is_settled and self._stop_reason != "interrupted":
            self._stop_reason = "proved"
        return self.result()

    def result(self) -> Result:
        bounds = self.bounds
        return Result(
            status=bounds.status,
            lower_bound=None if bounds.is_unsolvable else bounds.lower,
            upper_bound=bounds.upper,
            moves=tuple(map(str, bounds.plan or ())),
            metric=self._problem.metric,
            proved_by=bounds.proved_by,
            stop_reason=self._stop_reason,
            seconds=self._meter.seconds(),
            states=self._states(),
        )

    def _plan(self) -> None:
        strategy = self._strategy
        uses_solver = self._is_solver_run() and not strategy.fast
        # A solver that was asked for by name proves the whole bound by itself.
        if not uses_solver or (strategy.is_bound_first and not strategy.proof_path):
            self._note_relaxed_bound()
        if strategy.start_plan is not None:
            self.bounds.absorb("the given solution", Finding(plan=strategy.start_plan))
        if strategy.fast:
            self._find_good_plan()
        elif uses_solver:
            self._prove_by_solver()
        else:
            self._prove_by_search()

    def _find_good_plan(self) -> None:
        if self._strategy.start_plan is not None:
            for plan in shorten(self._relaxed, self._strategy.start_plan, self._free_bytes()):
                if plan is not None:
                    self._offer("shortening", plan)
                if not self._should_go_on():
                    return
        self._find_first_plan()
        while self._should_go_on() and not self._beams.is_spent:
            gap = (self.bounds.upper or 0) - (self.bounds.lower or 0)
            width = self._game.fast_width(gap)
            if not self._beams.is_running:
                if width < 2 * self._beams.finished_width:
                    break
                self._beams.width = width
            self._take_turn(self._beams)
        if self.bounds.plan is None and self._should_go_on():
            self._run_solver(until_plan=True)
        self._stop_reason = self._stop_reason or "fast"

    def _find_first_plan(self) -> None:
        """The exact search backs the beams up, so this ends on every board that fits in memory."""
        while self.bounds.plan is None and self._should_go_on():
            if self._are_beams_due(self._search.states if self._search else 0):
                self._take_turn(self._beams)
            elif not self._search_on():
                break
        # The search's plan broke a side constraint, so only the beams and the solvers are left.
        while self.bounds.plan is None and self._is_worth_widening(_WIDTH_BEFORE_SOLVERS):
            self._take_turn(self._beams)

    def _is_worth_widening(self, width: int) -> bool:
        beams = self._beams
        return beams.finished_width < width and not beams.is_spent and self._should_go_on()

    def _prove_by_search(self) -> None:
        while self._should_go_on():
            if self._are_beams_due(self._search.states if self._search else 0):
                self._take_turn(self._beams)
            else:
                self._search_on()
            if self.solver:
                self._take_turn(self.solver, seconds=0)
            elif self._has_racer() and self._meter.seconds() > _RACE_AFTER_S:
                self._start_solver("sat")

    def _prove_by_solver(self) -> None:
        if self._strategy.use_heuristic:
            # The search would report a loss before the solver could certify it.
            if not (self._strategy.proof_path and self._game.HAS_BOUNDED_PLAY):
                self._find_first_plan()
            self._close_search()
            width = 0 if self._strategy.is_bound_first else _WIDTH_BEFORE_SOLVERS
            while self._is_worth_widening(width) and self._meter.seconds_left() > _SOLVER_RESERVE_S:
                self._take_turn(self._beams)
        self._run_solver()

    def _run_solver(self, until_plan: bool = False) -> None:
        if not self._should_go_on():
            return
        solver = self._start_solver("cpsat" if self._engine_name == "cpsat" else "sat")
        while self._should_go_on() and not (until_plan and self.bounds.plan is not None):
            if self._are_beams_due(self._meter.seconds() * _STATES_PER_SECOND):
                self._take_turn(self._beams)
                self._take_turn(solver, seconds=0)
            else:
                self._take_turn(solver)

    def _search_on(self) -> bool:
        """One turn of the exact search. False once it has no more to give."""
        if self._search is None:
            jobs = self._meter.limits.jobs
            memory = self._meter.working_bytes - self._has_racer() * self._racer_bytes()
            self._search = SearchEngine(self._relaxed, jobs - self._has_racer(), memory)
            self._exits.callback(self._search.close)
        # Stop when the next beam is due.
        due = self._game.SEARCH_SHARE * self._beams.next_cost - self._search.states
        return self._take_turn(self._search, states=int(due) + 1 if due > 0 else None).plan is None

    def _close_search(self) -> None:
        if self._search:
            self._search.close()

    def _beam_threads(self) -> int:
        """A solver goes on working while a beam runs, and keeps its jobs."""
        return 1 if self._is_solver_run() else self._meter.limits.jobs - self._has_racer()

    def _has_racer(self) -> bool:
        return (
            self._engine_name == "auto"
            and not self._strategy.fast
            and self._meter.limits.jobs > 1
            and self._racer_bytes() >= 200 << 20
            and not why_not_encodable(self._problem.board, self._problem.metric, "sat")
        )

    def _racer_bytes(self) -> int:
        return self._meter.working_bytes // 5

    def _start_solver(self, name: str) -> ProcessEngine:
        strategy = self._strategy
        is_racer = self._engine_name == "auto"
        jobs = 1 if is_racer else self._meter.limits.jobs
        self.solver = ProcessEngine(
            Job(name, self._problem, jobs, strategy.proof_path, strategy.is_bound_first),
            self._racer_bytes() if is_racer else self._meter.working_bytes * 7 // 8,
            self.bounds.plan,
        )
        self._exits.callback(self.solver.close)
        return self.solver

    def _take_turn(
        self, engine: Engine, seconds: float = _SLICE_S, states: int | None = None
    ) -> Finding:
        states_left = self._meter.states_left(self._states())
        work = Slice(
            max(0, min(seconds, self._meter.seconds_left())),
            max(1, min(states or states_left, states_left)),
        )
        finding = engine.advance(self.bounds.horizon, work)
        if engine is self.solver or (engine is self._search and not self._is_solver_run()):
            self.bounds.absorb(engine.name, finding)
        else:
            self.bounds.absorb(engine.name, Finding(is_unsolvable=finding.is_unsolvable))
            if finding.plan is not None:
                self._offer(engine.name, finding.plan)
        is_racer = engine is self.solver and not self._is_solver_run()
        if finding.is_out_of_memory and not is_racer:
            self._stop_reason = "memory_limit"
        if self._on_progress:
            self._on_progress(self.result())
        return finding

    def _is_solver_run(self) -> bool:
        return self._engine_name in ("sat", "cpsat")

    def _offer(self, source: str, plan: list[Move]) -> None:
        """Takes a plan from the kernel, unless it breaks a side constraint."""
        problem = self._problem
        if not problem.conditions or not find_fault(
            problem.board, plan, problem.metric, problem.conditions
        ):
            self.bounds.absorb(source, Finding(plan=plan))

    def _are_beams_due(self, prover_states: float) -> bool:
        beams = self._beams
        if not self._strategy.use_heuristic or beams.is_spent:
            return False
        return beams.is_running or self._game.SEARCH_SHARE * beams.next_cost <= prover_states

    def _should_go_on(self) -> bool:
        if self.bounds.is_settled:
            return False
        self._stop_reason = self._stop_reason or self._meter.reached(self._states())
        return self._stop_reason is None

    def _note_relaxed_bound(self) -> None:
        if not self.bounds.is_settled:
            bound = relaxed_bound(self._relaxed)
            self.bounds.absorb(self._game.RELAXATION, Finding(lower_bound=bound))

    def _states(self) -> int:
        return self._beams.states + (self._search.states if self._search else 0)

    def _free_bytes(self) -> int:
        if self.solver and self._is_solver_run():
            return self._meter.working_bytes // 8
        taken = self._search.memory_bytes if self._search else 0
        return max(0, self._meter.working_bytes - taken - bool(self.solver) * self._racer_bytes())
