"""The CPU time of this fewmoves beside another installation's, such as a release's.

Both run at once, one on each core, and then change cores.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from common import deal_numbers, header, random_deals, row, side_by_side, table_sample

_SOLVE = """
import json, re, sys, fewmoves
deals, options = json.loads(sys.argv[1])
lengths = [fewmoves.solve(deal, **options).upper_bound for deal in deals]
peak_mb = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
with open(sys.argv[2], "w") as file:
    json.dump([lengths, peak_mb], file)
"""


def compare(name: str, pythons: list[str], deals: list[int], **options: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        reports = [Path(folder, "other"), Path(folder, "this")]
        job = ["-P", "-c", _SOLVE, json.dumps([deals, options])]
        other_s, this_s = side_by_side(
            [[python, *job, str(report)] for python, report in zip(pythons, reports, strict=True)]
        )
        (other, other_mb), (this, this_mb) = (json.loads(report.read_text()) for report in reports)
    assert other == this or options.get("fast"), "the optima differ"
    row(name, other_s, this_s, other_s / this_s, other_mb, this_mb, sum(other), sum(this))


def compare_start(pythons: list[str]) -> None:
    commands = [[python, "-P", "-m", "fewmoves", "--help"] for python in pythons]
    other_s, this_s = map(sum, zip(*(side_by_side(commands) for _ in range(10)), strict=True))
    row("`--help`, ten times", other_s, this_s, other_s / this_s, "", "", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("--deals", default="1-30")
    parser.add_argument("--seed", type=int, default=2, help="of the 20 random deals")
    options = parser.parse_args()
    pythons = [options.python, sys.executable]
    header(
        "Job", "Other s", "This s", "Speed-up", "Other MB", "This MB", "Other moves", "This moves"
    )
    compare_start(pythons)
    compare(f"Deals {options.deals}", pythons, deal_numbers(options.deals))
    compare("20 random deals", pythons, random_deals(options.seed))
    compare("The same, `--metric runs`", pythons, random_deals(options.seed), metric="runs")
    compare("1,000 random deals, `--fast`", pythons, list(table_sample(1000, 1)), fast=True)


if __name__ == "__main__":
    main()
