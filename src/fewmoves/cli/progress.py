"""Progress, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from fewmoves.cli.output import console
from fewmoves.formats.terminal import printable_lines

if TYPE_CHECKING:
    from fewmoves import BatchTotals, Result

Record = TypeVar("Record")

_QUIET_S = 1.0
_REFRESH_S = 0.2
_MAX_LOG_S = 60.0


@contextmanager
def live_status(describe: Callable[[Record], str]) -> Iterator[Callable[[Record], None]]:
    """Gives a callback that shows a line of progress, once the work has lasted a second.

    On a terminal the one line is redrawn. Elsewhere lines are printed at growing intervals.
    """
    is_terminal, status = sys.stderr.isatty(), None
    start = time.monotonic()
    due_at = start + _QUIET_S

    with ExitStack() as exits:

        def show(record: Record) -> None:
            nonlocal due_at, status
            if (now := time.monotonic()) < due_at:
                return
            due_at = now + (_REFRESH_S if is_terminal else min((now - start) / 2, _MAX_LOG_S))
            if not is_terminal:
                print(describe(record), file=sys.stderr, flush=True)
                return
            status = status or exits.enter_context(console(stderr=True).status(""))
            status.update(describe(record))

        yield show


@contextmanager
def logging_turns() -> Iterator[None]:
    """Shows the planner's log within the block."""
    import logging

    class Printable(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable_lines(super().format(record))

    logger, handler = logging.getLogger("fewmoves"), logging.StreamHandler()
    handler.setFormatter(Printable())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)


def live_bounds() -> AbstractContextManager[Callable[[Result], None]]:
    """Gives a callback that shows both bounds, the time and the memory."""
    return live_status(_line)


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
