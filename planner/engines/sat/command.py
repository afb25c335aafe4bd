"""An engine that gives each horizon's formula to a solver's program, as a DIMACS file.

The program is the user's, or `dimacs_solver.py` for the plain model. Its plans are replayed, and
its refutations are its word.
"""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import Move
from fewmoves.encode.dimacs import dimacs_lines, read_model
from fewmoves.encode.formula import Formula
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.engines import Progress, Slice
from fewmoves.planner.engines.sat.horizons import Horizons

_MAX_OUTPUT_BYTES = 256 << 20
# The competitions' statuses for satisfiable and unsatisfiable, and the plain one for success.
_GOOD_STATUSES = (0, 10, 20)
# How long a solver that is cut short gets to print its count of conflicts.
_GRACE_S = 0.3
# Only so much of the end of its output is searched for that count.
_TAIL_BYTES = 1 << 16


class Question(NamedTuple):
    """One horizon's formula, and how to read a model of it as a plan."""

    formula: Formula
    # Raises `InputError` if the model is not one of a valid plan.
    decode: Callable[[set[int]], list[Move]]


class CommandEngine:
    """Refutes ever longer horizons, with one process for each."""

    states = 0

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        question: Callable[[int], Question],
        horizons: Horizons,
        memory_bytes: int,
    ) -> None:
        self.name = name
        self.memory_bytes = memory_bytes
        self.counts: dict[str, float] = {"conflicts": 0}
        self._command = command
        self._question = question
        self._horizons = horizons
        self._run: _Run | None = None

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        if self._run and horizon is not None and self._run.horizon > horizon:
            self._end_run()
        if self._run is None:
            asked = self._horizons.next(horizon)
            self._run = _Run(self._command, asked, self._question(asked))
        run = self._run
        try:
            status = run.process.wait(work.seconds)
        except subprocess.TimeoutExpired:
            if run.output_bytes() > _MAX_OUTPUT_BYTES:
                raise self._failure(f"printed over {_MAX_OUTPUT_BYTES >> 20} MB") from None
            if run.memory_bytes() <= self.memory_bytes:
                return Progress()
            run.kill()
            return Progress(failure="memory_limit")
        try:
            return self._read_answer(run, status)
        finally:
            self._end_run()

    def close(self) -> None:
        self.memory_bytes = 0
        self._end_run()

    def _read_answer(self, run: "_Run", status: int) -> Progress:
        output, errors = run.read_output()
        if "bad_alloc" in errors or "MemoryError" in errors:
            return Progress(failure="memory_limit")
        if status not in _GOOD_STATUSES:
            ending = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
            last_line = (errors or output).strip().rpartition("\n")[2]
            raise self._failure(ending + (f", after {quote(last_line)}" if last_line else ""))
        try:
            model = read_model(output)
            if status == (10 if model is None else 20):
                raise InputError(f"its exit status {status} contradicts what it printed")
            plan = None if model is None else run.question.decode(model)
        except InputError as error:
            raise self._failure(f"gave no valid answer: {error}") from None
        if plan is not None:
            return Progress(plan=plan)
        self._horizons.refute(run.horizon)
        return Progress(LowerBound(run.horizon + 1, self.name))

    def _count(self, run: "_Run") -> None:
        conflicts, formula = run.conflicts(), run.question.formula
        self.counts = {
            "variables": formula.variables,
            "clauses": len(formula.clauses),
            "conflicts": self.counts["conflicts"] + conflicts,
            "horizon_conflicts": conflicts,
            "horizon_seconds": round(time.monotonic() - run.started_at, 3),
        }

    def _failure(self, what: str) -> InputError:
        assert self._run
        return InputError(f"at horizon {self._run.horizon}, {self.name} {what}")

    def _end_run(self) -> None:
        if run := self._run:
            self._run = None
            with closing(run):
                run.interrupt()
                self._count(run)


class _Run:
    """One process of the solver, with its files. It leads a session, which its children inherit."""

    def __init__(self, command: Sequence[str], horizon: int, question: Question) -> None:
        self.horizon, self.question = horizon, question
        self.started_at = time.monotonic()
        self._started: set[psutil.Process] = set()
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="fewmoves-")))
            self._output, self._errors = folder / "output", folder / "errors"
            with (folder / "formula.cnf").open("w") as file:
                file.writelines(dimacs_lines(question.formula, with_names=False))
            words = [word.replace("{}", file.name) for word in command]
            with self._output.open("wb") as output, self._errors.open("wb") as errors:
                try:
                    self.process = subprocess.Popen(
                        words if words != list(command) else [*words, file.name],
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=errors,
                        start_new_session=True,
                    )
                except OSError as error:
                    raise InputError(f"cannot run {quote(words[0])}: {error.strerror}") from None
            self._cleanup = cleanup.pop_all()

    def output_bytes(self) -> int:
        return self._output.stat().st_size + self._errors.stat().st_size

    def read_output(self) -> tuple[str, str]:
        """Returns what it printed on standard output, and on standard error."""
        if self.output_bytes() > _MAX_OUTPUT_BYTES:
            return "", ""
        return self._output.read_text(errors="replace"), self._errors.read_text(errors="replace")

    def conflicts(self) -> int:
        """Returns the last count of conflicts that it printed, or 0."""
        with self._output.open("rb") as output:
            output.seek(max(0, self._output.stat().st_size - _TAIL_BYTES))
            found = re.findall(rb"^c conflicts:?\s+(\d{1,18})\b", output.read(_TAIL_BYTES), re.M)
        return int(found[-1]) if found else 0

    def memory_bytes(self) -> int:
        """Counts the solver's processes, and the formula that is kept here to check its model."""
        total = self.question.formula.memory_bytes
        for process in self._processes():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def interrupt(self) -> None:
        """Sends Ctrl-C's signal, on which solvers print their statistics, and waits briefly."""
        if self.process.poll() is None:
            self._processes()
            self.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_GRACE_S)

    def kill(self) -> None:
        killed: set[psutil.Process] = set()
        # One of them may start another before it is killed.
        while left := self._processes() - killed:
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
            killed |= left
        self.process.wait()

    def close(self) -> None:
        self.kill()
        self._cleanup.close()

    def _processes(self) -> set[psutil.Process]:
        """Finds the solver and all that it has started, and remembers them.

        Its process group would not do: `timeout` and shells with job control make their own.
        """
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.process.pid:
                    self._started.add(psutil.Process(pid))
        # A child may also have started a session of its own.
        for process in list(self._started):
            with suppress(psutil.Error):
                self._started.update(process.children(recursive=True))
        self._started = {process for process in self._started if process.is_running()}
        return self._started
