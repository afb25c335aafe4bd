"""The search under side constraints. test_decisions.py checks it decision by decision."""

import pytest
from helpers import by_solver, proved_length
from oracle import CONSTRAINT_KINDS, middling_board, optimum, random_constraints, small_freecell

import fewmoves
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
