"""Comparing stores."""

import csv
import json
import shutil
import warnings
from dataclasses import replace

import pytest
from helpers import STORED, run, run_json

import fewmoves
from fewmoves import InputError
from fewmoves.batch.comparison_plots import _draw_scatter, _Series, _Words
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.store import Store

SMALL = {"ranks": 5, "columns": 4, "cells": 2}
VARIANT = Variant.from_parameters(SMALL)
RESULTS = {number: fewmoves.solve(fewmoves.deal(number, **SMALL)) for number in range(1, 12)}
WON = [number for number, result in RESULTS.items() if result.status == "optimal"][:4]
A, B, C, D = WON


def proved(deal, seconds=1.0):
    length, moves = RESULTS[deal].upper_bound, " ".join(RESULTS[deal].moves)
    times = {"cpu_seconds": seconds, "proof_seconds": seconds}
    return Record(deal, "optimal", length, length, moves, "search", **times, states=100)


def stopped(deal, cause="time_limit", goal="optimum", limit=10):
    limits = json.dumps({"goal": goal, "engine": "search", "time_limit_s": limit})
    unproved = {"status": "solved", "lower_bound": 1, "proof_seconds": None}
    return replace(proved(deal, limit), cause=cause, limits=limits, **unproved)


@pytest.fixture
def store(tmp_path):
    def make(name, records, variant=VARIANT):
        with Store(tmp_path / name, may_create=True) as opened:
            opened.save(variant, records)
        return tmp_path / name

    return make


def notes_of(*stores, **options):
    with pytest.warns(UserWarning, match=".") as caught:
        comparison = fewmoves.compare_stores(stores, **options)
    assert [warning.message.reason for warning in caught] == list(comparison.notes)
    return comparison, " | ".join(comparison.notes)


def test_the_table_says_what_each_settled(store, tmp_path):
    first = store("first.db", [proved(A, 1), proved(B, 2), stopped(C), stopped(D)])
    second = store("second.db", [proved(A, 5), stopped(B), proved(C, 3), proved(D, 4)])
    labels = "--label", "=mine", "--label", "theirs"
    record, status = run_json("report", first, second, *labels, "--csv", tmp_path / "rows")
    assert (status, record["deals"], record["finished_by_all"], record["notes"]) == (0, 4, 1, [])
    keys = ("label", "optimal", "solved", "finished", "only", "causes", "seconds", "states")
    assert [[row[key] for key in keys] for row in record["table"]] == [
        ["=mine", 2, 2, 2, 1, {"time_limit": 2}, 1, 100],
        ["theirs", 3, 1, 3, 2, {"time_limit": 1}, 5, 100],
    ]
    rows = list(csv.DictReader((tmp_path / "rows").read_text().splitlines()))
    assert [row["label"] for row in rows] == ["'=mine"] * 4 + ["theirs"] * 4
    assert "Stopped by: time limit" in run("report", first, second).stdout


@pytest.mark.parametrize(
    ("other", "words"),
    [({"cells": 0}, "cells 0"), ({"constraints": {"max_cell_moves": 0}}, "max_cell_moves 0")],
)
def test_different_problems_are_refused_unless_they_are_meant(store, other, words):
    first = store("first", [proved(A)])
    lost = Record(A, "unsolvable", None, None, None, "search", cpu_seconds=1, proof_seconds=1)
    second = store("second", [lost], Variant.from_parameters(SMALL | other))
    done = run("report", first, second)
    assert done.returncode == 2
    assert all(each in done.stderr for each in ("cells 2", words, "--mixed"))
    comparison, notes = notes_of(first, second, mixed=True)
    assert "the problems differ" in notes
    labels = ["first (cells 2)" if "cells" in other else "first", f"second ({words})"]
    assert [row["label"] for row in comparison.table] == labels
    assert not comparison.contradictions


def test_different_deals_limits_and_goals_are_named(store):
    first = store("first", [proved(A), proved(B), stopped(C)])
    comparison, notes = notes_of(first, store("fewer", [proved(B), proved(C)]))
    assert (comparison.deals, "the deals differ" in notes) == ((B, C), True)
    slow = store("slow", [proved(A), proved(B), proved(C, 50)])
    assert "time limits differ" in notes_of(first, slow)[1]
    decided = store("decided", [stopped(deal, "decided", "verdict", 1) for deal in (A, B, C)])
    comparison, notes = notes_of(first, decided)
    assert ("goals differ" in notes, comparison.table[1]["finished"]) == (True, 0)
    assert fewmoves.compare_stores([decided, decided]).finished_by_all == 3
    with pytest.raises(InputError, match="no deal is in all"):
        fewmoves.compare_stores([first, store("other", [proved(D)])])


def without_goal(record):
    """Returns the record as version 0.3 stored it."""
    limits = {name: value for name, value in json.loads(record.limits).items() if name != "goal"}
    return replace(record, limits=json.dumps(limits))


@pytest.mark.parametrize(("cause", "goal"), [("decided", "verdict"), ("fast", "good_plan")])
@pytest.mark.parametrize("stop", ["time_limit", "state_limit", "memory_limit", "interrupted"])
def test_the_goal_of_an_early_store_is_read_from_the_deals_that_met_it(store, cause, goal, stop):
    unknown = replace(stopped(C, stop, goal), status="unknown", length=None, moves=None)
    records = [stopped(A, cause, goal), stopped(B, cause, goal), unknown]
    early, late = store("early", map(without_goal, records)), store("late", records)
    for stores in ([early, late], [early, early]):
        with warnings.catch_warnings(action="ignore"):
            comparison = fewmoves.compare_stores(stores)
        assert (comparison.goal, comparison.finished_by_all) == (goal, 2)
        assert not any("sought" in note for note in comparison.notes)


