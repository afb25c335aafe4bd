"""The planning competitions' FreeCell tasks, beside an optimal planner.

FOLDER has domain.pddl and the tasks, as in github.com/aibasel/downward-benchmarks. Each task is
solved by one command of ours and one of the planner's, on the same core, and two tasks run at once.
"""

import argparse
import os
import queue
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from common import header, pinned, row, two_cores

import fewmoves

_OURS = [sys.executable, "-m", "fewmoves"]


class Outcome(NamedTuple):
    length: int
    seconds: float
    peer_length: int | None
    peer_seconds: float


def cpu_seconds_of(command: list[str], core: int, **options: object) -> float:
    process = subprocess.Popen([*pinned([core]), *command], stderr=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    # Only a proof of the optimum ends our command with 0. The planner may run out of time.
    assert status == 0 or command[:3] != _OURS, command
    return usage.ru_utime + usage.ru_stime


def length_of(task: Path, plan: Path) -> int | None:
    if not plan.exists():
        return None
    verdict = fewmoves.verify_solution(fewmoves.read_board(task), plan)
    assert verdict.valid, (task, verdict.reason)
    return len(verdict.moves)


def compare(task: Path, options: argparse.Namespace, core: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs, domain = Path(folder, "ours"), Path(folder, "plan"), task.with_stem("domain")
        with ours.open("w") as file:
            solve = [*_OURS, "solve", str(task), "--format", "pddl"]
            seconds = cpu_seconds_of(solve, core, stdout=file)
        if options.validator:
            our_domain = Path(folder, "domain.pddl")
            our_domain.write_text(fewmoves.format_board(fewmoves.read_board(task), "pddl-domain"))
            for rules in (domain, our_domain):
                subprocess.run(
                    [options.validator, rules, task, ours], check=True, capture_output=True
                )
        peer_seconds = 0.0
        if options.planner:
            command = shlex.split(options.planner.format(domain=domain, task=task, plan=theirs))
            peer_seconds = cpu_seconds_of(command, core, stdout=subprocess.DEVNULL, cwd=folder)
        return Outcome(length_of(task, ours), seconds, length_of(task, theirs), peer_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--planner", help="a command with {domain}, {task} and {plan}, and its limit"
    )
    parser.add_argument("--validator", metavar="PROGRAM", help="VAL's Validate")
    options = parser.parse_args()
    tasks = sorted(
        set(options.folder.resolve().glob("*.pddl")) - {options.folder.resolve() / "domain.pddl"}
    )
    cores = queue.SimpleQueue()
    for core in two_cores():
        cores.put(core)

    def on_a_free_core(task: Path) -> Outcome:
        core = cores.get()
        try:
            return compare(task, options, core)
        finally:
            cores.put(core)

    header("Task", "Optimum", "CPU s", "Planner's length", "Planner's CPU s")
    with ThreadPoolExecutor(cores.qsize()) as pool:
        outcomes = list(pool.map(on_a_free_core, tasks))
    for task, outcome in zip(tasks, outcomes, strict=True):
        assert outcome.peer_length in (None, outcome.length), task
        row(task.stem, *outcome)
    both = [outcome for outcome in outcomes if outcome.peer_length]
    for name, some in (("All", outcomes), ("Those that the planner solved", both)):
        seconds = (sum(o.seconds for o in some), sum(o.peer_seconds for o in some))
        row(name, len(some), seconds[0], "", seconds[1])


if __name__ == "__main__":
    main()
