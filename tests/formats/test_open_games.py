"""Boards and solutions of the games with other rules than FreeCell's, or more than ten columns."""

import json
import random
import re
import subprocess

import pytest
from helpers import run, run_json

import fewmoves
from fewmoves import InputError
from fewmoves.cards.drawing import drawing
from fewmoves.cards.errors import InputWarning
from fewmoves.cards.rules import GAMES
from fewmoves.formats.remarks import game_in
from fewmoves.formats.words import title

OPEN_GAMES = [game for game, rules in GAMES.items() if rules.kind == "open"]
CHANGES = [
    {"build": "rank"},
    {"fill": "none"},
    {"fill": "kings"},
    {"run_moves": "unlimited"},
    {"aces_home": 2},
]
# Both 1-12 and 11-2 are legal.
WIDE = fewmoves.parse_board(
    "Foundations: H-J C-J D-K S-K\n: QH\n: KC\n" + ":\n" * 8 + ": QC\n: KH\n:\n",
    game="bakers-dozen",
)
# With no free cell and no empty column, the run from 4H moves only where runs are unlimited.
CRAMPED = "Foundations: H-2 C-A D-5 S-4\n: 5H 2C 4H 3C\n: 4C 3H 5S\n: 5C\n"


def flags(options):
    return [
        word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)
    ]


def positions(board, seed):
    """Yields the deal, and some positions of a game that sends cards home when it can."""
    generator = random.Random(seed)
    for step in range(61):
        if step in (0, 1, 4, 12, 30, 60):
            yield board
        if not (moves := board.legal_moves()):
            return
        board = board.play(generator.choice([m for m in moves if m[-1] == "F"] or moves))


@pytest.mark.parametrize(
    "options",
    [{"game": game} for game in OPEN_GAMES[4:]]
    + [{"columns": 13}, {"columns": 18}, {"aces_home": 3}, {"game": "fan", "cells": 2}],
    ids=str,
)
def test_boards_read_back(options):
    for board in positions(fewmoves.deal(3, **options), 3):
        on_screen = "".join(span.text for span in drawing(board, with_symbols=True))
        texts = [json.dumps(board.to_dict()), f"{title(board)}\n{on_screen}"]
        names = ("fc-solve", "pysol", "rows", "solvitaire", "drawing")
        for text in texts + [fewmoves.format_board(board, name) for name in names]:
            assert fewmoves.parse_board(text, **options) == board, text


def test_the_aces_that_the_rules_put_home_need_not_be_written():
    board = fewmoves.deal(1, game="beleaguered-castle")
    columns = fewmoves.format_board(board).split("\n", 2)[2]
    assert fewmoves.parse_board(columns, game="beleaguered-castle") == board


@pytest.mark.parametrize(
    ("dealt", "name", "game", "message"),
    [
        (
            "streets-and-alleys",
            "fc-solve",
            "citadel",
            "starts with 4 aces home, but the board has 0",
        ),
        ("streets-and-alleys", "pddl", "citadel", "starts with 4 aces home"),
        ("fan", "fc-solve", "bakers-dozen", "18 columns, but bakers-dozen has 13"),
        ("forecell", "fc-solve", "streets-and-alleys", "4 cells, but the game has 0"),
        ("freecell", "golf", "bakers-dozen", "buries its kings"),
    ],
)
@pytest.mark.filterwarnings("ignore:the cards were read in dealing order")
def test_a_board_that_does_not_fit_is_refused(dealt, name, game, message):
    with pytest.raises(InputError, match=message):
        fewmoves.parse_board(fewmoves.format_board(fewmoves.deal(1, game=dealt), name), game=game)


@pytest.mark.parametrize("change", CHANGES, ids=str)
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_board_keeps_its_changed_rules(change, more):
    [(name, value)] = change.items()
    text = run("show", 1, *flags(change), *more).stdout
    assert fewmoves.parse_board(text, **change) == fewmoves.deal(1, **change)
    with pytest.raises(InputError, match=f"give {name}=.?{value}"):
        fewmoves.parse_board(text)


def test_the_user_may_play_a_board_by_other_rules_with_a_warning():
    with pytest.warns(InputWarning, match="is for the rule `build colour`"):
        board = fewmoves.parse_board(run("show", 1).stdout, build="rank")
    assert "freecell, build rank" in repr(board)


@pytest.mark.parametrize("change", CHANGES, ids=str)
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_solution_keeps_its_rules(change, more):
    for own, other in [(flags(change), []), ([], flags(change))]:
        text = run("solve", 1, "--ranks", 4, *own, *more).stdout
        assert run("verify", "-", "--ranks", 4, *own, stdin=text).returncode == 0
        refused = run("verify", "-", "--ranks", 4, *other, stdin=text)
        assert refused.returncode == 2
        assert flags(change)[0] in refused.stderr


