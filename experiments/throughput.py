"""A batch's throughput with one worker and with two, and the share lost to scheduling."""

import argparse
import tempfile
import time
from pathlib import Path

from common import header, row

from fewmoves.batch.records import Variant
from fewmoves.batch.runner import Batch
from fewmoves.batch.store import Store
from fewmoves.batch.tasks import Settings
from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list


def measure(deals: str, workers: int) -> tuple[float, float]:
    """From the first result on, which leaves out the cluster's start."""
    variant, marks = Variant(make_rules()), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Store(Path(folder, "s"), may_create=True) as store,
    ):
        batch = Batch(read_deal_list(deals, variant.rules), store, Settings(variant, fast=True))

        def mark() -> None:
            if batch.totals.deals:
                marks.append((time.monotonic(), batch.totals.deals, batch.worker_seconds))

        batch.run(None, workers, mark)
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
