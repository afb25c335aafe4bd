"""Fits the merits by which the best-first decision search ranks its states.

It plays the winnable deals, from 1,000,001 on, that the quick search does not win at once. It
prints the weights: those by rank go in planner/tuning.py, and the others in decision/game.hpp.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import count, cycle, islice

import numpy as np
from evolution import evolve

import fewmoves
from fewmoves.planner import _kernel

FIRST_DEAL = 1_000_001
DEALS, SAMPLE_SIZE = 1500, 6
QUICK_STATES, MAX_STATES = 1500, 12_000
_STREETS, _TWO_CELLS = {"game": "streets-and-alleys"}, {"cells": 2}
# For each kind of game: the rules that its deals take in turn; and the first guess at each weight,
# in the order of `Merit` in decision/game.hpp, with a change's size. These searches are too short
# to show what should follow a rush, so that weight is not fitted.
KINDS = {
    "by-rank": (
        [_STREETS, _STREETS, {"game": "beleaguered-castle"}],
        [
            *[(15, 9), (68, 12), (0, 0), (14, 5), (-4, 0), (-11, 14), (12, 16), (-10, 4)],
            *[(-83, 24), (-8, 5), (24, 9), (19, 9), (-62, 12), (-16, 7), (-7, 6)],
        ],
    ),
    "few-cells": (
        [_TWO_CELLS, {"cells": 1}, _TWO_CELLS, {"cells": 3}, {"game": "forecell"}],
        [
            *[(0, 9), (20, 12), (32, 0), (16, 6), (-20, 12), (-30, 14), (40, 16), (-4, 4)],
            *[(-30, 20), (-4, 5), (10, 9), (10, 9), (-45, 12), (-16, 7), (-8, 6)],
        ],
    ),
}


def hard_wins(variants: list[dict[str, object]]) -> Iterator[fewmoves.Board]:
    for number, rules in zip(count(FIRST_DEAL), cycle(variants)):
        board = fewmoves.deal(number, **rules)
        quick = _kernel.quick_search(board, 1 << 30)
        outcome = quick.advance(_kernel.NO_COST_LIMIT, math.inf, QUICK_STATES)
        if outcome == _kernel.Outcome.RUNNING and fewmoves.decide(board).upper_bound:
            yield board


def cost(merits: list[int], boards: list[fewmoves.Board]) -> float:
    """Averages the root of the effort, which keeps rare deals from drowning out the others."""
    total = 0.0
    for board in boards:
        search = _kernel.decider(board, [], merits=merits).best_first_search(1, 1 << 30)
        search.advance(_kernel.NO_COST_LIMIT, math.inf, MAX_STATES)
        total += math.sqrt(search.effort if search.has_plan else 3 * MAX_STATES)
    return total / len(boards)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--rounds", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    variants, guesses = KINDS[options.kind]
    first_guess, spread = np.array(guesses, dtype=float).T
    boards, random = list(islice(hard_wins(variants), DEALS)), np.random.default_rng(options.seed)
    print(tuple(evolve(cost, first_guess, spread, boards, SAMPLE_SIZE, options.rounds, random)))


if __name__ == "__main__":
    main()
