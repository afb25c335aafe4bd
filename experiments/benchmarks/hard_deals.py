"""Decides deals that are hard for other solvers. Every win is replayed, and every loss is checked.

The deals are from fc-solve's reports, and from Theodore Pringle's repositories.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import header, row, side_by_side, timed

import fewmoves

FOUR_CELL_LOSSES = [
    *(4260084873, 219837216, 2255988055, 7489392343, 1252215044),
    *(2901685480, 2902413565, 6687921694, 6825625742),
]
# An exact search can settle these too, though slowly.
EASIER_TWO_CELL_LOSSES = [891, 7214, 14445, 15957, 16462, 17184, 19678, 27799]
TWO_CELL_LOSSES = [
    *EASIER_TWO_CELL_LOSSES,
    *(982, 3129, 11266, 12038, 12064, 14790, 15804, 20792, 21779, 26124, 29577),
]
TWO_CELL_WINS = [
    *(5435, 6090, 7728, 9034, 13659, 13705, 14262),
    *(16322, 17684, 17760, 17880, 18446, 19671, 28188),
]
PYSOL_DEALS = [f"pysol{number}" for number in (277276971, 319377156, 435222738, 476765243)]


def decide_all(name: str, deals: list[int] | list[str], cells: int) -> None:
    boards = [fewmoves.deal(deal, cells=cells) for deal in deals]
    runs = [timed(fewmoves.decide, board, audit=True, time_limit_s=60) for board in boards]
    won = sum(bool(result.moves) for result, _ in runs)
    lost = sum(result.status == "unsolvable" and bool(result.audited) for result, _ in runs)
    seconds = [seconds for _, seconds in runs]
    row(name, len(deals), won, lost, sum(seconds), max(seconds))


def certify(deal: int, cells: int, path: Path) -> None:
    """Times the whole command, and then the check of its certificate."""
    words = ["solve", str(deal), "--cells", str(cells), "--certificate", str(path)]
    process = subprocess.Popen(
        [sys.executable, "-m", "fewmoves", *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    usage = os.wait4(process.pid, 0)[2]
    check, checking = timed(fewmoves.check_certificate, path)
    assert check.status == "unsolvable", deal
    seconds = usage.ru_utime + usage.ru_stime
    row(deal, cells, seconds, usage.ru_maxrss // 1024, checking, path.stat().st_size / 2**20)


def compare(other_python: str) -> None:
    """Times `decide` beside another installation's `solve(fast=True)`."""
    loop = f"for n in {EASIER_TWO_CELL_LOSSES}: assert fewmoves.%s.status == 'unsolvable'"
    calls = ["solve(fewmoves.deal(n, cells=2), fast=True)", "decide(fewmoves.deal(n, cells=2))"]
    pythons = [other_python, sys.executable]
    other_s, this_s = side_by_side(
        [
            [python, "-P", "-c", "import fewmoves\n" + loop % call]
            for python, call in zip(pythons, calls, strict=True)
        ]
    )
    print(f"Eight losses: {other_s:.1f} s and {this_s:.2f} s, or {other_s / this_s:.0f} times.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--three-cell-wins",
        type=Path,
        metavar="FILE",
        help="a list of deals; the first 100 are run",
    )
    parser.add_argument("--beside", metavar="PYTHON", help="another installation's interpreter")
    options = parser.parse_args()
    header("Deal", "Cells", "`solve --certificate` s", "MB", "`check` s", "File MB")
    with tempfile.TemporaryDirectory() as folder:
        for deal, cells in [(384243, 2), *((deal, 4) for deal in FOUR_CELL_LOSSES)]:
            certify(deal, cells, Path(folder, "proof"))
    print()
    header("Deals", "Count", "Won", "Lost", "Total s", "Slowest s")
    decide_all("Four-cell losses", FOUR_CELL_LOSSES, 4)
    decide_all("PySolFC's open deals", PYSOL_DEALS, 4)
    decide_all("Two-cell losses", TWO_CELL_LOSSES, 2)
    decide_all("Two-cell wins", TWO_CELL_WINS, 2)
    if options.three_cell_wins:
        deals = re.findall(r"\d+", options.three_cell_wins.read_text())[:100]
        decide_all("Three-cell wins", deals, 3)
    if options.beside:
        compare(options.beside)


if __name__ == "__main__":
    main()
