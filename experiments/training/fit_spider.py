"""Fits the network that ranks the positions of Spider's beam, and writes its weights.inc.

learner.py says how. A position's outcome is what a narrow beam makes of it: the length of its win
once the stock is gone, and before that its best score after the next deal. So the score comes to
measure the length of the win. Rebuild the kernel afterwards.
"""

import argparse
from pathlib import Path

from learner import GROUP_SIZE, Recipe, Round, fit

import fewmoves
from fewmoves.planner import _kernel

WEIGHTS = Path(__file__).parents[2] / "planner/kernel/spider/weights.inc"
# Deals take these rules in turn.
VARIANTS = [
    *[{"game": "spider", "suits": 4}] * 12,
    *[{"game": "spider", "suits": 2}] * 2,
    {"game": "spider", "suits": 1},
    {"game": "spider", "suits": 4, "ranks": 7, "columns": 7},
    *[{"game": "simple-simon"}] * 4,
]
# What is learnt of one stage reaches the stage before it in the next round.
ROUNDS = [
    Round(deals=200, width=32, rounds_used=1, passes=3, rate=0.004),
    Round(deals=300, width=32, rounds_used=2, passes=3, rate=0.003),
    Round(deals=400, width=32, rounds_used=2, passes=3, rate=0.003),
    Round(deals=600, width=32, rounds_used=3, passes=3, rate=0.003),
    Round(deals=1000, width=32, rounds_used=3, passes=2, rate=0.003),
    Round(deals=1500, width=32, rounds_used=3, passes=2, rate=0.002),
    Round(deals=2000, width=32, rounds_used=4, passes=2, rate=0.002),
    Round(deals=2500, width=32, rounds_used=4, passes=2, rate=0.0015),
]


def play(number: int, weights: bytes, width: int) -> bytes:
    board = fewmoves.deal(number, **VARIANTS[number % len(VARIANTS)])
    return _kernel.spider_training_samples(board, weights, width, GROUP_SIZE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    shape = _kernel.SPIDER_NETWORK_SHAPE
    recipe = Recipe(shape, ROUNDS, score_per_nat=96, groups_per_batch=64, spread=0.02)
    fit(recipe, play, parser.parse_args().out)


if __name__ == "__main__":
    main()
