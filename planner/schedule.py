"""The order in which the engines work: a list of phases, each of which yields turns."""

import math
import weakref
from collections.abc import Callable, Iterator
from functools import partial

from fewmoves.cards import scopes
from fewmoves.cards.autoplay import write_out
from fewmoves.cards.problem import Problem
from fewmoves.limits import MB, MIN_WORKING_MB
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Share, Slice, Turn
from fewmoves.planner.engines.beams import Beams
from fewmoves.planner.engines.decision import DecisionEngine, NeighbourhoodSearch
from fewmoves.planner.engines.quick import QuickSearch
from fewmoves.planner.engines.search import ExactSearch, SweepSearch
from fewmoves.planner.engines.shortening import Shortening
from fewmoves.planner.engines.spider_beams import beams_for
from fewmoves.planner.games import kernel_for
from fewmoves.planner.strategy import Strategy, WarmStart, choose_engine, limit_if_endless
from fewmoves.planner.tuning import tuning_for

# Solvers are slow to find plans, so the beams go this far before one starts, if time allows.
_WIDTH_BEFORE_SOLVERS = 6000
_SOLVER_RESERVE_S = 5.0
# Turns a solver's seconds into states, to give the beams their share of the time.
_STATES_PER_SECOND = 100_000
# A slice of states, unlike one of seconds, ends at the same place on every machine.
_SWEEP_SLICE_STATES = 2000

# On an ordinary deal the first beam finds a short plan within so many states.
_HEAD_START_STATES = 3000
_MIN_SLICE_WORK = 5000
_MAX_SLICE_WORK = 200_000
# `bound` spends at most this work, about a second's, on the question whether there is any plan.
_WORK_BEFORE_BOUND = 1_500_000
# The search near a plan gets this many states for each move between the bounds.
_NEIGHBOURHOOD_STATES_PER_MOVE = 15_000

Phase = Callable[[], Iterator[Turn]]


