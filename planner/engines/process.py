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
from dataclasses import dataclass, replace
from pathlib import Path

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.encode.recipe import Recipe
from fewmoves.planner.engines import Finding, Problem, Slice


@dataclass(frozen=True)
class Job:
    engine: str
    problem: Problem
    jobs: int
    proof_path: Path | None
    is_bound_first: bool = False


@dataclass(frozen=True)
class Refutation:
    """The first `proof_bytes` of the solver's log refute the formula that the recipe describes."""

    recipe: Recipe
    proof_bytes: int


@dataclass(frozen=True)
class Report:
    finding: Finding
    refutation: Refutation | None = None


class ProcessEngine:
    states = 0

    def __init__(self, job: Job, memory_bytes: int, plan: list[Move] | None) -> None:
        import psutil

        self.name = job.engine
        self.refutation: Refutation | None = None
        self._memory_bytes = memory_bytes
        self._horizon: int | None = None
        self._reports: queue.SimpleQueue[Report | None] = queue.SimpleQueue()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        # Its own session keeps the terminal's Ctrl-C away. It ends when its input closes.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "fewmoves.planner.engines.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        self._watched = psutil.Process(self._process.pid)
        self._is_closed = False
        self._reader = threading.Thread(target=self._read_reports, daemon=True)
        self._reader.start()
        self._send((job, plan))

    def advance(self, horizon: int | None, work: Slice) -> Finding:
        if self._is_closed:
            return Finding(is_out_of_memory=True)
        if horizon != self._horizon:
            self._horizon = horizon
            self._send(horizon)
        try:
            report = self._reports.get(timeout=work.seconds)
        except queue.Empty:
            report = Report(Finding())
        if report is None:
            return self._explain_exit()
        self.refutation = report.refutation or self.refutation
        if self._memory_in_use() > self._memory_bytes:
            self.close()
            return replace(report.finding, is_out_of_memory=True)
        return report.finding

    def close(self) -> None:
        self._is_closed = True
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

    def _explain_exit(self) -> Finding:
        status = self._process.wait()
        self._errors.seek(0)
        errors = self._errors.read().decode(errors="replace").strip()
        self.close()
        if status == -9 or "bad_alloc" in errors or "MemoryError" in errors:
            return Finding(is_out_of_memory=True)
        raise InternalError(f"the {self.name} engine ended with status {status}: {errors[-2000:]}")
