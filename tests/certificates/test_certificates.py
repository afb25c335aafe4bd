"""Certificates and exported formulas."""

import json
import random
import subprocess
import zipfile

import pytest
from helpers import ENDGAME, run, run_json
from oracle import small_klondike
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import fewmoves
from fewmoves.cards.rules import GAMES
from fewmoves.certificates.board_text import read_board, write_board
from fewmoves.verify import _checkers

SMALL = fewmoves.deal(6, ranks=7, columns=5, cells=3)
OPTIMUM = fewmoves.solve(SMALL).upper_bound
MIDGAME = """\
Foundations: H-6 C-7 D-6 S-7
Freecells: - -
: 7H 9C KD QS
: 7D JS KC 9H
: 8C TD QH
: 8S QD JC
: 8H KH 9D
: 8D TC KS
: 9S JD TH
: TS JH QC
"""


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("certificate") / "file"
    result = fewmoves.solve(SMALL, engine="sat", certificate=path)
    assert (result.status, result.proved_by, result.certified_bound) == (
        "optimal",
        "sat",
        OPTIMUM,
    )
    return path


def altered(source, target, change_claim=lambda claim: None, change_proof=bytes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        claim = json.loads(old.read("certificate.json"))
        change_claim(claim)
        new.writestr("certificate.json", json.dumps(claim))
        proof = change_proof(old.read("proof.drat"))
        new.writestr("solvers.json", json.dumps({"turns": [[0, len(proof)]], "cubes": [[[]]]}))
        new.writestr("proof.drat", proof)
    return target


def test_a_certificate_establishes_the_optimum(certificate):
    record, status = run_json("check", certificate)
    assert (record["valid"], record["status"], status) == (True, "optimal", 0)
    assert record["lower_bound"] == OPTIMUM


@pytest.mark.parametrize(
    "change",
    [
        {"lower_bound": OPTIMUM + 1},
        {"lower_bound": OPTIMUM + 1, "moves": None},
        {"lower_bound": None, "moves": None},
        {
            "board": fewmoves.format_board(fewmoves.deal(5, ranks=7, columns=5, cells=3)),
            "moves": None,
        },
        {"board": fewmoves.format_board(SMALL).lower()},
        {"board": fewmoves.format_board(SMALL).replace("7S", "7C"), "moves": None},
        {"moves": ["12"] * OPTIMUM},
        {"families": []},
        {"families": "guards"},
        {"families": [["guards"]]},
        {"version": 3},
        {"steps": 1},
        {"steps": 10**9},
        {"groups": [[2, 2]]},
        {"metric": "runs"},
        {"lower_bound": "75"},
        {"rules": SMALL.rules.to_dict() | {"cells": 10}, "moves": None},
    ],
)
def test_a_changed_claim_is_refused(certificate, tmp_path, change):
    outcome = fewmoves.check_certificate(
        altered(certificate, tmp_path / "bad", lambda claim: claim.update(change))
    )
    assert (outcome.valid, outcome.lower_bound) == (False, None)
    assert outcome.reason


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: b"",
        lambda proof: proof[: proof.index(b"\0", len(proof) // 2) + 1],
        lambda proof: proof[:-1],
        lambda proof: b"a\x03\0" + proof,
        lambda proof: b"x" + proof,
    ],
)
def test_a_cut_or_altered_proof_is_refused(certificate, tmp_path, change):
    path = altered(certificate, tmp_path / "bad", change_proof=change)
    assert not fewmoves.check_certificate(path).valid


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(10))
def test_the_board_text_reads_back_and_is_the_one_that_people_know(game, seed):
    board = fewmoves.deal(seed + 1, game=game)
    moves = fewmoves.solve(board, fast=True, state_limit=20_000).moves
    for count in range(0, len(moves) + 1, 9):
        position = fewmoves.verify_solution(board, moves[:count]).position
        assert write_board(position) == fewmoves.format_board(position)
        assert read_board(write_board(position), position.rules) == position


@pytest.mark.parametrize("seed", range(12))
def test_a_klondike_board_reads_back(seed):
    board = small_klondike(seed)
    assert read_board(write_board(board), board.rules) == board


