"""The compiled search against breadth-first search, and against itself with reductions off."""

import random
from dataclasses import replace
from unittest.mock import patch

import pytest
from helpers import by_search, each_seed
from known import KLONDIKE_OPTIMA, OPEN_GAME_OPTIMA
from oracle import (
    klondike_endgame,
    middling_board,
    optimum,
    small_freecell,
    small_hole,
    small_spider,
)

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.planner import _kernel
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines.search import SearchSeries
from fewmoves.planner.games import kernel_game, relaxation
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, WarmStart

RELATIVES = ["bakers", "seahaven", "eight-off"]
HOLES = ["black-hole", "worm-hole", "unstable-worm-hole", "strict-worm-hole"]


def assert_every_variant_agrees(board, reductions, metric="cards"):
    expected = optimum(board, metric)
    for without in [(), reductions, *([name] for name in reductions)]:
        assert by_search(board, metric, without) == expected, without
    assert by_search(board, metric, use_beams=True) == expected


@each_seed(120)
def test_freecell_matches_breadth_first_search(seed):
    assert_every_variant_agrees(small_freecell(seed), _kernel.FREECELL_REDUCTIONS)


@each_seed(60)
def test_runs_metric_matches_breadth_first_search(seed):
    game = ["freecell", "freecell", "bakers", "seahaven"][seed % 4]
    assert_every_variant_agrees(small_freecell(seed, game), _kernel.FREECELL_REDUCTIONS, "runs")


@pytest.mark.parametrize("game", RELATIVES)
@each_seed(15)
def test_relatives_match_breadth_first_search(game, seed):
    assert_every_variant_agrees(small_freecell(seed, game), _kernel.FREECELL_REDUCTIONS)


@pytest.mark.parametrize("game", HOLES)
@each_seed(30)
def test_hole_games_match_breadth_first_search(game, seed):
    assert_every_variant_agrees(small_hole(seed, game), _kernel.HOLE_REDUCTIONS)


@pytest.mark.parametrize("seed", range(40))
def test_spider_matches_breadth_first_search(seed):
    assert_every_variant_agrees(small_spider(seed), _kernel.SPIDER_REDUCTIONS)


@each_seed(36)
def test_klondike_matches_breadth_first_search(seed):
    assert_every_variant_agrees(klondike_endgame(seed), _kernel.KLONDIKE_REDUCTIONS)


@each_seed(36)
def test_reductions_keep_the_optimum_of_larger_decks_of_klondike(seed):
    rules = {"ranks": 7, "columns": 5, "draw": seed % 3 + 1, "take_back": seed % 2 == 0}
    board = fewmoves.deal(seed + 1, game="klondike", **rules)
    expected = by_search(board, use_beams=True)
    # With no bound at all, decks of this size take too long.
    bounds = {"lattice", "passes", "needed_parents"}
    assert by_search(board, without=bounds - {"lattice"}) == expected
    assert by_search(board, without={*_kernel.KLONDIKE_REDUCTIONS} - bounds) == expected


@pytest.mark.parametrize(
    ("draw", "number"),
    [
        pytest.param(draw, number, marks=[] if number == 1 else [pytest.mark.slow])
        for draw, known in KLONDIKE_OPTIMA.items()
        for number in known
    ],
)
def test_whole_deals_of_klondike_have_their_known_optima(draw, number):
    board = fewmoves.deal(number, game="klondike", draw=draw)
    assert by_search(board, jobs=2, use_beams=True) == KLONDIKE_OPTIMA[draw][number]


@each_seed(12)
def test_a_series_of_klondike_agrees_with_separate_searches(seed):
    rules = {"ranks": 6, "columns": 4, "draw": seed % 3 + 1, "take_back": seed % 2 == 0}
    board, generator = fewmoves.deal(seed + 1, game="klondike", **rules), random.Random(seed)
    start = WarmStart(series=SearchSeries(Problem(board), 1 << 24))
    for _ in range(8):
        run = run_planner(Problem(board), Strategy(uses_beams=False), Budget(Limits()), start=start)
        assert run.result().upper_bound == by_search(board)
        for _ in range(4):
            board = generator.choice([*map(board.play, board.legal_moves())] or [board])


def test_kernel_refuses_a_position_of_klondike_that_cannot_be():
    board = fewmoves.deal(1, game="klondike")
    faults = [
        {"face_down": (0,) * 7},
        {"face_down": (1,) * 7},
        {"face_down": (0,)},
        {"waste": board.stock[:1]},
        {"stock": (99,)},
    ]
    for fault in faults:
        with pytest.raises(ValueError, match="not a position"):
            _kernel.klondike(replace(board, **fault), [])


@pytest.mark.parametrize("metric", ["cards", "runs"])
@pytest.mark.parametrize("seed", range(100))
def test_no_plan_is_lost_when_the_horizon_is_exactly_the_optimum(seed, metric):
    """The rules for positions with no slack bite hardest there."""
    board = middling_board(seed)
    length = by_search(board, metric, set(_kernel.FREECELL_REDUCTIONS) - {"lattice", "safe_moves"})
    if length is None:
        assert by_search(board, metric) is None
        return
    search = kernel_game(Problem(board, metric), frozenset()).exact_search(1, 1 << 30)
    outcome = search.advance(length - len(board.cards_in_play()), 1e6, 1 << 60)
    assert outcome == _kernel.Outcome.FOUND
    assert len(search.plan()) == length


