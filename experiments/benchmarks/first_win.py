"""Times the search for a first win, and a whole batch, beside fc-solve's range solver.

Given another installation, it also times single calls of `decide` in both. All times are CPU time.
The search's weights were fitted on deals from 1,000,001 on.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from common import header, output_of, row, timed

import fewmoves
from fewmoves.cards.moves import spell_plan
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.quick import QuickSearch

# The rules, and how many deals of them are decided one at a time.
CALLS = [({"cells": 4}, 2000), *(({"cells": cells}, 500) for cells in (3, 2, 1, 0))]
TIME_CALLS = """
import time, fewmoves
fewmoves.decide(1)
started = time.process_time()
plans = [fewmoves.decide(fewmoves.deal(n, **{rules}), jobs=1).moves for n in range(1, {deals} + 1)]
print(time.process_time() - started, sum(map(len, plans)) / sum(map(bool, plans)))
"""


def seconds_of(*command: object) -> float:
    words = list(map(str, command))
    return timed(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)[1]


def win_all(boards: list[fewmoves.Board]) -> None:
    """Writes each deal's plan. Where the quick search gives up, `decide` starts afresh."""
    for board in boards:
        if plan := QuickSearch(Problem(board)).advance(None, Slice(math.inf)).plan:
            spell_plan(plan, board.rules)
        else:
            fewmoves.decide(board, jobs=1)


def beside_peer(program: str, deals: int) -> None:
    def compare(job: str, count: int, ours_s: float) -> None:
        peer_s = seconds_of(program, 1, count, 1000, "-l", "lg")
        row(job, count, ours_s, peer_s, ours_s / peer_s)

    header("Job", "Deals", "fewmoves s", "fc-solve s", "Ratio")
    boards = [fewmoves.deal(number) for number in range(1, deals + 1)]
    compare("The search, with its plans", deals, timed(win_all, boards)[1])
    with tempfile.TemporaryDirectory() as folder:
        batch = ["batch", f"1-{2 * deals}", "--decide", "--store", Path(folder, "store")]
        compare("`batch --decide`", 2 * deals, seconds_of(sys.executable, "-m", "fewmoves", *batch))


def beside_other(other_python: str) -> None:
    header("Cells", "Deals", "ms a call", "Mean length", "Other's ms", "Other's length", "Times")
    for rules, deals in CALLS:
        script = TIME_CALLS.format(rules=rules, deals=deals)
        (ours_s, our_length), (other_s, other_length) = (
            map(float, output_of([python, "-P", "-c", script]).split())
            for python in (sys.executable, other_python)
        )
        ours, other = (1000 * ours_s / deals, our_length), (1000 * other_s / deals, other_length)
        row(rules["cells"], deals, *ours, *other, other_s / ours_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", help="the path of freecell-solver-range-parallel-solve")
    parser.add_argument("--deals", type=int, default=20_000, help="the batch has twice as many")
    parser.add_argument("--other-python", help="the Python of another installation of fewmoves")
    options = parser.parse_args()
    if not (options.program or options.other_python):
        parser.error("give --program, --other-python or both")
    if options.program:
        beside_peer(options.program, options.deals)
    if options.other_python:
        beside_other(options.other_python)


if __name__ == "__main__":
    main()
