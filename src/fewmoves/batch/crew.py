"""The workers that a batch may use. They may join and leave at any time."""

import time
import warnings
from collections import Counter

from distributed import Client

from fewmoves.batch.installation import describe, fingerprinter
from fewmoves.cards.errors import InputError
from fewmoves.files import OutputError

_SURVEY_EVERY_S = 2.0


def scheduler_gone() -> OutputError:
    return OutputError("the scheduler has gone; the results so far are stored")


class Crew:
    def __init__(self, client: Client, scheduler: str | None) -> None:
        """`scheduler` is the address of the user's, or None for a cluster of our own."""
        is_local = scheduler is None
        self._scheduler = scheduler
        self._client = client
        self._ours = None if is_local else fingerprinter()()
        # What is wrong with each worker that has been asked, or None.
        self._faults: dict[str, str | None] = {}
        self._surveyed_at = -_SURVEY_EVERY_S
        self._is_waiting = False
        # None lets any worker take a task: those of our own cluster are alike.
        self.addresses: list[str] | None = None if is_local else []
        self.threads = 0
        # The most threads that share one machine's memory.
        self.neighbours = 1
        # A scheduler opens the tasks that it passes on.
        if not is_local and (found := client.run_on_scheduler(fingerprinter())) != self._ours:
            raise InputError(f"the scheduler {describe(found, self._ours)}")

    def survey(self) -> None:
        if self.threads and time.monotonic() - self._surveyed_at < _SURVEY_EVERY_S:
            return
        self._surveyed_at = time.monotonic()
        try:
            threads: dict[str, int] = self._client.nthreads()
            if self.addresses is not None:
                self.addresses = self._fit_among(list(threads))
                threads = {address: threads[address] for address in self.addresses}
        except (OSError, RuntimeError, AttributeError):
            raise scheduler_gone() from None
        by_host: Counter[str] = Counter()
        for address, count in threads.items():
            by_host[address.rpartition(":")[0]] += count
        self.threads = by_host.total()
        self.neighbours = max(by_host.values(), default=1)

    def _fit_among(self, present: list[str]) -> list[str]:
        if new := [address for address in present if address not in self._faults]:
            answers = self._client.run(fingerprinter(), workers=new, on_error="return")
            for address, found in answers.items():
                fault = None if found == self._ours else describe(found, self._ours)
                self._faults[address] = fault
                if fault:
                    warnings.warn(f"worker {address} {fault}, so it gets no work", stacklevel=1)
        fit = [address for address in present if self._faults.get(address, "") is None]
        if not fit and not self._is_waiting:
            wanted = f"a worker with this fewmoves to join {self._scheduler}"
            warnings.warn(f"waiting for {wanted}", stacklevel=1)
        self._is_waiting = not fit
        return fit
