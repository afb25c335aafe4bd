"""Feeds deals to a cluster in chunks, and stores what comes back."""

import asyncio
import contextlib
import queue
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from itertools import chain, islice
from typing import Any, NamedTuple

from distributed import Client, Future, KilledWorker

from fewmoves.batch import tasks
from fewmoves.batch.cluster import connect
from fewmoves.batch.crew import Crew, scheduler_gone
from fewmoves.batch.records import Record
from fewmoves.batch.store import Store
from fewmoves.batch.summary import BatchTotals
from fewmoves.batch.tasks import Settings, Task
from fewmoves.formats.deal_lists import DealList
from fewmoves.planner.relaxation import relaxation

# Long enough that a task's few milliseconds of scheduling do not count.
_CHUNK_S = 1.5
_MAX_CHUNK_DEALS = 1000
_CHUNKS_PER_THREAD = 2
# A deal may be lost once with a worker that another deal killed.
_MAX_DEATHS = 2

_Answer = tuple[list[Record], float] | BaseException


class _Chunk(NamedTuple):
    tasks: list[Task]
    # The workers that may take it; None for any.
    workers: list[str] | None


class Batch:
    """After `run`, even one cut short, `totals` covers the deals that were dealt with."""

    def __init__(self, deals: DealList, store: Store, settings: Settings) -> None:
        self._deals = deals
        self._store = store
        self._settings = settings
        self._id = uuid.uuid4().hex
        self._returned: deque[Task] = deque()
        self._suspects: deque[Task] = deque()
        self._in_flight: dict[Future[Any], _Chunk] = {}
        self._answers: queue.SimpleQueue[tuple[Future[Any], _Answer]] = queue.SimpleQueue()
        self._seconds_per_deal = _CHUNK_S
        self.totals = BatchTotals(settings.variant, len(deals))
        self.worker_seconds = 0.0

    def run(
        self, scheduler: str | None, workers: int, on_progress: Callable[[], object] = lambda: None
    ) -> None:
        waiting = self._waiting_tasks(on_progress)
        first = list(islice(waiting, workers))
        if not first:
            return
        with connect(scheduler, len(first)) as client:
            try:
                crew = Crew(client, scheduler)
                self._feed(client, crew, chain(first, waiting), on_progress)
            finally:
                if self._in_flight and client.status == "running":
                    with contextlib.suppress(Exception):
                        client.run(tasks.cancel, self._id, callback_timeout=1, on_error="ignore")

    def _waiting_tasks(self, on_progress: Callable[[], object]) -> Iterator[Task]:
        for deal in self._deals:
            known = self._store.get(self._settings.variant, deal)
            if known is None or self._settings.can_improve(known):
                yield Task(deal, known)
            else:
                self.totals.skipped += 1
                self.totals.add(known)
                on_progress()

    def _feed(
        self, client: Client, crew: Crew, waiting: Iterator[Task], on_progress: Callable[[], object]
    ) -> None:
        while self.totals.deals < self.totals.asked:
            crew.survey()
            self._take_back_stranded(crew)
            while len(self._in_flight) < _CHUNKS_PER_THREAD * crew.threads and (
                chunk := self._next_chunk(waiting, crew.threads)
            ):
                arguments = (self._settings, chunk, self._id, crew.neighbours)
                future = client.submit(
                    tasks.solve_chunk, *arguments, pure=False, workers=crew.addresses
                )
                self._in_flight[future] = _Chunk(chunk, crew.addresses)
                threading.Thread(target=self._fetch, args=[future], daemon=True).start()
            if self.totals.deals < self.totals.asked:
                with contextlib.suppress(queue.Empty):
                    self._collect(*self._answers.get(timeout=1))
            on_progress()

    def _fetch(self, future: "Future[Any]") -> None:
        """In a thread, since even a finished chunk blocks if its worker died with the answer."""
        try:
            self._answers.put((future, future.result()))
        except (Exception, asyncio.CancelledError) as error:
            self._answers.put((future, error))

    def _take_back_stranded(self, crew: Crew) -> None:
        """A chunk whose workers have all left would wait for ever."""
        for future, chunk in list(self._in_flight.items()):
            if chunk.workers and not set(chunk.workers) & set(crew.addresses or ()):
                future.cancel()
                self._returned += self._in_flight.pop(future).tasks

    def _next_chunk(self, waiting: Iterator[Task], threads: int) -> list[Task]:
        if self._suspects:
            return [self._suspects.popleft()]
        # Chunks shrink towards the end, so that the workers finish together.
        fair_share = (len(self._deals) - self.totals.deals) // (4 * threads)
        size = max(1, min(int(_CHUNK_S / self._seconds_per_deal), fair_share, _MAX_CHUNK_DEALS))
        chunk = [self._returned.popleft() for _ in range(min(size, len(self._returned)))]
        return chunk + list(islice(waiting, size - len(chunk)))

    def _collect(self, future: "Future[Any]", answer: _Answer) -> None:
        if future not in self._in_flight:
            return
        chunk = self._in_flight.pop(future).tasks
        if isinstance(answer, KilledWorker):
            self._note_death(chunk)
            return
        if isinstance(answer, CancelledError | asyncio.CancelledError | OSError):
            raise scheduler_gone()
        if isinstance(answer, BaseException):
            raise answer
        records, seconds = answer
        self._save(records)
        self._returned += chunk[len(records) :]
        self.worker_seconds += seconds
        self._seconds_per_deal = max(1e-4, (self._seconds_per_deal + seconds / len(records)) / 2)

    def _note_death(self, chunk: list[Task]) -> None:
        variant = self._settings.variant
        for task in chunk:
            deaths = task.deaths + (len(chunk) == 1)
            if deaths <= _MAX_DEATHS:
                self._suspects.append(task._replace(deaths=deaths))
                continue
            bound = relaxation(variant.problem(task.deal)).moves
            self._save(
                [Record(task.deal, "unknown", bound, None, None, "relaxation", "worker_died")]
            )

    def _save(self, records: list[Record]) -> None:
        for record in self._store.save(self._settings.variant, records):
            self.totals.add(record)
