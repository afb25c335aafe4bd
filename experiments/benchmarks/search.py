"""Benchmarks of the compiled search that need no peer."""

import argparse
import os
import resource
import runpy
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from common import deal_numbers, header, pinned, row, table_sample, timed, two_cores

import fewmoves
from fewmoves.planner import _kernel

KNOWN = runpy.run_path(str(Path(__file__).parents[2] / "tests/oracles/known.py"))
SIDE_CONSTRAINTS = {
    "--never-in-cell QH": fewmoves.Constraints(never_in_cell=["QH"]),
    "--home-before 5H,2S": fewmoves.Constraints(home_before=[("5H", "2S")]),
    "--max-cell-moves 7": fewmoves.Constraints(max_cell_moves=7),
}


def optima(numbers: list[int]) -> None:
    """Proves each deal, and compares with the published optimum."""
    runs = [timed(fewmoves.solve, number) for number in numbers]
    for number, (result, _) in zip(numbers, runs, strict=True):
        assert (result.status, result.upper_bound) == ("optimal", KNOWN["OPTIMA"][number]), number
    seconds = sorted(seconds for _, seconds in runs)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    header("Deals", "CPU s", "Median s", "Slowest s", "Peak MB of the process")
    row(len(runs), sum(seconds), seconds[len(runs) // 2], seconds[-1], peak_mb)


def table(size: int, seed: int) -> None:
    """Proves random deals again, and compares with the published table."""
    seconds = []
    for number, length in table_sample(size, seed).items():
        result, spent = timed(fewmoves.solve, number)
        assert (result.status, result.upper_bound) == ("optimal", length), number
        seconds.append(spent)
    percentile = dict(enumerate(statistics.quantiles(seconds, n=100, method="inclusive"), start=1))
    header("Deals that agree", "CPU s", "Median s", "90th percentile s", "99th s", "Slowest s")
    row(size, sum(seconds), f"{percentile[50]:.3f}", percentile[90], percentile[99], max(seconds))


def fast(size: int, seed: int) -> None:
    """How far --fast is above the optimum, on random deals of the published table."""
    optima = table_sample(size, seed)
    runs = [timed(fewmoves.solve, number, fast=True) for number in optima]
    excess = [r.upper_bound - length for length, (r, _) in zip(optima.values(), runs, strict=True)]
    header("Deals", "Mean excess", "Optimal", "Mean CPU ms")
    row(size, f"{sum(excess) / size:.3f}", excess.count(0), 1000 * sum(s for _, s in runs) / size)


def constraints(numbers: list[int]) -> None:
    """Deals settled in 20 s each under a side constraint. It binds if it changes the optimum."""
    header("Constraint", "Settled", "Binds on", "Median s", "Slowest s", "Open")
    for name, side in SIDE_CONSTRAINTS.items():
        runs = {n: timed(fewmoves.solve, n, constraints=side, time_limit_s=20) for n in numbers}
        results = {number: result for number, (result, _) in runs.items()}
        unsettled = [n for n, r in results.items() if r.status not in ("optimal", "unsolvable")]
        binding = sum(
            r.lower_bound != KNOWN["OPTIMA"][n] for n, r in results.items() if n not in unsettled
        )
        seconds = [seconds for _, seconds in runs.values()]
        settled = len(numbers) - len(unsettled)
        row(name, settled, binding, statistics.median(seconds), max(seconds), unsettled or "")


def threads(numbers: list[int]) -> None:
    """Mean wall time with one job and with two. Virtual cores differ, so one job runs on each."""
    pair = two_cores()

    def seconds(number: int, cores: list[int]) -> float:
        os.sched_setaffinity(0, cores)
        started = time.monotonic()
        assert fewmoves.solve(number, jobs=len(cores)).status == "optimal"
        return time.monotonic() - started

    header("Deal", "One job s", "Two jobs s", "Speed-up")
    for number in numbers:
        times = [(seconds(number, [core]), seconds(number, pair)) for core in 2 * pair]
        one, two = map(statistics.mean, zip(*times, strict=True))
        row(number, one, two, one / two)


def busy(numbers: list[int]) -> None:
    """Wall time of `decide` with two cells, while another process keeps each core busy."""
    pair = two_cores()
    os.sched_setaffinity(0, pair)

    def seconds(number: int, jobs: int) -> float:
        started = time.monotonic()
        assert fewmoves.decide(fewmoves.deal(number, cells=2), jobs=jobs).is_complete
        return time.monotonic() - started

    header("Deal", "One job s", "Two jobs s")
    with ExitStack() as stack:
        for core in pair:
            loop = [*pinned([core]), sys.executable, "-c", "while True: pass"]
            stack.callback(stack.enter_context(subprocess.Popen(loop)).kill)
        for number in numbers:
            row(number, seconds(number, 1), seconds(number, 2))


def runs(numbers: list[int]) -> None:
    """The runs metric, beside Paul and Helmert's lengths."""
    header("Deal", "Paul and Helmert", "Ours", "Status", "CPU s")
    for number in numbers:
        result, seconds = timed(fewmoves.solve, number, metric="runs")
        row(number, KNOWN["RUN_OPTIMA"].get(number), result.upper_bound, result.status, seconds)


def memory(numbers: list[int]) -> None:
    """The peak of the whole process, on deals that need more than the limit."""
    header("Deal", "Limit MB", "Jobs", "Peak MB", "Peak over limit")
    for number, limit_mb, jobs in product(numbers, (80, 140), (1, 2, 8, 48, 64)):
        options = ["solve", number, "--memory-limit", limit_mb, "--jobs", jobs]
        peak_mb = command_peak_mb([sys.executable, "-m", "fewmoves", *map(str, options)])
        row(number, limit_mb, jobs, peak_mb, peak_mb / limit_mb)


def command_peak_mb(command: list[str]) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def reductions(numbers: list[int]) -> None:
    """What each reduction is worth. Without the lattice bound whole deals are out of reach.

    `useful_cards` is measured under the `runs` metric, since `cards` does not use it.
    """
    header("Switched off", "States", "CPU s")
    names = sorted(set(_kernel.FREECELL_REDUCTIONS) - {"lattice", "useful_cards"})
    trials = [("cards", name) for name in [None, *names]]
    for metric, without in [*trials, ("runs", None), ("runs", "useful_cards")]:
        done = [timed(fewmoves.solve, number, metric=metric, without=without) for number in numbers]
        name = f"{without or 'nothing'}{', under runs' if metric == 'runs' else ''}"
        row(name, sum(result.states for result, _ in done), sum(seconds for _, seconds in done))


BENCHMARKS = {
    optima: "1-100",
    constraints: "1-20",
    threads: "39,49,70",
    busy: "982,384243",
    runs: "1-10",
    memory: "70",
    reductions: "10-20",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for benchmark, deals in BENCHMARKS.items():
        command = commands.add_parser(benchmark.__name__, help=benchmark.__doc__)
        command.add_argument("--deals", default=deals)
        command.set_defaults(run=lambda given, on=benchmark: on(deal_numbers(given.deals)))
    for benchmark in (fast, table):
        command = commands.add_parser(benchmark.__name__, help=benchmark.__doc__)
        command.add_argument("--size", type=int, default=1000)
        command.add_argument("--seed", type=int, default=1)
        command.set_defaults(run=lambda given, on=benchmark: on(given.size, given.seed))
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
