"""Under random rules, the move generator, the referee and every engine agree with plain search.

The games, rules, metrics and engines are read from the source, so a new one joins by itself.
"""

import copy
import random
from collections import deque
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from typing import get_args

import pytest
from helpers import by_solver, each_seed
from oracle import optimum

import fewmoves
from fewmoves.cards import autoplay, scopes
from fewmoves.cards.moves import DEAL, FOUNDATION_NAMES, HOME, WASTE, Move
from fewmoves.cards.position import Position
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE, GAMES, Autoplay, Metric
from fewmoves.options import EngineName
from fewmoves.planner.engines.sat import workers
from fewmoves.planner.strategy import Strategy, choose_engine
from fewmoves.verify.referee import IllegalMoveError, Referee
from fewmoves.verify.replay import find_fault

SEEDS = 6 * len(GAMES)
MAX_POSITIONS = 1500


class TooManyPositionsError(Exception):
    pass


def shortest_plan(problem):
    """Breadth-first search over the move generator. None if the board cannot be won."""
    start = autoplay.after(problem, [])
    queue, seen = deque([(start, [])]), set()
    while queue:
        board, plan = queue.popleft()
        if not board.cards_in_play():
            return plan
        here = replace(problem, board=board)
        for move in autoplay.legal_moves(here):
            child = autoplay.after(here, [move])
            # The order of the columns matters only while the stock can be dealt to them.
            columns = (child.columns, child.face_down) if child.face_down else sorted(child.columns)
            key = (
                *columns,
                frozenset(child.cells),
                child.hole,
                child.stock,
                child.waste,
                child.rules,
            )
            if key not in seen:
                seen.add(key)
                queue.append((child, [*plan, move]))
        if len(seen) > MAX_POSITIONS:
            raise TooManyPositionsError
    return None


def random_value(name, values, generator):
    """Mostly small sizes, since others have too many positions."""
    if not isinstance(values, range):
        return generator.choice(values)
    usual = {"ranks": (2, 3, 3, 4, 4, 5), "columns": (2, 3, 3, 4, 5), "cells": (0, 1, 1, 2, 4)}
    return generator.choice(
        [size for size in usual.get(name, [0] * 3) if size in values] + [values[-1]]
    )


@cache
def random_problem(seed):
    """Returns a problem and its shortest plan. Where it can, it picks one that needs detours."""
    generator, game = random.Random(seed), list(GAMES)[seed % len(GAMES)]
    adjustable = ADJUSTABLE[GAMES[game].kind]
    for attempt in range(10_000):
        options = {name: random_value(name, adjustable[name], generator) for name in adjustable}
        metric = generator.choice(["cards", *get_args(Metric)])
        rule = generator.choice(["none"] * 4 + [*get_args(Autoplay)])
        with suppress(fewmoves.InputError, TooManyPositionsError):
            board = fewmoves.deal(generator.randint(1, 32000), game=game, **options)
            for _ in range(generator.choice([0, 3, 9, 30])):
                if moves := board.legal_moves():
                    going_home = [move for move in moves if move.endswith(HOME)]
                    board = board.play(generator.choice(moves + going_home * 5))
            problem = Problem(board, metric, autoplay=rule)
            if 5 < len(board.cards_in_play()) <= 20 and autoplay.legal_moves(problem):
                plan = shortest_plan(problem)
                if attempt > 40 or (len(plan) > problem.fixed_moves + 1 if plan else seed % 3 == 0):
                    return problem, plan
    raise AssertionError(f"no small board of {game} was drawn")


def refereed_moves(referee):
    """Yields every move that the referee allows, found by trying them all, and its outcome."""
    sizes = range(1, referee.rules.ranks + 1)
    sources = [*referee.piles, WASTE, *FOUNDATION_NAMES]
    moves = [Move(*parts) for parts in product(sources, referee.piles, sizes)]
    trial = copy.deepcopy(referee)
    for move in [*moves, *(Move(source, HOME) for source in sources), DEAL]:
        with suppress(IllegalMoveError):
            trial.play(move)
            yield move, trial.board()
            trial = copy.deepcopy(referee)


@each_seed(SEEDS)
def test_the_move_generator_and_the_referee_agree(seed):
    (problem, plan), generator = random_problem(seed), random.Random(seed)
    assert plan is None or find_fault(problem, plan) is None
    position, referee = Position(problem.board), Referee(problem.board, problem.metric)
    for _ in range(10):
        allowed = dict(refereed_moves(referee))
        assert sorted(position.legal_moves(problem.metric)) == sorted(allowed)
        if not allowed:
            break
        move = generator.choice(sorted(allowed))
        position.make(move)
        referee.play(move)
        assert position.board().cards_in_play() == allowed[move].cards_in_play()


@each_seed(SEEDS)
def test_the_independent_oracle_agrees(seed):
    problem, plan = random_problem(seed)
    length = optimum(problem.board, problem.metric, autoplay=problem.autoplay)
    assert length == (None if plan is None else len(plan))


@each_seed(SEEDS)
@pytest.mark.parametrize("engine", get_args(EngineName))
def test_an_engine_finds_the_optimum_or_refuses(seed, engine):
    problem, plan = random_problem(seed)
    options = {"metric": problem.metric, "autoplay": problem.autoplay, "engine": engine}
    try:
        choose_engine(problem, Strategy(engine=engine))
    except fewmoves.InputError:
        with pytest.raises(fewmoves.InputError, match="does not take"):
            fewmoves.solve(problem.board, **options)
        return
    if engine in workers.SOLVERS:
        # In this process, and with no plan from the search to start from.
        horizon = problem.fixed_moves + 6 if plan is None else None
        bounds = by_solver(engine, problem.board, horizon=horizon)
        assert bounds.upper == (plan and len(plan))
        assert bounds.lower.moves > horizon if plan is None else bounds.have_met
    else:
        result = fewmoves.solve(problem.board, **options)
        expected = ("unsolvable", None) if plan is None else ("optimal", len(plan))
        assert (result.status, result.upper_bound) == expected


@each_seed(SEEDS)
def test_verdicts_bounds_audits_and_certificates_agree(seed, tmp_path):
    problem, plan = random_problem(seed)
    board, counting = problem.board, {"metric": problem.metric, "autoplay": problem.autoplay}
    assert (fewmoves.decide(board, **counting).status == "unsolvable") == (plan is None)
    assert plan is None or fewmoves.bound(board, **counting).lower_bound == len(plan)
    if scopes.CLOSED_SET.takes(problem):
        assert fewmoves.solve(board, audit=True, certificate=tmp_path / "c", **counting).audited
        check = fewmoves.check_certificate(tmp_path / "c")
        assert (check.valid, check.lower_bound) == (True, plan and len(plan))
