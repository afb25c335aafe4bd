"""Reading, judging and writing solutions."""

import random
import re
import subprocess

import pytest
from helpers import CRAMPED, ENDGAME, run, run_json
from known import OPTIMA

import fewmoves
from fewmoves.cards.moves import CELL_INDEX, Move
from fewmoves.formats.solutions.interpreter import expand_run
from fewmoves.formats.solutions.notations import OUTPUT_FORMATS

FC_SOLVE_MODES = [
    "",
    "-p",
    "-p -t",
    "-m",
    "-sam",
    "-sam -p -t",
    "-m -sn",
    "-m -snx",
    "-sam -sn",
    "-sam -snx -p",
]


def fc_solve(board, mode):
    game = {"bakers": "bakers_game", "eight-off": "eight_off"}.get(
        board.rules.game, board.rules.game
    )
    command = ["fc-solve", "-g", game, "-mi", "20000", *mode.split()]
    return subprocess.run(
        command, input=fewmoves.format_board(board), capture_output=True, text=True
    ).stdout


def test_a_run_moves_as_single_cards():
    verdict = fewmoves.verify_solution(fewmoves.parse_board(CRAMPED), "12")
    assert (verdict.outcome, verdict.moves_written, verdict.single_card_moves) == (
        "unfinished",
        1,
        9,
    )


def test_the_destination_is_not_spare_room():
    verdict = fewmoves.verify_solution(fewmoves.parse_board(CRAMPED), "13v4")
    assert (verdict.outcome, verdict.failed_move) == ("illegal", 1)
    assert "only 2" in verdict.reason


@pytest.mark.parametrize(
    ("cards", "cells", "columns", "cost"),
    [(3, 2, 0, 5), (4, 0, 2, 9), (8, 1, 2, 27), (13, 1, 3, 49)],
)
def test_the_cost_of_a_run(cards, cells, columns, cost):
    assert len(expand_run(Move("1", "2", cards), "ABCD"[:cells], "345"[:columns])) == cost


def test_the_autoplay_rule_is_stated_and_can_be_chosen():
    plain = fewmoves.verify_solution(1, "6a 6b 6h 6h bh")
    assert (plain.outcome, plain.autoplay) == ("unfinished", "none")
    assert fewmoves.verify_solution(1, "6a 6b 6h 6h bh", autoplay="horne").failed_move == 3


def test_a_rejection_names_the_move_and_draws_the_position():
    done = run("verify", 1, "-", stdin="12")
    assert done.returncode == 1
    assert "move 1: 6S cannot go on 9C" in done.stdout
    assert "JD  2D  9H" in done.stdout


@pytest.mark.parametrize("metric", ["cards", "runs"])
@pytest.mark.parametrize("game", ["freecell", "bakers", "seahaven", "eight-off", "forecell"])
@pytest.mark.parametrize("number", [2, 4, 5, 7])
def test_every_notation_round_trips(number, game, metric):
    board = fewmoves.deal(number, game=game)
    moves = fewmoves.solve(board, fast=True, metric=metric).moves
    # PDDL has no names for cells and columns, nor any move of a run.
    for name in set(OUTPUT_FORMATS) - {"pddl", "minimal-klondike", "klondike-solver"}:
        text = fewmoves.format_solution(board, moves, name)
        verdict = fewmoves.verify_solution(board, text, metric=metric)
        assert (verdict.valid, verdict.moves) == (True, moves), name


@pytest.mark.parametrize("game", ["black-hole", "worm-hole", "spider"])
def test_what_solve_prints_reads_back(game):
    for options in ([], ["--json"], ["--format", "golf"]):
        text = run("solve", 4, "--game", game, "--fast", *options).stdout
        assert fewmoves.verify_solution(fewmoves.deal(4, game=game), text).valid


@pytest.mark.parametrize("number", range(2, 9))
def test_notations_that_we_only_read(number):
    moves = fewmoves.solve(number, fast=True).moves
    short = " ".join(moves).lower().replace("f", "h")
    index = {name: number for number, name in enumerate("12345678ABCDF")}
    pairs = ",".join(f"({index[source]},{index[target]})" for source, target in moves)
    held, closed_up = [], ""
    for source, target in moves:
        closed_up += "abcd"[held.index(source)] if source in CELL_INDEX else source
        closed_up += "r" if target in CELL_INDEX else target.replace("F", "h")
        held = [cell for cell in held if cell != source] + [target] * (target in CELL_INDEX)
    for name, text in [
        ("pirorikinn39", f"{number}, {len(moves)}, {short}, 100, 200"),
        ("standard", f'"{number}.0"," {len(moves)}",""," {short}"'),
        ("golf-pairs", f"Solution: ({len(moves)},[{pairs}])"),
        ("golf", f"Deal {number}, by hand\n" + ", ".join(moves).lower()),
    ]:
        verdict = fewmoves.verify_solution(number, text)
        assert (verdict.format, verdict.moves) == (name, moves)
    verdict = fewmoves.verify_solution(number, f"{number}:{closed_up}", empty_column="one")
    assert (verdict.format, verdict.valid, len(verdict.moves)) == ("macroxue", True, len(moves))


