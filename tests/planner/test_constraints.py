"""The search under side constraints. test_decisions.py checks it decision by decision."""

from dataclasses import replace
from random import Random

import pytest
from helpers import ENDGAME, by_solver, proved_length, run_json
from oracle import CONSTRAINT_KINDS, middling_board, optimum, random_constraints, small_freecell

import fewmoves
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.position import board_after
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.games import kernel_game

# Those whose boards breadth-first search gets through quickly.
SMALL_SEEDS = (0, 1, 3, 4, 5, 7, 8, 14, 15, 16, 18, 20, 21, 23, 26, 28, 32, 34)
each_kind = pytest.mark.parametrize("kind", CONSTRAINT_KINDS)


def problems(boards, kind):
    for seed, board in enumerate(boards):
        yield Problem(board, "cards", random_constraints(board, kind, seed))


@each_kind
def test_every_choice_of_reductions_matches_breadth_first_search(kind):
    reductions = _kernel.FREECELL_REDUCTIONS
    binding = 0
    for problem in problems(map(small_freecell, SMALL_SEEDS), kind):
        expected = optimum(problem.board, "cards", problem.constraints)
        for without in [(), reductions, *zip(reductions)]:
            assert proved_length(problem, without) == expected, (problem, without)
        assert proved_length(problem, use_beams=True) == expected, problem
        binding += expected != proved_length(problem.unconstrained())
    assert binding, "the constraints changed no optimum"


@each_kind
def test_the_search_matches_sat(kind):
    boards = (fewmoves.deal(number, ranks=5, columns=5, cells=2) for number in range(1, 9))
    for problem in problems(boards, kind):
        length = proved_length(problem, use_beams=True)
        bounds = by_solver("sat", problem.board, problem.constraints, horizon=length or 28)
        assert bounds.upper == length, problem
        assert bounds.lower.moves >= (length or 28), problem


@each_kind
def test_no_plan_is_lost_when_the_horizon_is_exactly_the_optimum(kind):
    for problem in problems(map(middling_board, range(40)), kind):
        length = proved_length(
            problem, set(_kernel.FREECELL_REDUCTIONS) - {"lattice", "safe_moves"}
        )
        if length is None:
            assert proved_length(problem) is None, problem
            continue
        search = kernel_game(problem, frozenset()).exact_search(1, 1 << 30)
        detours = length - len(problem.board.cards_in_play())
        assert search.advance(detours, 1e6, 1 << 60) == _kernel.Outcome.FOUND, problem
        assert len(search.plan()) == length, problem


def test_an_order_of_going_home_costs_a_detour_where_the_plain_bound_is_zero():
    board = fewmoves.parse_board("Founds: H-Q C-K D-K S-Q\n: KH KS\n" + ":\n" * 7)
    order = fewmoves.Constraints(home_before=[("KH", "KS")])
    assert fewmoves.solve(board).upper_bound == 2
    result = fewmoves.solve(board, constraints=order)
    assert (result.status, result.upper_bound) == ("optimal", 3)


@pytest.mark.parametrize("cap", [_kernel.MAX_CELL_MOVES, 10**9])
def test_a_generous_cap_changes_nothing(cap):
    result = fewmoves.solve(2, constraints=fewmoves.Constraints(max_cell_moves=cap))
    assert (result.status, result.upper_bound) == ("optimal", 75)


@pytest.mark.parametrize(
    ("runs", "home_before", "cap"),
    [
        (True, [], 3),
        (False, [], _kernel.MAX_CELL_MOVES + 1),
        (False, [(0, 52)], -1),
        (False, [(4, 1), (5, 0)], -1),
    ],
)
def test_the_kernel_refuses_what_it_cannot_honour(runs, home_before, cap):
    board = fewmoves.deal(1)
    with pytest.raises(ValueError, match="not side constraints"):
        _kernel.freecell(board, [], runs, home_before=home_before, max_cell_moves=cap)


