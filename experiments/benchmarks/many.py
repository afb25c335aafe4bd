"""`solve --each` with one job and two, its memory on a long input, and grading by the table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import header, pinned, row, two_cores

import fewmoves

_FEWMOVES = [sys.executable, "-m", "fewmoves"]


def filter_decks(folder: str, count: int, cores: list[int]) -> tuple[float, float, float]:
    """Measures `solve --each`, with a job on each of the cores.

    The hardest deck sets the peak, so a longer input repeats the same thousand.
    """
    decks = Path(folder, "decks")
    decks.write_text("".join(fewmoves.format_board(1 + n % 1000, "golf") for n in range(count)))
    command = [*_FEWMOVES, "solve", decks, "--each", "--fast", "--jobs", str(len(cores))]
    return measure([*pinned(cores), *command])


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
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
    """Grades solutions of 30,000 deals by the published table, and then ten of each."""
    solutions = Path(folder, "solutions")
    header("Solutions", "CPU s", "Peak MB")
    for copies in (1, 10):
        # Written by another process, since a child's peak memory starts from this one's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_solutions, solutions, copies).result()
        command = [*_FEWMOVES, "verify", solutions, "--gap", "--table"]
        row(30_000 * copies, *measure([*pinned(cores[:1]), *command])[1:])


def write_solutions(path: Path, copies: int) -> None:
    results = {deal: fewmoves.published(deal) for deal in range(1, 30_002) if deal != 11982}
    path.write_text(copies * "".join(f"{n}: {' '.join(r.moves)}\n" for n, r in results.items()))


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (jobs, memory, table)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    name = parser.parse_args().benchmark
    with tempfile.TemporaryDirectory() as folder:
        benchmarks[name](folder, two_cores())


if __name__ == "__main__":
    main()
