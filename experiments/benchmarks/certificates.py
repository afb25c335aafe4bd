"""What closed-set certificates cost to write and to check.

beside_release.py compares that with another installation.
"""

import argparse
import os
import resource
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import mean, median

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


def certify_klondike(numbers: list[int], draw: int, only_losses: bool, folder: str) -> None:
    """Allows 60 s and 4 GB to solve each deal with a certificate, and as much to check that."""
    header("Deal", "Claim", "Members", "Solve s", "Check s", "Peak MB so far")
    path, limits = Path(folder, "certificate"), {"time_limit_s": 60, "memory_limit_mb": 4096}
    boards = [fewmoves.deal(number, game="klondike", draw=draw) for number in numbers]
    if only_losses:
        boards = [board for board in boards if not fewmoves.decide(board, **limits).moves]
    sizes = []
    for board in boards:
        result, solve_s = timed(fewmoves.solve, board, certificate=path, jobs=1, **limits)
        outcome, check_s = timed(fewmoves.check_certificate, path, jobs=1, **limits)
        assert outcome.valid or outcome.stop_reason, board.name
        with zipfile.ZipFile(path) as archive:
            members = 1 + archive.getinfo("members.bin").file_size // 6
        claim = f"{result.status}, not certified"
        if outcome.status in ("optimal", "unsolvable"):
            claim = str(outcome.lower_bound or outcome.status)
            sizes.append(members)
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        row(board.name, claim, members, solve_s, check_s, peak_mb)
    print(f"Certified {len(sizes)} of {len(boards)}.")
    if sizes:
        print(f"Members: median {median(sizes):,.0f}, most {max(sizes):,}.")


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
    parser.add_argument("--klondike", type=int, metavar="DRAW", help="Klondike, with this draw")
    parser.add_argument("--losses", action="store_true", help="only Klondike's lost deals")
    options = parser.parse_args()
    numbers = deal_numbers(options.deals)
    if options.random is not None:
        numbers = random_deals(options.random)
    with tempfile.TemporaryDirectory() as folder:
        if options.klondike:
            certify_klondike(numbers, options.klondike, options.losses, folder)
        else:
            (compare_jobs if options.threads else certify_all)(numbers, folder)


if __name__ == "__main__":
    main()