def test_an_early_store_that_met_no_goal_is_not_said_to_have_sought_optima(store):
    decided = store("decided", [stopped(deal, "decided", "verdict") for deal in (A, B)])
    comparison, notes = notes_of(store("cut", [without_goal(stopped(A))]), decided)
    assert "cut does not say what it sought" in notes
    assert [row["finished"] for row in comparison.table] == [0, 1]
    proving = store("proving", [without_goal(stopped(A)), proved(B)])
    assert "proving sought optima" in notes_of(proving, decided)[1]


def test_a_state_limit_that_only_one_batch_had_is_named(store):
    limits = json.dumps({"goal": "optimum", "engine": "search", "state_limit": 50})
    capped = store("capped", [replace(stopped(A), cause="state_limit", limits=limits)])
    assert "capped was stopped at 50 states" in notes_of(store("free", [proved(A)]), capped)[1]
    assert not fewmoves.compare_stores([capped, capped]).notes


def test_an_imported_bound_is_not_finished(store):
    claim = replace(proved(A), proved_by="imported", cpu_seconds=0, proof_seconds=None)
    comparison, notes = notes_of(store("own", [proved(A)]), store("table", [claim]))
    assert [(row["imported"], row["finished"]) for row in comparison.table] == [(0, 1), (1, 0)]
    assert "no time for 1 imported deal" in notes


@pytest.mark.parametrize("status", ["unsolvable", "unknown"])
def test_a_contradiction_is_loud_even_on_a_deal_that_is_not_compared(store, status):
    bound = None if status == "unsolvable" else RESULTS[B].upper_bound + 1
    wrong = store("wrong", [proved(A), Record(B, status, bound, None, None, "search")])
    stores = store("right", [proved(A), proved(B)]), wrong, store("third", [proved(A)])
    done = run("report", *stores)
    assert done.returncode == 1
    assert f"CONTRADICTION: wrong proved that deal {B}" in done.stdout
    assert "which replays" in done.stdout
    assert "CONTRADICT EACH OTHER" in done.stderr


def test_the_ablations_of_one_store_are_compared(store):
    path = store("study", [proved(A)])
    with pytest.raises(InputError, match="needs two stores"):
        fewmoves.compare_stores(path)
    store("study", [proved(A, 2)], Variant.from_parameters(SMALL | {"without": ["shortcuts"]}))
    record, _ = run_json("report", path, "--compare")
    assert [row["label"] for row in record["table"]] == ["study", "study (without shortcuts)"]


def test_stores_of_every_format_are_compared_and_left_unchanged(tmp_path):
    paths = [shutil.copy(path, tmp_path) for path in sorted(STORED.glob("store-*.db"))]
    with warnings.catch_warnings(action="ignore"):
        assert fewmoves.compare_stores(paths[:3]).deals == (2,)
        assert fewmoves.compare_stores([paths[3]] * 2, game="forecell").finished_by_all == 3
    for path in tmp_path.iterdir():
        assert path.read_bytes() == (STORED / path.name).read_bytes()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("a.pdf b --golf out", "no effect in a comparison"),
        ("a.pdf --mixed", "no effect on one store"),
        ("a.pdf b --label one", "cannot name 2 stores"),
        ("a.pdf b --plot-format pdf", "no effect without plots"),
        ("a.pdf b --csv b", "name the same file"),
        ("a.pdf cactus.pdf --plots . --plot-format pdf", "name the same file"),
        ("a.pdf missing", "No such file"),
    ],
)
def test_bad_usage_is_refused(store, tmp_path, monkeypatch, words, reason):
    monkeypatch.chdir(tmp_path)
    for name in ("a.pdf", "b", "cactus.pdf"):
        store(name, [proved(A)])
    done = run("report", *words.split())
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr


def test_the_scatter_plot_sets_unfinished_deals_apart():
    from matplotlib.figure import Figure

    axes = Figure().add_subplot()
    series = _Series("a", [1, 2, None]), _Series("b", [3, None, None])
    _draw_scatter(axes, *series, _Words("seconds", "timed out"), {10})
    finished, unfinished = axes.get_lines()[:2]
    assert finished.get_xydata().tolist() == [[1, 3]]
    (x, beyond), corner = unfinished.get_xydata().tolist()
    assert (x, corner, unfinished.get_label()) == (2, [beyond, beyond], "timed out (2)")
    assert 10 < beyond < axes.get_ylim()[1]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["pdf", "svg", "png"])
def test_plots_are_fit_for_a_paper_and_the_same_each_time(store, tmp_path, suffix):
    stores = [
        store("a", [proved(A, 0), proved(B, 2)]),
        store("b", [proved(A), stopped(B)]),
        store("c", [stopped(A), stopped(B)]),
    ]
    for folder in ("one", "two"):
        options = {"plots": tmp_path / folder, "plot_format": suffix}
        fewmoves.compare_stores(stores, label=["$\\bad$", "_b", "c " * 40], **options)
    fewmoves.report(stores[1], **options)
    names = sorted(path.stem for path in (tmp_path / "one").glob(f"*.{suffix}"))
    assert names == ["cactus", "scatter", "scatter-3"]
    for path in (tmp_path / "one").iterdir():
        assert path.read_bytes() == (tmp_path / "two" / path.name).read_bytes()
    plots = [path.read_bytes() for path in (tmp_path / "two").glob(f"*.{suffix}")]
    assert len(plots) == 7
    if suffix == "pdf":
        assert all(b"/FontFile2" in plot and b"/Type3" not in plot for plot in plots)
