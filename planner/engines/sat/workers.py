"""Worker processes that each hold one solver, and the pool that starts and ends them.

The solvers hold the interpreter's lock, mishandle Ctrl-C and abort when memory runs out. A process
can be watched and ended from outside. The processes come from `subprocess`, since a Dask worker
may not start any through `multiprocessing`.
"""

import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait

import psutil

from fewmoves.cards.errors import InternalError
from fewmoves.planner.engines.sat.messages import CubeTask, Job, Outcome, Solver
from fewmoves.planner.result import StopReason
from fewmoves.stopping import shielded_from_signals

# The solvers' classes are given by name, since their libraries are slow to load and only the
# workers need them.
SOLVERS = {
    "sat": "fewmoves.planner.engines.sat.solver:CubeSolver",
    "cpsat": "fewmoves.planner.engines.cpsat:CpSatSolver",
}


class WorkerPool:
    """Numbered workers. Each replies once when its solver is ready, and once to each task."""

    def __init__(self, job: Job) -> None:
        # CP-SAT uses the jobs as threads of one solver.
        self.size = job.threads if job.engine == "sat" else 1
        self._workers = [_Worker(job) for _ in range(self.size)]
        self._alive = {worker.connection: number for number, worker in enumerate(self._workers)}

    def send(self, worker: int, task: CubeTask) -> None:
        # If the process has gone, `receive` will say so.
        with suppress(OSError):
            self._workers[worker].connection.send(task)

    def receive(self, timeout_s: float) -> tuple[int, Outcome | StopReason] | None:
        """Returns a worker with its reply, or with the cause of its death. None after the time."""
        for connection in wait(list(self._alive), timeout_s):
            assert isinstance(connection, Connection)
            number = self._alive[connection]
            try:
                return number, connection.recv()
            except (EOFError, OSError):
                del self._alive[connection]
                return number, self._workers[number].cause_of_death()
        return None

    def interrupt(self) -> None:
        """Asks every solver to cut its task short."""
        for worker in self._workers:
            assert worker.process.stdin
            with suppress(OSError):
                worker.process.stdin.write(b"!")

    def memory_bytes(self) -> int:
        total = 0
        for worker in self._workers:
            if worker.process.returncode is None:
                with suppress(psutil.Error):
                    total += psutil.Process(worker.process.pid).memory_info().rss
        return total

    def kill(self) -> None:
        """Ends the processes. Any thread may call this, while another waits in `receive`."""
        for worker in self._workers:
            worker.process.kill()

    def close(self) -> None:
        self.kill()
        for worker in self._workers:
            worker.close()


class _Worker:
    """One process, as its parent sees it."""

    def __init__(self, job: Job) -> None:
        self._engine = job.engine
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.connection, theirs = Pipe()
        with theirs, shielded_from_signals():
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=self._output,
                stderr=self._output,
                pass_fds=[theirs.fileno()],
            )
        with suppress(OSError):
            self.connection.send(job)

    def cause_of_death(self) -> StopReason:
        """Says why the process ended. A crash is a fault of ours, and raises `InternalError`."""
        status = self.process.wait()
        self._output.seek(0)
        output = self._output.read().decode(errors="replace").strip()
        if "bad_alloc" in output or "MemoryError" in output:
            return "memory_limit"
        if status == -signal.SIGKILL:
            return "worker_died"
        raise InternalError(
            f"the {self._engine} engine ended with status {status}: {output[-2000:]}"
        )

    def close(self) -> None:
        # Waiting for the process also adds its CPU time to this one's children's.
        with self.process, self.connection, self._output:
            self.process.wait()


def _serve(connection: Connection) -> None:
    """Runs in the worker process: makes the solver, and answers tasks until the parent has gone."""
    job: Job = connection.recv()
    solver: Solver = pkgutil.resolve_name(SOLVERS[job.engine])(job)
    threading.Thread(target=_watch_parent, args=[solver], daemon=True).start()
    connection.send(solver.outcome())
    while True:
        connection.send(solver.work_on(connection.recv()))


def _watch_parent(solver: Solver) -> None:
    """Takes each byte of standard input as an interrupt, and its end as the parent's death."""
    while os.read(0, 1):
        solver.interrupt()
    os._exit(0)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