@pytest.mark.parametrize(
    ("old", "new"),
    [("<AS>", "AS"), ("2H", "<2H>"), ("Waste: 2C", "Waste:"), ("Waste: 2C", "Waste: 2C AH")],
)
def test_a_klondike_board_needs_the_whole_deck_and_runs_face_up(old, new):
    text = "Foundations: H-A C-0 D-0 S-0\nStock: AC 2D\nWaste: 2C\n: <AS> 2H\n: 2S AD\n"
    rules = fewmoves.deal(1, game="klondike", ranks=2, columns=2).rules
    assert read_board(text, rules).face_down == (1, 0)
    with pytest.raises(fewmoves.InputError, match="not a position of klondike"):
        read_board(text.replace(old, new), rules)


def test_an_unknown_family_is_an_error_and_no_verdict(certificate, tmp_path):
    path = altered(certificate, tmp_path / "new", lambda claim: claim["families"].append("later"))
    with pytest.raises(fewmoves.InputError, match="has the family 'later'"):
        fewmoves.check_certificate(path)


def test_cut_foreign_and_newer_files(certificate, tmp_path):
    path = tmp_path / "file"
    path.write_bytes(certificate.read_bytes()[:500])
    assert run("check", path).returncode == 1
    path.write_text("hello")
    assert run("check", path).returncode == 2
    done = run("check", altered(certificate, path, lambda claim: claim.update(version=99)))
    assert done.returncode == 2
    assert "format 99" in done.stderr


def test_an_unpacked_proof_passes_a_second_checker(tmp_path):
    import dratify

    fewmoves.solve(
        fewmoves.parse_board(MIDGAME, cells=2), engine="sat", certificate=tmp_path / "proof"
    )
    assert run("check", tmp_path / "proof", "--unpack", tmp_path).returncode == 0
    formula = dratify.parse_dimacs((tmp_path / "formula.cnf").read_text())
    assert dratify.check_proof(formula, (tmp_path / "proof.drat").read_text(), engine="python").ok


@pytest.mark.parametrize(
    ("board", "status", "bound"),
    [
        (fewmoves.parse_board(ENDGAME), "optimal", 3),
        (fewmoves.deal(2, game="black-hole"), "optimal", 51),
        (fewmoves.deal(1, game="black-hole"), "unsolvable", None),
        (fewmoves.deal(1, game="worm-hole"), "optimal", 52),
        (fewmoves.deal(105, game="worm-hole"), "unsolvable", None),
    ],
)
def test_certificates_of_other_claims(tmp_path, board, status, bound):
    assert fewmoves.bound(board, engine="sat", certificate=tmp_path / "proof").status == status
    outcome = fewmoves.check_certificate(tmp_path / "proof")
    assert (outcome.valid, outcome.status, outcome.lower_bound) == (True, status, bound)


@pytest.mark.parametrize("seed", range(150))
def test_the_drat_checker_agrees_with_dratify(seed):
    """On random formulas, with proofs that are whole, or that lack a lemma or a clause."""
    import dratify
    from pysat.solvers import Glucose4

    generator = random.Random(seed)
    signed = [literal for variable in range(1, 21) for literal in (variable, -variable)]
    clauses = [generator.sample(signed, generator.choice([2, 3, 3, 3, 3])) for _ in range(90)]
    with Glucose4(bootstrap_with=clauses, with_proof=True) as solver:
        is_satisfiable, lines = solver.solve(), solver.get_proof()
    lemmas = [[*map(int, line.split()[:-1])] for line in lines if not line.startswith("d")]
    thinned = [clauses, lemmas, []][seed % 3]
    thinned[:] = [step for step in thinned if generator.random() > 0.1]
    checker = _checkers.DratChecker()
    checker.add_to_formula(20, clauses)
    proof = b"".join(b"a" + bytes(2 * abs(x) + (x < 0) for x in lemma) + b"\0" for lemma in lemmas)
    try:
        checker.read(proof)
        checker.finish([[]])
        is_accepted = True
    except ValueError:
        is_accepted = False
    formula = dratify.CNF(20)
    for clause in clauses:
        formula.add_dimacs(clause)
    text = "".join(" ".join(map(str, [*lemma, 0])) + "\n" for lemma in [*lemmas, []])
    assert is_accepted == dratify.check_proof(formula, text, check_rat=False, engine="python").ok
    assert not (is_accepted and is_satisfiable)


