"""A user's clauses: the search, SAT, CP-SAT and breadth-first search must agree."""

import logging
import random
from functools import cache
from itertools import repeat, takewhile

import pytest
from clause_oracle import TIMES, as_require, has_plan, rule_against
from helpers import each_seed, racing_clock
from oracle import random_constraints, small_open_board
from pysat.solvers import Cadical195

import fewmoves
from fewmoves.cards.card import card_named, card_names
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Share, Turn
from fewmoves.planner.engines.clauses import ClauseSearch
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten
from fewmoves.planner.model import ConstrainedModel
from fewmoves.planner.requirement import Requirement
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy
from fewmoves.planner.timetable import REDUCTIONS

EXAMPLE = fewmoves.deal(3, ranks=5, columns=5, cells=2)
STEP_SHAPES = ["cells", "position", "step"]
# The tests follow a run to this many moves above the optimum of the plain game.
SPARE_MOVES = 3


def times(model, first=0):
    return range(first, model.horizon + 1)


def three_first(model):
    return [[-model.home("AC", t), model.home("3D", t)] for t in times(model)]


def length_up_to(last, board, rule, **options):
    """The proved optimum, or None once every horizon up to the last is refuted."""

    def stop_beyond(result):
        if (result.lower_bound or 0) > last:
            raise KeyboardInterrupt

    try:
        result = fewmoves.solve(board, require=as_require(rule), on_progress=stop_beyond, **options)
    except fewmoves.Interrupted as interrupted:
        result = interrupted.result
    assert result.status == "optimal" or result.lower_bound > last
    return result.upper_bound if result.lower_bound <= last else None


def tiny_board(seed):
    """A board of any rules that can be won, with few enough cards to try every plan."""
    for attempt in range(1000 * seed, 1000 * seed + 1000):
        generator = random.Random(attempt)
        options = {
            "ranks": 3,
            "aces_home": generator.randint(3, 4),
            "columns": generator.randint(2, 4),
            "cells": generator.randint(0, 2),
            "build": generator.choice(["colour", "colour", "suit", "rank"]),
            "fill": generator.choice(["any", "any", "kings", "none"]),
            "run_moves": "unlimited" if seed % 5 == 4 else "limited",
        }
        board = fewmoves.deal(attempt + 1, **options)
        if (fewmoves.solve(board).upper_bound or 0) > len(board.cards_in_play()):
            return board
    raise AssertionError


def joined(rules):
    return lambda horizon: [clause for rule in rules for clause in rule(horizon)]


@cache
def tiny_case(seed, is_mixed):
    """A board, the last horizon, and rules with their optima. The last rule binds, if any did."""
    board, generator, positions = tiny_board(seed), random.Random(seed), {}
    plain = fewmoves.solve(board)
    horizons = range(plain.upper_bound, plain.upper_bound + SPARE_MOVES + 1)
    kept, cases = [], []
    for attempt in range(12):
        shape = "far" if is_mixed and attempt % 2 else generator.choice(STEP_SHAPES)
        when = list(TIMES)[(seed + attempt) % len(TIMES)]
        rules = [*kept, rule_against(board, plain.moves, generator, when, shape)]
        rule = joined(rules)
        length = next((n for n in horizons if has_plan(board, n, rule(n), positions)), None)
        cases.append((rule, length))
        if length:
            kept = rules
            if length > plain.upper_bound and attempt:
                break
    return board, horizons, cases


@each_seed(18)
def test_the_search_matches_breadth_first_search(seed):
    board, horizons, cases = tiny_case(seed, False)
    switches = [name for name in REDUCTIONS if name != "dead_ends" or seed % 5 != 4]
    for rule, length in cases:
        assert length_up_to(horizons[-1], board, rule, engine="search") == length
        assert length_up_to(horizons[-1], board, rule, without=switches) == length


