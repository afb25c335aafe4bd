"""An evolution strategy, for the weights of a search whose cost varies wildly from deal to deal."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import fewmoves

PAIRS = 16


def evolve(
    cost: Callable[[list[int], list[fewmoves.Board]], float],
    first_guess: NDArray[np.float64],
    spread: NDArray[np.float64],
    boards: list[fewmoves.Board],
    sample_size: int,
    rounds: int,
    random: np.random.Generator,
) -> list[int]:
    """Returns weights of low cost.

    Each round draws some changes, of about `spread`. It plays a few boards with each change and
    with its opposite, and moves towards those that cost less.
    """

    def rounded(weights: NDArray[np.float64]) -> list[int]:
        return [round(weight) for weight in weights]

    weights, costs = first_guess.copy(), []
    for number in range(1, rounds + 1):
        changes, gains = random.standard_normal((PAIRS, len(weights))) * spread, []
        for change in changes:
            sample = [boards[index] for index in random.integers(len(boards), size=sample_size)]
            costs += [cost(rounded(weights + sign * change), sample) for sign in (-1, 1)]
            gains.append(costs[-2] - costs[-1])
        step = 0.05 + 0.9 * (1 - number / rounds)
        weights += step * (gains @ changes) / PAIRS / math.sqrt(np.mean(np.square(gains)))
        if number % 25 == 0:
            print(f"round {number}: cost {np.mean(costs):.2f}", flush=True)
            costs = []
    return rounded(weights)
