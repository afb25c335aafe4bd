"""Formulas for outside solvers, and their answers read back."""

import lzma

import pytest
from helpers import ENDGAME, run, run_json
from pysat.formula import CNF
from pysat.solvers import Cadical195

import fewmoves

BOARD = fewmoves.deal(3, ranks=3, columns=3, cells=2)
OPTIMUM = fewmoves.solve(BOARD).upper_bound
HORIZON = OPTIMUM + 3


def model_of_length(length):
    """Returns a model of the horizon's formula, as an anytime MaxSAT solver might meet it."""
    formula = CNF(from_string="".join(fewmoves.encode_formula(BOARD, HORIZON)))
    with Cadical195(formula) as solver:
        for model in solver.enum_models():
            moves = fewmoves.decode_model(BOARD, HORIZON, " ".join(map(str, model))).moves
            if length(len(moves)):
                return model, moves
            # Too many models differ only in their counters, so ask for other moves.
            solver.add_clause([-literal for literal in model[1 : formula.nv // 3] if literal > 0])
    pytest.fail("there is no such model")


@pytest.fixture(scope="module")
def worse_and_better():
    return model_of_length(lambda n: n > OPTIMUM), model_of_length(lambda n: n == OPTIMUM)


@pytest.mark.parametrize("style", ["bits", "literals", "several lines"])
def test_the_last_model_of_an_anytime_solver_counts(worse_and_better, style):
    def lines(model):
        if style == "bits":
            return "o 1\nv " + "".join("01"[literal > 0] for literal in model) + "\n"
        size = len(model) if style == "literals" else 10
        pieces = (model[start : start + size] for start in range(0, len(model), size))
        return "o 1\n" + "".join(f"v {' '.join(map(str, piece))}\n" for piece in pieces)

    (worse, _), (better, moves) = worse_and_better
    text = lines(worse) + lines(better)
    assert fewmoves.decode_model(BOARD, HORIZON, text + "s OPTIMUM FOUND\n").moves == moves
    assert fewmoves.decode_model(BOARD, HORIZON, text + lines(worse[:40])).moves == moves


@pytest.mark.parametrize("answer", ["c comment\ns UNSATISFIABLE\n", "UNSAT\n"])
def test_unsatisfiable_is_an_answer(answer):
    record, status = run_json("decode", 1, "-", "--horizon", 60, stdin=answer)
    assert (record["unsatisfiable"], record["valid"], status) == (True, False, 1)
    assert "no plan has 60 moves or fewer" in record["reason"]


@pytest.mark.parametrize(
    ("name", "options", "mark"),
    [
        ("z.cnf", [], b"\np cnf "),
        ("z.wcnf", [], b"\np wcnf "),
        ("z.cnf.xz", [], b"\np cnf "),
        ("z.WCNF.xz", [], b"\np wcnf "),
        ("z.wcnf", ["--format", "wcnf-2022"], b"\nh "),
        ("z.pb.txt", [], b"\nvariables {"),
    ],
)
def test_the_name_of_the_output_gives_its_format(tmp_path, name, options, mark):
    run("encode", "-", "--horizon", 3, "--out", tmp_path / name, *options, stdin=ENDGAME)
    content = (tmp_path / name).read_bytes()
    assert mark in (lzma.decompress(content) if name.endswith(".xz") else content)
