"""Klondike's results: what they say of the rules, and how stores keep those apart."""

import pytest
from helpers import run, run_json

import fewmoves

SIZE = {"game": "klondike", "ranks": 4, "columns": 3}
SMALL = ["--game", "klondike", "--ranks", 4, "--columns", 3]
STRICT = [*SMALL, "--draw", 2, "--no-take-back"]
NOTE = "The solver sees the face-down cards (draw 2, no take-back)."


@pytest.mark.parametrize(
    "words",
    [
        ["solve", 1],
        ["solve", "1-2"],
        ["solve", 1, "--format", "minimal-klondike"],
        ["solve", "1-2", "--format", "klondike-solver"],
        ["bound", 1],
        ["decide", 1],
        ["hint", 1, "--all"],
        ["analyze", 1, "S S"],
        ["analyze", "1-2", "1: S S\n2: S S"],
        ["verify", 1, "S S", "--gap"],
        ["verify", "1-2", "1: S S\n2: S S", "--gap"],
    ],
)
def test_every_result_says_what_the_solver_sees(words):
    done = run(*words, *STRICT)
    assert NOTE in done.stdout + done.stderr
    record = run(*words, *STRICT, "--json").stdout
    for field in ('"sees_face_down": true', '"draw": 2', '"take_back": false'):
        assert field in record


@pytest.mark.parametrize("more", [[], ["--json"]])
@pytest.mark.parametrize("words", [["solve", 1], ["solve", "1-2"], ["decide", 1]])
def test_a_result_reads_back_under_its_own_rules(words, more):
    text = run(*words, *STRICT, *more).stdout
    assert run("verify", "-", *SMALL, stdin=text).returncode == 0
    assert "give --draw 2" in run("verify", 1, "-", *SMALL, stdin=text).stderr


def test_positions_that_differ_only_in_the_waste_are_graded_apart():
    board = fewmoves.deal(1, **SIZE)
    while board.stock:
        board = board.play("S")
    cards = board.to_dict()["waste"]
    text = fewmoves.format_board(board)
    boards = text, text.replace(" ".join(cards), " ".join(cards[::-1]))
    rows = [fewmoves.grade(f"{each}S S", **SIZE).rows[0] for each in boards]
    assert rows[0]["board_id"] != rows[1]["board_id"]


@pytest.mark.slow
def test_a_store_keeps_each_draw_and_take_back_rule_apart(tmp_path):
    store, table = tmp_path / "store", tmp_path / "table"
    variants = {(1, True): [], (3, True): [], (3, False): []}
    for (draw, take_back), flags in variants.items():
        flags += [*SMALL, "--draw", draw, "--take-back" if take_back else "--no-take-back"]
        assert run_json("batch", "1-6", "--store", store, "--jobs", 1, *flags)[0]["skipped"] == 0
    assert "choose among the rules" in run("report", store, "--draw", 3).stderr
    for (draw, take_back), flags in variants.items():
        boards = (fewmoves.deal(n, draw=draw, take_back=take_back, **SIZE) for n in range(1, 7))
        record, _ = run_json("report", store, "--table", table, *flags)
        assert record["total_moves"] == sum(fewmoves.solve(b).upper_bound or 0 for b in boards)
        assert (
            run_json("import", table, "--store", tmp_path / "copy")[0]["rules"] == record["rules"]
        )
        assert run("verify", table, *SMALL).returncode == 0
    text = run("report", store, *flags).stdout
    assert "--draw 3 --ranks 4 --columns 3 --no-take-back" in text
    assert "sees the face-down cards (draw 3, no take-back)" in text
    assert "not draw 1" in run("import", table, "--store", store, "--draw", 1).stderr
