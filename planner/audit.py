"""The auditor's part in a run: proving the lower bound again, for `audit` or for a certificate."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import repeat

from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.planner.bounds import NO_PLAN, Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine, Turn
from fewmoves.planner.engines.auditor import Auditor, LossCheck
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten
from fewmoves.planner.result import StopReason
from fewmoves.verify.closed_sets import LossRecords

# The auditor takes at most this many times as long as the search did for the same bound.
_SLOWDOWN = 4
# Without a time limit, the auditor gets one node for this many search states. Only Ctrl-C can then
# stop the run early, so certificates of lower horizons are seldom needed.
_STATES_PER_NODE = 16
_LAST_TURN_S = 0.02


class Audit:
    """Chooses the bounds that the auditor proves, during the search and after it."""

    def __init__(
        self, problem: Problem, bounds: Bounds, budget: Budget, *, certifies: bool, confirms: bool
    ) -> None:
        self._bounds = bounds
        self._budget = budget
        self._first_bound = relaxation(problem).moves
        self._problem = problem
        self._certifies = certifies
        self._confirms = confirms
        # What is proved again after the search.
        self._proved = Bounds(bounds)
        self._auditor = budget.add_engine(
            Auditor(problem, keeps_proofs=certifies, takes_shortcuts=not confirms)
        )

    @property
    def is_confirmed(self) -> bool:
        return max(self._proved.lower_moves, self._auditor.proved) >= self._bounds.lower_moves

    def turn_beside_search(self, search_states: int) -> Turn | None:
        """Returns a turn for the auditor, if one is due.

        It closes low horizons while the search runs, so that a stopped run has a certificate.
        """
        auditor = self._auditor
        states_per_node = 1 if self._budget.limits.time_limit_s else _STATES_PER_NODE
        has_had_its_share = auditor.members_made * states_per_node > search_states
        if not self._certifies or auditor.too_large is not None or has_had_its_share:
            return None
        if not auditor.is_running and self._next_bound() <= self._bounds.lower_moves:
            auditor.start(self._next_bound(), self._budget.fraction(1 / 2))
        return Turn(auditor) if auditor.is_running else None

    def finish(self, report: Callable[[Engine], None]) -> StopReason | None:
        """Proves the final bound, once the other engines are closed. Returns what stopped it."""
        proof = self._bounds.lower and self._bounds.lower.proof
        if isinstance(proof, LossRecords) and not self._confirms:
            return None
        # The state limit is for the searches. Even after the time limit, a low bound is certified.
        seconds = max(self._budget.seconds_left(), _LAST_TURN_S)
        budget = Budget(Limits(time_limit_s=seconds), self._budget.stop)
        turns = self._check(proof) if isinstance(proof, LossRecords) else self._prove_targets()
        try:
            with closing(self._auditor):
                reason = tighten(self._problem, self._proved, turns, budget, report)
        except MemoryError:
            reason = None
        return None if self.is_confirmed else reason or "memory_limit"

    def _check(self, proof: LossRecords) -> Iterator[Turn]:
        """Has the independent checker confirm the proof that a decision search wrote."""
        return repeat(Turn(LossCheck(self._problem.board, proof, self._budget.working_bytes)))

    def _prove_targets(self) -> Iterator[Turn]:
        for target in self._targets():
            self._auditor.start(target, self._budget.fraction(1))
            while self._auditor.is_running:
                yield Turn(self._auditor)

    def _targets(self) -> Iterator[int]:
        """Yields the final bound if time allows. Failing that, it climbs towards it from below."""
        goal, budget = self._bounds.lower_moves, self._budget
        has_time = budget.seconds_left() > _SLOWDOWN * budget.seconds()
        if not self.is_confirmed and (has_time or goal == NO_PLAN or not self._certifies):
            yield goal
            goal -= 1
        while self._certifies and self._next_bound() <= goal:
            yield self._next_bound()
            if self._auditor.too_large is not None:
                return

    def _next_bound(self) -> int:
        return max(self._auditor.proved + 1, self._first_bound)
