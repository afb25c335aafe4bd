"""The verifier's own search. It proves a given bound again, by a closed set."""

import time

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InternalError
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Slice
from fewmoves.verify import _checkers, closed_sets

_MEMBERS_AT_ONCE = 2048


class RefutedError(InternalError):
    """The auditor has won in fewer moves than the bound allows."""


class Auditor:
    name = "auditor"
    # They are no states of the searches, so the state limit does not count its members.
    states = 0

    def __init__(self, board: Board, *, keeps_proofs: bool) -> None:
        self._board = board
        self._keeps_proofs = keeps_proofs
        self._walk: _checkers.Auditor | None = None
        self._records: list[bytes] = []
        self._recorded_bytes = 0
        self._kept_bytes = 0
        self._aim = 0
        self._most_bytes = 0
        # The highest bound that it has proved, and the lowest that did not fit in memory.
        self.proved = -1
        self.too_large: int | None = None
        self.members_made = 0

    @property
    def is_running(self) -> bool:
        return self._walk is not None

    @property
    def memory_bytes(self) -> int:
        walk = closed_sets.memory_bytes(self._walk.members) if self._walk else 0
        return walk + self._recorded_bytes + self._kept_bytes

    @property
    def counts(self) -> dict[str, int]:
        return {"members": self.members_made}

    def aim_at(self, lower_bound: int, memory_bytes: int) -> None:
        """Starts afresh."""
        self.close()
        claim = closed_sets.claim_for(self._board, None if lower_bound == NO_PLAN else lower_bound)
        self._walk = _checkers.Auditor(*claim, self._keeps_proofs)
        self._aim, self._most_bytes, self.too_large = lower_bound, memory_bytes, None

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        walk, deadline = self._walk, time.monotonic() + work.seconds
        assert walk is not None
        while True:
            self._grow(walk)
            if walk.has_found_a_win:
                raise RefutedError("the auditor found a plan that the lower bound had ruled out")
            if walk.is_closed:
                return Progress(self._conclude())
            if self.memory_bytes > self._most_bytes:
                self.too_large = self._aim
                self.close()
            if not self.is_running or time.monotonic() >= deadline:
                return Progress()

    def close(self) -> None:
        self._walk, self._records, self._recorded_bytes = None, [], 0

    def _grow(self, walk: _checkers.Auditor) -> None:
        before = walk.members
        walk.advance(_MEMBERS_AT_ONCE)
        self.members_made += walk.members - before
        self._records.append(walk.take_records())
        self._recorded_bytes += len(self._records[-1])

    def _conclude(self) -> LowerBound:
        proof = closed_sets.ClosedSet(self._records) if self._keeps_proofs else None
        self._kept_bytes += self._recorded_bytes
        self.proved = self._aim
        self.close()
        return LowerBound(self._aim, "auditor", proof)
