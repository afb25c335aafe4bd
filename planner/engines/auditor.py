"""The verifier's own search. It proves a given bound again, by a closed set."""

import time

from fewmoves.cards.errors import InternalError
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Slice
from fewmoves.verify import _checkers, closed_sets

_MEMBERS_AT_ONCE = 2048


class RefutedError(InternalError):
    """The auditor has found a plan that is shorter than the bound allows."""


class Auditor:
    """Grows a closed set from the board, until it is closed or too large."""

    name = "auditor"
    # The auditor's members do not count toward `state_limit`.
    states = 0

    def __init__(self, problem: Problem, *, keeps_proofs: bool) -> None:
        self._problem = problem
        self._keeps_proofs = keeps_proofs
        self._search: _checkers.Auditor | None = None
        self._records: list[bytes] = []
        self._recorded_bytes = 0
        self._kept_bytes = 0
        self._target = 0
        self._max_bytes = 0
        # The highest bound that it has proved, and the lowest that did not fit in memory.
        self.proved = -1
        self.too_large: int | None = None
        self.members_made = 0

    @property
    def is_running(self) -> bool:
        return self._search is not None

    @property
    def memory_bytes(self) -> int:
        search = closed_sets.memory_bytes(self._search.members) if self._search else 0
        return search + self._recorded_bytes + self._kept_bytes

    @property
    def counts(self) -> dict[str, int]:
        return {"members": self.members_made}

    def start(self, lower_bound: int, memory_bytes: int) -> None:
        """Drops any work in hand, and starts to prove this bound."""
        self.close()
        bound = None if lower_bound == NO_PLAN else lower_bound
        claim = closed_sets.claim_for(self._problem, bound)
        self._search = _checkers.Auditor(*claim, self._keeps_proofs)
        self._target, self._max_bytes, self.too_large = lower_bound, memory_bytes, None

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        search, deadline = self._search, time.monotonic() + work.seconds
        assert search is not None
        while True:
            self._grow(search)
            if search.has_found_a_win:
                raise RefutedError("the auditor found a plan that the lower bound had ruled out")
            if search.is_closed:
                return Progress(self._conclude())
            if self.memory_bytes > self._max_bytes:
                self.too_large = self._target
                self.close()
            if not self.is_running or time.monotonic() >= deadline:
                return Progress()

    def close(self) -> None:
        self._search, self._records, self._recorded_bytes = None, [], 0

    def _grow(self, search: _checkers.Auditor) -> None:
        before = search.members
        search.advance(_MEMBERS_AT_ONCE)
        self.members_made += search.members - before
        self._records.append(search.take_records())
        self._recorded_bytes += len(self._records[-1])

    def _conclude(self) -> LowerBound:
        proof = closed_sets.ClosedSet(self._records) if self._keeps_proofs else None
        self._kept_bytes += self._recorded_bytes
        self.proved = self._target
        self.close()
        return LowerBound(self._target, "auditor", proof)
