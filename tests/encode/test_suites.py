"""Suites of formulas, and their manifests."""

import csv
import shutil
import subprocess

import pytest
from helpers import STORED, run, run_json
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

import fewmoves
from fewmoves import InputError
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.hardness import states_to_decide

SMALL = {"ranks": 4, "columns": 4, "cells": 2}
FLAGS = "--ranks", 4, "--columns", 4, "--cells", 2


def manifest(folder):
    rows = list(csv.DictReader((folder / "manifest.csv").read_text().splitlines()))
    listed = ["manifest.csv", *(row["file"] for row in rows)]
    assert sorted(path.name for path in folder.iterdir()) == sorted(listed)
    return rows


@pytest.mark.parametrize(
    "options",
    [
        SMALL,
        SMALL | {"compress": "gz"},
        pytest.param(SMALL | {"plain": True}, marks=pytest.mark.slow),
        SMALL | {"without": "lazy_moves", "constraints": fewmoves.Constraints(["4S"])},
        {"game": "worm-hole", "ranks": 4},
    ],
)
def test_a_solver_agrees_with_the_manifest(tmp_path, options):
    suite = fewmoves.write_suite([1, 2], tmp_path, below=[2, 1, 0, -1], **options)
    assert suite.is_complete
    rows = manifest(tmp_path)
    assert [row["answer"] for row in rows] == ["unsat", "unsat", "sat", "sat"] * 2
    for row in rows:
        with Solver("cadical195", CNF(from_file=str(tmp_path / row["file"]))) as solver:
            assert solver.solve() == (row["answer"] == "sat")


@pytest.mark.parametrize("plain", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_objective_is_the_least_cost(tmp_path, plain):
    fewmoves.write_suite([2], tmp_path, below="1,-1", format="wcnf", plain=plain, **SMALL)
    for row in manifest(tmp_path):
        with RC2(WCNF(from_file=str(tmp_path / row["file"]))) as solver:
            cost = "" if solver.compute() is None else str(solver.cost)
        assert (cost, bool(cost)) == (row["objective"], row["answer"] == "sat")


@pytest.mark.peers
@pytest.mark.parametrize(
    "words",
    [
        "1-4 --ranks 8 --below 2,1,0",
        "1-4 --ranks 6 --columns 5 --cells 2 --without lazy_moves",
        "1-3 --ranks 5 --plain",
        "1-4 --game bakers --ranks 7",
        "1-4 --game worm-hole --ranks 6",
    ],
)
def test_cadical_agrees_with_the_manifest(tmp_path, words):
    assert run("encode", *words.split(), "--out", tmp_path).returncode == 0
    rows = manifest(tmp_path)
    assert {row["answer"] for row in rows} == {"sat", "unsat"}
    for row in rows:
        done = subprocess.run(["cadical", "-q", "-n", tmp_path / row["file"]], capture_output=True)
        assert done.returncode == {"sat": 10, "unsat": 20}[row["answer"]], row


def test_the_states_depend_on_neither_jobs_nor_limits(tmp_path):
    fewmoves.write_suite("1-3", tmp_path / "a", jobs=1, **SMALL)
    fewmoves.write_suite("1-3", tmp_path / "b", jobs=3, time_limit_s=100, **SMALL)
    assert manifest(tmp_path / "a") == manifest(tmp_path / "b")
    problem = Problem(fewmoves.deal(2))
    for horizon in (74, 75):
        limits = Limits(), Limits(memory_limit_mb=100, jobs=2)
        [states] = {states_to_decide(problem, horizon, 75, Budget(each)) for each in limits}
        assert states > 100
        assert states_to_decide(problem, horizon, 75, Budget(Limits(state_limit=100))) is None
    with pytest.raises(fewmoves.InternalError, match="contradicts"):
        states_to_decide(problem, 74, 74, Budget(Limits()))


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        ("11982 --below 0", 0, "unsolvable"),
        ("1,2 --state-limit 10", 4, "state limit was reached before its optimum was proved"),
        ("2 --below 100", 0, "and not -25"),
    ],
)
def test_no_formula_is_written_without_a_proved_answer(tmp_path, words, status, reason):
    record, code = run_json("encode", *words.split(), "--out", tmp_path)
    assert (code, manifest(tmp_path)) == (status, [])
    assert reason in record["left_out"][0]["reason"]


def test_an_interrupted_suite_is_sound_and_a_rerun_completes_it(tmp_path):
    def interrupt(suite):
        raise KeyboardInterrupt

    with pytest.raises(fewmoves.Interrupted) as stop:
        fewmoves.write_suite("1-3", tmp_path / "a", on_progress=interrupt, **SMALL)
    assert (stop.value.result.is_complete, len(manifest(tmp_path / "a"))) == (False, 2)
    assert fewmoves.write_suite("1-3", tmp_path / "a", **SMALL).kept == 1
    (tmp_path / "a" / manifest(tmp_path / "a")[0]["file"]).unlink()
    assert fewmoves.write_suite("1-3", tmp_path / "a", **SMALL).kept == 2
    fewmoves.write_suite("1-3", tmp_path / "b", **SMALL)
    assert manifest(tmp_path / "a") == manifest(tmp_path / "b")


def test_a_stored_manifest_is_resumed_however_its_constraints_are_spelt(tmp_path):
    shutil.copy(STORED / "manifest-1.csv", tmp_path / "manifest.csv")
    for row in csv.DictReader((tmp_path / "manifest.csv").read_text().splitlines()):
        (tmp_path / row["file"]).touch()
    constraints = fewmoves.Constraints(never_in_cell=["4s", "4H"])
    assert fewmoves.write_suite([1, 2], tmp_path, constraints=constraints, **SMALL).kept == 2


def test_a_file_of_decks_makes_a_suite(tmp_path):
    decks = tmp_path / "decks.txt"
    decks.write_text(fewmoves.format_board(fewmoves.deal(2, **SMALL), "golf"))
    for kept in (0, 1):
        record, _ = run_json("encode", decks, *FLAGS, "--below", 0, "--out", tmp_path / "new" / "a")
        assert (record["kept"], len(record["formulas"])) == (kept, 1)


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    fewmoves.write_suite([1], tmp_path, **SMALL)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match="other rules, options or formats"):
        fewmoves.write_suite([1], tmp_path, plain=True, **SMALL)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    path = tmp_path / "manifest.csv"
    whole = path.read_text()
    damaged = [whole.replace("unsat", "sat"), whole.replace(",1,", ",2,"), whole + "total,2\n"]
    for text, reason in [*((each, "damaged") for each in damaged), ("a,b", "not the")]:
        path.write_text(text)
        with pytest.raises(InputError, match=reason):
            fewmoves.write_suite([1], tmp_path, **SMALL)
    path.unlink()
    with pytest.raises(InputError, match="no manifest lists it"):
        fewmoves.write_suite([1], tmp_path, **SMALL)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("1-3", "give --out"),
        ("1-3 --out new --horizon 5", "for one board"),
        ("1-3 --out new --below 1.5", "whole numbers"),
        ("1-3 --out new --metric runs", "does not take"),
        ("1-3 --out new --without lattice", "the formula has"),
        ("11,982 --out new", "one deal or several"),
        ("1 --out new", "give --horizon"),
        ("1 --horizon 5 --jobs 2", "no effect on one formula"),
        ("1 --horizon 5 --out .", "Is a directory"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_made(tmp_path, monkeypatch, words, reason):
    monkeypatch.chdir(tmp_path)
    done = run("encode", *words.split())
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.iterdir())
