"""The quick search for a first win, and the compiled replay that its plans go through."""

import gc
import math
import random
from dataclasses import replace

import pytest
from deciding import EVERY_RULE, board_under, rule_id
from helpers import each_seed
from oracle import optimum

import fewmoves
from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.moves import DEAL, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GAMES
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.quick import QuickSearch
from fewmoves.verify.replay import is_plain_win, play_through, referee_plan

each_rule = pytest.mark.parametrize("options", EVERY_RULE, ids=rule_id)
OPEN_GAMES = [game for game, rules in GAMES.items() if rules.kind == "open"]


def quick_plan(problem, states=2000):
    progress = QuickSearch(problem).advance(None, Slice(math.inf, states))
    assert progress.lower_bound is None
    return progress.plan


def random_problem(options, generator):
    """A position of any size, often with cards in its cells."""
    sizes = {"ranks": generator.randint(4, 13), "cells": generator.choice([0, 1, 2, 4, 10])}
    columns = generator.choice([5, 8, 10, 18])
    board = fewmoves.deal(generator.randint(1, 32000), columns=columns, **sizes, **options)
    for _ in range(generator.choice([0, 5])):
        if moves := board.legal_moves():
            board = board.play(generator.choice(moves))
    return Problem(board, generator.choice(["cards", "runs"]))


@each_seed(3)
@each_rule
def test_its_plans_win_under_any_rules(seed, options):
    generator, wins = random.Random(seed), 0
    for _ in range(30):
        rule = generator.choice(["none", "none", "horne", "raymond", "greedy"])
        problem = replace(random_problem(options, generator), autoplay=rule)
        if (plan := quick_plan(problem)) is not None:
            assert referee_plan(problem, fit_to_autoplay(problem, plan)) is None
            wins += 1
    assert wins >= 3


@each_seed(6)
@each_rule
def test_it_wins_just_the_small_boards_that_can_be_won(seed, options):
    board = board_under(options, seed, 3)
    assert (quick_plan(Problem(board)) is None) == (optimum(board) is None)


@pytest.mark.parametrize("game", OPEN_GAMES)
def test_it_wins_deals_of_each_game_and_never_comes_back_to_a_position(game):
    problems = [Problem(fewmoves.deal(number, game=game)) for number in range(1, 41)]
    won = [(problem, plan) for problem in problems if (plan := quick_plan(problem))]
    assert len(won) >= 2
    for problem, plan in won[:4]:
        assert referee_plan(problem, plan) is None
        assert len({played.after for played in play_through(problem.board, plan)}) == len(plan)


def test_giving_up_is_no_loss():
    # It reaches its limit on the first, which can be won, and out of positions on the other.
    hard, lost = fewmoves.deal(6090, cells=2), fewmoves.deal(1, cells=0)
    for board in (hard, lost):
        search = QuickSearch(Problem(board))
        assert search.advance(None, Slice(math.inf)) == (None, None, None)
        assert search.is_spent
    assert fewmoves.decide(hard).status == "solved"
    assert fewmoves.decide(lost).proved_by == "search"


def test_it_keeps_to_a_state_limit_and_gives_a_hint_within_a_small_one():
    result = fewmoves.decide(1, state_limit=10)
    assert (result.status, result.states) == ("unknown", 10)
    assert fewmoves.hint(2, state_limit=300).best


def test_a_run_leaves_no_search_to_the_garbage_collector():
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        fewmoves.solve(2, fast=True)
        fewmoves.decide(fewmoves.deal(3, cells=1), audit=True)
        fewmoves.hint(fewmoves.deal(1, ranks=5), all=True)
        gc.collect()
        held = gc.get_referents(*gc.garbage)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert not [item for item in held if isinstance(item, _kernel.Search | _kernel.Game)]


def damaged(plan, generator):
    plan, index = list(plan), generator.randrange(len(plan))
    move, place = plan[index], generator.choice([*"12345678ABCDEL", "18", HOME, "S", "?"])
    plan[index : index + 2] = generator.choice(
        [
            plan[index + 1 : index + 2],
            plan[index : index + 2][::-1],
            [move, *plan[index : index + 2]],
            [DEAL, *plan[index : index + 2]],
            [move._replace(source=place), *plan[index + 1 : index + 2]],
            [move._replace(target=place), *plan[index + 1 : index + 2]],
            [move._replace(cards=move.cards + 1), *plan[index + 1 : index + 2]],
            # There and back again, which is legal only now and then.
            [Move(move.source, place), Move(place, move.source), *plan[index : index + 2]],
        ]
    )
    return plan


@each_seed(3)
@each_rule
def test_the_compiled_replay_confirms_only_what_the_referee_does(seed, options):
    generator, confirmed, refused = random.Random(seed), 0, 0
    for _ in range(20):
        problem = random_problem(options, generator)
        if not (plan := quick_plan(problem, 500)):
            continue
        rules = replace(problem.board.rules, **generator.choice(EVERY_RULE))
        others = [Problem(problem.board), Problem(replace(problem.board, rules=rules), "runs")]
        trials = [(each, plan) for each in (problem, *others)]
        for each, moves in trials + [(problem, damaged(plan, generator)) for _ in range(20)]:
            if is_plain_win(each, moves):
                assert referee_plan(each, moves) is None
                confirmed += 1
            else:
                refused += 1
    assert confirmed >= 3
    assert refused >= 20
