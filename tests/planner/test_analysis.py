"""`analyze`, `hint` and `--after`."""

import random
import subprocess

import pytest
from helpers import ENDGAME, run, run_json
from known import OPTIMA
from oracle import optimum, small_spider

import fewmoves
from fewmoves.cards.rules import GAMES

CASES = [(game, "cards") for game in GAMES] + [("freecell", "runs"), ("seahaven", "runs")]


def small_boards(game, count):
    """Cramped enough that moves matter, and that breadth-first search is quick."""
    size, cells = {"ranks": 4, "columns": 4}, max(1, len(GAMES[game].dealt_cells))
    if GAMES[game].kind == "open":
        size = {"ranks": 3, "columns": 3 if cells < 4 else 2, "cells": cells}
    elif GAMES[game].foundations == "runs":
        size = {"ranks": 3, "columns": 4}
    for seed in range(1, count + 1):
        if game == "klondike":
            size = {"ranks": 3, "columns": 2, "draw": seed % 3 + 1, "take_back": seed == 2}
        yield small_spider(seed) if game == "spider" else fewmoves.deal(seed, game=game, **size)


def sloppy_game(board, metric, generator):
    """Good moves mixed with random ones, and the positions that they pass through."""
    moves, line = [], [board]
    while len(moves) < 30 and (legal := line[-1].legal_moves(metric=metric)):
        best = fewmoves.solve(line[-1], metric=metric).moves
        if not line[-1].cards_in_play() or (not best and generator.random() < 0.4):
            break
        moves.append(best[0] if best and generator.random() < 0.8 else generator.choice(legal))
        line.append(line[-1].play(moves[-1], metric=metric))
    return moves, line


def positions_along(board, moves):
    line = [board]
    for move in moves:
        line.append(line[-1].play(move))
    return line


def bounds_of(record):
    return record.status, record.lower_bound, record.upper_bound


def exactly(distance, more=0):
    if distance is None:
        return "unsolvable", None, None
    return "optimal", distance + more, distance + more


@pytest.mark.parametrize(("game", "metric"), CASES)
def test_every_step_equals_breadth_first_search(game, metric):
    generator, mistakes = random.Random(game), 0
    for board in small_boards(game, 6):
        moves, line = sloppy_game(board, metric, generator)
        truth = [optimum(position, metric) for position in line]
        analysis = fewmoves.analyze(board, moves, metric=metric)
        assert list(map(bounds_of, [analysis, *analysis.steps])) == list(map(exactly, truth))
        assert analysis.losing_move == (truth.index(None) or None if None in truth else None)
        for step, position, before, after in zip(
            analysis.steps, line, truth, truth[1:], strict=False
        ):
            assert step.cost == (None if after is None else 1 + after - before)
            assert (step.better is not None) == (before is not None and step.cost != 0)
            if step.better:
                mistakes += 1
                assert optimum(position.play(step.better, metric=metric), metric) == before - 1
        if analysis.verdict.valid:
            assert analysis.gap == sum(s.cost for s in analysis.steps) == len(moves) - truth[0]
        else:
            assert analysis.gap is None
    assert mistakes


@pytest.mark.parametrize(("game", "metric"), CASES)
def test_every_hint_equals_breadth_first_search(game, metric):
    for board in small_boards(game, 6):
        truth = {
            move: exactly(optimum(board.play(move, metric=metric), metric), more=1)
            for move in board.legal_moves(metric=metric)
        }
        rated = fewmoves.hint(board, all=True, metric=metric)
        assert {option.move: bounds_of(option) for option in rated.options} == truth
        for hint in (rated, fewmoves.hint(board, metric=metric)):
            assert bounds_of(hint) == exactly(optimum(board, metric))
            assert truth[hint.best] == bounds_of(hint) if hint.upper_bound else hint.best is None


@pytest.mark.peers
@pytest.mark.parametrize("number", [3, 13, 18])
def test_each_step_of_fc_solve_equals_a_separate_solve(number):
    command, board = ["fc-solve", "-l", "lg", "-m", "-snx"], fewmoves.deal(number)
    text = subprocess.check_output(command, input=fewmoves.format_board(board), text=True)
    analysis = fewmoves.analyze(board, text)
    separate = [
        fewmoves.solve(position) for position in positions_along(board, analysis.verdict.moves)
    ]
    assert list(map(bounds_of, [analysis, *analysis.steps])) == list(map(bounds_of, separate))
    assert sum(step.cost for step in analysis.steps) == len(analysis.steps) - OPTIMA[number]
    assert analysis.states < sum(result.states for result in separate)


def test_a_perfect_game_needs_one_proof():
    result = fewmoves.solve(10)
    analysis = fewmoves.analyze(10, result.moves)
    assert (analysis.gap, {step.cost for step in analysis.steps}) == (0, {0})
    assert analysis.states < 2 * result.states


def test_the_move_that_spoils_a_game_is_named():
    board = fewmoves.deal(2, cells=2)
    plan = fewmoves.solve(board).moves
    line = positions_along(board, plan)
    index, blunder = next(
        (index, move)
        for index in range(5, len(plan))
        for move in line[index].legal_moves()
        if line[index].play(move).legal_moves()
        and fewmoves.solve(line[index].play(move)).status == "unsolvable"
    )
    afterwards = line[index].play(blunder).legal_moves()[0]
    analysis = fewmoves.analyze(board, [*plan[:index], blunder, afterwards])
    assert analysis.losing_move == index + 1
    assert [step.cost for step in analysis.steps] == [0] * index + [None, None]
    assert analysis.summary()[0].startswith(f"Lost at move {index + 1} ")


