"""Failing disks and pipes, signals, quotas, and text that would steer a terminal."""

import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import proclimits
import psutil
import pytest
from helpers import COMMAND, ENDGAME, STORED, accept_ctrl_c, run, run_json
from known import OPTIMA

import fewmoves
from fewmoves import limits
from fewmoves.files import OutputError


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_proof_that_was_cut_off_is_not_certified(tmp_path):
    path = tmp_path / "proof"
    options = ["--engine", "sat", "--certificate", path, "--json"]
    done = run("bound", 17, *options, preexec_fn=disk_of(150_000))
    record = json.loads(done.stdout)
    assert (done.returncode, record["lower_bound"]) == (2, OPTIMA[17])
    assert "cannot write the whole of the solver's proof" in done.stderr
    assert fewmoves.check_certificate(path).lower_bound == record["certified_bound"] < OPTIMA[17]


def test_the_best_closed_set_that_fits_is_kept(tmp_path):
    path = tmp_path / "proof"
    options = ["--engine", "search", "--certificate", path]
    record, status = run_json("solve", 6, *options, preexec_fn=disk_of(4000))
    assert (status, record["status"]) == (2, "optimal")
    assert fewmoves.check_certificate(path).lower_bound == record["certified_bound"] < OPTIMA[6]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        (["solve", "-", "--certificate"], "Optimal: 3 moves"),
        (["bound", "-", "--engine", "search", "--certificate"], "Optimal: 3 moves"),
        (["report", STORED / "store-1.db", "--csv"], "3 deals"),
    ],
)
def test_a_failed_file_loses_no_result(arguments, result):
    done = run(*arguments, "/dev/full", stdin=ENDGAME)
    assert (done.returncode, result in done.stdout) == (2, True)
    assert done.stderr.endswith("/dev/full: cannot write: No space left on device\n")


def test_sat_is_blamed_only_for_a_loss_that_it_cannot_certify(tmp_path):
    lost = ["solve", 1, "--ranks", 4, "--columns", 2, "--cells", 1, "--certificate"]
    assert "No certificate was written.\n" in run(*lost, "/dev/full").stdout
    done = run(*lost, tmp_path / "proof", "--never-in-cell", "4S")
    assert "No certificate was written: SAT cannot refute every horizon." in done.stdout


@pytest.mark.parametrize("limit", [["--memory-limit", 1], ["--state-limit", 10]])
def test_the_auditor_confirms_no_verdict_that_was_not_reached(limit):
    words = ["decide", 982, "--cells", 2, "--audit", *limit]
    record, _ = run_json(*words)
    assert (record["status"], record["audited"]) == ("unknown", False)
    assert "confirms" not in run(*words).stdout
    done = run("solve", 1, "--audit", "--state-limit", 10)
    assert "The auditor confirms the lower bound." in done.stdout


@pytest.mark.parametrize("megabytes", [150, pytest.param(300, marks=pytest.mark.slow)])
def test_required_clauses_keep_to_the_memory_limit(megabytes):
    rule = 'lambda m: [[-m.home("AC", t), m.home("4D", t)] for t in range(m.horizon + 1)]'
    options = f"require={rule}, engine='sat', memory_limit_mb={megabytes}"
    call = f"fewmoves.solve(2, {options}).stop_reason"
    command = [sys.executable, "-c", f"import fewmoves; print({call})"]
    process, peak = psutil.Popen(command, stdout=subprocess.PIPE, text=True), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            # Until a new child has started its own program, it reports its parent's memory.
            solvers = [child for child in process.children() if child.cmdline() != command]
            peak = max(peak, sum(p.memory_info().rss for p in [process, *solvers]))
        time.sleep(0.01)
    assert process.communicate()[0] == "memory_limit\n"
    assert peak < megabytes << 20


@pytest.mark.parametrize("command", ["analyze", "replay"])
def test_a_failed_page_loses_no_verdict(tmp_path, command):
    (tmp_path / "moves").write_text("7a 7b")
    done = run(command, 2, tmp_path / "moves", "--json", "--html", "/dev/full")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (2, "unfinished")