def test_a_table_may_state_a_rule():
    moves = " ".join(fewmoves.solve(fewmoves.deal(1, ranks=4)).moves)
    for field, value, status in [("fill", "none", 2), ("build", "color", 0), ("build", "1234", 0)]:
        text = f"deal,{field},moves\n1,{value},{moves}\n"
        assert run("verify", "-", "--ranks", 4, stdin=text).returncode == status


def test_runs_under_other_rules_are_not_compared(tmp_path):
    options, earlier = ["--ranks", 4, "--build", "rank"], tmp_path / "earlier.json"
    text = "".join(
        f"{n}: {' '.join(fewmoves.solve(fewmoves.deal(n, ranks=4)).moves)}\n" for n in (1, 2)
    )
    earlier.write_text(run("verify", "1-2", "-", *options, "--json", stdin=text).stdout)
    assert run("verify", "1-2", "-", *options, "--against", earlier, stdin=text).returncode == 0
    refused = run("verify", "1-2", "-", "--ranks", 4, "--against", earlier, stdin=text)
    assert "build rank" in refused.stderr


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("ko_bakers_game", "kings-only-bakers"),
        ("Baker's Dozen", "bakers-dozen"),
        ("Streets & Alleys", "streets-and-alleys"),
        ("Relaxed Seahaven Towers", "relaxed-seahaven"),
        ("Solved by a fan", None),
    ],
)
def test_a_title_names_its_game(text, game):
    assert game_in(text) == game


@pytest.mark.parametrize(
    "text",
    [
        "1-12 12F 12F 11F 2F",
        "1-12 12h 12h 11h 2h",
        "1->12, 12->h, 12->h, 11->h, 2->h",
        "1 12\n12 h\n12 h\n11 h\n2 h",
        "1: 1-12\n2: 12F\n3: 12F\n4: 11F\n5: 2F",
        "5\n1-12x1 12F 12F 11F 2F",
        '["1-12", "12F", "12F", "11F", "2F"]',
    ],
)
def test_a_wide_move_is_read(text):
    verdict = fewmoves.verify_solution(WIDE, text)
    assert verdict.valid
    assert verdict.moves == ("1-12", "12F", "12F", "11F", "2F")


def test_two_long_numbers_follow_the_spacing_of_the_lines_above():
    assert fewmoves.verify_solution(WIDE, "1 h\n11 12").written_moves == ("1h", "11-12")


@pytest.mark.parametrize("solution", ["1-2 2F", "12 2F", ["1-2"], ["12"]])
def test_every_move_between_columns_of_a_wide_game_has_a_dash(solution):
    verdict = fewmoves.verify_solution(WIDE, solution)
    assert verdict.moves[0] == verdict.all_moves[0] == "1-2"
    for name in ("golf", "standard"):
        assert fewmoves.format_solution(WIDE, verdict.moves, name).split()[0] == "1-2"


@pytest.mark.parametrize("text", ["112", "112 12F", "11F 112", "112h", "1212", "112F 2F", "1-121F"])
def test_columns_that_run_together_are_refused(text):
    with pytest.raises(InputError):
        fewmoves.verify_solution(WIDE, text)


def test_what_cannot_hold_a_game_says_so():
    with pytest.raises(InputError, match="names column 13, but freecell has 8"):
        fewmoves.verify_solution(1, "12-13")
    for text in ("[(0,8),(0,13)]", "1|12|QH|KC"):
        with pytest.raises(InputError, match="does not take 13 columns"):
            fewmoves.verify_solution(WIDE, text)
    for options in ({"fill": "none"}, {"game": "relaxed-freecell"}, {"game": "good-measure"}):
        with pytest.raises(InputError, match="PDDL does not take"):
            fewmoves.format_board(fewmoves.deal(1, **options), "pddl")
        with pytest.raises(InputError, match="PDDL does not take"):
            fewmoves.parse_board(fewmoves.format_board(1, "pddl"), **options)


@pytest.mark.parametrize("game", OPEN_GAMES[4:])
def test_solutions_read_back(game):
    boards = (fewmoves.deal(number, game=game, ranks=6) for number in range(1, 20))
    result = next(r for r in (fewmoves.solve(board, fast=True) for board in boards) if r.moves)
    lacks_pddl = GAMES[game].fill == "none" or GAMES[game].run_moves == "unlimited"
    for name in ("steps", "golf", "standard", "fc-solve", *([] if lacks_pddl else ["pddl"])):
        text = fewmoves.format_solution(result.board, result.moves, name)
        verdict = fewmoves.verify_solution(result.board, text)
        assert verdict.valid
        assert len(verdict.moves) == len(result.moves)
        assert name == "pddl" or verdict.moves == result.moves


