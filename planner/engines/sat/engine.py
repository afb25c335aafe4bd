"""SAT or CP-SAT as an engine of the planner's loop."""

import queue
import threading
from collections.abc import Callable, Mapping

from fewmoves.planner.engines import Progress, Slice
from fewmoves.planner.engines.sat.coordinator import Coordinator
from fewmoves.planner.engines.sat.messages import Job
from fewmoves.planner.engines.sat.workers import WorkerPool


class SolverEngine:
    """Runs the coordinator on a thread, so that the solvers work on during the beams' turns."""

    states = 0

    def __init__(
        self,
        job: Job,
        horizon: int | None,
        memory_bytes: int,
        seconds_left: Callable[[], float] | None,
    ) -> None:
        """`seconds_left` is as in `Horizons`."""
        self.name = job.engine
        self.counts: Mapping[str, float] = {}
        self.memory_bytes = memory_bytes
        self._reports: queue.SimpleQueue[tuple[Progress, Mapping[str, float]] | Exception]
        self._reports = queue.SimpleQueue()
        self._pool = WorkerPool(job)
        self._coordinator = Coordinator(
            job, self._pool, lambda *report: self._reports.put(report), seconds_left
        )
        self._coordinator.planner_horizon = horizon
        self._thread = threading.Thread(target=self._coordinate, daemon=True)
        self._thread.start()

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        self._coordinator.planner_horizon = horizon
        try:
            report = self._reports.get(timeout=work.seconds)
        except queue.Empty:
            report = Progress(), self._coordinator.counts()
        if isinstance(report, Exception):
            raise report
        progress, self.counts = report
        if self._pool.memory_bytes() > self.memory_bytes:
            return progress._replace(failure="memory_limit")
        return progress

    def close(self) -> None:
        self.memory_bytes = 0
        # The coordinator returns once it finds its workers dead.
        self._pool.kill()
        self._thread.join()
        self._pool.close()

    def _coordinate(self) -> None:
        try:
            self._coordinator.run()
        except Exception as error:
            self._reports.put(error)
