"""Feeds deals to a cluster in chunks, and stores what comes back."""

import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import TYPE_CHECKING

from fewmoves.batch.records import Record
from fewmoves.batch.store import Store
from fewmoves.batch.summary import BatchTotals
from fewmoves.batch.tasks import BatchRequest, Chunk, ChunkResult, DealTask, solve_chunk, stop_batch
from fewmoves.files import OutputError
from fewmoves.formats.deal_lists import DealList
from fewmoves.planner.games import relaxation
from fewmoves.planner.parallel import NoItem, run_many
from fewmoves.stopping import StopToken

if TYPE_CHECKING:
    from fewmoves.batch.cluster import Cluster

# Long enough that a chunk's few milliseconds of scheduling do not count.
_CHUNK_S = 1.5
# Towards the end of a batch, chunks shrink to this.
_LAST_CHUNK_S = 0.05
_MAX_CHUNK_DEALS = 2000
_CHUNKS_PER_THREAD = 2
_MAX_CHUNKS_IN_FLIGHT = 100_000
# How often a deal is retried alone after its worker died, which another deal may have caused.
_MAX_DEATHS = 2
# How long a stopped batch waits for its workers to hand in what they have.
_GRACE_S = 10
# Loading Dask and starting the workers takes about this long, which decides thousands of deals.
_BEFORE_WORKERS_S = 1.0


class _WorkersSilentError(Exception):
    """The workers have not answered a request to stop."""


class _Deadline(StopToken):
    """A token that also sets itself after so many seconds."""

    def __init__(self, seconds: float, parent: StopToken) -> None:
        super().__init__(parent)
        self._end = time.monotonic() + seconds

    def is_set(self) -> bool:
        return time.monotonic() >= self._end or super().is_set()


