"""Plots of a store: lengths, the gap to the quick lower bound, and bounds and proofs over time."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

from fewmoves.batch.records import Record, Variant
from fewmoves.files import replacing
from fewmoves.planner.games import relaxation

# The width of a column in a paper of two columns.
COLUMN_INCHES = 3.3
_STYLE: dict[str, Any] = {
    # Publishers refuse the default, Type 3 fonts. In SVG, letters are outlines, and need no font.
    "pdf.fonttype": 42,
    "svg.fonttype": "path",
    # With a fixed salt and no dates, the same stores give the same bytes.
    "svg.hashsalt": "fewmoves",
    # A user's label may hold dollar signs.
    "text.parse_math": False,
}
_NO_DATES: dict[str, dict[str, Any]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
_BINS_PER_DECADE = 5
_MAX_RUNS_DRAWN = 300
_FIRST_SECONDS = 0.001
_BOUNDS = (("lower bound", "#1f7a4d", "^"), ("upper bound", "#c0392b", "v"))
_SERIES = {"optimal": ("proved optimal", "#1f7a4d"), "solved": ("best known", "#e0a91b")}


def draw_plots(records: Iterable[Record], variant: Variant, paths: Mapping[str, Path]) -> None:
    """Draws "lengths", "gaps", "times" and "bounds", each in the format of its path's suffix."""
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
    with _plot(paths["lengths"], "moves in the solution") as axes:
        _stack(axes, lengths)
    with _plot(paths["gaps"], "moves above the quick lower bound") as axes:
        _stack(axes, gaps)
    with _plot(paths["times"], "CPU seconds to prove") as axes:
        bins = range(min(times, default=0), max(times, default=0) + 2)
        edges = [10 ** (index / _BINS_PER_DECADE) for index in bins]
        axes.stairs([times[index] for index in bins[:-1]], edges, fill=True, color="#1f7a4d")
        axes.set_xscale("log")
        label_log_axis(axes.xaxis)
    with _plot(paths["bounds"], "seconds") as axes:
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
    for index, (label, colour, marker) in enumerate(_BOUNDS, 1):
        for number, run in enumerate(runs):
            seconds, bounds = [change[0] for change in run], [change[index] for change in run]
            look: dict[str, Any] = {
                "color": colour,
                "alpha": max(0.1, len(runs) ** -0.4),
                "linewidth": 1,
                "marker": marker,
                "markersize": 2,
            }
            axes.plot(seconds, bounds, label=None if number else label, **look)
    axes.set(xscale="log", ylabel="moves from the best length")
    label_log_axis(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if runs:
        for line in axes.legend(frameon=False).get_lines():
            line.set(alpha=1, markersize=4)


@contextmanager
def _plot(path: Path, label: str) -> Iterator[Axes]:
    with plot_to(path, (6, 3) if path.suffix == ".png" else (COLUMN_INCHES, 2.2)) as axes:
        axes.set(xlabel=label, ylabel="deals")
        yield axes


@contextmanager
def plot_to(path: Path, inches: tuple[float, float]) -> Iterator[Axes]:
    """Gives the axes of a new plot, and saves it in the format of the path's suffix."""
    is_column = inches[0] <= COLUMN_INCHES
    with style.context(["default", _STYLE | {"font.size": 8 if is_column else 10}]):
        figure = Figure(figsize=inches, dpi=300 if is_column else 110, layout="constrained")
        axes = figure.add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        with replacing(path) as file:
            figure.savefig(file, format=path.suffix[1:], metadata=_NO_DATES.get(path.suffix))


def label_log_axis(axis: Axis) -> None:
    """Writes the ticks as 0.01, 1 and 10k. A short axis gets some between the powers of ten."""
    low, high = axis.get_view_interval()
    if high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 30 * low else (1, 3)))
    large = EngFormatter(sep="")
    axis.set_major_formatter(lambda value, _: large(value) if value >= 1 else f"{value:g}")
    axis.set_minor_formatter(NullFormatter())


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