class Schedule:
    """Yields the turns of one run. They are drawn one at a time, so each sees the latest bounds."""

    def __init__(
        self,
        problem: Problem,
        strategy: Strategy,
        start: WarmStart,
        bounds: Bounds,
        budget: Budget,
    ) -> None:
        self._problem = problem
        self._strategy = strategy
        self._quick = start.quick
        self._bounds = bounds
        self._budget = budget
        self._kernel = kernel_for(problem)
        self._prover = choose_engine(problem, strategy)
        self._uses_beams = strategy.uses_beams
        self._can_decide = scopes.DECISION.takes(problem)
        self._tuning = tuning_for(problem.board.rules)
        limit_if_endless(budget, problem, strategy, has_plan=bounds.plan is not None)

        is_search = self._prover == "search"
        # Beside a solver the searches keep their reductions, since the names are the formula's.
        self._without = strategy.without if is_search else frozenset()
        without = self.search_without = self._without.intersection(self._kernel.reductions)
        # With a strong reference, only the garbage collector could free the two.
        schedule = weakref.proxy(self)
        self._beams = budget.add_engine(beams_for(problem, lambda: schedule._beam_share(), without))
        certifies = is_search and strategy.proof_path is not None
        share = partial(budget.fraction, 1 / 2 if certifies else 1)
        self._search = budget.add_engine(
            ExactSearch(problem, share, without, reports_bounds=is_search, series=start.series)
        )
        self.audit = None
        if certifies or strategy.audit:
            # Only these runs pay for loading the checkers.
            from fewmoves.planner.audit import Audit

            self.audit = Audit(
                problem, bounds, budget, certifies=certifies, confirms=strategy.audit
            )

    def turns(self) -> Iterator[Turn]:
        """Yields the turns of each phase. They run out once a goal short of the optimum is met."""
        has_plan = self._bounds.plan is not None
        for phase in self._phases():
            for turn in phase():
                if self._is_threshold_decided():
                    return
                if not has_plan and (has_plan := self._bounds.plan is not None):
                    limit_if_endless(self._budget, self._problem, self._strategy, has_plan=True)
                yield turn

    def _is_threshold_decided(self) -> bool:
        threshold, upper = self._strategy.threshold, self._bounds.upper
        if threshold is None:
            return False
        return self._bounds.lower_moves >= threshold or (upper is not None and upper < threshold)

    def _phases(self) -> list[Phase]:
        goal = self._strategy.goal
        prove = self._prove_by_search if self._prover == "search" else self._prove_by_solver
        if not self._uses_beams:
            return [prove]
        if goal == "good_plan":
            first = [self._shorten_given_plan, self._find_first_plan, self._search_near_plan]
            return [*first, self._widen_once, self._sweep]
        if self._prover == "search" and goal == "verdict":
            return [self._find_first_plan]
        if self._prover == "search":
            return [self._decide, self._search_near_plan, prove]
        if self._strategy.proof_path and scopes.DRAT_LOSS.takes(self._problem):
            # The search would report a loss before the solver could certify it.
            return [self._widen_before_solver, prove]
        return [self._find_first_plan, self._widen_before_solver, prove]

    @property
    def starts_from_relaxation(self) -> bool:
        """False where a solver was asked for, since it is then to prove the whole bound itself."""
        goal = self._strategy.goal
        wants_any_bound = goal == "lower_bound" and not self._strategy.proof_path
        return self._prover == "search" or goal == "good_plan" or wants_any_bound

    # The phases.

    def _shorten_given_plan(self) -> Iterator[Turn]:
        if self._bounds.plan is not None and self._problem.autoplay == "none":
            share = self._budget.all_that_is_free()
            shortening = Shortening(
                self._problem, list(self._bounds.plan), share, self.search_without
            )
            while not shortening.is_spent:
                yield Turn(shortening)

    def _decide(self) -> Iterator[Turn]:
        """Looks for a first plan or a loss, with the engines that cost least to start first."""
        if not self._can_decide or self._bounds.plan is not None:
            return
        if scopes.QUICK_SEARCH.takes(self._problem):
            quick = self._budget.add_engine(self._quick or QuickSearch(self._problem))
            while not quick.is_spent:
                yield Turn(quick)
        # A beam's plans are shorter, and unlike a decision search's they fit greedy autoplay.
        wants_beam = self._strategy.goal != "verdict" or (
            self._problem.autoplay == "greedy" and self._bounds.plan is None
        )
        if wants_beam and self._tuning.has_first_beam:
            beams = self._beams
            while not beams.finished_width and beams.states < _HEAD_START_STATES:
                yield Turn(beams, Slice(states=_HEAD_START_STATES - beams.states))
        if self._bounds.plan is None:
            yield from self._share_time_to_decide()

    def _share_time_to_decide(self) -> Iterator[Turn]:
        """Shares the time among the decision searches and the beams, until there is a plan."""
        work_of_state, searches = self._tuning.work_of_state, self._decision_searches()
        engines: list[DecisionEngine | Beams] = [*searches, self._beams]

        def work_of(engine: DecisionEngine | Beams) -> float:
            delay = engine.delay if isinstance(engine, DecisionEngine) else 0
            return engine.effort * work_of_state[engine.name] + delay

        while self._bounds.plan is None and not all(search.is_spent for search in searches):
            # A win that does not fit greedy autoplay still shows that they can prove no loss.
            if any(search.has_won for search in searches):
                break
            engine = min((engine for engine in engines if not engine.is_spent), key=work_of)
            work = work_of(engine)
            if self._strategy.goal == "lower_bound" and self._is_time_for_bounds(work):
                break
            # Slices grow with the work done, so that easy deals are not kept waiting.
            work = min(max(work / 4, _MIN_SLICE_WORK), _MAX_SLICE_WORK)
            slowness = max(1, engine.effort) / max(1, engine.states)
            yield Turn(engine, Slice(math.inf, int(work / work_of_state[engine.name] / slowness)))
        for search in searches:
            search.close()

    def _decision_searches(self) -> list[DecisionEngine]:
        problem, budget, needs_proof = self._problem, self._budget, self.audit is not None
        engines = (
            DecisionEngine(problem, each, budget.fraction, self._without, needs_proof=needs_proof)
            for each in self._tuning.deciders
        )
        return [*map(budget.add_engine, engines)]

    def _is_time_for_bounds(self, work: float) -> bool:
        return work > _WORK_BEFORE_BOUND or 3 * self._budget.seconds() > self._budget.seconds_left()

    def _find_first_plan(self) -> Iterator[Turn]:
        """Ends with a plan or a loss. Where no decision search gives one, the exact search does."""
        yield from self._decide()
        while self._bounds.plan is None:
            yield self._beams_or_search()
        self._search.close()

    def _search_near_plan(self) -> Iterator[Turn]:
        """Shortens a plan that is far above the lower bound, as plans of cramped deals are."""
        if not self._can_decide or self._problem.autoplay == "greedy":
            return
        if self._strategy.goal == "lower_bound":
            return
        # On an ordinary deal, one wider beam brings the bounds close in far less time.
        yield from self._widen_once()
        if not self._tuning.searches_near_plan:
            return
        plan = write_out(self._problem, self._bounds.plan or ())
        takes_runs = self._problem.board.rules.run_moves == "unlimited"
        if not self._can_sweep() and plan and (takes_runs or all(move.cards == 1 for move in plan)):
            memory_bytes = self._budget.all_that_is_free().memory_bytes
            search = self._budget.add_engine(
                NeighbourhoodSearch(self._problem.board, plan, memory_bytes, self._without)
            )
            while not (search.is_spent or self._can_sweep()):
                if search.states >= _NEIGHBOURHOOD_STATES_PER_MOVE * self._bounds.gap:
                    break
                yield Turn(search, Slice(math.inf, _NEIGHBOURHOOD_STATES_PER_MOVE))
            search.close()

    def _widen_once(self) -> Iterator[Turn]:
        """Runs the widest beam that pays in a fast run, unless sweeps can do better."""
        beams, width = self._beams, self._kernel.fast_width
        while not (beams.is_spent or self._can_sweep()):
            if not beams.is_running:
                if 2 * beams.finished_width > width:
                    return
                beams.next_width = width
            yield Turn(beams)

    def _sweep(self) -> Iterator[Turn]:
        """Looks for shorter plans with the exact search, for as long as that is likely to pay."""
        if self._can_sweep():
            memory_bytes = self._budget.all_that_is_free().memory_bytes
            search = self._budget.add_engine(
                SweepSearch(self._problem, memory_bytes, self.search_without)
            )
            while not search.is_spent and search.states < _states_worth_sweeping(self._bounds.gap):
                yield Turn(search, Slice(math.inf, _SWEEP_SLICE_STATES))

    def _widen_before_solver(self) -> Iterator[Turn]:
        """Widens the beams, so that the solver starts from a short plan."""
        while (
            self._strategy.goal == "optimum"
            and not self._beams.is_spent
            and self._beams.finished_width < _WIDTH_BEFORE_SOLVERS
            and self._budget.seconds_left() > _SOLVER_RESERVE_S
        ):
            yield Turn(self._beams)

    def _prove_by_search(self) -> Iterator[Turn]:
        """Alternates the search with the beams, and with the auditor if it writes a certificate."""
        while True:
            turn = None
            if self.audit and not self._beams.is_running:
                turn = self.audit.turn_beside_search(self._search.states)
            yield turn or self._beams_or_search()

    def _prove_by_solver(self) -> Iterator[Turn]:
        """Has SAT or CP-SAT refute horizons, while the beams look for shorter plans."""
        # Only runs that need a solver pay for loading its machinery.
        from fewmoves.planner.engines.sat.start import start_solver

        arguments = self._prover, self._problem, self._strategy, self._bounds, self._budget
        solver = self._budget.add_engine(start_solver(*arguments))
        # A verdict needs the solver only for a bound to put in the certificate beside the plan.
        while not (self._strategy.goal == "verdict" and self._has_plan_and_certificate()):
            if self._are_beams_due(self._budget.seconds() * _STATES_PER_SECOND):
                yield Turn(self._beams)
                # The solver has worked on in its own processes: only collect what it found.
                yield Turn(solver, Slice(seconds=0))
            else:
                yield Turn(solver)

    def _has_plan_and_certificate(self) -> bool:
        return self._bounds.plan is not None and bool(self._bounds.certified)

    # Sharing the time between the beams and the prover.

    def _beam_share(self) -> Share:
        # The narrowest beam fits any limit, so it need not wait for the machine's to be looked up.
        if self._can_decide and self._beams.next_width <= self._kernel.first_width:
            return Share(1, MIN_WORKING_MB * MB)
        is_search = self._prover == "search"
        return self._budget.all_that_is_free() if is_search else self._budget.share_beside_solver()

    def _beams_or_search(self) -> Turn:
        if self._can_sweep() and not self._beams.is_running:
            return Turn(self._search)
        if self._are_beams_due(self._search.states):
            return Turn(self._beams)
        until_due = self._kernel.search_share * self._beams.next_cost - self._search.states
        return Turn(self._search, Slice(states=int(until_due) + 1) if until_due > 0 else Slice())

    def _are_beams_due(self, prover_states: float) -> bool:
        beams = self._beams
        if not self._uses_beams or beams.is_spent:
            return False
        return beams.is_running or self._kernel.search_share * beams.next_cost <= prover_states

    def _can_sweep(self) -> bool:
        """Whether the bounds are so close that the search finds plans more cheaply than beams."""
        return self._bounds.gap <= self._kernel.max_gap_for_sweeps


def _states_worth_sweeping(gap: int) -> int:
    """Grows with the gap: in a cramped deal a shorter plan is likelier, and harder to find."""
    return min(39 * (gap + 2) ** 3, 150_000)
