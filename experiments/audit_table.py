"""Has the auditor confirm a seeded random sample of the proved deals in the published table.

The sample is the first proved deals in a shuffle of all, so it changes little as more are proved.
"""

import argparse
import random
from pathlib import Path

from common import header, row, timed
from solve_all import TABLE

from fewmoves.batch.records import Variant
from fewmoves.batch.table import read_table
from fewmoves.cards.rules import make_rules
from fewmoves.verify.audit import audit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    variant = Variant(make_rules())
    records = list(read_table(options.table, variant))
    random.Random(options.seed).shuffle(records)
    sample = [record for record in records if record.is_settled][: options.size]
    header("Deal", "Claim", "CPU s")
    for record in sample:
        is_confirmed, seconds = timed(audit, variant.problem(record.deal).board, record.lower_bound)
        assert is_confirmed, f"the auditor refutes deal {record.deal}"
        row(record.deal, record.lower_bound, seconds)


if __name__ == "__main__":
    main()
