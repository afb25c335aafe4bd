"""The CPU time of this fewmoves beside another installation's, such as a release's.

Both run at once, one on each core, and then change cores.
"""

import argparse
import os
import subprocess
import sys

from common import deal_numbers, header, row

_SOLVE = "import sys, fewmoves; [fewmoves.solve(int(number)) for number in sys.argv[1:]]"


def side_by_side(commands: list[list[str]]) -> list[float]:
    """The CPU seconds of each of two commands, as a mean over the two cores."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    seconds = [0.0, 0.0]
    for order in (cores, cores[::-1]):
        processes = []
        for command, core in zip(commands, order, strict=True):
            processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            os.sched_setaffinity(processes[-1].pid, [core])
        for index, process in enumerate(processes):
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, process.args
            seconds[index] += (usage.ru_utime + usage.ru_stime) / 2
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("--deals", default="1-30")
    options = parser.parse_args()
    header("Job", "Other s", "This s", "Ratio")
    for name, arguments, repeats in [
        (f"Deals {options.deals}", ["-c", _SOLVE, *map(str, deal_numbers(options.deals))], 1),
        ("`--help`", ["-m", "fewmoves", "--help"], 10),
    ]:
        commands = [[python, "-P", *arguments] for python in (options.python, sys.executable)]
        runs = [side_by_side(commands) for _ in range(repeats)]
        other, this = (sum(times) / repeats for times in zip(*runs, strict=True))
        row(name, f"{other:.3f}", f"{this:.3f}", this / other)


if __name__ == "__main__":
    main()
