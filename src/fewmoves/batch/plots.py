"""Plots of a store: lengths, the gap to the quick lower bound, and bounds and proofs over time."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fewmoves.batch.records import Record, Variant
from fewmoves.files import replacing
from fewmoves.planner.games import relaxation

_BINS_PER_DECADE = 5
_MAX_RUNS_DRAWN = 300
_FIRST_SECONDS = 0.001
_BOUNDS = (("lower bound", "#1f7a4d"), ("upper bound", "#c0392b"))
_SERIES = {"optimal": ("proved optimal", "#1f7a4d"), "solved": ("best known", "#e0a91b")}


def draw_plots(records: Iterable[Record], variant: Variant, folder: Path) -> None:
    lengths: dict[str, Counter[int]] = {status: Counter() for status in _SERIES}
    gaps: dict[str, Counter[int]] = {status: Counter() for status in _SERIES}
    times: Counter[int] = Counter()
    runs: list[list[tuple[float, int, int]]] = []
    for record in records:
        if len(runs) < _MAX_RUNS_DRAWN and (run := _bounds_over_time(record)):
            runs.append(run)
        if record.length is not None:
            bound = record.lattice_bound or relaxation(variant.problem(record.deal)).moves
            lengths[record.status][record.length] += 1
            gaps[record.status][record.length - bound] += 1
        if record.proof_seconds:
            times[math.floor(_BINS_PER_DECADE * math.log10(record.proof_seconds))] += 1
    with _plot(folder / "lengths.png", "moves in the solution") as axes:
        _stack(axes, lengths)
    with _plot(folder / "gaps.png", "moves above the quick lower bound") as axes:
        _stack(axes, gaps)
    with _plot(folder / "times.png", "CPU seconds to prove") as axes:
        bins = range(min(times, default=0), max(times, default=0) + 2)
        edges = [10 ** (index / _BINS_PER_DECADE) for index in bins]
        axes.stairs([times[index] for index in bins[:-1]], edges, fill=True, color="#1f7a4d")
        axes.set_xscale("log")
    with _plot(folder / "bounds.png", "seconds") as axes:
        _draw_bounds(axes, runs)


def _bounds_over_time(record: Record) -> list[tuple[float, int, int]]:
    """Returns the time and both bounds, less the best length, at each change once both exist."""
    changes = json.loads(record.history or "[]") if record.length is not None else []
    best, floor = record.length or 0, record.lattice_bound or 0
    return [
        (max(seconds, _FIRST_SECONDS), max(lower or 0, floor) - best, upper - best)
        for seconds, lower, upper in changes
        if upper is not None
    ]


def _draw_bounds(axes: Axes, runs: list[list[tuple[float, int, int]]]) -> None:
    """Draws each deal's two bounds as they close in on its best length.

    A bound is seen only when an engine's turn ends, and the turns of all deals are equally long.
    Steps would pile each turn's progress up at its end, so straight lines join the readings.
    """
    for index, (label, colour) in enumerate(_BOUNDS, 1):
        for number, run in enumerate(runs):
            seconds, bounds = [change[0] for change in run], [change[index] for change in run]
            style: dict[str, Any] = {
                "color": colour,
                "alpha": max(0.1, len(runs) ** -0.4),
                "linewidth": 1,
                "marker": ".",
                "markersize": 3,
            }
            axes.plot(seconds, bounds, label=None if number else label, **style)
    axes.set(xscale="log", ylabel="moves from the best length")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if runs:
        for line in axes.legend(frameon=False).get_lines():
            line.set_alpha(1)


@contextmanager
def _plot(path: Path, label: str) -> Iterator[Axes]:
    figure = Figure(figsize=(6, 3), dpi=110, layout="constrained")
    axes = figure.add_subplot(xlabel=label, ylabel="deals")
    axes.spines[["top", "right"]].set_visible(False)
    yield axes
    with replacing(path) as file:
        figure.savefig(file, format="png")


def _stack(axes: Axes, series: dict[str, Counter[int]]) -> None:
    below: Counter[int] = Counter()
    for status, counts in series.items():
        if counts:
            label, colour = _SERIES[status]
            bottom = [below[value] for value in counts]
            axes.bar(list(counts), list(counts.values()), bottom=bottom, label=label, color=colour)
            below += counts
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if below:
        axes.legend(frameon=False)
