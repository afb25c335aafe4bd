"""The order in which the engines work under a user's own clauses."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Turn
from fewmoves.planner.engines.clauses import ClauseBeams, ClauseSearch
from fewmoves.planner.games import kernel_for
from fewmoves.planner.requirement import Requirement
from fewmoves.planner.strategy import Strategy, WarmStart, choose_engine, limit_if_endless

if TYPE_CHECKING:
    from fewmoves.planner.run import Run

# The search without the clauses gets at most this share of the time.
_PLAIN_SHARE = 1 / 3
# Once there is a plan, the exact search expands so many states for each one that the beams get.
_SEARCH_SHARE = 12


class ClauseSchedule:
    """Solves the plain game, then has the search obey the step clauses, and a solver the rest.

    It takes the place of `Schedule`, whose engines know nothing of required clauses.
    """

    audit = None
    starts_from_relaxation = True

    def __init__(
        self, problem: Problem, strategy: Strategy, bounds: Bounds, budget: Budget
    ) -> None:
        assert strategy.require
        self._problem = problem
        self._strategy = strategy
        self._bounds = bounds
        self._budget = budget
        self.search_without = strategy.without.intersection(_kernel.FREECELL_REDUCTIONS)
        self._prover = choose_engine(problem, strategy)
        self._solver = "sat" if self._prover == "search" else self._prover
        self._uses_search = self._prover == "search"
        limit_if_endless(budget, problem, strategy)
        memory_bytes = budget.solver_share().memory_bytes
        self._requirement = Requirement(problem, strategy.require, memory_bytes)

    def start(self, known: WarmStart, run_planner: Callable[..., "Run"]) -> WarmStart:
        """Solves the problem without the clauses, for the first bounds under them.

        Clauses only take plans away, so the lower bound holds, and so does a loss. The plan counts
        if it satisfies them.
        """
        strategy, given, plan = self._strategy, known.plan, None
        # The function may write a formula, which may not fit. The turns will then report that.
        with suppress(MemoryError):
            if given is not None and not self._requirement.accepts(given):
                raise InputError("the solution to start from does not satisfy the required clauses")
            plan = given
        goal = "optimum" if strategy.goal == "lower_bound" else strategy.goal
        plain = Strategy(goal, without=self.search_without)
        part = self._budget.part(_PLAIN_SHARE)
        relaxed = run_planner(self._problem, plain, part, start=known).bounds
        with suppress(MemoryError):
            if relaxed.status != "unsolvable":
                self._share_out(relaxed.lower_moves)
            if relaxed.plan is not None and self._requirement.accepts(relaxed.plan):
                plan = list(relaxed.plan)
        limit_if_endless(self._budget, self._problem, strategy, has_plan=plan is not None)
        return WarmStart(plan, relaxed.lower)

    def _share_out(self, horizon: int) -> None:
        """Decides by the first horizon's clauses whether the search has a part to play."""
        if self._strategy.engine == "search":
            self._requirement.require_steps_only(horizon)
        # A solver that was asked for is to do all the work, unless it needs the search's help.
        if (clauses := self._requirement.clauses(horizon)).others:
            self._uses_search = clauses.steps > 0
        if logging := sys.modules.get("logging"):
            shares = self._shares_at(horizon).items()
            logging.getLogger("fewmoves.planner").info(
                "%s: of the required clauses for horizon %d, %s",
                self._problem.board.name or "board",
                horizon,
                " and ".join(f"{engine} takes {count}" for engine, count in shares),
            )

    def shares(self) -> dict[str, int]:
        """Returns `Result.clauses`."""
        bounds = self._bounds
        last = bounds.lower_moves if bounds.upper is None else bounds.upper
        asked = [horizon for horizon in self._requirement.counts if horizon <= last]
        return self._shares_at(max(asked)) if asked else {}

    def _shares_at(self, horizon: int) -> dict[str, int]:
        steps, others = self._requirement.counts[horizon]
        solver = "solver" if self._strategy.solver else self._solver
        if not self._uses_search:
            return {solver: steps + others}
        return {"search": steps} | ({solver: others} if others else {})

    def turns(self) -> Iterator[Turn]:
        """Yields the turns of the run. They run out once a goal short of the optimum is met."""
        bounds = self._bounds
        had_plan = bounds.plan is not None
        if self._uses_search:
            yield from self._search_turns(bounds)
        if self._has_enough(bounds):
            return
        if self._strategy.engine == "search":
            self._requirement.require_steps_only(bounds.lower_moves)
        # A solver may need days to refute the horizons below a beam's plan.
        limit_if_endless(self._budget, self._problem, self._strategy, has_plan=had_plan)
        # Only runs that need a solver pay for loading its machinery.
        from fewmoves.planner.engines.sat.start import start_plain_solver

        arguments = self._solver, self._strategy, self._requirement, bounds, self._budget
        solver = self._budget.add_engine(start_plain_solver(*arguments))
        while not self._has_enough(bounds):
            yield Turn(solver)

    def _has_enough(self, bounds: Bounds) -> bool:
        return self._strategy.goal in ("good_plan", "verdict") and bounds.plan is not None

    def _search_turns(self, bounds: Bounds) -> Iterator[Turn]:
        """Alternates the beams with the search, until that needs a solver."""
        budget, requirement, strategy = self._budget, self._requirement, self._strategy
        free, without = budget.all_that_is_free, strategy.without
        beams = budget.add_engine(ClauseBeams(requirement, bounds, free, without))
        search = budget.add_engine(ClauseSearch(requirement, bounds.lower_moves, free, without))
        # Without a good plan the search must keep far more states, so the beams start.
        first_beams = 0 if strategy.goal == "verdict" else kernel_for(self._problem).fast_width
        is_mixed = requirement.clauses(bounds.lower_moves).others > 0
        is_endless = bounds.plan is None
        while not search.needs_solver:
            is_due = beams.is_running or beams.next_width <= first_beams
            if self._has_enough(bounds) and not (is_due and strategy.goal == "good_plan"):
                break
            # The solver gets half of the time, since its clauses may be what makes the task easy.
            if is_mixed and budget.seconds() > budget.seconds_left():
                break
            if is_endless and bounds.plan is not None and not is_mixed:
                is_endless = False
                limit_if_endless(budget, self._problem, strategy, has_plan=True)
            share = 1 if bounds.plan is None else _SEARCH_SHARE
            is_due = is_due or share * beams.next_cost <= search.states
            # The search passes such a horizon at once, and a beam would aim at it in vain.
            if not beams.is_running and requirement.clauses(search.horizon).allow_no_win:
                is_due = False
            yield Turn(beams if is_due and strategy.uses_beams and not beams.is_spent else search)
        beams.close()
        search.close()
