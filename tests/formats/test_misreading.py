"""Texts that could pass for another position or another game."""

import json
import re
import textwrap
from contextlib import suppress
from functools import reduce

import pytest
from helpers import run, run_json

import fewmoves
from fewmoves import Board, InputError, format_board, format_solution, parse_board
from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list

GAMES = [
    {"game": "freecell"},
    {"game": "simple-simon"},
    {"game": "black-hole"},
    {"game": "klondike"},
    {"game": "spider", "suits": 1},
]
DAMAGES = {
    "collapsed": lambda text: re.sub(" +", " ", text),
    "no indents": lambda text: re.sub("(?m)^ +", "", text),
    "as in a web page": lambda text: re.sub("(?m)^ ", "", re.sub(" +", " ", text)),
    "tabs": lambda text: re.sub(" +", "\t", text),
    "tabs for several": lambda text: re.sub("  +", "\t", text),
    "tabs and spaces": lambda text: re.sub("(?m)^((?:.{8})*?.{6})  ", "\\1\t", text),
    "two spaces": lambda text: re.sub("  +", "  ", text),
    "commas": lambda text: re.sub(" +", ",", re.sub("(?m)^ +", "", text)),
}


def save(folder, text):
    path = folder / "saved.txt"
    path.write_text(text)
    return path


def positions(rules):
    """Yields every fifth position of a win."""
    board = fewmoves.deal(3, **rules)
    moves = fewmoves.decide(board).moves
    assert moves
    for number, move in enumerate(moves[:-1], 1):
        board = board.play(move)
        if number % 5 == 0:
            yield board


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules["game"])
def test_a_drawing_that_has_lost_spaces_is_no_other_position(rules):
    for board in positions(rules):
        drawing = format_board(board, "drawing")
        assert parse_board(drawing, **rules) == board
        for name, damage in DAMAGES.items():
            with suppress(InputError):
                assert parse_board(damage(drawing), **rules) == board, name


@pytest.mark.parametrize("name", [*DAMAGES][:4])
def test_a_deal_needs_no_spaces_but_a_position_of_its_shape_does(name):
    damage = DAMAGES[name]
    assert parse_board(damage(run("show", 2).stdout)) == fewmoves.deal(2)
    # One card goes from a long column to a short one.
    deal, move = next(
        (deal, move)
        for deal in range(1, 50)
        for move in fewmoves.deal(deal).legal_moves()
        if re.fullmatch("[1-4]5", move)
    )
    with pytest.raises(InputError, match="spaces may have been lost"):
        parse_board(damage(run("show", deal, "--after", move).stdout))


@pytest.mark.parametrize("rules", GAMES[3:], ids=lambda rules: rules["game"])
@pytest.mark.parametrize("layout", ["fc-solve", "rows"])
def test_brackets_and_lower_case_mark_cards_as_face_down(rules, layout):
    for board in positions(rules):
        text = format_board(board, layout)
        for mark in (lambda card: f"[{card[1]}]", lambda card: f" {card[1].lower()} "):
            marked = re.sub(r"<(\w+)>", mark, text)
            assert parse_board(marked, format=layout, **rules) == board


def test_a_style_of_all_cards_or_careless_case_marks_none():
    rules = {"game": "spider", "suits": 1, "ranks": 3, "columns": 3}
    rest = "Foundations: C-5\nColumn 1: {}\nColumn 2: {}\nColumn 3: {}"
    columns = ["3C 2C AC", "2C 3C AC", "AC 3C 2C"]
    board = parse_board(rest.format(*columns), **rules)
    assert not any(board.face_down)
    for styled in (
        [f"[{column}]" for column in columns],
        [column.replace("C", "c") for column in columns],
        ["3c 2C AC", "2C 3c AC", "AC 3C 2C"],
    ):
        assert parse_board(rest.format(*styled), **rules) == board


@pytest.mark.parametrize("game", ["black-hole", "worm-hole"])
def test_a_small_deck_keeps_its_size_once_cards_are_in_the_hole(game):
    board = fewmoves.deal(3, game=game, ranks=7)
    board = reduce(Board.play, fewmoves.decide(board).moves[:3], board)
    record = json.dumps(board.to_dict())
    for text in (record, run("show", "-", "--game", game, stdin=record).stdout):
        assert parse_board(text, game=game) == board


@pytest.mark.parametrize("deal", range(1, 9))
def test_our_letters_for_cells_are_told_from_the_standard_ones(deal):
    board = fewmoves.deal(deal, game="eight-off", ranks=8)
    moves = fewmoves.solve(board, metric="player", fast=True).moves
    text = format_solution(board, moves, "golf", metric="player")
    assert fewmoves.verify_solution(board, text, metric="player").valid
    assert fewmoves.verify_solution(board, text).valid or "F" in text


def test_moves_on_one_line_obey_the_rule_for_empty_columns():
    board = "Foundations: C-K D-T H-K S-T\n: JD KS QD JS\n: QS KD\n" + ":\n" * 6
    for rule, moved in (("one", ["JS"]), ("longest", ["KS", "QD", "JS"])):
        shown, _ = run_json("show", board, "--after", "13", "--empty-column", rule)
        assert shown["columns"][2] == moved
    simon = ["show", 16, "--game", "simple-simon", "--after", "38 34 36 31 38 93 94 89"]
    assert run_json(*simon, "--empty-column", "longest")[0]["columns"][8] == ["4H", "3H"]


