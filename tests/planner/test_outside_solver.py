"""`--solver`: any SAT solver in the loop, however badly it behaves."""

import shlex
import sys

import psutil
import pytest
from helpers import racing_clock, run, run_json
from known import OPTIMA

import fewmoves

BOARD = ["6", "--ranks", 6, "--columns", 4, "--cells", 3]
HONEST = """
import sys
from pysat.formula import CNF
from pysat.solvers import Cadical195
solver = Cadical195(CNF(from_file=sys.argv[1]))
print("s SATISFIABLE\\nv", *solver.get_model(), 0) if solver.solve() else print("s UNSATISFIABLE")
"""


def script(text):
    return shlex.join(["sh", "-c", text, "sh"])


@pytest.mark.peers
def test_cadical_proves_a_whole_deal():
    record, status = run_json(
        "solve", 7, "--engine", "sat", "--solver", "cadical", "--time-limit", "inf"
    )
    assert (status, record["status"], record["lower_bound"]) == (0, "optimal", OPTIMA[7])
    assert record["proved_by"] == "the outside solver cadical"
    assert record["conflicts"] > 0


def test_the_refutation_is_reported_as_the_solvers_word():
    done = run("solve", *BOARD, "--solver", shlex.join([sys.executable, "-c", HONEST]), "--audit")
    assert "None is shorter, on the word of the outside solver python" in done.stdout
    assert "The auditor confirms it." in done.stdout


def test_it_takes_required_clauses_and_finds_plans():
    board = fewmoves.deal(3, ranks=5, columns=5, cells=2)
    result = fewmoves.solve(
        board,
        solver=[sys.executable, "-c", HONEST, "{}"],
        require=lambda m: [[-m.home("AC", t), m.home("3D", t)] for t in range(m.horizon + 1)],
    )
    assert (result.status, result.upper_bound) == ("optimal", 26)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kill -SEGV $$", "was ended by signal 11"),
        ("echo s UNSATISFIABLE; echo oops >&2; exit 1", "exited with 1, after 'oops'"),
        ("echo hello", "gave no valid answer"),
        ("echo s UNKNOWN", "gave no valid answer"),
        ("true", "gave no valid answer"),
        ("echo s SATISFIABLE; echo v 1 2 3 0; exit 10", "does not satisfy the formula"),
        ("echo s UNSATISFIABLE; exit 10", "contradicts what it printed"),
    ],
)
def test_a_failure_is_an_error_with_the_bounds_so_far(text, message):
    done = run("solve", *BOARD, "--solver", script(text))
    assert (done.returncode, message in done.stderr) == (2, True)
    assert "The optimum is between" in done.stdout or "proved by the lattice" in done.stdout


@pytest.mark.parametrize("child", ["sleep 999", "timeout 999 sleep 999", "setsid sleep 999"])
def test_a_solver_that_hangs_is_ended_with_its_children(tmp_path, child):
    def let_time_run_out(result):
        if pids():
            clock.side_effect = lambda: 1000

    def pids():
        return (tmp_path / "pids").read_text().split()

    (tmp_path / "pids").touch()
    solver = script(f"{child} & sleep 0.1; echo $$ $! > {shlex.quote(str(tmp_path))}/pids; wait")
    with racing_clock(0) as clock:
        result = fewmoves.solve(
            fewmoves.deal(1, ranks=4), solver=solver, on_progress=let_time_run_out
        )
    assert (result.upper_bound is not None, result.default_time_limit_s) == (True, 60)
    alive = [psutil.Process(int(pid)) for pid in pids() if psutil.pid_exists(int(pid))]
    alive = psutil.wait_procs(alive, timeout=1)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize(
    "options",
    [["--solver", "no-such-solver"], ["--solver", ""], ["--solver", "sh", "--engine", "cpsat"]],
)
def test_a_solver_that_cannot_be_used_is_refused_at_once(options):
    done = run("solve", 1, *options)
    assert (done.returncode, done.stdout) == (2, "")


def test_its_name_cannot_steer_the_terminal(tmp_path):
    (program := tmp_path / "\x1b[2Ksolver").write_text("#!/bin/sh\necho s UNSATISFIABLE")
    program.chmod(0o755)
    done = run("solve", *BOARD, "--solver", shlex.quote(str(program)), "--verbose")
    assert "solver took a turn" in done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


def test_the_conflicts_of_an_unfinished_horizon_are_counted(tmp_path):
    def stop_once_it_has_printed(result):
        if (tmp_path / "printed").exists():
            raise KeyboardInterrupt

    solver = script(f"echo c conflicts: 77; touch {shlex.quote(str(tmp_path))}/printed; sleep 999")
    with pytest.raises(fewmoves.Interrupted) as stopped:
        fewmoves.solve(2, solver=solver, on_progress=stop_once_it_has_printed)
    assert stopped.value.result.conflicts == 77
