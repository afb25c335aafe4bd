"""Ways to run the product."""

import io
import itertools
import json
import math
import signal
import subprocess
import sys
import tempfile
from collections import deque
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

from fewmoves.cards.constraints import NO_CONSTRAINTS
from fewmoves.cards.problem import Problem
from fewmoves.cli import main
from fewmoves.limits import Limits
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines.sat import coordinator, workers
from fewmoves.planner.engines.sat.messages import Job
from fewmoves.planner.loop import verified
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"
COMMAND = [sys.executable, "-m", "fewmoves"]

# One free cell and one empty column.
CRAMPED = """\
Foundations: H-7 C-7 D-7 S-7
Freecells: KC KS 8C -
: 8S QS JH TS 9H
: KH
:
: 8H KD QC
: 8D QH JS
: 9S QD JC
: 9D JD TC
: 9C TH TD
"""
ENDGAME = "Founds: H-K C-K D-K S-J\n: QS KS\n" + ":\n" * 7


def each_seed(count):
    """`make test` takes the first third, and `.ci/run` all."""
    later = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(count // 3, count)]
    return pytest.mark.parametrize("seed", [*range(count // 3), *later])


def accept_ctrl_c():
    """For a child process. A shell's background jobs ignore Ctrl-C, and would pass that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def run(*arguments, stdin=None, **options):
    """Runs the command line: in this process, unless there are options for a process of its own."""
    words = list(map(str, arguments))
    if options:
        done = subprocess.run(
            [*COMMAND, *words], input=stdin or "", capture_output=True, text=True, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as source,
        patch("sys.stdin", source),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
    ):
        source.write(stdin or "")
        source.seek(0)
        status = main.run(words)
    return subprocess.CompletedProcess(words, status, output.getvalue(), errors.getvalue())


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    return json.loads(done.stdout), done.returncode


def by_search(board, metric="cards", without=(), jobs=1, use_beams=False):
    """Returns the proved optimum, or None for a proved loss."""
    return proved_length(Problem(board, metric), without, use_beams, jobs)


def proved_length(problem, without=(), use_beams=False, jobs=1):
    strategy = Strategy(engine="search", uses_beams=use_beams, without=frozenset(without))
    result = run_planner(problem, strategy, Budget(Limits(jobs=jobs))).result()
    assert result.status in ("optimal", "unsolvable")
    return result.upper_bound


def by_solver(engine, board, constraints=NO_CONSTRAINTS, without=(), horizon=None, jobs=1):
    """Runs a solver in this process, with no plan to start from."""
    problem = Problem(board, "cards", constraints)
    return run_solvers(Job(engine, problem, jobs, without=frozenset(without)), horizon)


def run_solvers(job, horizon=None):
    bounds = Bounds()

    def take(progress, counts):
        if progress.plan is not None:
            bounds.update_incumbent(verified(job.problem, progress.plan))
        if progress.lower_bound is not None:
            bounds.raise_lower(progress.lower_bound)

    run = coordinator.Coordinator(job, LocalPool(job), take, lambda: math.inf)
    run.planner_horizon = horizon
    # With so few conflicts a task, even the smallest board is split into cubes.
    with patch.multiple(coordinator, _CONFLICTS=20, _CONFLICTS_WHILE_OTHERS_WAIT=2):
        run.run()
    return bounds


class LocalPool:
    """Stands in for `WorkerPool`. Its solvers take turns in this process."""

    def __init__(self, job):
        self.size = job.threads if job.engine == "sat" else 1
        self._solvers = [resolve_name(workers.SOLVERS[job.engine])(job) for _ in range(self.size)]
        self._replies = deque(enumerate(solver.outcome() for solver in self._solvers))

    def send(self, worker, task):
        self._replies.append((worker, self._solvers[worker].work_on(task)))

    def receive(self, timeout_s):
        return self._replies.popleft()

    def interrupt(self):
        pass


@contextmanager
def racing_clock(seconds=1):
    """Makes each look at the clock of the limits take so long, whatever the machine's speed."""
    with patch("fewmoves.limits.time") as time:
        time.monotonic.side_effect = itertools.count(0, seconds)
        yield time.monotonic
