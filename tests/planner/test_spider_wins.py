"""Spider's beam. Its wins are replayed under rules written here from docs/games.md alone."""

import re
from dataclasses import replace

import pytest

import fewmoves
from fewmoves.analysis.hints import hint_of
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.planner import _kernel
from fewmoves.planner.budget import Budget
from fewmoves.planner.run import Run

RANKS = "A23456789TJQK"


def wins(board, moves):
    """The board is `Board.to_dict()`. A card is a rank, a suit, and whether it lies face up."""

    def card(name, is_up=True):
        return [RANKS.index(name[0]), name[1], is_up]

    def is_run(cards):
        rank, suit, _ = cards[0]
        return cards == [[rank - depth, suit, True] for depth in range(len(cards))]

    stock = [card(name) for name in board["stock"]]
    columns = [
        [card(name, depth >= hidden) for depth, name in enumerate(column)]
        for column, hidden in zip(board["columns"], board["face_down"], strict=True)
    ]
    for move in moves:
        if move == "S":
            if not stock or not all(columns):
                return False
            for column in columns:
                column.append(stock.pop(0))
            continue
        source, target, count = re.fullmatch(r"(10|\d)(10|\d|F)(?:x(\d+))?", move).groups()
        pile, count = columns[int(source) - 1], 13 if target == "F" else int(count or 1)
        run, pile[-count:] = pile[-count:], []
        if len(run) < count or not is_run(run) or source == target:
            return False
        if target != "F":
            onto = columns[int(target) - 1]
            if onto and onto[-1][0] != run[0][0] + 1:
                return False
            onto += run
        if pile:
            pile[-1][2] = True
    return not stock and not any(columns)


@pytest.mark.parametrize("suits", [1, 2, 4])
@pytest.mark.parametrize("number", [2, 4])
def test_a_win_replays_and_a_changed_one_does_not(suits, number):
    board = fewmoves.deal(number, game="spider", suits=suits)
    moves = fewmoves.solve(board, fast=True).moves
    assert wins(board.to_dict(), moves)
    assert not wins(board.to_dict(), moves[1:])
    assert not wins(board.to_dict(), moves[:-1])


def beam_plan(board, width, threads=1, states=1 << 60, limit=_kernel.NO_COST_LIMIT):
    """The plan of one beam that works in slices of so many states, or None."""
    beam = _kernel.spider(board, [], haste=60).beam_search(width, threads, 1 << 30)
    while (outcome := beam.advance(limit, 1e6, states)) == _kernel.Outcome.RUNNING:
        pass
    return beam.plan() if outcome == _kernel.Outcome.FOUND else None


def test_threads_and_slices_do_not_change_the_plan():
    board = fewmoves.deal(3, game="spider", ranks=8)
    plan = beam_plan(board, 600)
    assert plan
    assert plan == beam_plan(board, 600, threads=3, states=777)


def test_a_beam_keeps_to_its_cost_limit():
    board = fewmoves.deal(3, game="spider", suits=2, ranks=7)
    cost = len(beam_plan(board, 50)) - Problem(board).fixed_moves
    assert beam_plan(board, 50, limit=cost)
    assert beam_plan(board, 50, limit=cost // 2) is None


def test_more_states_give_a_shorter_win():
    board = fewmoves.deal(6, game="spider")
    first, later = fewmoves.decide(board), fewmoves.solve(board, state_limit=120_000)
    assert wins(board.to_dict(), first.moves)
    assert wins(board.to_dict(), later.moves)
    assert len(later.moves) < min(len(first.moves), 150)


@pytest.mark.parametrize("number", range(1, 13))
def test_the_beam_comes_close_to_the_optimum_of_a_small_deck(number):
    board = fewmoves.deal(number, game="spider", suits=2, ranks=3, columns=6)
    best, plan = fewmoves.solve(board), beam_plan(board, 200)
    assert best.status == "optimal"
    assert 0 <= len(plan) - len(best.moves) <= 2


@pytest.mark.parametrize("game", ["spider", "simple-simon"])
def test_a_hint_with_no_win_behind_it_is_called_a_guess(game):
    board = fewmoves.deal(2, game=game)
    hint = fewmoves.hint(board, state_limit=1)
    assert (hint.to_dict()["best"], hint.to_dict()["guess"]) == (None, hint.guess)
    assert hint.guess in board.legal_moves()
    assert (hint.status, hint.moves, hint.is_proved_best) == ("unknown", (), False)
    hint = fewmoves.hint(fewmoves.deal(2, game=game, ranks=5), state_limit=20_000)
    assert (hint.best, hint.guess) == (hint.moves[0], None)


def test_the_guess_heads_the_rated_moves():
    board = fewmoves.deal(1, game="spider")
    hint = fewmoves.hint(board, all=True, state_limit=1)
    assert hint.options[0].move == hint.guess != board.legal_moves()[0]


def test_a_move_that_is_proved_to_lose_is_not_the_guess():
    board = fewmoves.deal(1, game="spider")
    hint = fewmoves.hint(board, all=True, state_limit=1)
    run = Run(Problem(board), Budget(Limits()))
    run.stop_reason = "state_limit"
    lost = [replace(option, status="unsolvable", lower_bound=None) for option in hint.options]
    assert hint_of(run, [*lost[:-1], hint.options[-1]]).guess == hint.options[-1].move
    assert hint_of(run, lost).guess is None