@each_seed(9)
@pytest.mark.parametrize("is_mixed", [False, True])
def test_the_formula_matches_breadth_first_search(is_mixed, seed):
    board, horizons, cases = tiny_case(seed, is_mixed)
    rule, length = cases[-1]

    def is_satisfiable(horizon):
        model = ConstrainedModel(Problem(board), horizon, as_require(rule))
        with Cadical195(model.formula().clauses) as solver:
            return solver.solve()

    assert next(filter(is_satisfiable, horizons), None) == length


@pytest.mark.parametrize(
    ("engine", "is_mixed", "seed"),
    [
        ("auto", True, 0),
        *(pytest.param("auto", True, seed, marks=pytest.mark.slow) for seed in range(1, 9)),
        *(
            pytest.param(engine, is_mixed, seed, marks=pytest.mark.slow)
            for engine in ("sat", "cpsat")
            for is_mixed in (False, True)
            for seed in range(2)
        ),
    ],
)
def test_the_solvers_match_breadth_first_search(engine, is_mixed, seed):
    board, horizons, cases = tiny_case(seed, is_mixed)
    rule, length = cases[-1]
    assert length_up_to(horizons[-1], board, rule, engine=engine) == length


def by_search_alone(problem, rule, last, without=()):
    """A shortest plan up to the last horizon, and the states. No beam can hide a lost plan."""
    requirement = Requirement(problem, as_require(rule), 1 << 30)
    first, share = relaxation(problem).moves, Share(1, 1 << 30)
    search = ClauseSearch(requirement, first, lambda: share, frozenset(without))
    bounds = Bounds(horizon=last)
    turns = takewhile(lambda _: search.horizon <= last, repeat(Turn(search)))
    tighten(problem, bounds, turns, Budget(Limits()), lambda _: None)
    assert bounds.have_met or bounds.lower_moves > last
    return bounds.plan and [move.spelt(problem.board.rules) for move in bounds.plan], search.states


