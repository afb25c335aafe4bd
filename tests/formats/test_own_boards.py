"""Solutions that hold their own board or only list cards, and boards that were refused wrongly."""

import re
from pathlib import Path

import pytest
from helpers import run, run_json

import fewmoves
from fewmoves import InputError

CASES = Path(__file__).parents[1] / "cases"
HOLE = fewmoves.deal(72070, game="black-hole")
CARDS = (CASES / "hole-card-order.sol").read_text().split()


def win_of(board):
    return " ".join(fewmoves.solve(board, fast=True).moves)


@pytest.mark.parametrize(
    ("name", "options", "length"),
    [
        ("board-then-title.sol", [], 71),
        ("small-deck-own-board.sol", [], 23),
        ("small-deck-own-board-ascii.sol", [], 23),
        ("small-deck-own-board-ascii.sol", ["--ranks", 5], 23),
    ],
)
def test_a_solution_with_its_own_board(name, options, length):
    record, _ = run_json("verify", CASES / name, *options)
    assert (record["valid"], record["length"]) == (True, length)


def test_a_size_that_the_user_gives_is_kept():
    assert run("verify", CASES / "small-deck-own-board.sol").returncode == 0
    done = run("verify", CASES / "small-deck-own-board.sol", "--ranks", 13)
    assert (done.returncode, "are missing" in done.stderr) == (2, True)


@pytest.mark.parametrize("layout", ["fc-solve", "pysol", "rows", "drawing"])
@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ({}, {"ranks": 3}),
        ({}, {"ranks": 6, "columns": 7}),
        ({"game": "black-hole"}, {"ranks": 4, "columns": 6}),
        ({"game": "spider", "suits": 1}, {"ranks": 3, "columns": 5}),
    ],
)
def test_an_own_board_sets_the_size_of_the_deck(rules, sizes, layout):
    board = fewmoves.deal(2, **rules, **sizes)
    text = fewmoves.format_board(board, layout) + "\n" + win_of(board)
    [grade] = fewmoves.grade(text, **rules).grades
    assert (grade.board, grade.verdict.valid) == (board, True)


def test_spiders_stock_may_follow_the_columns_of_an_own_board():
    board = fewmoves.deal(72001, game="spider", suits=2)
    _, stock, columns = fewmoves.format_board(board).split("\n", 2)
    moves = (CASES / "spider-removals-implied.sol").read_text()
    assert fewmoves.verify_solution(board, f"{columns}\n{stock}\n{moves}").valid


@pytest.mark.parametrize("layout", ["fc-solve", "rows", "drawing"])
def test_each_board_goes_with_the_title_below_it(layout):
    def entry(number, named):
        return f"{fewmoves.format_board(number, layout)}\nGame {named}\n{win_of(number)}\n\n"

    assert fewmoves.grade(entry(1, 1) + entry(2, 2) + entry(3, 3)).counts == {"won": 3}
    assert fewmoves.grade(entry(1, 1) + entry(2, 3)).counts == {"won": 1, "unreadable": 1}
    assert fewmoves.grade("Deal 1\n" + entry(1, 1)).counts == {"won": 1}
    with pytest.raises(InputError, match="starts from another position than Microsoft deal 2"):
        fewmoves.grade(entry(1, 2))


@pytest.mark.parametrize(
    "solution",
    [
        CARDS,
        "\n".join(CARDS),
        " ".join(["AS", *CARDS]).lower(),
        ", ".join(CARDS).replace("T", "10").replace("H", "♥"),
        " -> ".join(CARDS),
        str(CARDS),
        str(CARDS).replace("'", '"'),
        "".join(f"{number}. {card}\n" for number, card in enumerate(CARDS, 1)),
        "\n".join(" ".join(CARDS[start : start + 13]) for start in range(0, 51, 13)),
        "Deal 72070\n" + " ".join(CARDS) + "\n51 moves\n",
        "Solution: " + " ".join(CARDS),
        "72070: " + " ".join(CARDS),
        "deal,moves\n72070," + " ".join(CARDS),
        fewmoves.format_board(HOLE) + "\n" + "\n".join(CARDS),
        fewmoves.format_board(HOLE) + " ".join(CARDS),
        fewmoves.format_board(HOLE, "golf") + " ".join(CARDS),
    ],
    ids=lambda solution: repr(solution)[:20],
)
def test_a_hole_games_win_as_a_list_of_cards(solution):
    verdict = fewmoves.verify_solution(HOLE, solution)
    assert (verdict.valid, verdict.format, len(verdict.moves)) == (True, "cards", 51)


def test_a_list_of_cards_is_judged_like_any_moves():
    assert fewmoves.verify_solution(HOLE, CARDS[:2]).outcome == "unfinished"
    assert fewmoves.verify_solution(HOLE, "\n".join(CARDS[:30])).outcome == "unfinished"
    again = fewmoves.verify_solution(HOLE, [*CARDS[:2], *CARDS])
    assert again.reason == "move 3: 2C is not in play"
    buried, *_, top = HOLE.to_dict()["columns"][0]
    assert fewmoves.verify_solution(HOLE, buried).reason == f"move 1: {buried} lies under {top}"


@pytest.mark.parametrize("layout", ["fc-solve", "rows"])
def test_a_board_is_no_list_of_moves(layout):
    assert fewmoves.verify_solution(HOLE, CARDS).valid
    with pytest.raises(InputError, match="no moves found"):
        fewmoves.verify_solution(HOLE, fewmoves.format_board(HOLE, layout))


@pytest.mark.parametrize("game", ["worm-hole", "unstable-worm-hole", "strict-worm-hole"])
def test_a_list_of_cards_implies_the_moves_to_the_cell(game):
    # Black Hole loses this deal.
    board = fewmoves.deal(27, game=game)
    steps = fewmoves.format_solution(board, win_of(board).split())
    verdict = fewmoves.verify_solution(board, re.findall(r"(\w\w): .* to the hole", steps))
    assert verdict.valid
    assert len(verdict.moves) > verdict.moves_written == 51
    with pytest.raises(InputError, match="listed twice"):
        fewmoves.verify_solution(board, re.findall(r"(\w\w): ", steps))


@pytest.mark.parametrize("empty", ["0D", "0♦", "D-0", "D0"])
def test_an_empty_foundation_among_cards(empty):
    board = fewmoves.parse_board((CASES / "zero-foundation.txt").read_text().replace("0D", empty))
    assert fewmoves.format_board(board) == (CASES / "zero-foundation.right").read_text()


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("saved.kpat", ("", ""), "KPat's saved game"),
        ("empty-columns-left-out.txt", ("", ""), "2 of the 8 columns are missing"),
        ("zero-foundation.txt", ("0D", "XD"), "line 2: 'XD' is not a foundation"),
    ],
)
def test_a_refusal_names_the_true_cause(name, edit, message):
    with pytest.raises(InputError, match=message):
        fewmoves.parse_board((CASES / name).read_text().replace(*edit))
