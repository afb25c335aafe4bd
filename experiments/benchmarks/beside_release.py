"""This fewmoves beside another installation, such as a release: CPU time and peak memory.

Both run at once, one on each core, and then change cores. Except for the whole command, times
leave out the start of the interpreter and the imports.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from common import deal_numbers, header, random_deals, row, side_by_side, table_sample

# It works in a folder of its own, which holds its certificates and a report of each run.
_PROGRAM = """
import json, os, re, sys, time, fewmoves
job, deals, folder = json.loads(sys.argv[1])
os.chdir(folder)
fewmoves.solve(7, engine="search", certificate="warm-up")
fewmoves.check_certificate("warm-up")
run = eval("lambda deal: " + job, {"fewmoves": fewmoves})
started = time.process_time()
results = [run(deal) for deal in deals]
seconds = time.process_time() - started
assert "fast" in job or all(r.status == "optimal" for r in results)
assert "audit" not in job or all(r.audited for r in results)
peak_mb = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
with open("reports", "a") as file:
    print(json.dumps([seconds, peak_mb, [r.upper_bound for r in results]]), file=file)
"""
_SOLVE = "fewmoves.solve(deal)"
_CERTIFY = "fewmoves.solve(deal, engine='search', certificate=str(deal))"
_CHECK = "fewmoves.check_certificate(str(deal))"
_AUDIT = "fewmoves.solve(deal, audit=True, memory_limit_mb=14_000)"


class Report(NamedTuple):
    seconds: float
    peak_mb: int
    lengths: list[int]


def take_report(folder: Path) -> Report:
    """Returns the mean of the runs that have reported, and forgets them."""
    reports = [Report(*json.loads(line)) for line in (folder / "reports").read_text().splitlines()]
    (folder / "reports").unlink()
    return reports[0]._replace(seconds=mean(report.seconds for report in reports))


def compare(name: str, sides: dict[Path, str], job: str, deals: list[int]) -> None:
    """`sides` has each installation's folder and interpreter, the other's first."""
    side_by_side(
        [
            [python, "-P", "-c", _PROGRAM, json.dumps([job, deals, str(folder)])]
            for folder, python in sides.items()
        ]
    )
    other, this = map(take_report, sides)
    assert other.lengths == this.lengths or "fast" in job, "the optima differ"
    times = other.seconds, this.seconds, other.seconds / this.seconds
    memory = other.peak_mb, this.peak_mb, this.peak_mb / other.peak_mb
    row(name, *times, *memory, sum(other.lengths), sum(this.lengths))


def compare_start(pythons: list[str]) -> None:
    commands = [[python, "-P", "-m", "fewmoves", "solve", "33"] for python in pythons]
    other_s, this_s = map(sum, zip(*(side_by_side(commands) for _ in range(10)), strict=True))
    row("`fewmoves solve 33`, ten times", other_s, this_s, other_s / this_s, "", "", "", "", "")


def main() -> None:
    parts = ["start", "proofs", "runs", "fast", "certificates", "audits"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--deals", default="1-30")
    parser.add_argument("--seed", type=int, default=2, help="of the 20 random deals")
    parser.add_argument("--hard", default="70,12929,20426", help="the deals that are audited")
    options = parser.parse_args()
    pythons = [options.python, sys.executable]
    samples = {
        f"deals {options.deals}": deal_numbers(options.deals),
        "20 random deals": random_deals(options.seed),
    }
    header(
        *("Job", "Other s", "This s", "Speed-up"),
        *("Other MB", "This MB", "Share", "Other moves", "This moves"),
    )
    with tempfile.TemporaryDirectory() as other, tempfile.TemporaryDirectory() as this:
        sides = dict(zip((Path(other), Path(this)), pythons, strict=True))
        if "start" in options.only:
            compare_start(pythons)
        if "proofs" in options.only:
            for name, deals in samples.items():
                compare(f"`solve`, {name}", sides, _SOLVE, deals)
        if "runs" in options.only:
            job = "fewmoves.solve(deal, metric='runs')"
            compare("`--metric runs`, 20 random deals", sides, job, random_deals(options.seed))
        if "fast" in options.only:
            job = "fewmoves.solve(deal, fast=True)"
            compare("`--fast`, 1,000 random deals", sides, job, list(table_sample(1000, 1)))
        if "certificates" in options.only:
            for name, deals in samples.items():
                compare(f"`solve --certificate`, {name}", sides, _CERTIFY, deals)
                compare(f"`check` of its own, {name}", sides, _CHECK, deals)
        if "audits" in options.only:
            for deal in deal_numbers(options.hard):
                compare(f"`solve --audit`, deal {deal}", sides, _AUDIT, [deal])


if __name__ == "__main__":
    main()