def constrained_game(kind, seed):
    """A small board and side constraints under which it can be won."""
    for problem in problems(map(small_freecell, SMALL_SEEDS[seed:]), kind):
        board, constraints = problem.board, problem.constraints
        if board.rules.ranks == 3 and (optimum(board, "cards", constraints) or 0) > 0:
            return board, constraints
    raise AssertionError


def distance_after(board, constraints, moves):
    """By breadth-first search, with the cap lowered here and not by the product."""
    cap, used = constraints.max_cell_moves, sum(move[1] in "ABCD" for move in moves)
    left = replace(constraints, max_cell_moves=None if cap is None else cap - used)
    return optimum(board_after(board, parse_moves(moves)), "cards", left)


@each_kind
def test_a_hint_rates_just_the_moves_that_keep_the_constraints(kind):
    board, checked = constrained_game(kind, 0)
    constraints = fewmoves.Constraints(**checked.to_dict())
    hint = fewmoves.hint(board, all=True, constraints=constraints)
    assert hint.upper_bound == fewmoves.hint(board, constraints=constraints).upper_bound
    allowed = [
        move
        for move in board.legal_moves()
        if fewmoves.verify_solution(board, [move], constraints=constraints).outcome != "illegal"
    ]
    assert sorted(option.move for option in hint.options) == sorted(allowed)
    for option in hint.options:
        distance = distance_after(board, checked, [option.move])
        assert option.upper_bound == (None if distance is None else distance + 1)
        assert option.status in ("optimal", "unsolvable")


@each_kind
@pytest.mark.parametrize("seed", [0, pytest.param(3, marks=pytest.mark.slow)])
def test_an_analysis_counts_what_the_game_has_used_up(kind, seed):
    board, checked = constrained_game(kind, seed)
    constraints, generator, moves = fewmoves.Constraints(**checked.to_dict()), Random(seed), []
    for _ in range(6):
        legal = board_after(board, parse_moves(moves)).legal_moves()
        games = [[*moves, move] for move in legal]
        kept = (fewmoves.verify_solution(board, game, constraints=constraints) for game in games)
        moves = generator.choice([v.moves for v in kept if v.outcome != "illegal"] or [moves])
    analysis = fewmoves.analyze(board, moves, constraints=constraints)
    assert analysis.stop_reason == "proved"
    assert [step.upper_bound for step in analysis.steps] == [
        distance_after(board, checked, moves[:made]) for made in range(1, len(moves) + 1)
    ]


def test_a_move_that_spends_the_cap_loses_though_it_changes_nothing_else():
    text = "Founds: H-K C-K D-J S-J\n: QD KD QS KS\n"
    board, cap = (
        fewmoves.parse_board(text, columns=1, cells=3),
        fewmoves.Constraints(max_cell_moves=2),
    )
    assert fewmoves.analyze(board, ["1A", "AB"]).losing_move is None
    assert fewmoves.analyze(board, ["1A", "AB"], constraints=cap).losing_move == 2
    with pytest.raises(fewmoves.InputError, match="side constraints"):
        fewmoves.analyze(board, ["1A"], metric="runs", constraints=cap)


def test_from_the_middle_of_a_game_only_what_is_still_open_binds():
    board = fewmoves.parse_board(ENDGAME)
    done = fewmoves.Constraints(never_in_cell=["AC"], home_before=[("5H", "KS"), ("2C", "AD")])
    assert fewmoves.hint(board, constraints=done).upper_bound == 3
    with pytest.raises(fewmoves.InputError, match="5H is home already on this board"):
        fewmoves.hint(board, constraints=fewmoves.Constraints(home_before=[("KS", "5H")]))
    record, status = run_json("hint", "-", "--all", "--never-in-cell", "KS", stdin=ENDGAME)
    assert (status, {option["move"][1] for option in record["options"]}) == (0, set("2345678"))
