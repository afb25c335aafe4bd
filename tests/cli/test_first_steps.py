"""What a new user types first works, or says what to type."""

import io
import logging
import os
import pty
import re
import subprocess
import sys
from contextlib import redirect_stdout

import pytest
from helpers import COMMAND, ENDGAME, run, run_json

import fewmoves
from fewmoves.cli import main


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_deal_without_a_command_gets_the_command():
    assert "`fewmoves solve 617`" in run(617).stderr


def test_several_deals_each_say_what_is_proved_and_verify_reads_them():
    done = run("solve", "2,33,11982")
    assert re.findall(r"^(Optimal: \d+|Unsolvable)", done.stdout, re.M) == [
        f"Optimal: {len(fewmoves.published(2).moves)}",
        f"Optimal: {len(fewmoves.published(33).moves)}",
        "Unsolvable",
    ]
    record, _ = run_json("verify", "-", stdin=done.stdout)
    assert (record["won"], record["no_solution"]) == (2, 1)


def test_a_line_of_moves_that_a_limit_left_unproved_is_named():
    done = run("solve", "33,70", "--format", "golf", "--state-limit", 100_000)
    assert done.returncode == 4
    assert re.findall(r"deal (\d+): not proved shortest", done.stderr) == ["70"]


def test_several_deals_in_golf_get_a_line_each_that_verify_reads():
    done = run("solve", "2-3,11982", "--fast", "--format", "golf")
    assert done.stdout.splitlines()[2] == "Microsoft deal 11982: unsolvable"
    record, _ = run_json("verify", "-", stdin=done.stdout)
    assert (record["won"], record["no_solution"]) == (2, 1)
    assert "`fewmoves solve 1-5`" in run("hint", "1-5").stderr


def test_a_comma_that_may_be_a_thousands_separator_is_refused():
    done = run("solve", "2,617", "--fast")
    assert (done.returncode, done.stdout) == (2, "")
    assert "write '2617' for one, or end the list with a comma" in done.stderr
    lines = run("solve", "2,617,", "--fast", "--format", "golf").stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == ["Microsoft deal 2", "Microsoft deal 617"]


def test_a_comma_that_cannot_make_a_list_is_a_thousands_separator():
    assert run_json("solve", "32,000", "--fast")[0]["board"] == "Microsoft deal 32000"
    assert run_json("show", "11,982")[0]["name"] == "Microsoft deal 11982"


@pytest.mark.parametrize("typed", ["1\N{EN DASH}3", "1..3", "1.000", "1 - 3"])
def test_deals_written_in_another_way_get_an_example(typed):
    done = run("solve", typed)
    assert done.returncode == 2
    assert "several as 1-3,7" in done.stderr


def test_a_random_deal_is_named():
    names = {run_json("show", "random")[0]["name"] for _ in range(3)}
    assert len(names) > 1
    assert all(re.fullmatch(r"Microsoft deal \d+", name) for name in names)


@pytest.mark.parametrize("notation", ["golf", "fc-solve", "rows"])
def test_a_board_can_be_pasted_as_the_argument(notation):
    text = fewmoves.format_board(2, notation)
    assert run_json("show", text)[0]["name"] == "Microsoft deal 2"


def test_cards_without_quotes_are_told_to_get_them():
    assert "in quotes" in run("solve", *fewmoves.format_board(2, "golf").split()).stderr


@pytest.mark.parametrize(("moves", "count"), [("7a 7b", 2), ("7a", 1), ("7A,7B", 2)])
def test_moves_can_be_typed_as_the_argument(moves, count):
    record, _ = run_json("verify", 2, moves)
    assert (record["outcome"], record["moves_written"]) == ("unfinished", count)


@pytest.mark.parametrize("name", ["missing", "my solution 2.txt", "out/7a", "game2"])
def test_a_missing_file_is_still_called_missing(name):
    assert "No such file" in run("verify", 2, name).stderr
    assert "No such file" in run("solve", name).stderr


def test_a_terminal_is_prompted_for_the_board():
    ours, theirs = pty.openpty()
    os.write(ours, ENDGAME.encode() + b"\x04")
    done = subprocess.run(
        [*COMMAND, "solve", "-"], stdin=theirs, capture_output=True, text=True, timeout=120
    )
    for end in (ours, theirs):
        os.close(end)
    assert "Ctrl-D" in done.stderr
    assert "Optimal: 3 moves" in done.stdout


