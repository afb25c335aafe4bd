"""The cactus plot and the scatter plots of a comparison of stores."""

import textwrap
from collections.abc import Sequence
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from fewmoves.batch.comparison import Measure, StoreComparison
from fewmoves.batch.plots import COLUMN_INCHES, label_log_axis, plot_to

_UNITS = {"seconds": "CPU seconds", "states": "states", "conflicts": "conflicts"}
# A logarithmic axis has no place for 0.
_LEAST = {"seconds": 1e-4, "states": 1, "conflicts": 1}
# Each line differs from the others in its dashes and its marker too, so greyscale loses nothing.
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#882255", "#777777")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dvx+"
# More points than this would make a PDF slow to open, so they are drawn as an image within it.
_MAX_VECTOR_POINTS = 5000
_LABEL_WIDTH = 40


class _Series(NamedTuple):
    label: str
    # For each deal, what it took to finish, or None if the batch did not finish it.
    costs: list[float | None]


class _Words(NamedTuple):
    unit: str
    unfinished: str


def draw_comparison(comparison: StoreComparison, measure: Measure, paths: Sequence[Path]) -> None:
    """Draws the cactus plot, and then a scatter plot of each other batch against the first."""
    series, table = _series(comparison, measure), comparison.table
    is_timed_out = {cause for row in table for cause in row["causes"]} == {"time_limit"}
    words = _Words(_UNITS[measure], "timed out" if is_timed_out else "unfinished")
    limits = {limit for row in table for limit in row["time_limits_s"] if measure == "seconds"}
    with plot_to(paths[0], (COLUMN_INCHES, 2.3 + 0.16 * len(series))) as axes:
        _draw_cactus(axes, series, words, limits)
    for other, path in zip(series[1:], paths[1:], strict=True):
        with plot_to(path, (COLUMN_INCHES, COLUMN_INCHES + 0.15)) as axes:
            _draw_scatter(axes, series[0], other, words, limits)


def _series(comparison: StoreComparison, measure: Measure) -> list[_Series]:
    """Leaves out the deals that some store has no measure for, so that all have the same deals."""
    unmeasured = {row["deal"] for row in comparison.rows() if row[measure] is None}
    return [
        _Series(
            label,
            [
                max(row[measure], _LEAST[measure]) if row["finished"] else None
                for row in rows
                if row["deal"] not in unmeasured
            ],
        )
        for label, rows in groupby(comparison.rows(), key=lambda row: row["label"])
    ]


def _draw_cactus(axes: Axes, series: list[_Series], words: _Words, limits_s: set[float]) -> None:
    """Draws each batch's finished deals, cheapest first. A line ends where the rest timed out."""
    deals, lines, labels = len(series[0].costs), [], []
    styles = zip(cycle(_COLOURS), cycle(_DASHES), cycle(_MARKERS))
    for (label, costs), (colour, dashes, marker) in zip(series, styles, strict=False):
        finished = sorted(cost for cost in costs if cost is not None)
        # A dozen markers, of which one is on the last deal.
        marked = list(range(len(finished) - 1, -1, -max(1, deals // 12)))
        lines += axes.plot(
            range(1, len(finished) + 1),
            finished,
            color=colour,
            linestyle=dashes,
            linewidth=1,
            marker=marker,
            markevery=marked,
            markersize=3.5,
            markerfacecolor="none",
            markeredgewidth=0.7,
        )
        left = f": {deals - len(finished):,} {words.unfinished}" if len(finished) < deals else ""
        labels.append(textwrap.fill(label + left, _LABEL_WIDTH + 8))
    low, high = _range(series)
    for limit in limits_s:
        low, high = min(low, limit / 2), max(high, 1.8 * limit)
        axes.axhline(limit, color="0.4", linewidth=0.6, linestyle="--")
        place = axes.get_yaxis_transform()
        axes.text(0.02, limit, f"time limit, {limit:g} s", transform=place, va="bottom", size=7)
    axes.set(yscale="log", xlim=(0, 1.03 * max(deals, 1)), ylim=(low, high))
    axes.set(xlabel=f"deals finished, of {deals:,}", ylabel=f"{words.unit} for one deal")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    label_log_axis(axes.yaxis)
    axes.grid(color="0.9", linewidth=0.5)
    axes.figure.legend(lines, labels, loc="outside lower center", frameon=False, handlelength=3)


def _draw_scatter(
    axes: Axes, first: _Series, second: _Series, words: _Words, limits_s: set[float]
) -> None:
    """Draws a point for each deal. One that a batch left unfinished lies beyond a dashed line."""
    low, high = _range([first, second])
    high = max([high, *limits_s])
    pairs = list(zip(first.costs, second.costs, strict=True))
    band = (high / low) ** 0.04
    beyond, end = high * band, high * band**2 if any(None in pair for pair in pairs) else high
    for is_finished, marker, name in ((True, "o", "both finished"), (False, "x", words.unfinished)):
        points = [(x or beyond, y or beyond) for x, y in pairs if bool(x and y) == is_finished]
        if points:
            axes.plot(
                *zip(*points, strict=True),
                linestyle="none",
                marker=marker,
                markersize=3.5 if len(points) < 500 else 1.5,
                color=_COLOURS[1 if is_finished else 2],
                markerfacecolor="none",
                markeredgewidth=0.7,
                rasterized=len(points) > _MAX_VECTOR_POINTS,
                label=f"{name} ({len(points):,})",
            )
    axes.plot([low, high], [low, high], color="0.4", linewidth=0.6, zorder=1)
    axes.set(xscale="log", yscale="log", xlim=(low, end), ylim=(low, end), box_aspect=1)
    for axis, (label, _) in ((axes.xaxis, first), (axes.yaxis, second)):
        axis.set_label_text(textwrap.fill(f"{label}: {words.unit}", _LABEL_WIDTH))
        label_log_axis(axis)
        axis.set_ticks([tick for tick in axis.get_majorticklocs() if low <= tick <= high])
        axis.set_minor_locator(NullLocator())
    if end > high:
        for draw_line in (axes.axvline, axes.axhline):
            draw_line(high, color="0.4", linewidth=0.6, linestyle="--")
        font = {"color": "0.25", "fontsize": 7, "transform": axes.transAxes}
        axes.text(0.5, 1.01, words.unfinished, ha="center", va="bottom", fontdict=font)
        axes.text(1.01, 0.5, words.unfinished, ha="left", va="center", rotation=270, fontdict=font)
    axes.spines[["top", "right"]].set_visible(True)
    if pairs:
        axes.figure.legend(loc="outside lower center", ncols=2, frameon=False, handletextpad=0)


def _range(series: list[_Series]) -> tuple[float, float]:
    """Returns the ends of a logarithmic axis that holds every cost, and spans a decade or more."""
    costs = [cost for each in series for cost in each.costs if cost is not None] or [1]
    low, high = min(costs) / 1.4, max(costs) * 1.4
    widening = max(1, (10 * low / high) ** 0.5)
    return low / widening, high * widening