@each_seed(18)
def test_no_reduction_changes_an_optimum(seed):
    board, generator = small_open_board(seed), random.Random(seed)
    if seed % 2 or not fewmoves.solve(board).upper_bound:
        deals = (fewmoves.deal(50 * seed + n, ranks=4, columns=4, cells=2) for n in range(1, 50))
        board = next(deal for deal in deals if fewmoves.solve(deal).upper_bound)
    problem = Problem(board)
    if seed % 3 == 2:
        constraints = random_constraints(board, "all", seed)
        if fewmoves.solve(board, constraints=Constraints(**constraints.to_dict())).upper_bound:
            problem = Problem(board, constraints=constraints)
    best = run_planner(problem, Strategy(), Budget(Limits())).result().moves
    last, kept, shapes = len(best) + SPARE_MOVES, [], STEP_SHAPES[: 1 + seed // 2 % 3]
    for _ in range(8):
        when = generator.choice(["always", "from", "from", "until"])
        rules = [*kept, rule_against(board, best, generator, when, generator.choice(shapes))]
        plan, _ = by_search_alone(problem, joined(rules), last, set(REDUCTIONS) - {"lattice"})
        # Some reductions work only with little slack, and others matter most with much.
        for horizon in {last, len(plan) if plan else last}:
            reduced, _ = by_search_alone(problem, joined(rules), horizon)
            assert len(reduced or ()) == len(plan or ())
        if plan:
            kept, best = rules, plan


@each_seed(9)
def test_no_card_is_sent_home_that_a_clause_needs_later(seed):
    generator = random.Random(seed)
    build = ("colour", "rank", "colour")[seed % 3]
    board = fewmoves.deal(seed + 1, ranks=3, columns=4, cells=2, build=build)
    problem, cards = Problem(board), range(12)
    last = fewmoves.solve(board).upper_bound + SPARE_MOVES
    needs = [
        [(False, ("home", card)) for card in cards],
        [(True, (kind, card)) for kind in ("in_cell", "on_floor") for card in cards],
        [(True, ("on", a, b)) for a in cards for b in cards if board.rules.builds_on(a, b)],
        [(True, ("cells_in_use", 1)), (True, ("cells_in_use", 2)), (False, ("empty_columns", 1))],
    ]
    for choices in needs * 4:
        card, (sign, fact) = generator.choice(cards), generator.choice(choices)

        def rule(horizon, card=card, sign=sign, fact=fact):
            """The card goes home only from a position in which the need is met."""
            return [
                [(False, ("moves", card), t), (False, ("home", card), t), (sign, fact, t - 1)]
                for t in range(1, horizon + 1)
            ]

        plan, _ = by_search_alone(problem, rule, last, ["safe_moves", "tight_safe_moves"])
        reduced, _ = by_search_alone(problem, rule, len(plan) if plan else last)
        assert len(reduced or ()) == len(plan or ())


def test_a_card_that_may_not_go_home_yet_keeps_its_parent():
    """2H must wait for 2S, and can do so only on 3C, which would otherwise be a safe card."""
    text = "Founds: H-A C-A D-2 S-A\n: 3S 3H 3D 2S 2H\n: 3C 2C\n"
    board = fewmoves.parse_board(text, ranks=3, columns=2, cells=0, fill="none")
    waiting, first = ("home", card_named("2H")), ("home", card_named("2S"))

    def rule(horizon):
        # The literal about the earlier position is false in the very move that takes 2H home.
        return [
            [(False, waiting, t), (True, waiting, t - 1), (True, first, t - 1)]
            for t in range(1, horizon + 1)
        ]

    plan, _ = by_search_alone(Problem(board), rule, 12)
    assert len(plan or ()) == 8


@pytest.mark.parametrize("name", sorted(set(REDUCTIONS) - {"vector_instructions"}))
def test_each_reduction_saves_states(name):
    def rule(horizon):
        cells = [[(False, ("cells_in_use", 3), t)] for t in range(8, horizon + 1)]
        order = [[(False, ("home", 0), t), (True, ("home", 9), t)] for t in range(horizon + 1)]
        return cells + order

    problem = Problem(fewmoves.deal(5, ranks=6, columns=5, cells=3))
    others = ["tight_safe_moves"] if name == "safe_moves" else []
    last = len(by_search_alone(problem, rule, 99)[0]) - 1
    usual, ablated = (
        by_search_alone(problem, rule, last, off) for off in (others, [name, *others])
    )
    assert usual[0] is ablated[0] is None
    assert usual[1] < ablated[1]


@each_seed(12)
def test_kings_only_as_clauses_is_the_rule_of_the_game(seed):
    sizes = {"ranks": 6, "columns": 5, "cells": 2}
    board = fewmoves.deal(seed + 1, **sizes)
    others = card_names(range(4 * sizes["ranks"] - 4))

    def only_kings_fill(model):
        return [[-model.moves(c, t), -model.on_floor(c, t)] for c in others for t in times(model)]

    expected = fewmoves.solve(fewmoves.deal(seed + 1, fill="kings", **sizes)).upper_bound
    if expected:
        result = fewmoves.solve(board, require=only_kings_fill, engine="search")
        assert (result.status, result.upper_bound) == ("optimal", expected)
    else:
        with racing_clock(1):
            assert fewmoves.solve(board, require=only_kings_fill).upper_bound is None


@pytest.mark.parametrize(
    "rules",
    [{"cells": 2, "fill": "none"}, {"cells": 0, "fill": "kings"}, {"run_moves": "unlimited"}],
)
def test_a_plan_passes_the_time_if_it_must(rules):
    text = "Founds: H-K C-K D-K S-Q\n: KS\n" + ":\n" * 7
    board = fewmoves.parse_board(text, **rules)
    result = fewmoves.solve(board, require=lambda m: [[-m.won(t)] for t in times(m)[:6]])
    assert (result.status, result.upper_bound, result.proved_by) == ("optimal", 6, "search")


def test_a_horizon_is_passed_only_on_its_own_clauses():
    """Every horizon but one allows no plan, and that one is far above the plain optimum."""
    result = fewmoves.solve(EXAMPLE, require=lambda model: [] if model.horizon == 41 else [[]])
    assert (result.status, result.upper_bound) == ("optimal", 41)


@pytest.mark.parametrize("answer", [fewmoves.solve, fewmoves.decide])
def test_a_function_that_changes_its_clauses_is_refused(answer):
    waiting = iter(["AC"])

    def runs_dry(model):
        return [[-model.home(c, t), model.home("3D", t)] for c in waiting for t in times(model)]

    with pytest.raises(fewmoves.InputError, match="other clauses when it was asked again"):
        answer(EXAMPLE, require=runs_dry)


def test_only_a_loss_of_the_plain_game_is_a_loss():
    assert fewmoves.decide(11982, require=three_first).status == "unsolvable"

    def circular(model):
        return [
            *three_first(model),
            *([model.home("AC", t), -model.home("3D", t)] for t in times(model)),
        ]

    with racing_clock(1):
        result = fewmoves.decide(EXAMPLE, require=circular)
    assert (result.status, result.stop_reason) == ("unknown", "time_limit")


def test_whole_deals():
    def ace_waits(model):
        return [[-model.home("AC", t), model.home("4D", t)] for t in times(model)]

    def three_cells(model):
        return [[-model.cells_in_use(4, t)] for t in times(model, 20)]

    for rule, length in [(ace_waits, 77), (three_cells, 76)]:
        result = fewmoves.solve(2, require=rule, jobs=2)
        assert (result.status, result.upper_bound, result.proved_by) == (
            "optimal",
            length,
            "search",
        )
        for quick in (fewmoves.solve(2, require=rule, fast=True), fewmoves.decide(2, require=rule)):
            assert quick.is_complete
            assert quick.lower_bound <= length <= quick.upper_bound
    slow = fewmoves.solve(2, require=lambda m: [[-m.won(t)] for t in times(m)[:90]])
    assert (slow.status, slow.upper_bound) == ("optimal", 90)
    assert fewmoves.bound(2, require=three_cells).lower_bound == 76
    cut_short = fewmoves.solve(12, require=three_cells, state_limit=20_000)
    assert (cut_short.status, cut_short.stop_reason) == ("solved", "state_limit")
    assert fewmoves.solve(5, require=three_cells, memory_limit_mb=60).stop_reason == "memory_limit"


def test_the_result_and_the_log_say_which_engine_took_what(caplog):
    def mixed(model):
        return [*three_first(model), [-model.in_cell("5S", 3), -model.in_cell("5S", 9)]]

    with caplog.at_level(logging.INFO, "fewmoves"):
        result = fewmoves.solve(EXAMPLE, require=mixed)
    assert result.to_dict()["clauses"] == {"search": result.upper_bound + 1, "sat": 1}
    assert "and sat takes 1" in caplog.text
    assert fewmoves.solve(EXAMPLE, require=three_first).clauses == {"search": 27}
    assert "clauses" not in fewmoves.solve(EXAMPLE).to_dict()
    with pytest.raises(fewmoves.InputError, match=r"1 of those for horizon.*engine='auto'"):
        fewmoves.solve(EXAMPLE, require=mixed, engine="search")
    with pytest.raises(fewmoves.InputError, match="fewest_cells"):
        fewmoves.decide(EXAMPLE, require=mixed, fewest_cells=True)


@pytest.mark.slow
def test_a_function_may_use_the_formula():
    def appends(model):
        early = model.home("AC", 0)
        model.clauses += three_first(model)
        with Cadical195(model.clauses) as solver:
            assert not solver.solve([early])
        assert model.variables >= max(abs(x) for clause in model.clauses for x in clause)
        return []

    assert fewmoves.solve(EXAMPLE).upper_bound < 26
    assert fewmoves.solve(EXAMPLE, require=appends, engine="search").upper_bound == 26
