"""`solve --each` with one job and two, its memory on a long input, and grading by the table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import header, pinned, row, side_by_side, two_cores

import fewmoves

_FEWMOVES = [sys.executable, "-m", "fewmoves"]


def filter_decks(folder: str, count: int, cores: list[int]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes, with a job on each of the cores.

    The hardest deck sets the peak, so a longer input repeats the same thousand.
    """
    decks = Path(folder, "decks")
    decks.write_text("".join(fewmoves.format_board(1 + n % 1000, "golf") for n in range(count)))
    command = [*_FEWMOVES, "solve", decks, "--each", "--fast", "--jobs", str(len(cores))]
    started = time.monotonic()
    process = subprocess.Popen([*pinned(cores), *command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def jobs(folder: str, cores: list[int]) -> None:
    header("Cores", "Wall s", "CPU s", "Peak MB")
    for some in ([cores[0]], [cores[1]], cores):
        row(some, *filter_decks(folder, 1000, some))


def memory(folder: str, cores: list[int]) -> None:
    header("Lines", "Peak MB")
    for count in (1000, 10_000):
        row(count, filter_decks(folder, count, cores)[-1])


def table(folder: str, cores: list[int]) -> None:
    solutions = Path(folder, "solutions")
    lines = (f"{n}: {' '.join(fewmoves.published(n).moves)}\n" for n in range(1, 1001))
    solutions.write_text("".join(lines))
    verify = [*_FEWMOVES, "verify", "1-1000", str(solutions)]
    plain, graded = side_by_side([verify, [*verify, "--gap", "--table"]])
    header("`verify` s", "With `--gap --table` s", "Ratio")
    row(plain, graded, graded / plain)


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (jobs, memory, table)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    name = parser.parse_args().benchmark
    with tempfile.TemporaryDirectory() as folder:
        benchmarks[name](folder, two_cores())


if __name__ == "__main__":
    main()
