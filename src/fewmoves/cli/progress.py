"""Progress, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from fewmoves.cli.output import console

if TYPE_CHECKING:
    from fewmoves import BatchTotals, Result

Record = TypeVar("Record")

_REFRESH_S = 0.2
_LOG_S = 2.0


@contextmanager
def live_bounds() -> Iterator[Callable[[Result], None]]:
    """Gives a callback that shows both bounds, the time and the memory.

    On a terminal one line is redrawn. Elsewhere a line is printed when a bound moves.
    """
    if not sys.stderr.isatty():
        shown: list[tuple[int | None, int | None]] = []

        def log(result: Result) -> None:
            if (bounds := (result.lower_bound, result.upper_bound)) not in shown[-1:]:
                shown.append(bounds)
                print(_line(result), file=sys.stderr, flush=True)

        yield log
        return
    with console(stderr=True).status("starting") as status:
        drawn_at = -_REFRESH_S

        def redraw(result: Result) -> None:
            nonlocal drawn_at
            if result.seconds - drawn_at >= _REFRESH_S:
                drawn_at = result.seconds
                status.update(_line(result))

        yield redraw


@contextmanager
def live_status(describe: Callable[[Record], str]) -> Iterator[Callable[[Record], None] | None]:
    """Gives a callback that redraws one line on a terminal, and None elsewhere."""
    if not sys.stderr.isatty():
        yield None
        return
    with console(stderr=True).status("starting") as status:
        yield lambda record: status.update(describe(record))


def _line(result: Result) -> str:
    upper = "no solution yet" if result.upper_bound is None else f"best {result.upper_bound} moves"
    lower = "" if result.lower_bound is None else f", at least {result.lower_bound}"
    return f"{upper}{lower} | {result.seconds:.1f} s | {_memory_mb():.0f} MB"


def _memory_mb() -> float:
    import psutil

    process, total = psutil.Process(), 0
    for member in (process, *process.children()):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 2**20


@contextmanager
def batch_bar() -> Iterator[Callable[[BatchTotals], None]]:
    from rich import progress

    columns = (
        progress.BarColumn(20),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns,
        console=console(stderr=True),
        refresh_per_second=2,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("starting", total=None)

        def update(totals: BatchTotals) -> None:
            counts = ", ".join(f"{count} {status}" for status, count in (+totals.counts).items())
            text = f"{counts} | {totals.total_moves:,} moves"
            # Skipped deals take no time, and would spoil the estimate of the time left.
            done, total = totals.deals - totals.skipped, totals.asked - totals.skipped
            bar.update(task, completed=done, total=total, description=text)

        yield update


@contextmanager
def share_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a callback that draws a bar on a terminal, and elsewhere a line every few seconds."""
    if not sys.stderr.isatty():
        logged_at = time.monotonic()

        def log(share: float) -> None:
            nonlocal logged_at
            if time.monotonic() - logged_at >= _LOG_S:
                logged_at = time.monotonic()
                print(f"{label}: {share:.0%}", file=sys.stderr)

        yield log
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


@contextmanager
def grading_progress() -> Iterator[tuple[Callable[[Result], None], Callable[[int, int], None]]]:
    """Gives callbacks for the bounds of one board, and for a bar of many. Each shows once used."""
    with ExitStack() as displays:
        bounds = cache(lambda: displays.enter_context(live_bounds()))
        bar = cache(lambda: displays.enter_context(share_bar("solving")))
        yield (lambda result: bounds()(result)), (lambda done, total: bar()(done / total))
