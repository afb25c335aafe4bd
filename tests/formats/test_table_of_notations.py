"""The one table of notations, and formats that follow the rules of any preset."""

import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import run

import fewmoves
from fewmoves import InputError
from fewmoves.cards.rules import GAMES
from fewmoves.choices import WRITE_FORMATS
from fewmoves.formats.solutions.notations import NOTATIONS, OUTPUT_FORMATS, load


@pytest.mark.parametrize("name", NOTATIONS)
def test_every_function_in_the_table_exists(name):
    notation = NOTATIONS[name]
    functions = notation.reader, notation.writer, notation.text_test, notation.line_test
    assert all(callable(load(function)) for function in functions if function)


def test_the_help_lists_the_notations():
    assert ",".join(NOTATIONS) in "".join(run("verify", "--help").stdout.split())
    assert ",".join(OUTPUT_FORMATS) in "".join(run("solve", "--help").stdout.split())


def test_solving_a_deal_loads_no_reader():
    command = [sys.executable, "-v", "-m", "fewmoves", "solve", "33", "--ranks", "4"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "'fewmoves.formats.solutions.writing'" in log
    for module in ("solutions.entry", "solutions.short", "boards.reading", "remarks"):
        assert f"'fewmoves.formats.{module}'" not in log


def test_a_notation_says_what_it_does_not_take():
    spider = fewmoves.deal(1, game="spider")
    with pytest.raises(
        InputError, match="the standard notation does not take spider; give format="
    ):
        fewmoves.format_solution(spider, ["S"], "standard")
    with pytest.raises(InputError, match="the patsolve notation does not take spider"):
        fewmoves.verify_solution(spider, "6D to temp")
    with pytest.raises(InputError, match="the cards notation does not take freecell"):
        fewmoves.verify_solution(1, "2C 3C", format="cards")
    with pytest.raises(InputError, match="PDDL does not take spider"):
        fewmoves.format_board(spider, "pddl")
    assert "one card at a time" in run("solve", 1, "--format", "pddl", "--metric", "runs").stderr
    assert fewmoves.verify_solution(spider, "Intractable!").outcome == "no_solution"


@pytest.mark.filterwarnings("ignore:the cards were read in dealing order")
@pytest.mark.parametrize(
    "rules",
    [
        GAMES["forecell"],
        replace(GAMES["freecell"], game="new", build="suit", fill="kings", columns=9, cells=5),
        replace(GAMES["freecell"], game="new", cells=6, dealt_cells=(1, 5), columns=10),
    ],
)
def test_a_new_preset_is_read_and_written_in_every_format(monkeypatch, rules):
    monkeypatch.setitem(GAMES, rules.game, rules)
    board = fewmoves.deal(2, game=rules.game)
    for name in set(WRITE_FORMATS) - {"pddl-domain", "minimal-klondike"}:
        assert fewmoves.parse_board(fewmoves.format_board(board, name), game=rules.game) == board
    moves = fewmoves.solve(board, fast=True).moves
    for name in set(OUTPUT_FORMATS) - {"minimal-klondike", "klondike-solver"}:
        assert fewmoves.verify_solution(board, fewmoves.format_solution(board, moves, name)).valid


@pytest.mark.parametrize("game", ["bakers", "seahaven", "forecell"])
def test_a_task_of_another_game_names_that_game(game):
    with pytest.raises(InputError, match=f"for {game}, give game="):
        fewmoves.parse_board(fewmoves.format_board(fewmoves.deal(2, game=game), "pddl"))


@pytest.mark.parametrize("notation", ["steps", "golf", "standard"])
@pytest.mark.parametrize("deals", ["1", "1-2"])
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_win_with_no_moves_reads_back(notation, deals, more):
    options = ["--ranks", 2, "--metric", "player"]
    text = run("solve", deals, *options, "--format", notation, *more).stdout
    for metric in ("player", "cards"):
        graded = run("verify", deals, "-", "--ranks", 2, "--metric", metric, stdin=text)
        assert graded.returncode == 0, graded.stdout + graded.stderr
        assert "no solution" not in graded.stdout.lower().replace("_", " ")


def test_a_win_with_no_moves_keeps_its_line_among_others():
    options = ["--ranks", 2, "--metric", "player"]
    text = run("solve", "-", "--each", *options, stdin="1\n2\n").stdout
    assert run("verify", "1-2", "-", *options, stdin=text).returncode == 0


def test_the_comment_alone_wins_no_other_board():
    with pytest.raises(InputError, match="called solved, but no moves follow"):
        fewmoves.verify_solution(1, "# First send AC home, if the game has not.")
