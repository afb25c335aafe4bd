"""What closed-set certificates cost to write and to check.

beside_release.py compares that with another installation.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path
from statistics import mean

from common import deal_numbers, header, random_deals, row, timed, two_cores

import fewmoves


def certify_all(numbers: list[int], folder: str) -> None:
    header("Deal", "Claim", "Solve s", "Check s", "File MB", "Peak MB so far")
    path = Path(folder, "certificate")
    for number in numbers:
        result, solve_s = timed(fewmoves.solve, number, engine="search", certificate=path)
        outcome, check_s = timed(fewmoves.check_certificate, path)
        assert outcome.status == result.status in ("optimal", "unsolvable"), number
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        claim = outcome.lower_bound or outcome.status
        row(number, claim, solve_s, check_s, path.stat().st_size / 2**20, peak_mb)


def compare_jobs(numbers: list[int], folder: str) -> None:
    """Wall seconds with one job and with two. Virtual cores differ, so one job runs on each."""
    pair, path = two_cores(), Path(folder, "certificate")

    def seconds(cores: list[int]) -> tuple[float, float]:
        os.sched_setaffinity(0, cores)
        solve_s = check_s = 0.0
        for number in numbers:
            started = time.monotonic()
            assert fewmoves.solve(number, certificate=path, jobs=len(cores)).certified
            solved = time.monotonic()
            assert fewmoves.check_certificate(path, jobs=len(cores)).status == "optimal"
            solve_s += solved - started
            check_s += time.monotonic() - solved
        return solve_s, check_s

    runs = [(seconds([core]), seconds(pair)) for core in pair]
    header("Job", "One job s", "Two jobs s", "Speed-up")
    for index, name in enumerate(["`solve --certificate`", "`check`"]):
        one_s = mean(one[index] for one, _ in runs)
        two_s = mean(two[index] for _, two in runs)
        row(name, one_s, two_s, one_s / two_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", action="store_true", help="compare one job with two")
    parser.add_argument("--deals", default="1-30")
    parser.add_argument("--random", type=int, metavar="SEED", help="20 random deals instead")
    options = parser.parse_args()
    numbers = deal_numbers(options.deals)
    if options.random is not None:
        numbers = random_deals(options.random)
    with tempfile.TemporaryDirectory() as folder:
        (compare_jobs if options.threads else certify_all)(numbers, folder)


if __name__ == "__main__":
    main()
