"""When a solver skips the last horizon but one."""

import math
from unittest.mock import patch

import pytest

import fewmoves
from fewmoves.planner.engines.sat import horizons
from fewmoves.planner.engines.sat.horizons import Horizons


def after_refuting_70_in_ten_seconds(seconds_left):
    with patch.object(horizons, "time") as time:
        time.monotonic.side_effect = [0, 10]
        order = Horizons(69, seconds_left)
        order.refute(70)
    return order


@pytest.mark.parametrize(("left", "expected"), [(math.inf, 72), (200, 72), (100, 71), (0, 71)])
def test_the_skip_needs_ample_time(left, expected):
    assert after_refuting_70_in_ten_seconds(lambda: left).next(72) == expected


@pytest.mark.parametrize("last", [None, 71, 73])
def test_no_other_horizon_is_skipped(last):
    assert after_refuting_70_in_ten_seconds(lambda: math.inf).next(last) == 71


def test_nothing_is_skipped_where_every_bound_matters():
    assert after_refuting_70_in_ten_seconds(None).next(72) == 71


@pytest.mark.parametrize(("left", "expected"), [(math.inf, 72), (3600, 71)])
def test_a_first_horizon_is_skipped_only_without_a_time_limit(left, expected):
    assert Horizons(70, lambda: left).next(72) == expected


@pytest.mark.parametrize(("time_limit_s", "is_skipped"), [(None, True), (3600, False)])
def test_solve_weighs_the_skip_against_its_own_time_limit(time_limit_s, is_skipped):
    board = fewmoves.deal(8, ranks=5, columns=4, cells=3)
    # With such growth, no time limit is ample.
    with patch.object(horizons, "_GROWTH", 10**6):
        result = fewmoves.solve(board, engine="sat", time_limit_s=time_limit_s)
    bounds = {change["lower_bound"] for change in result.history}
    assert {result.upper_bound - 2, result.upper_bound} <= bounds
    assert (result.upper_bound - 1 not in bounds) == is_skipped
