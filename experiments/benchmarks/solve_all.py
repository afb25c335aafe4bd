"""Proves and audits Microsoft deals 1 to 32,768, and writes the published table.

It can be stopped and rerun, and does only what the table still lacks. With `--table` set to a new
file it repeats all of the work.
"""

import argparse
import csv
import lzma
import signal
from functools import partial
from pathlib import Path

from common import TABLE, deal_numbers

import fewmoves


def rows_of(table: Path) -> dict[int, dict[str, str]]:
    with lzma.open(table, "rt") as file:
        return {int(row["deal"]): row for row in csv.DictReader(file, delimiter="\t")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=Path("microsoft-32768.sqlite"))
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--deals", default="1-32768")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--scheduler")
    parser.add_argument("--memory-limit", type=float, metavar="MB", help="for each job")
    options = parser.parse_args()
    if options.table.exists():
        fewmoves.import_table(options.table, options.store)
    run = partial(
        fewmoves.run_batch,
        store=options.store,
        scheduler=options.scheduler,
        jobs=options.jobs,
        memory_limit_mb=options.memory_limit,
    )
    # A job scheduler's signal then ends the run with a table, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(options.deals)
        fewmoves.report(options.store, table=options.table)
        wanted = set(deal_numbers(options.deals))
        claims = {deal: row for deal, row in rows_of(options.table).items() if deal in wanted}
        if unaudited := [deal for deal, row in claims.items() if row["audited"] == "no"]:
            run(unaudited, audit=True)
    finally:
        print(fewmoves.report(options.store, table=options.table).to_dict())
    rows = rows_of(options.table)
    # A batch mends an imported claim that the auditor refutes, but here that is a fault of ours.
    refuted = [deal for deal, row in claims.items() if row["length"] != rows[deal]["length"]]
    assert not refuted, f"the auditor refutes deals {refuted}"


if __name__ == "__main__":
    main()
