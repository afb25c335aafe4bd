"""Times the search for a first win, and a whole batch, beside fc-solve's range solver.

All times are CPU time. The search's weights were fitted on deals from 1,000,001 on.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from common import header, row, timed

import fewmoves
from fewmoves.cards.moves import spell_plan
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.quick import QuickSearch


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", required=True, help="the path of freecell-solver-range-parallel-solve"
    )
    parser.add_argument("--deals", type=int, default=20_000, help="the batch has twice as many")
    options = parser.parse_args()
    beside_peer(options.program, options.deals)


if __name__ == "__main__":
    main()
