"""Does one job of beside_release.py, in the installation that runs it, and prints its cost.

A job is a Python expression of the deal's number `n` and the seconds `limit`, which may use the
public names of fewmoves and the functions here. Or it is a list of commands, parted by semicolons.
Those run once if they are for all the deals, or a file or store of them, and else for each `{n}`.
"""

import json
import math
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

# The exit status if this installation does not have the feature.
LACKS = 2


def write(name: str, line: str) -> None:
    with open(name, "a") as file:
        print(line, file=file)


def walk(board, **counting) -> None:
    """Makes up to a hundred random moves."""
    generator = random.Random(1)
    for _ in range(100):
        if not (moves := board.legal_moves(**counting)):
            return
        board = board.play(generator.choice(moves), **counting)


def bounds_of(result) -> list[float] | None:
    if getattr(result, "status", None) == "unsolvable":
        return [math.inf, math.inf]
    if hasattr(result, "upper_bound"):
        return [result.lower_bound or 0, result.upper_bound or math.inf]
    return None


def time_python(work: str, first: int, last: int, limit: float, **_) -> list:
    import fewmoves

    used = set(re.findall(r"\w+", work)).intersection(fewmoves.__all__)
    names = globals() | {name: getattr(fewmoves, name) for name in used} | {"limit": limit}
    job = eval(f"lambda n: {work}", names)
    # These load what most jobs would otherwise load on their first deal.
    fewmoves.solve(33)
    fewmoves.decide(fewmoves.deal("pysol40000", ranks=5, cells=0))
    if "published" in used:
        fewmoves.published(1)
    started = time.process_time() + sum(os.times()[2:4])
    try:
        bounds = [bounds_of(job(number)) for number in range(first, last + 1)]
    except (fewmoves.InputError, NameError) as error:
        print(f"  {sys.executable}: {error}"[:160], file=sys.stderr)
        sys.exit(LACKS)
    seconds = time.process_time() + sum(os.times()[2:4]) - started
    # getrusage would report the peak of the parent process, which a child inherits.
    peak_kb = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return [seconds, peak_kb / 1024, [*filter(None, bounds)]]


def time_commands(work: str, first: int, last: int, program: str | None = None, **_) -> list:
    seconds = peak_kb = 0
    is_whole = re.search(r"{deals}|{first}|all\.|store", work)
    for number in [first] if is_whole else range(first, last + 1):
        line = work.format(n=number, first=first, last=last, deals=f"{first}-{last}")
        for command in line.split(";"):
            start = [program] if program else [sys.executable, "-P", "-m", "fewmoves"]
            process = subprocess.Popen([*start, *command.split()[1:]], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            # A peer may give up. Ours exits with 2 for an option that it does not have.
            if status and not program:
                sys.exit(os.waitstatus_to_exitcode(status))
            seconds += usage.ru_utime + usage.ru_stime
            peak_kb = max(peak_kb, usage.ru_maxrss)
    return [seconds, peak_kb / 1024, []]


if __name__ == "__main__":
    work, inputs = sys.argv[1], json.loads(sys.argv[2])
    timer = time_python if re.match(r"\w+\(", work) else time_commands
    print(json.dumps(timer(work, **inputs)))
