"""SAT and CP-SAT against breadth-first search."""

import random

import pytest
from helpers import by_search, by_solver, each_seed
from oracle import (
    CONSTRAINT_KINDS,
    after_random_moves,
    optimum,
    random_constraints,
    small_freecell,
    small_hole,
    small_klondike,
    small_spider,
)

import fewmoves
from fewmoves.cards.constraints import NO_CONSTRAINTS
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GAMES
from fewmoves.encode.games import families_of

FAMILIES = families_of(Problem(fewmoves.deal(1)))


def assert_agrees(engine, board, expected, constraints=NO_CONSTRAINTS, without=(), jobs=1):
    if expected is None:
        horizon = len(board.cards_in_play()) + 5
        bounds = by_solver(engine, board, constraints, without, horizon, jobs)
        assert bounds.plan is None
        assert bounds.lower.moves > horizon
    else:
        bounds = by_solver(engine, board, constraints, without, jobs=jobs)
        assert (bounds.status, bounds.upper) == ("optimal", expected)


@each_seed(120)
def test_sat_matches_breadth_first_search(seed):
    board = small_freecell(seed)
    assert_agrees("sat", board, optimum(board), jobs=1 + seed % 3)
    without = [FAMILIES, *zip(FAMILIES)][seed % (len(FAMILIES) + 1)]
    assert_agrees("sat", board, optimum(board), without=without)


@each_seed(24)
@pytest.mark.parametrize("kind", CONSTRAINT_KINDS)
def test_any_choice_of_families_keeps_the_optimum_under_side_constraints(kind, seed):
    """A certificate may name any choice. Some of these boards start with cards in cells."""
    generator = random.Random(f"{kind} {seed}")
    board = fewmoves.deal(seed + 1, ranks=3, columns=3, cells=generator.choice([2, 3]))
    board = after_random_moves(board, generator.choice([0, 3]), generator)
    constraints = random_constraints(board, kind, seed)
    without = [family for family in FAMILIES if generator.random() < 0.4]
    assert_agrees("sat", board, optimum(board, "cards", constraints), constraints, without)


@each_seed(25)
def test_cpsat_matches_breadth_first_search(seed):
    board = small_freecell(seed)
    assert_agrees("cpsat", board, optimum(board), jobs=1 + seed % 3)


@each_seed(25)
def test_sat_matches_the_search_on_larger_boards(seed):
    board = fewmoves.deal(seed + 1, ranks=6, columns=5, cells=1 + seed % 3)
    length = by_search(board)
    assert_agrees("sat", board, length, jobs=1 + seed % 2)
    if length is not None:
        # With a plan in hand that is too long, a horizon may be skipped and then needed after all.
        bounds = by_solver("sat", board, horizon=length + 1)
        assert (bounds.status, bounds.upper) == ("optimal", length)


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
@each_seed(8)
@pytest.mark.parametrize(
    "game",
    [game for game in GAMES if game != "freecell"],
)
def test_other_games_match_breadth_first_search(game, seed, engine):
    if game == "spider":
        board = small_spider(seed)
    elif game == "klondike":
        board = small_klondike(seed)
    elif game == "simple-simon":
        board = fewmoves.deal(seed + 1, game=game, ranks=2, columns=4)
    else:
        board = (small_hole if "hole" in game else small_freecell)(seed, game)
    assert_agrees(engine, board, optimum(board), jobs=1 + seed % 3)


@each_seed(12)
@pytest.mark.parametrize("kind", CONSTRAINT_KINDS)
def test_side_constraints_match_breadth_first_search(kind, seed):
    board = fewmoves.deal(seed + 1, ranks=3, columns=3, cells=2)
    constraints = random_constraints(board, kind, seed)
    length = optimum(board, "cards", constraints)
    for engine in ("sat", "cpsat")[: 1 + (seed < 6)]:
        assert_agrees(engine, board, length, constraints, jobs=1 + seed % 3)


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
@pytest.mark.parametrize("board", [small_freecell(1), small_hole(1, "worm-hole"), small_spider(1)])
def test_a_misspelt_reduction_is_an_error(engine, board):
    with pytest.raises(ValueError, match="no reduction is named lazy_cell"):
        by_solver(engine, board, without=["lazy_cell"])


def test_auto_picks_an_engine_that_honours_side_constraints():
    board = fewmoves.deal(3, ranks=5, columns=5)
    constraints = fewmoves.Constraints(max_cell_moves=4, home_before=[("3H", "AS")])
    result = fewmoves.solve(board, constraints=constraints)
    assert (result.status, result.proved_by) == ("optimal", "search")
    assert fewmoves.verify_solution(board, result.moves, constraints=constraints).valid
    free = fewmoves.solve(board)
    assert not fewmoves.verify_solution(board, free.moves, constraints=constraints).valid


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "sat", "metric": "runs"}, "does not take the runs metric"),
        (
            {"engine": "search", "metric": "runs", "constraints": fewmoves.Constraints(["KS"])},
            "runs metric with side constraints",
        ),
        (
            {"engine": "cpsat", "certificate": "proof"},
            "cpsat engine writes no certificates; give engine='search'",
        ),
        ({"constraints": fewmoves.Constraints(home_before=[("5H", "2H")])}, "can never go home"),
        ({"constraints": fewmoves.Constraints(["KX"])}, "not a card"),
        ({"audit": True, "metric": "player"}, "the auditor builds closed sets"),
    ],
)
def test_what_an_engine_cannot_do_is_refused(options, message):
    with pytest.raises(fewmoves.InputError, match=message):
        fewmoves.solve(1, **options)


@pytest.mark.parametrize(
    "constraints",
    [
        fewmoves.Constraints(never_in_cell=["KS", "5S", "3D"]),
        fewmoves.Constraints(home_before=[("6H", "AS"), ("KC", "QD")]),
        fewmoves.Constraints(max_cell_moves=10),
    ],
)
def test_the_beam_finds_plans_for_whole_deals_under_side_constraints(constraints):
    result = fewmoves.solve(2, fast=True, constraints=constraints)
    assert result.upper_bound >= 75
    assert fewmoves.verify_solution(2, result.moves, constraints=constraints).valid
