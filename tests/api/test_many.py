"""Many boards from Python, and as a filter."""

import itertools
import json
import signal
import subprocess
import sys
import threading

import pytest
from helpers import COMMAND, accept_ctrl_c, run, run_json
from known import OPTIMA

import fewmoves

EASY = [2, 3, 7, 17, 33, 58]


def deck(number):
    return fewmoves.format_board(number, "golf")


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order(jobs):
    boards = [6, *map(fewmoves.deal, EASY), 146692]
    lengths = [result.upper_bound for result in fewmoves.solve_many(boards, jobs=jobs)]
    assert lengths == [OPTIMA[number] for number in [6, *EASY]] + [None]


def test_boards_are_drawn_lazily_and_no_work_outlives_the_caller():
    numbers, threads = itertools.count(1), threading.active_count()
    results = fewmoves.solve_many((fewmoves.deal(n, ranks=3) for n in numbers), jobs=2)
    assert next(numbers) == 1
    assert [result.status for result in itertools.islice(results, 3)] == ["optimal"] * 3
    assert next(numbers) < 150
    results = fewmoves.solve_many([33, fewmoves.deal(1, game="spider")], jobs=2)
    assert next(results).upper_bound == OPTIMA[33]
    results.close()
    for thread in threading.enumerate()[threads:]:
        thread.join()


@pytest.mark.parametrize("bad", [0, None])
def test_a_bad_board_is_an_error_in_its_place(bad):
    results = fewmoves.solve_many([33, bad, 17], jobs=2)
    assert next(results).upper_bound == OPTIMA[33]
    with pytest.raises(fewmoves.InputError):
        next(results)


@pytest.mark.parametrize("ending", ["next(results)", ""])
def test_a_script_needs_no_guard_and_stops_when_told(tmp_path, ending):
    """A whole Spider deal would run for a minute."""
    (tmp_path / "script.py").write_text(
        "import fewmoves\n"
        "results = fewmoves.solve_many([33, fewmoves.deal(1, game='spider')], jobs=2)\n"
        f"print(next(results).upper_bound, flush=True)\n{ending}"
    )
    command, pipe = [sys.executable, tmp_path / "script.py"], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, preexec_fn=accept_ctrl_c) as process:
        assert int(process.stdout.readline()) == OPTIMA[33]
        if ending:
            process.send_signal(signal.SIGINT)
        assert process.wait() == (-signal.SIGINT if ending else 0)


def test_each_line_keeps_its_place():
    lines = [deck(2), "garbage\n", "\n", "# a comment\n", "146692\n", "x" * 70_000 + "\n", deck(33)]
    done = run("solve", "-", "--each", "--format", "golf", "--jobs", 2, stdin="".join(lines))
    first, *middle, last = done.stdout.splitlines()
    assert (done.returncode, middle) == (2, ["error", "unsolvable", "error"])
    assert len(fewmoves.verify_solution(2, first).moves) == OPTIMA[2]
    assert fewmoves.verify_solution(33, last).valid
    assert [line.split(": ")[1][-6:] for line in done.stderr.splitlines()] == ["line 2", "line 6"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_reads_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "decks").write_text(deck(33) + deck(17), encoding, newline="\r\n")
    answers = fewmoves.solve_lines(tmp_path / "decks")
    assert [result.upper_bound for _, result in answers] == [OPTIMA[33], OPTIMA[17]]


def test_each_answers_before_the_next_line_comes():
    command, pipe = [*COMMAND, "solve", "-", "--each", "--json", "--jobs", "2"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as process:
        for number in EASY[-2:]:
            process.stdin.write(deck(number))
            assert json.loads(process.stdout.readline())["upper_bound"] == OPTIMA[number]
        process.terminate()
        assert process.wait() == 143


def test_each_says_when_a_limit_left_a_line_open():
    done = run("solve", "-", "--each", "--state-limit", 1, stdin=deck(1))
    assert (done.returncode, done.stdout) == (4, "unknown\n")


@pytest.mark.parametrize("command", ["solve", "bound"])
def test_a_run_can_start_after_some_moves(command):
    opening = " ".join(fewmoves.solve(2).moves[:9])
    assert run_json(command, 2, "--after", opening)[0]["lower_bound"] == OPTIMA[2] - 9


def test_the_published_table_agrees_with_other_solvers():
    assert {number: fewmoves.published(number).lower_bound for number in OPTIMA} == OPTIMA
    assert fewmoves.published(11982).status == "unsolvable"
    assert fewmoves.verify_solution(32768, fewmoves.published(32768).moves).valid
    with pytest.raises(fewmoves.InputError, match="1 to 32768"):
        fewmoves.published(32769)


def test_the_version():
    assert run("--version").stdout == f"fewmoves {fewmoves.__version__}\n"
