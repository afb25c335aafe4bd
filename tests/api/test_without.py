"""Switching reductions off by name."""

import sys
from functools import partial

import pytest
from helpers import run, run_json

import fewmoves
from fewmoves import InputError
from fewmoves.batch.records import Variant
from fewmoves.planner import _kernel

SMALL = {"ranks": 5, "columns": 4, "cells": 2}
BOARD = fewmoves.deal(3, **SMALL)


def lost_board(rules):
    boards = (fewmoves.deal(number, **rules) for number in range(1, 20))
    results = map(fewmoves.decide, boards)
    return max((r for r in results if r.status == "unsolvable"), key=lambda r: r.states).board


def test_a_reduction_changes_the_work_and_not_the_optimum():
    usual, _ = run_json("solve", 4)
    ablated, status = run_json("solve", 4, "--without", "shortcuts", "--without", "lazy-moves")
    assert (status, ablated["without"]) == (0, ["lazy_moves", "shortcuts"])
    assert "without" not in usual
    assert ablated["upper_bound"] == ablated["lower_bound"] == usual["upper_bound"]
    assert ablated["states"] > usual["states"]


def test_without_the_lattice_no_bound_comes_from_it():
    result = fewmoves.bound(1, without="lattice", state_limit=1)
    assert result.lower_bound < fewmoves.bound(1, state_limit=1).lower_bound
    assert result.proved_by != "lattice"
    assert (
        "Switched off: lattice." in run("bound", 1, "--without=lattice", "--state-limit=1").stdout
    )


@pytest.mark.parametrize(
    "rules",
    [
        {"ranks": 8, "columns": 5, "cells": 2},
        {"ranks": 8, "columns": 5, "game": "streets-and-alleys"},
    ],
)
def test_the_decision_search_obeys_and_its_losses_are_still_certified(rules, tmp_path):
    board, path = lost_board(rules), tmp_path / "loss.cert"
    plain = fewmoves.decide(board, without=["open_parents", "merging"])
    assert plain.states > fewmoves.decide(board).states
    for name in sorted({*_kernel.DECISION_REDUCTIONS} - {"open_parents"}):
        result = fewmoves.decide(board, without=name, audit=True, certificate=path)
        assert (result.status, result.audited, result.without) == ("unsolvable", True, (name,))
        assert fewmoves.check_certificate(path).status == "unsolvable"


def test_a_name_that_the_main_engine_lacks_gets_a_warning():
    with pytest.warns(UserWarning, match="off only in the decision search"):
        fewmoves.solve(BOARD, without="merging")
    with pytest.warns(UserWarning, match="off only in the search"):
        fewmoves.decide(BOARD, without="lazy_moves")


@pytest.mark.filterwarnings("ignore:the search does most")
@pytest.mark.parametrize(
    ("board", "names"),
    [
        (BOARD, _kernel.FREECELL_REDUCTIONS + _kernel.DECISION_REDUCTIONS),
        (fewmoves.deal(1, game="worm-hole", ranks=5), _kernel.HOLE_REDUCTIONS),
        (fewmoves.deal(1, game="spider", ranks=2, suits=1, columns=4), _kernel.SPIDER_REDUCTIONS),
    ],
)
def test_every_name_of_the_kernel_is_taken_and_listed(board, names):
    solve = partial(fewmoves.solve, board, metric="runs")
    optimum = solve().upper_bound
    with pytest.raises(InputError, match="no reduction is named 'nothing'") as refusal:
        solve(without="nothing")
    for name in names:
        assert name in str(refusal.value)
        assert solve(without=name).upper_bound == optimum
        assert solve(without=name, fast=True).upper_bound >= optimum


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"without": "guards"}, "reduction of the formula.*engine='sat'"),
        ({"without": "lazy_cells", "engine": "sat"}, "reduction of the search.*has .*guards"),
        ({"without": "tight_safe_moves", "metric": "player"}, "off already"),
        ({"without": "safe_moves", "metric": "player"}, "off already"),
        ({"without": "useful_cards"}, "off already.*cards metric"),
        ({"without": "open_parents", "audit": True}, "needs open_parents"),
        ({"without": "fused"}, "no reduction is named"),
        ({"without": "guards", "engine": "sat", "require": lambda model: []}, "plain model"),
    ],
)
def test_a_name_that_would_switch_nothing_off_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        fewmoves.solve(BOARD, **options)


@pytest.mark.parametrize("format", ["dimacs", "wcnf"])
def test_an_export_leaves_the_family_out(format):
    usual = list(fewmoves.encode_formula(BOARD, 26, format=format))
    ablated = list(fewmoves.encode_formula(BOARD, 26, format=format, without="lazy_moves"))
    assert len(ablated) < len(usual)
    assert "c Written without lazy_moves.\n" in ablated
    with pytest.raises(InputError, match="plain model has no reductions"):
        fewmoves.encode_formula(BOARD, 26, plain=True, without="lazy_moves")
    with pytest.raises(InputError, match="the formula has"):
        fewmoves.encode_formula(BOARD, 26, without="lattice")


def test_a_model_is_decoded_under_the_same_names():
    from pysat.formula import CNF
    from pysat.solvers import Solver

    length, without = fewmoves.solve(BOARD).upper_bound, ["guards", "step_order"]
    text = "".join(fewmoves.encode_formula(BOARD, length, without=without))
    with Solver(bootstrap_with=CNF(from_string=text)) as solver:
        assert solver.solve()
        answer = f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n"
    assert len(fewmoves.decode_model(BOARD, length, answer, without=without).moves) == length


@pytest.mark.slow
def test_an_outside_solver_gets_the_formula_without_the_family(tmp_path):
    script = tmp_path / "count.py"
    script.write_text(
        "import sys; print(len(open(sys.argv[1]).read()), file=open(sys.argv[2], 'w'))"
    )
    sizes = []
    for without in (None, "lazy_moves"):
        command = [sys.executable, str(script), "{}", str(tmp_path / "size")]
        with pytest.raises(InputError):
            fewmoves.bound(2, solver=command, without=without)
        sizes.append(int((tmp_path / "size").read_text()))
    assert sizes[1] < sizes[0]


@pytest.mark.slow
def test_a_store_keeps_each_ablation_apart(tmp_path):
    store, table = tmp_path / "store", tmp_path / "table.tsv"

    def batch(**options):
        return fewmoves.run_batch("1-3", store, jobs=1, **SMALL, **options)

    assert batch().skipped == batch(without="safe_moves").skipped == 0
    assert batch(without="safe_moves", engine="sat").skipped == 0
    assert batch(without=["safe-moves"]).skipped == 3
    assert "without" not in fewmoves.report(store).to_dict()
    ablated = fewmoves.report(store, without="safe_moves", table=table).to_dict()
    assert (ablated["without"], ablated["engine"]) == (["safe_moves"], "search")
    assert fewmoves.import_table(table).to_dict()["without"] == ["safe_moves"]
    shown = run("report", store, "--without", "safe_moves", "--engine", "sat").stdout
    assert "--engine sat --without safe_moves" in shown


def test_a_stored_ablation_is_checked():
    with pytest.raises(InputError, match="do not name reductions"):
        Variant.from_parameters({"without": ["\x1b[2J"]})
