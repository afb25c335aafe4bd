"""Formulas for outside solvers, and their answers read back."""

import lzma

import pytest
from helpers import ENDGAME, run, run_json

from fewmoves.encode.dimacs import read_model

WORSE, BETTER = ([-n if n % step else n for n in range(1, 61)] for step in (2, 3))


@pytest.mark.parametrize("style", ["bits", "literals", "several lines"])
def test_the_last_model_of_an_anytime_solver_counts(style):
    def lines(model):
        if style == "bits":
            return "o 1\nv " + "".join("01"[literal > 0] for literal in model) + "\n"
        size = len(model) if style == "literals" else 10
        pieces = (model[start : start + size] for start in range(0, len(model), size))
        return "o 1\n" + "".join(f"v {' '.join(map(str, piece))}\n" for piece in pieces)

    text = lines(WORSE) + lines(BETTER)
    assert read_model(text + "s OPTIMUM FOUND\n") == set(BETTER)
    assert read_model(text + lines(WORSE[:40])) == set(BETTER)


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