@pytest.mark.parametrize(
    ("change", "proof", "reason"),
    [
        ({"steps": 500}, b"", "500 steps are more than the claim's bound can use"),
        ({}, b"d\2\0" * 1_000_000, "deletes a clause when none is left"),
        ({}, bytes(5_000_000), "step 1 of the proof is malformed"),
        ({}, b"a" + b"\xff" * 100, "step 1 of the proof is malformed"),
        ({}, b"a\xff\xff\xff\x7f\0", "names no variable of the formula"),
        ({"constraints": {"\x1b[2K\rValid": 1}}, b"", r"'\x1b[2K\rValid' is not a side constraint"),
    ],
    ids=["steps", "deletions", "zeros", "endless literal", "huge variable", "escape codes"],
)
def test_hostile_certificates_end_at_their_first_fault(
    certificate, tmp_path, change, proof, reason
):
    path = altered(
        certificate, tmp_path / "bad", lambda claim: claim.update(change), lambda _: proof
    )
    assert reason in fewmoves.check_certificate(path, memory_limit_mb=80).reason


def test_a_huge_formula_stops_at_the_memory_limit(certificate, tmp_path):
    change = {"steps": 500, "lower_bound": 600, "moves": None}
    path = altered(certificate, tmp_path / "huge", lambda claim: claim.update(change))
    assert fewmoves.check_certificate(path, memory_limit_mb=55).stop_reason == "memory_limit"


def test_a_loss_that_only_the_search_can_prove_gets_no_certificate(tmp_path):
    result = fewmoves.solve(11982, engine="sat", certificate=tmp_path / "proof")
    assert (result.status, result.certified) == ("unsolvable", False)
    assert not (tmp_path / "proof").exists()


def test_a_bound_stopped_by_a_limit_is_still_certified(tmp_path):
    def stop_at_75(result):
        if result.proved_by == "sat" and result.lower_bound >= 75:
            raise KeyboardInterrupt

    with pytest.raises(fewmoves.Interrupted):
        fewmoves.bound(1, engine="sat", certificate=tmp_path / "proof", on_progress=stop_at_75)
    assert fewmoves.check_certificate(tmp_path / "proof").lower_bound == 75


@pytest.mark.peers
def test_an_outside_solver_agrees_and_its_model_decodes(tmp_path):
    length = fewmoves.solve(fewmoves.parse_board(MIDGAME, cells=2)).upper_bound
    board = tmp_path / "board"
    board.write_text(MIDGAME)
    for horizon, verdict in [(length - 1, 20), (length, 10)]:
        options = ["--cells", 2, "--horizon", horizon]
        formula = run("encode", board, *options).stdout
        solved = subprocess.run(["cadical", "-q"], input=formula, capture_output=True, text=True)
        assert solved.returncode == verdict
    record, _ = run_json("decode", board, "-", *options, stdin=solved.stdout)
    assert (record["valid"], len(record["moves"])) == (True, length)
    assert run("decode", 1, "-", "--horizon", 60, stdin=solved.stdout).returncode == 2


@pytest.mark.slow
def test_the_maxsat_and_cp_sat_exports_have_the_same_optimum():
    from ortools.sat.python import cp_model

    length = fewmoves.solve(fewmoves.parse_board(MIDGAME, cells=2)).upper_bound
    options = ["--cells", 2, "--horizon", length + 2, "--format"]
    text = run("encode", "-", *options, "wcnf", stdin=MIDGAME).stdout
    with RC2(WCNF(from_string=text)) as maxsat:
        maxsat.compute()
        assert f"its cost plus {length - maxsat.cost}." in text
    new = run("encode", "-", *options, "wcnf-2022", stdin=MIDGAME).stdout
    assert {line[:2] for line in new.splitlines()} == {"c ", "h ", "1 "}
    old, new = WCNF(from_string=text), WCNF(from_string=new)
    assert (new.hard, new.soft, new.wght) == (old.hard, old.soft, old.wght)
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format(run("encode", "-", *options, "cpsat", stdin=MIDGAME).stdout)
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(model) == cp_model.OPTIMAL
    assert solver.objective_value == length