@pytest.mark.parametrize("name", ["missing/proof", ".", "/proc/proof", "x" * 300])
def test_an_unwritable_path_is_found_before_the_work(tmp_path, name):
    results = []
    with pytest.raises(OutputError, match="cannot write"):
        fewmoves.solve(2, certificate=tmp_path / name, on_progress=results.append)
    assert not results


def in_shell(words):
    command = ["bash", "-o", "pipefail", "-c", f'"$@" {words}', "bash", *COMMAND]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_lost_progress_loses_no_result(redirection):
    done = in_shell(f"solve 2 --json {redirection}")
    assert (done.returncode, json.loads(done.stdout)["upper_bound"]) == (0, OPTIMA[2])


@pytest.mark.parametrize("words", ["show 1", "show 1 --json", "--help"])
def test_a_full_standard_output_is_reported(words):
    done = in_shell(f"{words} >/dev/full")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "standard output: cannot write" in done.stderr


@pytest.mark.parametrize("words", ["encode 1 --horizon 55", "show 1", "--help"])
def test_a_closed_pipe_ends_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("engine", "number"),
    [("sat", signal.SIGTERM), ("search", signal.SIGTERM), ("search", signal.SIGHUP)],
)
def test_a_signal_ends_with_a_result_and_a_certificate(tmp_path, engine, number):
    path = tmp_path / "proof"
    process = psutil.Popen(
        [*COMMAND, "bound", "70", "--json", "--engine", engine, "--certificate", path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=accept_ctrl_c,
    )
    next(line for line in process.stderr if "at least" in line)
    children = process.children()
    # As `timeout` sends it: to the process, and then to its group.
    process.send_signal(number)
    os.killpg(process.pid, number)
    record = json.loads(process.communicate()[0])
    assert (process.returncode, record["stop_reason"]) == (128 + number, "interrupted")
    assert fewmoves.check_certificate(path).lower_bound == record["certified_bound"]
    assert not any(child.is_running() for child in children)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("command", ["check", "show", "report", "import", "verify"])
def test_no_file_steers_the_terminal(tmp_path, command):
    path = tmp_path / "\x1b[2K\rValid"
    path.write_text("deal,status,lower_bound,length,moves\n1,\x9b2K\u202e,,,\n")
    done = run(command, path)
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    assert done.returncode == 2


def test_defaults_keep_within_a_container(monkeypatch):
    monkeypatch.setattr(proclimits, "get_cpu_limit", lambda: 0.5)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=1 << 27))
    # Neither an earlier answer nor this one may be kept.
    monkeypatch.setattr(
        limits, "_half_of_free_memory_mb", limits._half_of_free_memory_mb.__wrapped__
    )
    assert limits.usable_cores() == 1
    assert fewmoves.solve(70).stop_reason == "memory_limit"


def test_records_and_exceptions_survive_pickling():
    result = fewmoves.solve(2, fast=True)
    failure = OutputError("full")
    failure.result = result
    book = fewmoves.grade(" ".join(result.moves), board=2)
    records = [
        *(result, fewmoves.deal(2), fewmoves.Constraints(["KS"]), fewmoves.Decoded(valid=False)),
        *(book, book.grades[0], book.grades[0].verdict, fewmoves.explain_bound(2)),
        fewmoves.check_certificate(STORED / "freecell-1.cert"),
        *(fewmoves.analyze(2, result.moves[:2]), fewmoves.hint(2)),
    ]
    assert pickle.loads(pickle.dumps(records)) == records
    table = fewmoves.distances(fewmoves.deal(1, ranks=2, columns=3, cells=1))
    assert dict(pickle.loads(pickle.dumps(table))) == dict(table)
    totals = fewmoves.report(STORED / "store-1.db")
    assert pickle.loads(pickle.dumps(totals)).to_dict() == totals.to_dict()
    errors = [fewmoves.InputError("a"), fewmoves.InternalError("b"), failure]
    for error in [*errors, fewmoves.Interrupted(result)]:
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), copy.args, vars(copy)) == (type(error), error.args, vars(error))