@pytest.mark.parametrize("metric", ["cards", "runs"])
@pytest.mark.parametrize("first", ["12x2", "Move 2 cards from stack 0 to stack 1"])
def test_an_unlimited_run_is_one_move(tmp_path, metric, first):
    options = ["--cells", 0, "--metric", metric]
    relaxed = [*options, "--game", "relaxed-freecell"]
    board = fewmoves.parse_board(CRAMPED, game="relaxed-freecell", cells=0)
    moves = ["12x2", "1F", "2F"]
    rest = fewmoves.solve(fewmoves.verify_solution(board, moves).position).moves
    text = fewmoves.format_solution(board, [*moves, *rest], "golf" if "x" in first else "fc-solve")
    assert first in text
    record, _ = run_json("verify", CRAMPED, "-", *relaxed, "--gap", stdin=text)
    assert record["length"] == record["single_card_moves"] == 3 + len(rest)
    assert record["moves"][0] == "12x2"
    assert record["gap"] == record["length"] - len(fewmoves.solve(board).moves)
    assert "single" not in run("verify", CRAMPED, "-", *relaxed, stdin=text).stdout
    assert "single-card" not in run("verify", "-", *relaxed, stdin="Deal 1\n1F\nDeal 2\n1F").stdout
    assert run_json("verify", CRAMPED, "-", *options, stdin=text)[0]["failed_move"] == 1
    assert run("replay", CRAMPED, text, *relaxed, "--html", tmp_path / "page.html").returncode == 0


def test_fc_solves_short_moves_are_read_where_they_have_one_meaning():
    def output(*lines):
        return "-=" * 11 + "-\n\n" + "\n".join(lines) + "\nThis game is solveable.\n"

    assert fewmoves.verify_solution(WIDE, output("1112 12h 1h 12h 2h")).moves[0] == "11-12"
    with pytest.raises(InputError, match="could be 1-12 or 11-2"):
        fewmoves.verify_solution(WIDE, output("112 12h 12h 11h 2h"))
    for move in ("1-12", "11-2"):
        before, after = map(fewmoves.format_board, (WIDE, WIDE.play(move)))
        text = output(before, "=" * 20, "Move: 112", after, "=" * 20)
        assert fewmoves.verify_solution(WIDE, text).moves[0] == move


PRESETS = {
    "kings-only-bakers": "ko_bakers_game",
    "relaxed-freecell": "relaxed_freecell",
    "relaxed-seahaven": "relaxed_seahaven",
    "streets-and-alleys": "streets_and_alleys",
    "beleaguered-castle": "beleaguered_castle",
    "citadel": "citadel",
    "good-measure": "good_measure",
}
MODES = ["", "-m", "-m -sn", "-m -snx", "-p -t", "-sam", "-sam -sn", "-p -t -sam -sel -snx"]


def fc_solve(board, mode):
    command = ["fc-solve", "-g", PRESETS[board.rules.game], "-mi", "20000", *mode.split()]
    text = fewmoves.format_board(board)
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout


@pytest.mark.peers
@pytest.mark.parametrize("game", PRESETS)
def test_fc_solve_verifies_for_each_preset(game):
    boards = (fewmoves.deal(number, game=game) for number in range(1, 60))
    lengths = ((board, len(re.findall("Move", fc_solve(board, "-m")))) for board in boards)
    won = (board for board, length in lengths if 0 < length < 200)
    for board in (next(won), next(won)):
        verdicts = [fewmoves.verify_solution(board, fc_solve(board, mode)) for mode in MODES]
        assert all(verdict.valid for verdict in verdicts)
        assert len({verdict.moves_written for verdict in verdicts}) == 1


@pytest.mark.parametrize(
    "title", ["Solved by Fan Zhang", "One more for good measure", "Citadel solver v2"]
)
def test_everyday_words_in_a_title_name_no_game(title):
    moves = fewmoves.format_solution(2, fewmoves.solve(2, fast=True).moves, "standard")
    assert fewmoves.verify_solution(2, f"{title}\n{moves}").valid
    with pytest.raises(InputError, match="is for fan"):
        fewmoves.verify_solution(2, f"Fan deal 2\n{moves}")


def test_a_good_measure_deck_must_have_had_its_kings_buried():
    options = {"game": "good-measure", "format": "golf"}
    for number in range(1, 300):
        board = fewmoves.deal(number, game="good-measure")
        assert fewmoves.parse_board(fewmoves.format_board(board, "golf"), **options) == board
    with pytest.raises(InputError, match="buries its kings"):
        fewmoves.parse_board(fewmoves.format_board(3, "golf"), **options)


def test_spaced_moves_may_open_with_two_wide_columns():
    board = fewmoves.deal(4, game="bakers-dozen")
    assert fewmoves.verify_solution(board, "13 10\n1 h\n").moves == ("13-10", "1F")
