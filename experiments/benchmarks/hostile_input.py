"""Times the readers on long runs of white space and separators, wherever they may stand."""

import argparse
import contextlib
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

from common import header, row, timed

import fewmoves
from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list

MAX_SECONDS_A_MEGABYTE = 1.0

RUNS = [
    *" \t\n\r,;|:-=_#/.\"'[](){<>\xa0\u0301\u200b",
    *(", ", " \n", ",\n", ":\n", " :", "- ", "-- ", " / ", "#\n", "[]", "-=", "=====\n"),
    # As many lines as a board may have.
    *(unit * 500 + "\n" for unit in ("  ", ", ", "- ", " :")),
    " " * 900 + "- " * 50 + "\n",
]
# What goes before the run, and after it.
BOARDS = [
    *(("", ""), ("", "x"), ("KS", "QS"), ("Freecells:", "KS"), ("Foundations: H-0", "x")),
    *(("col", "x"), ('{"columns":', "}")),
]
SOLUTIONS = [
    *(("", ""), ("", "x"), ("1", "x"), ("1a", "1b"), ("1:", "1a"), ("1, 2,", "x"), ("#1", "1a")),
    *(("1: 1a 1b\n", "x"), ("[(0,8)", "]"), ("-=-=-=\n", "1a"), ("AC out\n", "x")),
    *(("1|1a|6S|f|", "x"), ("Column 0 -> Column 1\n", "x"), ("1. 6S: column 1 to cell a", "x")),
]
READERS: dict[str, tuple[Callable[[Path], object], list[tuple[str, str]]]] = {
    "board": (fewmoves.read_board, BOARDS),
    "solution": (lambda path: fewmoves.verify_solution(1, path), SOLUTIONS),
    "many solutions": (lambda path: fewmoves.grade(path, deals="1-2"), SOLUTIONS[:8]),
    "list of deals": (lambda path: read_deal_list(str(path), make_rules()), BOARDS[:3]),
}


def read_or_refuse(reader: Callable[[Path], object], path: Path) -> None:
    with contextlib.suppress(fewmoves.InputError):
        reader(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=1, help="a board gets at most 1")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth input")
    options = parser.parse_args()
    header("Reader", "Inputs", "Mean s/MB", "Worst s/MB", "Worst input")
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for name, (reader, frames) in READERS.items():
            megabytes = min(options.megabytes, 1) if name == "board" else options.megabytes
            rates = {}
            for (before, after), run in list(product(frames, RUNS))[:: options.every]:
                count = (int(megabytes * 2**20) - 100) // len(run.encode())
                path.write_bytes((before + run * count + after).encode())
                seconds = timed(read_or_refuse, reader, path)[1]
                rates[before, run[-8:], after] = seconds / megabytes
            worst = max(rates, key=rates.__getitem__)
            row(name, len(rates), sum(rates.values()) / len(rates), rates[worst], f"`{worst}`")
            slowest = max(slowest, rates[worst])
    raise SystemExit(slowest > MAX_SECONDS_A_MEGABYTE)


if __name__ == "__main__":
    main()
