"""Fits the network that ranks the positions of FreeCell's beam, and writes its weights.inc.

learner.py says how. Of each group, one position led to the win and the others did not.
Rebuild the kernel afterwards.
"""

import argparse
from pathlib import Path

from learner import GROUP_SIZE, Recipe, Round, fit

import fewmoves
from fewmoves.planner import _kernel

WEIGHTS = Path(__file__).parents[2] / "planner/kernel/freecell/weights.inc"
# The rules, and whether runs move. Deals take these in turn.
VARIANTS = [
    *[({}, False)] * 13,
    *[({}, True)] * 4,
    ({"cells": 3}, False),
    ({"cells": 2}, False),
    ({"game": "bakers", "cells": 5}, False),
]
ROUNDS = [
    Round(deals=2000, width=48, rounds_used=1, passes=3, rate=0.008),
    Round(deals=3000, width=96, rounds_used=2, passes=2, rate=0.006),
    Round(deals=5000, width=128, rounds_used=2, passes=4, rate=0.005),
]


def play(number: int, weights: bytes, width: int) -> bytes:
    rules, runs = VARIANTS[number % len(VARIANTS)]
    board = fewmoves.deal(number, **rules)
    return _kernel.training_samples(board, runs, weights, width, GROUP_SIZE - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    recipe = Recipe(
        _kernel.NETWORK_SHAPE, ROUNDS, score_per_nat=48, groups_per_batch=128, spread=0.05
    )
    fit(recipe, play, parser.parse_args().out)


if __name__ == "__main__":
    main()
