"""Whole deals, limits and interruption."""

import json
import signal
import subprocess

import psutil
import pytest
from helpers import COMMAND, ENDGAME, accept_ctrl_c, racing_clock, run_json
from known import OPTIMA, RUN_OPTIMA, UNSOLVABLE

import fewmoves
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import NO_PLAN, Bounds, LowerBound
from fewmoves.planner.loop import verified


@pytest.mark.parametrize("number", [1, 2, 3, 6, 7, 8, 10, 11, 13, 17, 20, 33])
def test_known_optima(number):
    result = fewmoves.solve(number)
    assert (result.status, result.lower_bound) == ("optimal", OPTIMA[number])
    assert len(result.moves) == OPTIMA[number]


@pytest.mark.slow
def test_no_bound_passes_a_known_optimum():
    for number, length in OPTIMA.items():
        result = fewmoves.bound(number, state_limit=8000)
        assert result.lower_bound <= length <= (result.upper_bound or length)


@pytest.mark.parametrize("number", [2, 3, 7, 8])
def test_known_optima_of_runs(number):
    result = fewmoves.solve(number, metric="runs")
    assert (result.status, result.upper_bound) == ("optimal", RUN_OPTIMA[number])
    assert fewmoves.verify_solution(number, result.moves).valid


@pytest.mark.parametrize(
    ("number", "cells", "length"), [(7, 3, 83), (7, 2, 92), (6, 2, None), (7, 1, 107), (3, 1, None)]
)
def test_fewer_cells(number, cells, length):
    result = fewmoves.solve(fewmoves.deal(number, cells=cells))
    assert (result.status, result.upper_bound) == ("optimal" if length else "unsolvable", length)


@pytest.mark.parametrize("number", UNSOLVABLE)
def test_lost_deals_are_proved_so(number):
    result = fewmoves.solve(number, fast=number % 2 == 0, audit=number == 11982)
    assert (result.status, result.proved_by, result.lower_bound) == ("unsolvable", "search", None)
    assert result.audited is (True if number == 11982 else None)


@pytest.mark.parametrize("number", [1, 11982])
@pytest.mark.parametrize("limit", [{"state_limit": 10}, {"time_limit_s": 1e-6}])
def test_a_search_cut_short_is_never_unsolvable(number, limit):
    result = fewmoves.solve(number, **limit)
    assert result.status == "unknown"
    assert result.lower_bound > 52


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_memory_limit_keeps_the_bounds(jobs):
    result = fewmoves.solve(70, engine="search", memory_limit_mb=64, jobs=jobs)
    assert (result.status, result.stop_reason) == ("solved", "memory_limit")
    assert result.proved_by == "search"
    assert result.lower_bound < OPTIMA[70] <= result.upper_bound


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
@pytest.mark.parametrize("limit", ["memory_limit", "time_limit"])
def test_solvers_stop_at_limits_and_leave_no_process(engine, limit):
    limits = {"memory_limit_mb": 80} if limit == "memory_limit" else {"time_limit_s": 4}
    before, plan = psutil.Process().children(), fewmoves.published(1).moves
    with racing_clock(0.1):
        result = fewmoves.solve(1, engine=engine, start_from=plan, **limits)
    assert (result.status, result.stop_reason) == ("solved", limit)
    assert result.lower_bound < OPTIMA[1] <= result.upper_bound
    assert set(psutil.Process().children()) <= set(before)


def started(*arguments):
    """A run of deal 70 that has shown a solution, and its solver's process if it needs one."""
    process = psutil.Popen(
        [*COMMAND, "solve", "70", "--json", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=accept_ctrl_c,
    )
    for line in process.stderr:
        if line.startswith("best") and (process.children() or "search" in arguments):
            break
    return process, process.children()


@pytest.mark.parametrize("engine", ["search", "sat", pytest.param("cpsat", marks=pytest.mark.slow)])
def test_ctrl_c_prints_the_best_result_so_far(engine):
    process, children = started("--engine", engine, "--jobs", "2")
    process.send_signal(signal.SIGINT)
    result = json.loads(process.communicate()[0])
    assert process.returncode == 130
    assert result["lower_bound"] <= OPTIMA[70] <= len(result["moves"])
    assert engine == "search" or children
    assert not any(child.is_running() for child in children)


def test_a_solver_does_not_outlive_a_killed_planner():
    process, [child] = started("--engine", "sat")
    process.kill()
    process.communicate()
    for _ in range(600):
        if not child.is_running() or child.status() == psutil.STATUS_ZOMBIE:
            return
        psutil.wait_procs([child], timeout=0.1)
    pytest.fail("the solver is still running")


@pytest.mark.parametrize(
    ("engine", "count"), [("search", "states"), ("sat", "conflicts"), ("cpsat", "variables")]
)
def test_the_history_has_each_change_of_a_bound(engine, count):
    result = fewmoves.solve(fewmoves.deal(6, ranks=7, columns=5, cells=3), engine=engine)
    history = result.to_dict()["history"]
    lowers = [change["lower_bound"] or 0 for change in history]
    uppers = [change["upper_bound"] or 999 for change in history]
    assert (lowers, uppers) == (sorted(lowers), sorted(uppers, reverse=True))
    assert len(set(zip(lowers, uppers, strict=True))) == len(history)
    assert lowers[-1] == uppers[-1] == result.upper_bound
    assert "beam" in [change["engine"] for change in history]
    assert history[-1]["engine"] == engine
    assert history[-1][count] > 0
    assert history[-1]["seconds"] <= result.seconds + 0.001


def test_a_false_claim_is_a_loud_error():
    board = fewmoves.parse_board(ENDGAME)
    plan = parse_moves(["1A", "1F", "AF"])
    for moves in (4, NO_PLAN):
        bounds = Bounds()
        bounds.update_incumbent(plan)
        with pytest.raises(fewmoves.InternalError, match="search claims no plan"):
            bounds.raise_lower(LowerBound(moves, "search"))
    with pytest.raises(fewmoves.InternalError, match="the verifier refused"):
        verified(Problem(board), plan[:2])


@pytest.mark.parametrize("engine", ["auto", "sat", "cpsat"])
def test_a_won_position_takes_no_moves(engine):
    board = fewmoves.parse_board("Founds: H-K C-K D-K S-K\n" + ":\n" * 8)
    result = fewmoves.solve(board, engine=engine)
    assert (result.status, result.upper_bound, result.moves) == ("optimal", 0, ())


def test_a_given_solution_is_shortened():
    good = fewmoves.solve(2).moves
    wasteful = ["1A", "AB", "BA", "AF", *fewmoves.solve(2, fast=True).moves]
    with pytest.raises(fewmoves.InputError, match="does not win"):
        fewmoves.solve(2, start_from=wasteful)
    first = next(index for index, move in enumerate(good) if move[1] == "A")
    detour = [*good[: first + 1], "AD", "DA", *good[first + 1 :]]
    assert fewmoves.solve(2, start_from=detour, fast=True).upper_bound == len(good)


def test_spider_ends_solved_with_both_bounds():
    result, status = run_json("solve", 1, "--game", "spider", "--suits", 2, "--fast")
    assert (result["status"], status) == ("solved", 0)
    assert 13 < result["lower_bound"] < result["upper_bound"] == len(result["moves"])
