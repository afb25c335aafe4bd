"""Plots of a store: lengths, the gap to the quick lower bound, and the time to prove."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fewmoves.batch.records import Record, Variant
from fewmoves.files import replacing
from fewmoves.planner.games import relaxation

_BINS_PER_DECADE = 5
_SERIES = {"optimal": ("proved optimal", "#1f7a4d"), "solved": ("best known", "#e0a91b")}


def draw_plots(records: Iterable[Record], variant: Variant, folder: Path) -> None:
    lengths: dict[str, Counter[int]] = {status: Counter() for status in _SERIES}
    gaps: dict[str, Counter[int]] = {status: Counter() for status in _SERIES}
    times: Counter[int] = Counter()
    for record in records:
        if record.length is not None:
            bound = relaxation(variant.problem(record.deal)).moves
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
