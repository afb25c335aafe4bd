"""Solves Microsoft deals 1 to 32,768 and writes the published table. It can be stopped and rerun.

A new store starts from the table, if there is one. Limits count states, not seconds, so a busy
machine takes longer but proves as much.
"""

import argparse
import time
from pathlib import Path

import fewmoves

TABLE = Path(__file__).parent / "results" / "microsoft-32768.tsv.xz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=Path("microsoft-32768.sqlite"))
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--deals", default="1-32768")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--scheduler")
    parser.add_argument(
        "--state-limits",
        type=int,
        nargs="*",
        default=[1_000_000, 16_000_000, 128_000_000],
        help="one proof pass for each",
    )
    options = parser.parse_args()
    if options.table.exists() and not options.store.exists():
        fewmoves.import_table(options.table, options.store)
    for limit in [None, *options.state_limits]:
        started = time.monotonic()
        try:
            totals = fewmoves.run_batch(
                options.deals,
                options.store,
                fast=limit is None,
                state_limit=limit,
                scheduler=options.scheduler,
                jobs=options.jobs,
            )
        finally:
            fewmoves.report(options.store, table=options.table)
        print(
            f"{limit or 'fast'}: {dict(totals.counts)},"
            f" {totals.total_lower_bound} to {totals.total_moves} moves,"
            f" {time.monotonic() - started:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
