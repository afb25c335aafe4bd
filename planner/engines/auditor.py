"""The verifier's engines: its own search for a closed set, and its check of a loss."""

import io
import time
from functools import partial

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InternalError
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.verify import _checkers, closed_sets

# Each thread tries about so many positions between two looks at the clock and the memory.
_ARRIVALS_AT_ONCE = 1 << 14


class RefutedError(InternalError):
    """The auditor has found a plan that is shorter than the bound allows."""


class _Packer:
    """Compresses records as they come, into a ZIP file in memory."""

    def __init__(self) -> None:
        # Only runs that write a certificate pay for loading this.
        import zipfile

        self._file = io.BytesIO()
        self._archive = zipfile.ZipFile(self._file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self._member = self._archive.open(closed_sets.MEMBERS, "w", force_zip64=True)

    @property
    def memory_bytes(self) -> int:
        """Twice the file, which is copied as it grows, and again when the claim is added."""
        return 2 * self._file.tell()

    def write(self, records: bytes) -> None:
        self._member.write(records)

    def close(self) -> bytes:
        """Returns the finished file."""
        self._member.close()
        self._archive.close()
        return self._file.getvalue()


class Auditor:
    """Grows a closed set from the board, until it is closed or too large."""

    name = "auditor"
    # The auditor's members do not count toward `state_limit`.
    states = 0

    def __init__(self, problem: Problem, *, keeps_proofs: bool, takes_shortcuts: bool) -> None:
        """Shortcuts make it faster, but then a bound counts only once its proof is checked."""
        self._takes_shortcuts = takes_shortcuts
        self._problem = problem
        self._keeps_proofs = keeps_proofs
        self._search: _checkers.Auditor | None = None
        self._packer: _Packer | None = None
        self._kept_bytes = 0
        self._target = 0
        self._share = Share(1, 0)
        # The highest bound that it has proved, and the lowest that did not fit in memory.
        self.proved = -1
        self.too_large: int | None = None
        self.members_made = 0

    @property
    def is_running(self) -> bool:
        return self._search is not None

    @property
    def memory_bytes(self) -> int:
        in_hand = sum(part.memory_bytes for part in (self._search, self._packer) if part)
        return in_hand + self._kept_bytes

    @property
    def counts(self) -> dict[str, int]:
        return {"members": self.members_made}

    def start(self, lower_bound: int, share: Share) -> None:
        """Drops any work in hand, and starts to prove this bound."""
        self.close()
        # The threads themselves may take a quarter of the memory.
        affordable = share.memory_bytes // (4 * closed_sets.BYTES_PER_THREAD)
        self._share = share._replace(threads=max(1, min(share.threads, affordable)))
        self._search = closed_sets.auditor_for(
            self._problem,
            None if lower_bound == NO_PLAN else lower_bound,
            keeps_records=self._keeps_proofs,
            threads=self._share.threads,
            takes_shortcuts=self._takes_shortcuts,
        )
        self._packer = _Packer() if self._keeps_proofs else None
        self._target, self.too_large = lower_bound, None

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        search, deadline = self._search, time.monotonic() + work.seconds
        assert search is not None
        while True:
            self._grow(search)
            if search.has_found_a_win:
                raise RefutedError("the auditor found a plan that the lower bound had ruled out")
            if search.is_closed:
                return Progress(self._conclude(search))
            if self.memory_bytes > self._share.memory_bytes:
                self.too_large = self._target
                self.close()
            if not self.is_running or time.monotonic() >= deadline:
                return Progress()

    def close(self) -> None:
        if self._packer:
            self._packer.close()
        self._search = self._packer = None

    def _grow(self, search: _checkers.Auditor) -> None:
        before = search.members
        # This thread packs the last records while the others start on the next.
        pack = partial(self._packer.write, search.take_records()) if self._packer else None
        search.advance(_ARRIVALS_AT_ONCE * self._share.threads, meanwhile=pack)
        self.members_made += search.members - before

    def _conclude(self, search: _checkers.Auditor) -> LowerBound:
        proof = None
        if self._packer:
            self._packer.write(search.take_records())
            proof = closed_sets.ClosedSet(self._packer.close())
            self._kept_bytes += len(proof.archive)
        self.proved = self._target
        self.close()
        return LowerBound(self._target, "auditor", proof)


class LossCheck:
    """Checks the proof of a loss that a decision search wrote."""

    name = "auditor"
    states = memory_bytes = 0

    def __init__(self, board: Board, proof: closed_sets.LossRecords, max_bytes: int) -> None:
        self._steps = closed_sets.check_loss(board, proof.records)
        self._spare_bytes = max_bytes - sum(map(len, proof.records))
        self.counts: dict[str, int] = {}

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        try:
            self.counts["bytes"], memory_bytes = next(self._steps)
        except StopIteration:
            return Progress(LowerBound(NO_PLAN, self.name))
        except ValueError as fault:
            raise InternalError(f"the checker refused the proof of a loss: {fault}") from None
        return Progress(failure="memory_limit" if memory_bytes > self._spare_bytes else None)

    def close(self) -> None:
        """Does nothing: the checker is freed with this object."""