def test_spider_obeys_that_rule_though_single_cards_are_legal():
    board, moves = fewmoves.deal(37, game="spider", suits=1), "92 97 47 84 89 87 810 82 98"
    assert fewmoves.verify_solution(board, moves).moves[-1] == "98"
    assert fewmoves.verify_solution(board, moves, empty_column="longest").moves[-1] == "98x2"


def test_a_finished_run_is_not_buried_in_silence():
    moves = (
        "65 97 93 69 64 57x2 96x2 39x2 95x3 92 19 32 28x3 101 410x2 43 410 59x4 67x3 28 26 26 21 "
        "42 43 67x3 106x4 810x5 84 82 82 78x10 87x11 58 51 15x4 53x5 15 71x12"
    )
    show = ["show", 6, "--game", "spider", "--suits", 1, "--after"]
    assert "if the game removed it, write 1F after that move" in run(*show, f"{moves} S").stderr
    assert "Removed      0" in run(*show, moves).stdout
    assert "Removed      1" in run(*show, f"{moves} 1F S").stdout
    assert "Removed      0" in run(*show, f"{moves} S", "--autoplay", "none").stdout


def test_a_list_may_hold_sentences():
    moves = ["Move a card from stack 0 to freecell 0", "Move a card from stack 1 to freecell 1"]
    assert fewmoves.verify_solution(1, moves).moves == ("1A", "2B")


def test_each_unwritten_removal_is_asked_for():
    moves = (
        "89 38 37 15 87x2 63 68 56x2 51 105 106 S 47 48 410 410 54 56x2 25x2 12 41x2 79x2 47 65x7 "
        "59x10 {} 17x4 107x3 71x12 {} S"
    )
    show = ["show", 4, "--game", "spider", "--suits", 1, "--after"]
    assert "write 9F" in run(*show, moves.format("", "")).stderr
    assert "write 1F" in run(*show, moves.format("9F", "")).stderr
    assert "Removed      2" in run(*show, moves.format("9F", "1F")).stdout


def test_our_moves_mean_the_same_in_a_file_and_in_a_list(tmp_path):
    text = "Foundations: C-K D-T H-K S-T\n: JD KS QD JS\n: QS KD\n" + ":\n" * 6
    for moves in ("13\n2A\n", "13\n"):
        for after in (" ".join(moves.split()), save(tmp_path, moves)):
            assert run_json("show", text, "--after", after)[0]["columns"][2] == ["JS"]
    stated = save(tmp_path, "horne autoplay is free\n6A 6B\n")
    assert run_json("show", 1, "--after", stated)[0]["foundations"]["C"] == 2
    verdict = fewmoves.verify_solution(parse_board(text), ["13"], empty_column="longest")
    assert len(verdict.position.columns[2]) == 3


def test_a_guess_at_autoplay_is_named():
    done = run(
        "show",
        1,
        "--game",
        "bakers",
        "--ranks",
        6,
        "--fill",
        "none",
        "--after",
        "4a 4h 1h 8h 1h 6h 6h 5h",
    )
    assert "autoplay; if no card went home unwritten, give --autoplay none" in done.stderr


def test_the_title_of_a_list_of_deals_holds(tmp_path):
    def listed(text, **rules):
        return [*read_deal_list(str(save(tmp_path, text)), make_rules(**rules))]

    assert listed("PySolFC deals\n7\n40000\n") == [7, "pysol40000"]
    assert listed("Klondike draw 3 deals\n7\n", game="klondike", draw=3) == [7]
    with pytest.raises(InputError, match="the list is for the rule `draw 3`"):
        listed("Klondike draw 3 deals\n7\n", game="klondike")
    assert listed("PySol deal numbers\n40000\n") == ["pysol40000"]
    assert listed("Deals that need 5 cells\n7\n") == [7]
    assert listed("Baker's Game deals\n7\n", game="eight-off") == [7]
    with pytest.raises(InputError, match="the list is for bakers, not freecell, unless"):
        listed("Baker's Game deals\n7\n")


def test_a_loss_under_stricter_rules_is_not_called_false(tmp_path):
    claim = "Deal 1\nUnsolvable with 2 cells\n"
    assert "give --cells 2" in run("verify", "-", "--gap", stdin=claim).stderr
    store, table, cap = tmp_path / "store", tmp_path / "table.csv", ["--max-cell-moves", 0]
    run("batch", 1, *cap, "--store", store, "--jobs", 1)
    run("report", store, "--csv", table)
    for text in (
        run("solve", 1, *cap).stdout,
        run("solve", 1, *cap, "--json").stdout,
        table.read_text(),
    ):
        assert "nsolvable" in text
        [grade] = fewmoves.grade(text, gap=True).grades
        assert grade.verdict.outcome == "no_solution"
        assert not grade.is_false_loss


def test_a_spent_cell_is_named():
    done = run("show", 1, "--game", "unstable-worm-hole", "--after", "1A 1F 9F 4F AF")
    assert "a position of --game black-hole" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "deal,status,moves,constraints\n2,unsolvable,,45000\n",
        "#2\nUnsolvable (67890 constraints)\n",
    ],
)
def test_a_count_of_constraints_excuses_no_false_loss(text):
    assert fewmoves.grade(text, gap=True).grades[0].is_false_loss


def test_klondikes_rules_bind_no_other_game():
    record = fewmoves.deal(1).to_dict() | {"drawCount": 3}
    assert parse_board(json.dumps(record)) == fewmoves.deal(1)


@pytest.mark.parametrize("game", ["freecell", "klondike"])
def test_a_drawing_may_be_indented_with_a_tab(game):
    board = next(positions({"game": game}))
    assert parse_board(textwrap.indent(format_board(board, "drawing"), "\t"), game=game) == board
