"""Which deals the `sat` and `cpsat` engines close in a time limit, on two jobs.

Each run is appended to a table as it ends, and a run that is in the table is not made again. So the
benchmark can be stopped and resumed. It needs the machine to itself: its seconds are wall seconds
of the whole command. Deals are tried in order of the states that the search needs, which foretells
a solver's time better than the gap between lattice bound and optimum does.

| Part | Runs |
|---|---|
| sat | `sat` on deals 1-100 |
| median | `sat` on ten later deals of median difficulty |
| cpsat | `cpsat` on the 36 easiest of deals 1-100 |

The certificate of each deal that `sat` closes is checked.
"""

import argparse
import csv
import itertools
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from common import TABLE, header, optima, output_of, pinned, row, timed, two_cores

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner.games import relaxation

PARTS = ("sat", "median", "cpsat")
COLUMNS = (
    *("part", "deal", "time_limit_s", "states", "lattice_bound", "optimum"),
    *("lower_bound", "upper_bound", "conflicts", "seconds", "cpu_s", "check_cpu_s"),
)
# The first deals after 100 for which the search of version 0.2.0 needed 30,000 to 50,000 states.
MEDIAN_DEALS = (105, 112, 116, 127, 135, 142, 151, 171, 180, 184)
# The search stops here, so harder deals are in no particular order.
_MAX_STATES = 200_000


@cache
def states_of(deal: int) -> int:
    return fewmoves.solve(deal, state_limit=_MAX_STATES, jobs=1).states


def deals_of(part: str) -> Iterable[int]:
    if part == "median":
        return MEDIAN_DEALS
    return sorted(range(1, 101), key=states_of)[: 36 if part == "cpsat" else None]


def run(*arguments: object) -> tuple[dict[str, Any], float]:
    """Returns what the command reports, and its CPU seconds."""
    command = [*pinned(two_cores()), sys.executable, "-P", "-m", "fewmoves", *map(str, arguments)]
    output, cpu_s = timed(output_of, [*command, "--jobs", "2", "--json"])
    return json.loads(output), round(cpu_s, 1)


def measure(part: str, deal: int, time_limit_s: int, optimum: int) -> list[object]:
    """Returns the row for one deal."""
    with tempfile.TemporaryDirectory() as folder:
        certificate = Path(folder, "certificate")
        engine = ["cpsat"] if part == "cpsat" else ["sat", "--certificate", certificate]
        start = time.monotonic()
        result, cpu_s = run("solve", deal, "--time-limit", time_limit_s, "--engine", *engine)
        seconds, check_cpu_s = round(time.monotonic() - start, 1), None
        bounds = result["lower_bound"], result["upper_bound"]
        assert bounds[0] <= optimum <= bounds[1], result
        if result["status"] == "optimal" and part != "cpsat":
            check, check_cpu_s = run("check", certificate)
            assert (check["valid"], check["lower_bound"]) == (True, optimum), check
    known = states_of(deal), relaxation(Problem(fewmoves.deal(deal))).moves, optimum
    cost = result["conflicts"], seconds, cpu_s, check_cpu_s
    return [part, deal, time_limit_s, *known, *bounds, *cost]


def rows_in(table: Path, part: str, time_limit_s: int) -> Iterator[dict[str, str]]:
    with table.open(newline="") as file:
        for record in csv.DictReader(file, delimiter="\t"):
            if (record["part"], int(record["time_limit_s"])) == (part, time_limit_s):
                yield record


def append(table: Path, cells: Iterable[object]) -> None:
    with table.open("a", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerow(cells)


def summarize(part: str, records: list[dict[str, str]]) -> None:
    closed = [record for record in records if record["lower_bound"] == record["upper_bound"]]
    left_open = (record for record in records if record not in closed)
    short = Counter(int(record["optimum"]) - int(record["lower_bound"]) for record in left_open)
    checked = [record for record in closed if record["check_cpu_s"]]
    making, checking = (sum(float(r[key]) for r in checked) for key in ("cpu_s", "check_cpu_s"))
    shortfalls = ", ".join(f"{moves}: {deals}" for moves, deals in sorted(short.items()))
    row(part, len(records), len(closed), shortfalls, checking / making if checked else "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--time-limit", type=int, default=120)
    parser.add_argument("--table", type=Path, default=TABLE.with_name("engines.tsv"))
    parser.add_argument("--first", type=int, help="try only so many deals of each part")
    options = parser.parse_args()
    table, limit, lengths = options.table, options.time_limit, optima()
    if not table.exists():
        append(table, COLUMNS)
    header("Part", "Run", "Closed", "Open, by moves short of the optimum", "Checking / making")
    for part in options.parts:
        done = {int(record["deal"]) for record in rows_in(table, part, limit)}
        for deal in itertools.islice(deals_of(part), options.first):
            if deal not in done:
                append(table, measure(part, deal, limit, lengths[deal]))
        summarize(part, list(rows_in(table, part, limit)))


if __name__ == "__main__":
    main()
