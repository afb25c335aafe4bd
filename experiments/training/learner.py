"""Fits a network that ranks a beam's positions. The scripts for FreeCell and Spider share it.

In each round a beam plays fresh deals with the weights so far, starting from none. It gives groups
of positions from its layers, each with an outcome, and the network learns to tell which of a group
turns out best. The deals are numbered from 1,000,001 on, which no benchmark uses.
"""

import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

# With several threads, sums of floats would depend on the machine.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# Indexed by group, position and number. The numbers are the outcome, the rough score and the
# features.
Samples = NDArray[np.int16]
# Plays the deal of a number with given weights and width, and returns the kernel's samples.
Play = Callable[[int, bytes, int], bytes]

FIRST_DEAL = 1_000_001
GROUP_SIZE = 6


@dataclass(frozen=True)
class Round:
    deals: int
    width: int
    # It learns from the samples of this many rounds, the latest ones, in this many passes.
    rounds_used: int
    passes: int
    rate: float


@dataclass(frozen=True)
class Recipe:
    # The kernel's account of its network.
    shape: Mapping[str, int]
    rounds: Sequence[Round]
    # A position whose score is this much lower is e times as likely to be the best of its group.
    score_per_nat: int
    groups_per_batch: int
    # The standard deviation of the first weights.
    spread: float


class Network:
    def __init__(self, recipe: Recipe, generator: np.random.Generator) -> None:
        self.recipe, shape = recipe, recipe.shape
        size = shape["features"], shape["units"]
        self.inputs = generator.normal(0, recipe.spread, size).astype(np.float32)
        # In nats. They start at zero, so that the first beam has only the rough score.
        self.outputs = np.zeros(shape["units"], np.float32)

    def integers(self) -> NDArray[np.int16]:
        inputs = self.inputs * self.recipe.shape["input_scale"]
        outputs = self.outputs * self.recipe.score_per_nat * self.recipe.shape["output_scale"]
        return np.vstack([inputs, outputs]).round().astype(np.int16)

    def loss_and_gradients(self, batch: Samples) -> tuple[float, list[Floats]]:
        """The loss is the cross entropy of each group's chances, by outcomes and by scores."""
        rows = batch.reshape(-1, batch.shape[-1])
        present = feature_counts(rows[:, 2:], len(self.inputs))
        units = np.maximum(present @ self.inputs, 0)
        nat = np.float32(self.recipe.score_per_nat)
        chances = chances_of((units @ self.outputs + rows[:, 1] / nat).reshape(len(batch), -1))
        wanted = chances_of(batch[:, :, 0] / nat)
        loss = -(wanted * np.log(chances + 1e-9)).sum(axis=1).mean()
        slopes = -(chances - wanted).ravel() / len(batch)
        unit_slopes = np.outer(slopes, self.outputs) * (units > 0)
        return float(loss), [present.T @ unit_slopes, units.T @ slopes]


def chances_of(scores: Floats) -> Floats:
    """Each position's chance to be the best of its group, given scores in nats."""
    chances: Floats = np.exp(scores.min(axis=1, keepdims=True) - scores)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def feature_counts(features: NDArray[np.int16], count: int) -> Floats:
    padded = count + 1
    places = features + padded * np.arange(len(features))[:, None]
    counts = np.bincount(places.ravel(), minlength=padded * len(features))
    return counts.reshape(-1, padded)[:, :count].astype(np.float32)


def learn(network: Network, samples: Samples, plan: Round, generator: np.random.Generator) -> float:
    """Adam with weight decay, at a rate that falls to zero. Returns the loss of the last tenth."""
    order = np.concatenate([generator.permutation(len(samples)) for _ in range(plan.passes)])
    batches = np.array_split(order, len(order) // network.recipe.groups_per_batch)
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
        f"// Written by {Path(sys.argv[0]).name}: a line for each feature, and then the outputs.",
        "{",
        *(f"{{{numbers}}}," for numbers in inputs),
        "},",
        f"{{{outputs}}}",
    ]
    path.write_text("\n".join(lines) + "\n")


def fit(recipe: Recipe, play: Play, out: Path) -> None:
    """Plays and learns, and writes the weights after each round."""
    generator = np.random.default_rng(1)
    network, numbers = Network(recipe, generator), count(FIRST_DEAL)
    played: list[Samples] = []
    for plan in recipe.rounds:
        weights = network.integers().tobytes()
        rows = b"".join(play(number, weights, plan.width) for number in islice(numbers, plan.deals))
        samples = np.frombuffer(rows, np.int16).reshape(
            -1, GROUP_SIZE, 2 + recipe.shape["max_present"]
        )
        played = [*played, samples][-plan.rounds_used :]
        loss = learn(network, np.concatenate(played), plan, generator)
        print(
            f"{plan.deals} deals at width {plan.width}: {len(samples)} groups, "
            f"loss {loss:.2f}, {time.process_time():.0f} CPU s so far",
            flush=True,
        )
        write(network, out)
