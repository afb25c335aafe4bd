"""The exact search and the beams, under those of a user's clauses that look at one step."""

import math
import time
from collections.abc import Callable

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import spell_moves
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import NO_PLAN, Bounds, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.beams import Beams
from fewmoves.planner.engines.compiled import CompiledEngine
from fewmoves.planner.games import cost_limit
from fewmoves.planner.requirement import Requirement
from fewmoves.planner.timetable import Timetable


class ClauseSearch(CompiledEngine):
    """Refutes one horizon after another, with as few of the kernel's searches as it can.

    A search shows that no plan of fewer than so many moves follows its timetable. That refutes a
    horizon only if the timetable is a relaxation of the horizon's own clauses, which is checked for
    each in turn. Where it is not, a new search starts. No last horizon is ever reached, so this
    engine never reports a loss.
    """

    name = "search"

    def __init__(
        self,
        requirement: Requirement,
        first_horizon: int,
        share: Callable[[], Share],
        without: frozenset[str],
    ) -> None:
        """Every horizon below the first must have been refuted."""
        super().__init__()
        self._requirement = requirement
        self._problem = requirement.problem
        self._share = share
        self._without = without
        # The first horizon that is not refuted. The timetable is always a relaxation for it.
        self.horizon = first_horizon
        self._timetable = Timetable([], 0)
        self._last_horizon = NO_PLAN
        self._earlier_states = 0
        # The length of the search's best plan, if its horizon's clauses have rejected that.
        self._rejected: int | None = None
        self._allows_early_wins = True
        # Whether only a solver can go on, since the horizon has clauses that the search ignores.
        self.needs_solver = False

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        deadline = time.monotonic() + work.seconds
        # A rule such as "at least 120 moves" refutes the shorter horizons with no search at all.
        first = self.horizon
        while self._requirement.clauses(self.horizon).allow_no_win:
            self._pass_horizon(self._last_horizon)
            if time.monotonic() > deadline:
                break
        if self.horizon > first:
            return Progress(LowerBound(self.horizon, self.name))
        if self.horizon - self._problem.fixed_moves >= _kernel.NO_COST_LIMIT:
            return Progress(failure="memory_limit")
        search = self._search = self._search or self._start()
        last = self._last_horizon if horizon is None else min(horizon, self._last_horizon)
        outcome = self._work(work, cost_limit(self._problem, last))
        self.states += self._earlier_states
        plan = spell_moves(self._problem.board, search.plan()) if search.has_plan else None
        if plan is not None and len(plan) < self.horizon:
            # It belongs to a refuted horizon, and would hide the longer plans.
            self._allows_early_wins = False
            self.close()
            return Progress()
        plan = self._judge(plan)
        last = last if plan is None else len(plan) - 1
        bound = self._problem.fixed_moves + search.lower_bound
        while self._search and self.horizon < bound:
            self._pass_horizon(last)
            if time.monotonic() > deadline:
                break
        progress = Progress(LowerBound(self.horizon, self.name), plan)
        if self._search and self.horizon == self._rejected:
            self._give_up_horizon()
        elif self._search and self.horizon >= bound and outcome == _kernel.Outcome.OUT_OF_MEMORY:
            self.needs_solver = self._requirement.clauses(self.horizon).others > 0
            return progress if self.needs_solver else progress._replace(failure="memory_limit")
        return progress

    def _start(self) -> _kernel.Search:
        requirement, early = self._requirement, self._allows_early_wins
        shared = requirement.shared_timetable(self.horizon) if early else None
        self._timetable = shared or requirement.own_timetable(self.horizon, allows_early_wins=early)
        self._last_horizon = NO_PLAN if shared else self.horizon
        self._earlier_states, self._rejected = self.states, None
        return self._timetable.game(self._problem, self._without).exact_search(*self._share())

    def _judge(self, plan: list[Move] | None) -> list[Move] | None:
        """Returns the plan if it is new, and satisfies all the clauses of its horizon."""
        if plan is None or len(plan) == self._rejected:
            return None
        if self._requirement.accepts(plan):
            return plan
        self._rejected = len(plan)
        return None

    def _pass_horizon(self, last: int) -> None:
        """Goes on from a refuted horizon, and ends the search unless it serves the next too."""
        self.horizon += 1
        self._allows_early_wins = True
        may_serve = self._search is not None and self.horizon <= last
        clauses = self._requirement.clauses
        if not (may_serve and self._timetable.is_relaxation_of(clauses(self.horizon))):
            self.close()

    def _give_up_horizon(self) -> None:
        """Ends a search that cannot refute the horizon, and whose plan for it was rejected."""
        self.close()
        clauses = self._requirement.clauses(self.horizon)
        # Otherwise the next search has an exact timetable, and may do better.
        if self._timetable.is_exact_for(clauses):
            if not clauses.others:
                raise InternalError("a plan of the search breaks the required clauses")
            self.needs_solver = True


class ClauseBeams(Beams):
    """Beams that follow a timetable. A plan counts once its own horizon's clauses accept it."""

    def __init__(
        self,
        requirement: Requirement,
        bounds: Bounds,
        share: Callable[[], Share],
        without: frozenset[str],
    ) -> None:
        super().__init__(requirement.problem, share, without)
        self._requirement = requirement
        self._bounds = bounds
        self._timetable = Timetable([], 0)
        self._last_horizon = 0

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        if not self.is_running:
            self._aim(self._bounds.lower_moves, horizon)
        progress = super().advance(self._last_horizon, work)
        plan = progress.plan
        if plan is None or len(plan) < self._bounds.lower_moves:
            return Progress()
        return progress if self._requirement.accepts(plan) else Progress()

    def _aim(self, first: int, last: int | None) -> None:
        """Chooses the next beam's timetable, for plans of `first` to `last` moves."""
        requirement = self._requirement
        if timetable := requirement.shared_timetable(first):
            # A beam could pass the time for ever, so it always has a last horizon.
            self._last_horizon = 3 * first if last is None else last
        else:
            # Each length has clauses of its own, so the beam tries one, halfway to the best plan.
            self._last_horizon = first + math.ceil(((last or first * 3 // 2) - first) / 2)
            timetable = requirement.own_timetable(self._last_horizon, allows_early_wins=False)
        self._timetable = timetable

    def _next_game(self) -> _kernel.Game:
        return self._timetable.game(self._problem, self._without)