def test_moves_left_to_autoplay_are_filled_in():
    verdict = fewmoves.verify_solution(fewmoves.parse_board(ENDGAME), "1a")
    assert (verdict.valid, verdict.autoplay, verdict.moves) == (True, "horne", ("1A", "1F", "AF"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("6a 6b\n6z 6h", "line 2: '6z' .move 3."),
        ("2:6r", "first is for deal '2'"),
        ("#N/A, 2, 6a 6b\n1, 2, 6a 6b", "line 1: '#N/A"),
    ],
)
def test_unreadable_solutions(text, message):
    with pytest.raises(fewmoves.InputError, match=message):
        fewmoves.verify_solution(1, text)


@pytest.mark.parametrize(("number", "status"), [(2, "optimal"), (11982, "unsolvable")])
def test_a_solver_that_gave_up_is_not_believed(number, status):
    record, code = run_json("verify", number, "-", "--gap", stdin="I could not solve this game.")
    assert (record["valid"], record["status"], code) == (False, status, 1)


def test_the_gap_to_the_optimum():
    moves = fewmoves.solve(2, state_limit=2500).moves
    record, code = run_json("verify", 2, "-", "--gap", stdin=" ".join(moves))
    assert (record["lower_bound"], record["upper_bound"], code) == (OPTIMA[2], OPTIMA[2], 0)
    assert record["gap"] == len(moves) - OPTIMA[2]


def test_a_file_of_many(tmp_path):
    lines = [" ".join(fewmoves.solve(number, fast=True).moves) for number in (1, 2, 3)]
    (tmp_path / "bare").write_text("\n".join(lines))
    record, code = run_json("verify", "1-3", tmp_path / "bare")
    assert (record["won"], code) == (3, 0)
    (tmp_path / "numbered").write_text(f"1: {lines[0]}\n3: {lines[1]}\n11982:\n")
    record, code = run_json("verify", tmp_path / "numbered")
    assert [row["outcome"] for row in record["rows"]] == ["won", "illegal", "no_solution"]
    assert code == 1
    assert "3 solutions for 4 deals" in run("verify", "1-4", tmp_path / "bare").stderr


@pytest.mark.peers
@pytest.mark.parametrize("number", [*range(1, 9), *range(10, 21)])
def test_fc_solve_verifies_in_every_mode(number):
    board = fewmoves.deal(number)
    verdicts = [fewmoves.verify_solution(board, fc_solve(board, mode)) for mode in FC_SOLVE_MODES]
    assert all(verdict.valid for verdict in verdicts)
    assert len({verdict.moves_written for verdict in verdicts}) == 1


@pytest.mark.peers
@pytest.mark.parametrize("game", ["bakers", "seahaven", "eight-off", "forecell"])
@pytest.mark.parametrize("mode", FC_SOLVE_MODES)
def test_fc_solve_verifies_for_the_relatives(game, mode):
    board = fewmoves.deal(2, game=game)
    assert fewmoves.verify_solution(board, fc_solve(board, mode)).valid


@pytest.mark.peers
@pytest.mark.parametrize("number", range(1, 9))
@pytest.mark.parametrize("mode", ["-m", "-m -sn", "-m -snx"])
def test_a_move_made_illegal_is_the_one_named(number, mode):
    board = fewmoves.deal(number)
    head, banner, body = fc_solve(board, mode).partition("-\n")
    moves = list(re.finditer(r"Move .*|\b[1-8a-d][1-8a-dh](?:v\w)?\b", body.partition("This")[0]))
    index = random.Random(number).randrange(len(moves))
    illegal = "Move 1 cards from stack 0 to stack 0" if mode == "-m" else "11"
    text = head + banner + body[: moves[index].start()] + illegal + body[moves[index].end() :]
    assert fewmoves.verify_solution(board, text).failed_move == index + 1


def test_each_move_is_traced_to_what_was_written():
    verdict = fewmoves.verify_solution(fewmoves.parse_board(ENDGAME), "1a")
    assert (verdict.written_numbers, verdict.written_moves) == ((1, 1, 1), ("1a",))
