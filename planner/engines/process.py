"""Runs a SAT or CP-SAT engine in a process of its own.

The solvers hold the interpreter's lock, mishandle Ctrl-C and abort when memory runs out. A process
can be watched and ended from outside.
"""

import contextlib
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines import Progress, Slice
from fewmoves.planner.strategy import Strategy
from fewmoves.signals import shielded_from_signals

# What a solver has found, and its counts by then.
Report = tuple[Progress, Mapping[str, int]]


@dataclass(frozen=True)
class Job:
    engine: str
    problem: Problem
    strategy: Strategy
    threads: int = 1
    # The best plan known when the solver starts.
    plan: list[Move] | None = None


class SolverProcess:
    states = 0

    def __init__(self, job: Job, memory_bytes: int) -> None:
        import psutil

        self.name = job.engine
        self.counts: Mapping[str, int] = {}
        self.memory_bytes = memory_bytes
        self._horizon: int | None = None
        self._reports: queue.SimpleQueue[Report | None] = queue.SimpleQueue()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        with shielded_from_signals():
            # It ends when its input closes.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "fewmoves.planner.engines.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
            )
        self._watched = psutil.Process(self._process.pid)
        self._reader = threading.Thread(target=self._read_reports, daemon=True)
        self._reader.start()
        self._send(job)

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        if horizon != self._horizon:
            self._horizon = horizon
            self._send(horizon)
        try:
            report = self._reports.get(timeout=work.seconds)
        except queue.Empty:
            report = Progress(), self.counts
        if report is None:
            return self._explain_exit()
        progress, self.counts = report
        if self._memory_in_use() > self.memory_bytes:
            self.close()
            return progress._replace(is_out_of_memory=True)
        return progress

    def close(self) -> None:
        self.memory_bytes = 0
        self._process.kill()
        self._process.wait()
        self._reader.join()
        for file in (self._process.stdin, self._process.stdout, self._errors):
            if file:
                with contextlib.suppress(OSError):
                    file.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        # If the worker has gone, its closed output says so.
        with contextlib.suppress(OSError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _read_reports(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._reports.put(pickle.load(self._process.stdout))
        self._reports.put(None)

    def _memory_in_use(self) -> int:
        import psutil

        try:
            return int(self._watched.memory_info().rss)
        except psutil.Error:
            return 0

    def _explain_exit(self) -> Progress:
        status = self._process.wait()
        self._errors.seek(0)
        errors = self._errors.read().decode(errors="replace").strip()
        self.close()
        if status == -9 or "bad_alloc" in errors or "MemoryError" in errors:
            return Progress(is_out_of_memory=True)
        raise InternalError(f"the {self.name} engine ended with status {status}: {errors[-2000:]}")
