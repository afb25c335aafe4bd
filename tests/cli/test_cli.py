"""The command line's keys and statuses, and the README's example."""

import re

import pytest
from helpers import ENDGAME, run, run_json
from known import OPTIMA


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["solve", 2], "optimal", 0),
        (["solve", 1941], "optimal", 0),
        (["solve", 1, "--fast"], "solved", 0),
        (["solve", 11982], "unsolvable", 3),
        (["solve", 1, "--state-limit", 10], "unknown", 4),
        (["solve", 70, "--state-limit", 50_000], "solved", 4),
        (["bound", 70, "--state-limit", 50_000], "solved", 0),
    ],
)
def test_statuses(arguments, status, code):
    record, returned = run_json(*arguments)
    assert (record["status"], returned) == (status, code)
    assert {"lower_bound", "upper_bound", "moves", "metric", "proved_by"} <= record.keys()


@pytest.mark.parametrize(
    "options",
    [["--cells", -1], ["--time-limit", "nan"], ["--jobs", 0], ["--game", "chess"], ["--suits", 2]],
)
def test_bad_options(options):
    done = run("solve", 1, *options)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_steps_are_numbered_and_name_the_card():
    done = run("solve", "-", "--audit", stdin=ENDGAME)
    assert re.search(r"1\. KS: column 1 to (cell a|column [2-8])", done.stdout)
    assert "Optimal: 3 moves" in done.stdout
    assert "The auditor confirms it." in done.stdout


def test_a_given_solution_is_an_upper_bound():
    moves = run("solve", 2, "--format", "standard").stdout
    record, _ = run_json("solve", 2, "--start-from", "-", "--state-limit", 1, stdin=moves)
    assert record["upper_bound"] == OPTIMA[2]


def test_the_lattice_bound_explains_itself():
    text = run("bound", 1, "--state-limit", 1).stdout
    assert "The lattice bound is 74" in text
    assert "KD over JD" in text


def test_version():
    assert re.fullmatch(r"fewmoves \d+\.\d+\.\d+\n", run("--version").stdout)
