"""Fits the weights of the quick search's score, and writes the kernel's quick/weights.inc.

It favours weights that win sooner and with shorter plans. The deals are those from 1,000,001 on,
which no benchmark uses. Rebuild the kernel afterwards.
"""

import argparse
import math
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
from evolution import evolve

import fewmoves
from fewmoves.planner import _kernel

WEIGHTS = Path(__file__).parents[2] / "planner/kernel/quick/weights.inc"
FIRST_DEAL = 1_000_001
# For each row of the weights: the rules that its deals take in turn, how many deals it has, and how
# many of them each change plays.
ROWS = [
    ([{}], 30_000, 48),
    ([{"cells": 2}, {"game": "forecell"}, {"cells": 2}, {"cells": 1}], 2000, 10),
    ([{"game": "bakers"}, {"game": "seahaven"}, {"game": "eight-off"}, {"game": "fan"}], 2000, 8),
    ([{"game": "streets-and-alleys"}, {"game": "beleaguered-castle"}], 3000, 12),
    ([{"game": "bakers-dozen"}, {"game": "good-measure"}], 1000, 6),
]
# The first guess at each weight, in the order of `Feature` in weights.hpp, and a change's size.
FIRST_GUESS, SPREAD = np.array(
    [
        *[(30, 8), (24, 6), (7, 4), (34, 8), (4, 7), (30, 14), (8, 3), (130, 18), (-140, 28)],
        *[(260, 40), (90, 24), (0, 16), (-8, 5), (12, 4)],
        *[(16, 7), (32, 8), (24, 10), (20, 10)],
        *[(8, 4), (16, 10), (0, 24), (40, 20), (10, 24), (150, 32), (-130, 24), (-30, 16)],
        *[(-35, 16), (-110, 22), (-55, 16), (25, 16), (-50, 20), (-30, 16)],
    ],
    dtype=float,
).T
MAX_STATES = 2500
# A search that gives up counts as one of so many states, with a plan of so many moves.
STATES_OF_FAILURE, MOVES_OF_FAILURE = 8000, 150
# A search costs its states to the power 0.7, and this much for each move of its plan. The power
# keeps rare deals from drowning out the others.
COST_OF_MOVE = 0.45


def winnable_deals(variants: list[dict[str, object]], size: int) -> list[fewmoves.Board]:
    deals = zip(count(FIRST_DEAL), cycle(variants))
    boards = (fewmoves.deal(number, **rules) for number, rules in deals)
    # Nearly every deal of plain FreeCell can be won.
    if variants != [{}]:
        boards = (board for board in boards if fewmoves.decide(board).upper_bound)
    return list(islice(boards, size))


def cost(weights: list[int], boards: list[fewmoves.Board]) -> float:
    total = 0.0
    for board in boards:
        search = _kernel.quick_search(board, 1 << 30, weights)
        search.advance(_kernel.NO_COST_LIMIT, math.inf, MAX_STATES)
        states, moves = STATES_OF_FAILURE, MOVES_OF_FAILURE
        if search.has_plan:
            states, moves = search.expansions, len(search.moves(board.cells, False))
        total += states**0.7 + COST_OF_MOVE * moves
    return total / len(boards)


def fit(row: int, rounds: int, seed: int) -> list[int]:
    variants, size, sample_size = ROWS[row]
    boards, random = winnable_deals(variants, size), np.random.default_rng([seed, row])
    return evolve(cost, FIRST_GUESS, SPREAD, boards, sample_size, rounds, random)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=range(len(ROWS)))
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    lines = WEIGHTS.read_text().splitlines()
    for row in options.rows:
        lines[row] = "{" + ", ".join(map(str, fit(row, options.rounds, options.seed))) + "},"
        WEIGHTS.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
