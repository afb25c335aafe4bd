"""Our CPU time and peak memory beside `solver2` of github.com/pirorikinn39/FreeCell_Solver.

Both programs solve each deal on each of two cores, and the times are means over the cores.
"""

import argparse
import os
import statistics
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

from common import deal_numbers, header, random_deals, row, timed, two_cores

import fewmoves

# getrusage would report the peak of the parent process, which a child inherits.
_MEMORY_PROBE = """
import re, sys, fewmoves
def peak_mb():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
idle = peak_mb()
assert fewmoves.solve(int(sys.argv[1])).status == "optimal"
print(peak_mb() - idle)
"""


class Costs(NamedTuple):
    peer_s: float
    proof_s: float
    fast_s: float
    peer_mb: float


def run_peer(program: str, number: int) -> tuple[int, float, float]:
    """The length, CPU seconds and peak megabytes."""
    with subprocess.Popen([program, str(number)], stdout=subprocess.PIPE, text=True) as process:
        length = int(process.stdout.read().split(",")[1])
        usage = os.wait4(process.pid, 0)[2]
    return length, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def our_peak_mb(number: int) -> float:
    """In a fresh interpreter, less what that takes when idle."""
    return float(subprocess.check_output([sys.executable, "-c", _MEMORY_PROBE, str(number)]))


def measure(program: str, core: int, numbers: list[int]) -> dict[int, Costs]:
    os.sched_setaffinity(0, [core])
    costs = {}
    for number in numbers:
        length, peer_s, peer_mb = run_peer(program, number)
        result, proof_s = timed(fewmoves.solve, number, jobs=1)
        assert (result.status, result.upper_bound) == ("optimal", length), number
        costs[number] = Costs(peer_s, proof_s, timed(fewmoves.solve, number, fast=True)[1], peer_mb)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver2", help="the peer's program")
    parser.add_argument("--deals", default="1-30")
    parser.add_argument("--random", type=int, metavar="SEED", help="20 random deals instead")
    parser.add_argument("--memory", default="1,5,9", help="the deals whose memory is compared")
    options = parser.parse_args()
    numbers = deal_numbers(options.deals)
    if options.random is not None:
        numbers = random_deals(options.random)
    with ProcessPoolExecutor(2) as pool:
        # In opposite orders, so that the two peers do not need their most memory at once.
        orders = numbers, numbers[::-1]
        first, second = pool.map(partial(measure, options.solver2), two_cores(), orders)
    means = {n: Costs(*map(statistics.mean, zip(first[n], second[n], strict=True))) for n in first}
    header("Deal", "solver2 s", "Proof s", "Ratio", "--fast s", "solver2 MB", "Our MB")
    for number, (peer_s, proof_s, fast_s, peer_mb) in means.items():
        memory = (peer_mb, our_peak_mb(number)) if number in deal_numbers(options.memory) else "  "
        row(number, peer_s, proof_s, peer_s / proof_s, fast_s, *memory)
    peer_s, proof_s, fast_s, _ = map(sum, zip(*means.values(), strict=True))
    row("All", peer_s, proof_s, peer_s / proof_s, fast_s, "", "")


if __name__ == "__main__":
    main()
