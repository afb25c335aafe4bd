"""Fits the network that ranks the beam's positions, and writes the kernel's weights.inc.

In each round a beam plays fresh deals with the weights so far, starting from none. The network then
learns to tell, in each layer, the position that led to the win from some that did not. The deals
are Microsoft's from 1,000,001 on, which no benchmark uses. Rebuild the kernel afterwards.
"""

import argparse
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

# With several threads, sums of floats would depend on the machine.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

import fewmoves
from fewmoves.planner import _kernel

Floats = NDArray[np.float32]
# Indexed by layer, position and number, as the kernel gives them. The winner comes first.
Samples = NDArray[np.int16]

SHAPE = _kernel.NETWORK_SHAPE
FEATURES, UNITS = SHAPE["features"], SHAPE["units"]
WEIGHTS = Path(__file__).parents[2] / "planner/kernel/freecell/weights.inc"
FIRST_DEAL = 1_000_001
NEGATIVES = 5
LAYERS_PER_BATCH = 128
# A position whose score is this much lower is e times as likely to be the winner.
SCORE_PER_NAT = 48
# The rules, and whether runs move. Deals take these in turn.
VARIANTS = [
    *[({}, False)] * 13,
    *[({}, True)] * 4,
    ({"cells": 3}, False),
    ({"cells": 2}, False),
    ({"game": "bakers", "cells": 5}, False),
]


@dataclass(frozen=True)
class Round:
    deals: int
    width: int
    # It learns from the samples of this many rounds, the latest ones, in this many passes.
    rounds_used: int
    passes: int
    rate: float


ROUNDS = [
    Round(deals=2000, width=48, rounds_used=1, passes=3, rate=0.008),
    Round(deals=3000, width=96, rounds_used=2, passes=2, rate=0.006),
    Round(deals=5000, width=128, rounds_used=2, passes=4, rate=0.005),
]


class Network:
    def __init__(self, generator: np.random.Generator) -> None:
        self.inputs = generator.normal(0, 0.05, (FEATURES, UNITS)).astype(np.float32)
        # In nats. They start at zero, so that the first beam has only the rough score.
        self.outputs = np.zeros(UNITS, np.float32)

    def integers(self) -> NDArray[np.int16]:
        inputs = self.inputs * SHAPE["input_scale"]
        outputs = self.outputs * SCORE_PER_NAT * SHAPE["output_scale"]
        return np.vstack([inputs, outputs]).round().astype(np.int16)

    def loss_and_gradients(self, batch: Samples) -> tuple[float, list[Floats]]:
        """The loss is the cross entropy of picking each layer's winner."""
        rows = batch.reshape(-1, batch.shape[-1])
        present = feature_counts(rows[:, 1:])
        units = np.maximum(present @ self.inputs, 0)
        scores = -(units @ self.outputs + rows[:, 0] / np.float32(SCORE_PER_NAT))
        scores = scores.reshape(len(batch), -1)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        loss = -np.log(chances[:, 0] + 1e-9).mean()
        chances[:, 0] -= 1
        slopes = -chances.ravel() / len(batch)
        unit_slopes = np.outer(slopes, self.outputs) * (units > 0)
        return float(loss), [present.T @ unit_slopes, units.T @ slopes]


def feature_counts(features: NDArray[np.int16]) -> Floats:
    padded = FEATURES + 1
    places = features + padded * np.arange(len(features))[:, None]
    counts = np.bincount(places.ravel(), minlength=padded * len(features))
    return counts.reshape(-1, padded)[:, :FEATURES].astype(np.float32)


def play(network: Network, numbers: Iterator[int], width: int) -> Samples:
    weights = network.integers().tobytes()
    rows = b"".join(
        _kernel.training_samples(fewmoves.deal(number, **rules), runs, weights, width, NEGATIVES)
        for number in numbers
        for rules, runs in [VARIANTS[number % len(VARIANTS)]]
    )
    return np.frombuffer(rows, np.int16).reshape(-1, 1 + NEGATIVES, 1 + SHAPE["max_present"])


def learn(network: Network, samples: Samples, plan: Round, generator: np.random.Generator) -> float:
    """Adam with weight decay, at a rate that falls to zero. Returns the loss of the last tenth."""
    order = np.concatenate([generator.permutation(len(samples)) for _ in range(plan.passes)])
    batches = np.array_split(order, len(order) // LAYERS_PER_BATCH)
    weights = [network.inputs, network.outputs]
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    losses = []
    for step, batch in enumerate(batches, 1):
        loss, gradients = network.loss_and_gradients(samples[batch])
        losses.append(loss)
        rate = plan.rate * min(step / 100, 1 - step / len(batches))
        for array, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            # The small term keeps unseen features clear of denormal numbers, which are slow.
            square += 0.005 * (gradient**2 + 1e-10 - square)
            array -= rate * (mean / np.sqrt(square) + 0.05 * array)
            mean[np.abs(mean) < 1e-20] = 0
    return float(np.mean(losses[-len(losses) // 10 :]))


def write(network: Network, path: Path) -> None:
    *inputs, outputs = (",".join(map(str, numbers)) for numbers in network.integers())
    lines = [
        "// Written by fit_heuristic.py: a line for each feature, and then the outputs.",
        "{",
        *(f"{{{numbers}}}," for numbers in inputs),
        "},",
        f"{{{outputs}}}",
    ]
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    generator = np.random.default_rng(1)
    network, numbers = Network(generator), count(FIRST_DEAL)
    played: list[Samples] = []
    for plan in ROUNDS:
        played.append(play(network, islice(numbers, plan.deals), plan.width))
        loss = learn(network, np.concatenate(played[-plan.rounds_used :]), plan, generator)
        print(
            f"{plan.deals} deals at width {plan.width}: {len(played[-1])} layers, "
            f"loss {loss:.2f}, {time.process_time():.0f} CPU s so far",
            flush=True,
        )
        write(network, options.out)


if __name__ == "__main__":
    main()