def test_no_move_is_blamed_for_a_deal_that_cannot_be_won():
    analysis = fewmoves.analyze(11982, "1A 2B")
    assert (analysis.status, analysis.losing_move) == ("unsolvable", None)
    assert {step.status for step in analysis.steps} == {"unsolvable"}


@pytest.fixture(scope="module")
def wasteful():
    """A game of deal 8 with a poor opening, and its whole analysis."""
    opening = ["1A", "2B", "BC", "3B"]
    moves = [
        *opening,
        *fewmoves.solve(positions_along(fewmoves.deal(8), opening)[-1], fast=True).moves,
    ]
    return moves, fewmoves.analyze(8, moves)


def assert_honest(partial, whole):
    for step, truth in zip(partial.steps, whole.steps, strict=True):
        assert step.lower_bound <= truth.upper_bound <= step.upper_bound
        assert step.cost in (None, truth.cost)
        assert step.least_cost <= truth.cost
    assert partial.gap in (None, whole.gap)


@pytest.mark.parametrize("states", [1, 3000, 15_000])
def test_a_limit_holds_for_the_whole_analysis_and_leaves_honest_bounds(wasteful, states):
    moves, whole = wasteful
    partial = fewmoves.analyze(8, moves, state_limit=states)
    assert partial.stop_reason == "state_limit"
    assert partial.states < states + 200
    assert None in [step.cost for step in partial.steps]
    assert_honest(partial, whole)


def test_a_hard_start_does_not_starve_the_rest():
    moves = fewmoves.solve(5, fast=True).moves
    analysis = fewmoves.analyze(5, moves, state_limit=100_000)
    assert analysis.status == "solved"
    assert None not in [step.cost for step in analysis.steps[30:]]


def test_ctrl_c_hands_back_the_record_so_far(wasteful, monkeypatch):
    def press_ctrl_c(record):
        raise KeyboardInterrupt

    monkeypatch.setattr("fewmoves.analysis.survey._REPORT_EVERY_S", 0)
    moves, whole = wasteful
    with pytest.raises(fewmoves.Interrupted) as caught:
        fewmoves.analyze(8, moves, on_progress=press_ctrl_c)
    assert caught.value.result.stop_reason == "interrupted"
    assert_honest(caught.value.result, whole)
    for rates_all in (False, True):
        with pytest.raises(fewmoves.Interrupted) as caught:
            fewmoves.hint(8, all=rates_all, on_progress=press_ctrl_c)
        assert caught.value.result.lower_bound <= OPTIMA[8]


def test_a_hint_under_a_limit_claims_no_more_than_it_proved():
    hint = fewmoves.hint(5, all=True, state_limit=30_000)
    assert (hint.status, hint.stop_reason) == ("solved", "state_limit")
    assert hint.options[0].move == hint.best
    assert min(option.lower_bound for option in hint.options) <= OPTIMA[5] <= hint.upper_bound


def test_the_text_lists_only_costly_moves_as_their_author_wrote_them(tmp_path):
    (tmp_path / "board").write_text(ENDGAME)
    done = run("analyze", tmp_path / "board", "-", stdin="1a ab 1h bh")
    rows = [line.split("  ") for line in done.stdout.splitlines() if "+" in line]
    assert [(row[-1].strip(), "+1" in row) for row in rows] == [("2. ab", True)]
    assert "Won in 4 moves: 1 above the optimum of 3." in done.stdout
    assert done.returncode == 0


@pytest.mark.parametrize(("solution", "code", "gap"), [("1A 1F AF", 0, 0), ("1A 1F 1F", 1, None)])
def test_the_keys_and_statuses_of_analyze(tmp_path, solution, code, gap):
    (tmp_path / "board").write_text(ENDGAME)
    record, returned = run_json("analyze", tmp_path / "board", "-", stdin=solution)
    assert (returned, record["gap"], record["losing_move"]) == (code, gap, None)
    assert [step["move"] for step in record["steps"]] == record["moves"]
    assert {"status", "lower_bound", "upper_bound", "cost", "better"} <= record["steps"][0].keys()


def test_a_hint_starts_after_the_moves_in_a_file(tmp_path):
    (tmp_path / "moves").write_text("1. KS: column 1 to cell a\n")
    record, code = run_json("hint", "-", "--all", "--after", tmp_path / "moves", stdin=ENDGAME)
    assert (code, record["best"], record["upper_bound"]) == (0, "1F", 2)
    assert {"move", "status", "lower_bound", "upper_bound"} <= record["options"][0].keys()
    assert fewmoves.solve(2).to_dict().keys() < record.keys()


def test_a_hint_is_put_in_words():
    done = run("hint", "-", "--after", "1A", stdin=ENDGAME)
    assert "Best move: QS: column 1 to the foundation (1F)." in done.stdout


def test_show_starts_after_typed_moves():
    record, _ = run_json("show", 1, "--after", "1a 2b")
    assert record["cells"] == ["6S", "9C", None, None]
    assert record["name"] == "Microsoft deal 1 after 2 moves"


@pytest.mark.parametrize(
    ("moves", "complaint"), [("1A 1A", "move 2: 6D cannot go"), ("lost.txt", "No such file")]
)
def test_bad_moves_after_are_refused_in_one_line(moves, complaint):
    done = run("show", 1, "--after", moves)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert complaint in done.stderr


@pytest.mark.parametrize("game", fewmoves.games())
def test_a_hint_with_no_time_at_all_still_names_a_legal_move(game):
    board = fewmoves.deal(6, game=game)
    hint = fewmoves.hint(board, time_limit_s=1e-9)
    assert (hint.status, hint.best) == ("unknown", None)
    assert hint.guess in board.legal_moves()