class Batch:
    """One run over a list of deals. `totals` covers those that have been dealt with so far."""

    def __init__(
        self,
        deals: DealList,
        store: Store,
        request: BatchRequest,
        stop: StopToken,
        on_progress: Callable[[BatchTotals], None] | None = None,
    ) -> None:
        self._deals = deals
        self._store = store
        self._request = request
        self._stop = stop
        self._on_progress = on_progress
        self._id = uuid.uuid4().hex
        # Tasks that were drawn early or handed back, and those that were on a worker when it died.
        self._returned: deque[DealTask] = deque()
        self._suspects: deque[DealTask] = deque()
        self._in_flight = 0
        self._seconds_per_deal = _CHUNK_S
        self.totals = BatchTotals(request.variant, len(deals), request.default_time_limit_s)

    def run(self, scheduler: str | None, workers: int) -> None:
        """Works until every deal is done. If stopped, it stores the work in progress first."""
        waiting = self._waiting_tasks()
        if scheduler is None and self._request.strategy.goal == "verdict":
            self._start_without_workers(waiting, workers)
        self._returned += islice(waiting, workers)
        if not self._returned or self._stop.is_set():
            return
        from fewmoves.batch.cluster import connect

        with connect(scheduler, min(workers, len(self._returned))) as cluster:
            chunks = self._chunks(cluster, waiting)
            try:
                for chunk, future in run_many(
                    solve_chunk, chunks, cluster, _MAX_CHUNKS_IN_FLIGHT, in_order=False
                ):
                    self._in_flight -= 1
                    self._collect(chunk.tasks, future)
                    self._report()
            except _WorkersSilentError:
                pass
            finally:
                if self._in_flight:
                    cluster.tell_workers(stop_batch, self._id)

    def _start_without_workers(self, waiting: Iterator[DealTask], workers: int) -> None:
        """Works in this process for a moment, so that a small batch needs no cluster."""
        deadline = _Deadline(_BEFORE_WORKERS_S, self._stop)
        while not deadline.is_set() and (tasks := self._next_tasks(waiting, 1)):
            result = solve_chunk(Chunk(self._id, self._request, tasks, workers), deadline)
            last = result.records[-1] if result.records else None
            if last and last.cause == "interrupted" and not self._stop.is_set():
                # Only the deadline has stopped this deal, so a worker starts it afresh.
                result.records.pop()
            self._take_in(tasks, result)
            self._report()

    def _waiting_tasks(self) -> Iterator[DealTask]:
        """Yields the deals with work left.

        It reads the store only about a chunk ahead, as another batch may settle deals meanwhile.
        """
        deals, size = iter(self._deals), 1
        while not self._stop.is_set() and (some := list(islice(deals, size))):
            stored, tasks = self._store.get_many(self._request.variant, some), []
            for deal in some:
                known = stored.get(deal)
                if known is None or self._request.can_improve(known):
                    tasks.append(DealTask(deal, known))
                else:
                    self._skip(known)
            if len(tasks) < len(some):
                self._report()
            yield from tasks
            size = self._deals_within(_CHUNK_S) if tasks else min(2 * size, _MAX_CHUNK_DEALS)

    def _deals_within(self, seconds: float) -> int:
        """Estimates how many deals a worker does in that time, up to the size of a chunk."""
        return max(1, min(int(seconds / self._seconds_per_deal), _MAX_CHUNK_DEALS))

    def _chunks(self, cluster: "Cluster", waiting: Iterator[DealTask]) -> Iterator[Chunk | NoItem]:
        """Yields a chunk whenever the cluster has room for one, and ends when all are back."""
        while self.totals.deals < self.totals.asked and not self._stop.is_set():
            cluster.refresh()
            has_room = self._in_flight < _CHUNKS_PER_THREAD * cluster.threads
            if has_room and (tasks := self._next_tasks(waiting, cluster.threads)):
                self._in_flight += 1
                yield Chunk(self._id, self._request, tasks, cluster.threads_per_host)
            else:
                yield NoItem.NOT_YET
        if self._in_flight:
            cluster.tell_workers(stop_batch, self._id)
        deadline = time.monotonic() + _GRACE_S
        while self._in_flight:
            if time.monotonic() > deadline:
                raise _WorkersSilentError
            yield NoItem.NOT_YET

    def _next_tasks(self, waiting: Iterator[DealTask], threads: int) -> list[DealTask]:
        if self._suspects:
            return [self._suspects.popleft()]
        # Chunks shrink towards the end, so that the workers finish together.
        fair_share = (len(self._deals) - self.totals.deals) // (4 * threads)
        size = min(self._deals_within(_CHUNK_S), max(fair_share, self._deals_within(_LAST_CHUNK_S)))
        tasks = [self._returned.popleft() for _ in range(min(size, len(self._returned)))]
        return tasks + list(islice(waiting, size - len(tasks)))

    def _collect(self, tasks: list[DealTask], future: Future[ChunkResult]) -> None:
        from distributed import KilledWorker

        if future.cancelled():
            self._returned += tasks
            return
        try:
            result = future.result()
        except KilledWorker:
            self._note_death(tasks)
            return
        except OSError as error:
            raise OutputError(f"a worker failed: {error}; the results so far are stored") from None
        self._take_in(tasks, result)

    def _take_in(self, tasks: list[DealTask], result: ChunkResult) -> None:
        """Stores a chunk's records, and queues again the tasks that it did not get to."""
        records, seconds = result.records, result.seconds
        self._save([record for record in records if record])
        for task, record in zip(tasks, records, strict=False):
            if record is None and task.known:
                self._skip(task.known)
        self._returned += tasks[len(records) :]
        if records:
            latest = seconds / len(records)
            self._seconds_per_deal = max(1e-4, (self._seconds_per_deal + latest) / 2)

    def _note_death(self, tasks: list[DealTask]) -> None:
        """Tries each deal again alone, and gives up one that keeps killing its worker."""
        for task in tasks:
            deaths = task.deaths + 1 if len(tasks) == 1 else task.deaths
            if deaths <= _MAX_DEATHS:
                self._suspects.append(task._replace(deaths=deaths))
                continue
            bound = relaxation(self._request.variant.problem(task.deal)).moves
            record = Record(task.deal, "unknown", bound, None, None, "relaxation", "worker_died")
            self._save([record])

    def _save(self, records: list[Record]) -> None:
        for record in self._store.save(self._request.variant, records):
            self.totals.add(record)

    def _skip(self, record: Record) -> None:
        self.totals.skipped += 1
        self.totals.add(record)

    def _report(self) -> None:
        if self._on_progress:
            self._stop.catching_interrupts(self._on_progress, self.totals)
