"""Solves Microsoft deals 1 to 32,768 and writes the published table. It can be stopped and rerun.

A new store starts from the table, if there is one. Limits count states, not seconds, so a busy
machine takes longer but proves as much.
"""

import argparse
import time
from pathlib import Path

from fewmoves._batch.deal_lists import read_deal_list
from fewmoves._batch.records import Variant
from fewmoves._batch.runner import Batch
from fewmoves._batch.store import Store
from fewmoves._batch.table import export, import_table
from fewmoves._batch.tasks import Settings
from fewmoves.cards.rules import make_rules
from fewmoves.planner.limits import Limits, usable_cores

TABLE = Path(__file__).parent / "results" / "microsoft-32768.tsv.xz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=Path("microsoft-32768.sqlite"))
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--deals", default="1-32768")
    parser.add_argument("--jobs", type=int, default=usable_cores())
    parser.add_argument("--scheduler")
    parser.add_argument(
        "--state-limits",
        type=int,
        nargs="*",
        default=[1_000_000, 16_000_000, 128_000_000],
        help="one proof pass for each",
    )
    options = parser.parse_args()
    variant = Variant(make_rules())
    deals = read_deal_list(options.deals, variant.rules)
    passes = [Settings(variant, fast=True)] + [
        Settings(variant, "search", limits=Limits(state_limit=limit))
        for limit in options.state_limits
    ]
    with Store(options.store, may_create=True) as store:
        if options.table.exists() and not store.variants():
            import_table(options.table, variant, store)
        for settings in passes:
            started = time.monotonic()
            batch = Batch(deals, store, settings)
            try:
                batch.run(options.scheduler, options.jobs)
            finally:
                export(store.records(variant), "table", options.table)
            totals = batch.totals
            print(
                f"{settings.limits.state_limit or 'fast'}: {dict(totals.counts)},"
                f" {totals.total_lower_bound} to {totals.total_moves} moves,"
                f" {time.monotonic() - started:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