def test_limits_take_units():
    assert run("solve", 2, "--time-limit", "1m", "--memory-limit", "1G").returncode == 0


@pytest.mark.parametrize("options", [[], ["--all"]])
@pytest.mark.parametrize("number", [617, 31465])
def test_a_hint_names_a_move_long_before_its_proof(number, options):
    record, status = run_json("hint", number, "--state-limit", 200_000, *options)
    assert (status, record["is_proved_best"]) == (4, False)
    assert record["best"] in fewmoves.deal(number).legal_moves()


@pytest.mark.parametrize(
    "words",
    [
        ["hint", 2, "--all"],
        ["analyze", 2, "7a 7b 1c"],
        ["verify", "2-3", "7a 7b\n1a 1b", "--gap"],
        ["solve", 2, "--metric", "player"],
        ["bound", 2],
        ["--help"],
        ["verify", "--help"],
    ],
)
def test_output_fits_80_columns_and_breaks_no_word(words, monkeypatch):
    def words_at(width):
        monkeypatch.setenv("COLUMNS", str(width))
        with redirect_stdout(Terminal()) as terminal:
            main.run(list(map(str, words)))
        text = re.sub(r"\x1b\[[0-9;]*m", "", terminal.getvalue())
        assert max(map(len, text.splitlines())) <= width
        return sorted(re.findall("[A-Za-z]+", text))

    assert words_at(80) == words_at(500)


def test_a_quick_run_prints_no_progress(monkeypatch):
    monkeypatch.setattr("fewmoves.cli.progress.time.monotonic", lambda: 0)
    assert run("solve", 2).stderr == ""


def test_verbose_shows_the_turns_through_logging(caplog):
    assert "beam took a turn" in run("solve", 2, "--verbose").stderr
    assert not logging.getLogger("fewmoves").handlers
    with caplog.at_level(logging.INFO, "fewmoves"):
        fewmoves.solve(2)
    assert "lower bound 75, upper bound 75" in caplog.messages[-1]


@pytest.mark.parametrize(
    ("words", "summary"), [([2], "Won in 75 moves: optimal."), ([11982], "could never be won")]
)
def test_solve_writes_the_page(tmp_path, words, summary):
    run("solve", *words, "--html", tmp_path / "page.html")
    assert summary in (tmp_path / "page.html").read_text()


def test_solve_loads_no_reader_and_no_terminal_library():
    script = (
        "import sys; from fewmoves.cli.main import run; run(['solve', '2']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert "Optimal" in loaded.stdout
    assert re.findall(r"\brich\b|\.reading|grading|analysis|pysat", loaded.stdout) == []


def test_an_easy_deal_is_decided_without_looking_up_the_memory():
    script = "import sys, fewmoves; print(fewmoves.decide(2).status, *sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert re.findall(r"^solved|psutil|proclimits", loaded.stdout) == ["solved"]


def test_windows_is_told_to_use_wsl():
    script = "import sys, lazy_loader; sys.platform = 'win32'; import fewmoves"
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert re.search("ImportError: .* WSL", done.stderr)


@pytest.mark.parametrize("name", ["cadical195_tracepr", "flushpr"])
def test_a_python_sat_without_its_private_calls_gets_a_clear_error(name, monkeypatch, tmp_path):
    monkeypatch.delattr(f"pysolvers.{name}")
    done = run("solve", 3, "--engine", "sat", "--certificate", tmp_path / "proof")
    assert (done.returncode, f"lacks {name}" in done.stderr) == (2, True)


def test_games_lists_every_game_with_its_rules():
    text, (listed, status) = run("games").stdout, run_json("games")
    assert (listed, status) == (fewmoves.games(), 0)
    assert all(game in text for game in listed)
    assert [listed["fan"][rule] for rule in ("columns", "build", "fill")] == [18, "suit", "kings"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--game black-hole --build suit", "build must be none in black-hole"),
        ("--game spider --run-moves unlimited", "run_moves must be in_suit in spider"),
        ("--columns 19", "columns must be 1 to 18"),
        ("--game forecell --cells 2", "deals 4 cards to cells"),
        ("--run-moves unlimited --max-cell-moves 3", "side constraints"),
    ],
)
def test_rules_that_make_no_sense_together_are_refused(options, complaint):
    done = run("solve", 1, *options.split())
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr


def test_a_command_that_succeeds_writes_nothing_to_standard_error():
    assert run("solve", 2, "--audit", timeout=60).stderr == ""
