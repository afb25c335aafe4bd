"""Forecell is only a preset of the rules, and works in every command.

The answers are an independent solver's: deal 1 is lost, deal 2 takes 76 moves, and deal 3 takes 72.
"""

import pytest
from helpers import run, run_json
from pysat.formula import CNF
from pysat.solvers import Solver

import fewmoves

GAME = ["--game", "forecell"]
OPTIMA = {1: None, 2: 76, 3: 72}


def ask(command, *words):
    return run_json(command, *words, *GAME)[0]


@pytest.fixture(scope="module")
def moves():
    return " ".join(ask("solve", 3)["moves"])


def test_show_deals_the_last_cards_to_the_cells():
    assert "Freecells: 6S 9C 2H 6H" in run("show", 1, "--format", "fc-solve", *GAME).stdout


@pytest.mark.parametrize(("deal", "optimum"), OPTIMA.items())
def test_the_planners_commands(deal, optimum):
    audited = ask("solve", deal, "--audit")
    assert (audited["lower_bound"], audited["upper_bound"]) == (optimum, optimum)
    assert audited["audited"]
    assert ask("bound", deal)["lower_bound"] == ask("hint", deal)["upper_bound"] == optimum
    for quick in (ask("solve", deal, "--fast"), ask("decide", deal)):
        assert quick["upper_bound"] >= optimum if optimum else quick["status"] == "unsolvable"


def test_a_solution_is_verified_analysed_and_played(moves, tmp_path):
    assert ask("verify", 3, moves, "--gap")["gap"] == 0
    assert {step["cost"] for step in ask("analyze", 3, moves)["steps"]} == {0}
    for words in (["solve", 3], ["replay", 3, moves]):
        page = tmp_path / words[0]
        assert run(*words, "--html", page, *GAME).returncode == 0
        assert "forecell" in page.read_text()


@pytest.mark.parametrize(
    ("words", "kind"),
    [([3], "optimal"), ([1], "unsolvable"), ([3, "--ranks", 6, "--engine", "sat"], "optimal")],
    ids=["closed set", "loss", "DRAT"],
)
def test_each_kind_of_certificate_checks(tmp_path, words, kind):
    command = "decide" if kind == "unsolvable" else "solve"
    result = ask(command, *words, "--certificate", tmp_path / "proof")
    check, status = run_json("check", tmp_path / "proof")
    assert (status, check["status"], check["lower_bound"]) == (0, kind, result["lower_bound"])


def test_the_formula_is_satisfiable_from_the_optimum_on(tmp_path):
    optimum = fewmoves.solve(fewmoves.deal(3, game="forecell", ranks=6)).upper_bound
    for horizon in (optimum - 1, optimum):
        words = ["--ranks", 6, "--horizon", horizon]
        with Solver(bootstrap_with=CNF(from_string=run("encode", 3, *words, *GAME).stdout)) as sat:
            assert sat.solve() == (horizon == optimum)
            model = sat.get_model()
    (tmp_path / "model").write_text(f"s SATISFIABLE\nv {' '.join(map(str, model))} 0\n")
    assert len(ask("decode", 3, tmp_path / "model", *words)["moves"]) == optimum


def test_a_batch_is_reported_and_imported(tmp_path):
    store, table = tmp_path / "store", tmp_path / "table"
    for totals in (
        ask("batch", "1-3", "--store", store, "--jobs", 1),
        run_json("report", store, "--table", table)[0],
        run_json("import", table, "--store", tmp_path / "other")[0],
    ):
        assert totals["rules"]["game"] == "forecell"
        assert (totals["optimal"], totals["unsolvable"], totals["total_moves"]) == (2, 1, 76 + 72)