@pytest.mark.parametrize("hurries", [False, True])
@pytest.mark.parametrize("metric", ["cards", "runs"])
def test_sweeps_lose_no_plan_and_overstate_no_bound(metric, hurries):
    """With no cost limit there are no sweeps, so that search is the reference."""
    swept_plans = 0
    for number in range(1, 80):
        board = fewmoves.deal(number, ranks=8, columns=5, cells=3)
        game = kernel_game(Problem(board, metric), frozenset())
        plain, search = game.exact_search(1, 1 << 30), game.exact_search(1, 1 << 30)
        if plain.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60) != _kernel.Outcome.FOUND:
            continue
        if hurries:
            search.prefer_plans()
        while search.advance(plain.lower_bound + 4, 1e6, 20) == _kernel.Outcome.RUNNING:
            assert search.lower_bound <= plain.lower_bound
            swept_plans += search.has_plan
        assert (search.lower_bound, len(search.plan())) == (plain.lower_bound, len(plain.plan()))
    assert swept_plans > 50


def test_a_fast_plan_is_the_same_with_any_number_of_jobs():
    assert len({fewmoves.solve(5, fast=True, jobs=jobs).moves for jobs in (1, 2, 3)}) == 1


@pytest.mark.parametrize("metric", ["cards", "runs"])
def test_lazy_moves_skip_steps_but_no_position(metric):
    def positions(board, *without):
        # What these two drop depends on the order in which positions are met.
        off = frozenset({"shortcuts", "needless_digs", *without})
        game = kernel_game(Problem(board, metric), off)
        search = game.exact_search(1, 1 << 30)
        outcome = search.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60)
        return search.expansions if outcome == _kernel.Outcome.EXHAUSTED else None

    boards = [fewmoves.deal(number, ranks=9, columns=5, cells=2) for number in range(1, 150)]
    counts = [positions(board) for board in boards]
    assert counts == [positions(board, "lazy_moves") for board in boards]
    assert sum(count > 100 for count in counts if count) > 20


@pytest.mark.parametrize("game", HOLES)
def test_reductions_keep_the_optimum_of_larger_hole_games(game):
    for number in range(1, 41):
        board = fewmoves.deal(number, game=game, ranks=9, columns=9)
        assert by_search(board) == by_search(board, without=_kernel.HOLE_REDUCTIONS)


def test_vector_portable_and_plain_lattice_bounds_agree():
    generator = random.Random(1)
    for number in range(1, 400):
        board = fewmoves.deal(number, columns=generator.randint(3, 10))
        if number % 3 == 0:
            # Falling ranks doom no card, so every card is in doubt and the lattice is largest.
            piles = (
                sorted(column, key=lambda card: (card % 4 * number % 7, -card))
                for column in board.columns
            )
            board = fewmoves.Board(board.rules, tuple(map(tuple, piles)), board.cells)
        plain = 52 + _kernel.plain_lattice_bound(board)
        assert relaxation(Problem(board)).moves == plain
        portable = kernel_game(Problem(board), frozenset({"vector_instructions"}))
        assert 52 + portable.root_bound() == plain
        if number < 40:
            explained = fewmoves.explain_bound(board)
            assert explained.bound == plain == 52 + len(explained.doomed) + len(explained.cycles)


@pytest.mark.parametrize("jobs", [2, 3, 5])
def test_threads_find_the_same_length(jobs):
    for number, length in [(2, 75), (6, 79), (11982, None)]:
        assert by_search(fewmoves.deal(number), jobs=jobs) == length


@pytest.mark.parametrize("jobs", [2, 3])
def test_threads_find_the_same_plan_in_a_beam(jobs):
    def plan(threads):
        beam = kernel_game(Problem(fewmoves.deal(3)), frozenset()).beam_search(
            600, threads, 1 << 30
        )
        assert beam.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60) == _kernel.Outcome.FOUND
        return beam.plan()

    assert plan(jobs) == plan(1)


def test_vector_and_portable_beams_find_the_same_plan():
    def plan(*without):
        game = kernel_game(Problem(fewmoves.deal(4)), frozenset(without))
        beam = game.beam_search(64, 1, 1 << 30)
        assert beam.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60) == _kernel.Outcome.FOUND
        return beam.plan()

    assert plan() == plan("vector_instructions")


def test_a_small_memory_limit_runs_fewer_threads():
    search = kernel_game(Problem(fewmoves.deal(2)), frozenset()).exact_search(64, 20 << 20)
    assert search.advance(75 - 52, 1e6, 1 << 60) == _kernel.Outcome.FOUND


def test_kernel_refuses_a_position_that_cannot_be():
    with pytest.raises(ValueError, match="not a position"):
        _kernel.freecell(fewmoves.Board(fewmoves.deal(1).rules, ((0, 0),)), [])


def test_a_misspelt_reduction_is_an_error():
    with pytest.raises(ValueError, match="no reduction is named lazy_cell"):
        kernel_game(Problem(fewmoves.deal(2)), frozenset(["lazy_cell"]))


@pytest.mark.parametrize("game", OPEN_GAME_OPTIMA)
def test_whole_deals_of_the_open_games_have_their_known_optima(game):
    known = OPEN_GAME_OPTIMA[game]
    results = {number: fewmoves.solve(fewmoves.deal(number, game=game)) for number in known}
    assert {result.status for result in results.values()} <= {"optimal", "unsolvable"}
    assert {number: result.upper_bound for number, result in results.items()} == known


def test_an_explanation_finds_its_reasons_once_they_are_asked_for():
    with patch("fewmoves.planner.explain._find_reasons", side_effect=AssertionError):
        explained = fewmoves.explain_bound(1)
        assert (explained.bound, explained.cards) == (74, 52)
    assert explained == fewmoves.explain_bound(1) != fewmoves.explain_bound(2)
    reasons = f"doomed={explained.doomed}, cycles={explained.cycles}"
    assert repr(explained) == f"LatticeExplanation(cards=52, {reasons})"
    assert len(explained.doomed) + len(explained.cycles) == 22
