"""The auditor's part in a run: proving the lower bound again, for `audit` or for a certificate."""

from collections.abc import Callable, Iterator

from fewmoves.cards.problem import Problem
from fewmoves.limits import Limit
from fewmoves.planner.bounds import NO_PLAN, Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine, Slice
from fewmoves.planner.engines.auditor import Auditor
from fewmoves.planner.relaxation import relaxation

# The auditor's time for a bound, at most, over the search's.
_SLOWDOWN = 4
# With no time limit only Ctrl-C can stop a run early, so little is spent against that.
_STATES_PER_MEMBER = 16


class Audit:
    def __init__(self, problem: Problem, bounds: Bounds, budget: Budget, *, certifies: bool):
        self._bounds = bounds
        self._budget = budget
        self._first_bound = relaxation(problem).moves
        self.certifies = certifies
        self.auditor = budget.charge_for(Auditor(problem.board, keeps_proofs=certifies))

    @property
    def is_confirmed(self) -> bool:
        return self.auditor.proved >= self._goal()

    def claim_turn(self, search_states: int) -> bool:
        """Whether the auditor is to work now. It closes low horizons while the search runs, so that
        a run which is stopped has something to certify."""
        auditor = self.auditor
        states_per_member = 1 if self._budget.limits.time_limit_s else _STATES_PER_MEMBER
        if (
            auditor.too_large is not None
            or auditor.members_made * states_per_member > search_states
        ):
            return False
        if not auditor.is_running and self._next_bound() <= self._goal():
            auditor.aim_at(self._next_bound(), self._budget.half_share().memory_bytes)
        return auditor.is_running

    def finish(self, report: Callable[[Engine], None]) -> Limit | None:
        """After the other engines have closed. Returns the limit that kept it from the goal."""
        auditor, budget = self.auditor, self._budget
        for aim in self._aims():
            auditor.aim_at(aim, budget.working_bytes)
            while auditor.is_running:
                if bound := auditor.advance(None, budget.allow(Slice())).lower_bound:
                    self._bounds.raise_lower(bound)
                report(auditor)
                if budget.seconds_left() <= 0 and not self.is_confirmed:
                    return "time_limit"
        return None if self.is_confirmed else "memory_limit"

    def _aims(self) -> Iterator[int]:
        """The goal, if there is time for it. Failing that, a certificate gets as near as it can."""
        goal, budget = self._goal(), self._budget
        has_time = budget.seconds_left() > _SLOWDOWN * budget.seconds()
        if not self.is_confirmed and (has_time or goal == NO_PLAN or not self.certifies):
            yield goal
            goal -= 1
        while self.certifies and self._next_bound() <= goal:
            yield self._next_bound()
            if self.auditor.too_large is not None:
                return

    def _goal(self) -> int:
        return self._bounds.lower.moves if self._bounds.lower else 0

    def _next_bound(self) -> int:
        return max(self.auditor.proved + 1, self._first_bound)
