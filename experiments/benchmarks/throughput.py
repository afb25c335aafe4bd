"""A batch's throughput with one worker and with two, and the share lost to scheduling."""

import argparse
import tempfile
import time
from pathlib import Path

from common import header, row

import fewmoves


def measure(deals: str, workers: int) -> tuple[float, float]:
    """Measures from the first result on, which leaves out the cluster's start."""
    marks = []

    def mark(totals: fewmoves.BatchTotals) -> None:
        marks.append((time.monotonic(), totals.deals, totals.cpu_seconds))

    with tempfile.TemporaryDirectory() as folder:
        fewmoves.run_batch(deals, Path(folder, "store"), fast=True, jobs=workers, on_progress=mark)
    seconds, done, busy = (last - first for first, last in zip(marks[0], marks[-1], strict=True))
    return done / seconds, 100 * (1 - busy / workers / seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-600")
    deals = parser.parse_args().deals
    header("Workers", "Deals a second", "Idle %")
    for workers in (1, 2):
        row(workers, *measure(deals, workers))


if __name__ == "__main__":
    main()
