"""Simple Simon's boards and solutions, as fc-solve writes them."""

import json
import subprocess

import pytest

import fewmoves

GAME = {"game": "simple-simon"}
# 3C 2D AH is a false sequence of three runs, and two columns are empty.
BOARD = fewmoves.parse_board(
    "Foundations: H-0 C-0 D-0 S-4\n: 4H 3C 2D AH\n: 4C\n: 3H 2H 2C AC\n: 4D 3D AD\n:\n:\n", **GAME
)


def sentences(*moves):
    return "".join(f"Move {n} cards from stack {a} to stack {b}\n" for n, a, b in moves)


def test_a_removed_suit_is_written_by_its_top_card():
    assert (BOARD.rules.ranks, BOARD.foundations) == (4, (0, 0, 0, 1))
    assert fewmoves.format_board(BOARD).startswith("Foundations: H-0 C-0 D-0 S-4\n")
    with pytest.raises(fewmoves.InputError, match="only whole suits go home"):
        fewmoves.parse_board("Foundations: S-2\n: 3S\n:\n", ranks=3, columns=2, **GAME)


@pytest.mark.parametrize("home", ["H-A", "H-1", "AH"])
def test_a_lone_ace_is_not_a_removed_suit(home):
    text = f"Foundations: {home}\n: 2C AC 2S\n: 2D AD AS\n"
    with pytest.raises(fewmoves.InputError, match="only whole suits go home"):
        fewmoves.parse_board(text, format="columns", ranks=2, **GAME)


def test_our_json_counts_a_removed_suit_as_one():
    assert fewmoves.parse_board(json.dumps(BOARD.to_dict()), **GAME) == BOARD


def test_a_face_down_card_is_refused():
    text = fewmoves.format_board(BOARD).replace("4H", "<4H>")
    record = json.dumps(BOARD.to_dict() | {"face_down": [1, 0, 0, 0, 0, 0]})
    for board in (text, record):
        with pytest.raises(fewmoves.InputError, match="simple-simon has no face-down"):
            fewmoves.parse_board(board, **GAME)


@pytest.mark.parametrize("shape", ["rows", "fc-solve", "pysol"])
def test_a_deal_is_not_taken_for_freecell(shape):
    board = fewmoves.deal(2, **GAME)
    text = fewmoves.format_board(board, shape)
    with pytest.raises(fewmoves.InputError, match="give game='simple-simon'"):
        fewmoves.parse_board(text)
    assert fewmoves.parse_board(text, **GAME).columns == board.columns


def test_freecell_may_still_be_composed_in_that_shape():
    text = fewmoves.format_board(fewmoves.deal(2, **GAME), "rows")
    board = fewmoves.parse_board(text, format="columns")
    assert [*map(len, board.columns)] == [10, 9, 8, 7, 6, 5, 4, 3]
    assert fewmoves.parse_board(fewmoves.format_board(board)) == board


def test_the_game_has_four_suits():
    with pytest.raises(fewmoves.InputError, match="suits must be 4 in simple-simon"):
        fewmoves.deal(1, suits=2, **GAME)


@pytest.mark.parametrize("text", [sentences((3, 0, 1)), "12 1h", "12"])
def test_a_false_sequence_becomes_moves_of_runs(text):
    verdict = fewmoves.verify_solution(BOARD, text)
    assert verdict.moves == ("15", "16", "12", "62", "52")
    assert "1 written move carried mixed suits" in verdict.notes[0]
    assert "5 moves of runs" in verdict.notes[0]


@pytest.mark.parametrize(
    ("text", "number", "reason"),
    [
        (sentences((3, 0, 4)), 1, "has 3 runs of one suit, but the other empty columns can move"),
        (sentences((1, 3, 5), (3, 0, 1)), 2, "can move only 2"),
        (sentences((2, 0, 1)), 1, "2D cannot go on 4C"),
        (sentences((3, 2, 4)), 1, "are not a face-up run of one suit"),
        (sentences((3, 0, 0)), 1, "3C cannot go on AH"),
        (sentences((5, 0, 4)), 1, "has fewer than 5 cards"),
        ("Move the sequence on top of Stack 0 to the foundations", 1, "not a face-up run"),
        ("12x3", 1, "are not a face-up run of one suit"),
    ],
)
def test_an_illegal_move_is_refused_whole(text, number, reason):
    verdict = fewmoves.verify_solution(BOARD, text)
    assert (verdict.outcome, verdict.failed_move) == ("illegal", number)
    assert reason in verdict.reason
    assert len(verdict.moves) == number - 1


def test_no_lone_ace_goes_home():
    with pytest.raises(fewmoves.InputError, match="only whole suits go home"):
        fewmoves.verify_solution(BOARD, "Move a card from stack 0 to the foundations")


@pytest.mark.parametrize("text", ["0h 1h", "0H 1H", "1h 2h", "0h 1h\nThis game is solveable."])
def test_removals_may_number_the_columns_from_zero(text):
    board = fewmoves.parse_board(
        "Foundations: H-2 S-2\n: 2C AC\n: 2D AD\n", format="columns", **GAME
    )
    assert fewmoves.verify_solution(board, text, autoplay="none").moves == ("1F", "2F")


@pytest.mark.peers
@pytest.mark.parametrize("number", [2, 3, 7])
def test_every_mode_of_fc_solve_reads_as_the_same_win(number):
    board, plans = fewmoves.deal(number, **GAME), set()
    for mode in ["", "-p -t", "-sam", "-p -c -sam", "-m", "-m -sn", "-m -snx", "-sam -sn"]:
        command = ["fc-solve", "-g", "simple_simon", *mode.split(), "-"]
        output = subprocess.check_output(command, input=fewmoves.format_board(board), text=True)
        verdict = fewmoves.verify_solution(board, output)
        assert verdict.valid, (mode, verdict.reason)
        plans.add(verdict.moves)
    assert len(plans) == 1
