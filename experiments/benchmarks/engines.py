"""Which deals the `sat` or `cpsat` engine closes in a time limit, on two jobs.

The search supplies each optimum. Deals are tried in order of the states that the search needed,
which foretells a solver's time better than the gap between lattice bound and optimum does. Each run
has the machine to itself, and its seconds are those of the whole command.
"""

import argparse
import json
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import deal_numbers, header, output_of, pinned, row, timed, two_cores

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner.games import relaxation

# Quicker deals are mostly start-up, so they are not run again on one job.
_SLOW_S = 10


@dataclass
class Run:
    is_closed: bool
    seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f}" if self.is_closed else "open"


def run(python: str, optimum: int, *arguments: object, cores: list[int] | None = None) -> Run:
    """With a job on each of the cores."""
    cores = cores or two_cores()
    command = [python, "-P", "-m", "fewmoves", *arguments, "--jobs", len(cores), "--json"]
    start = time.monotonic()
    output, cpu_seconds = timed(output_of, [*pinned(cores), *map(str, command)])
    record = json.loads(output)
    assert record["lower_bound"] <= optimum <= record["upper_bound"], record
    return Run(record["status"] == "optimal", time.monotonic() - start, cpu_seconds)


def has_given_up(runs: dict[int, Run], patience: int) -> bool:
    return len(runs) >= patience and not any(r.is_closed for r in list(runs.values())[-patience:])


def easiest_first(deals: str) -> list[tuple[int, fewmoves.Result]]:
    results = {deal: fewmoves.solve(deal, state_limit=100_000) for deal in deal_numbers(deals)}
    proved = [(deal, result) for deal, result in results.items() if result.status == "optimal"]
    return sorted(proved, key=lambda pair: pair[1].states)


def measure(options: argparse.Namespace, certificate: Path) -> None:
    columns = ours, theirs, alone, checks = [dict[int, Run]() for _ in range(4)]
    titles = ["Two jobs s", "Other s", "One job s", "Check s", "CPU s", "Check CPU s"]
    header("Deal", "States", "Gap", *titles)
    for deal, known in easiest_first(options.deals)[: options.easiest]:
        optimum, limit = known.upper_bound, options.time_limit
        solve = ["solve", deal, "--engine", options.engine, "--time-limit", limit]
        if options.beside and not has_given_up(theirs, options.patience):
            theirs[deal] = run(options.beside, optimum, *solve)
        solve += ["--certificate", certificate] * options.check
        made = ours[deal] = run(sys.executable, optimum, *solve)
        if options.check and made.is_closed:
            checks[deal] = run(sys.executable, optimum, "check", certificate)
        if len(alone) < options.one_job and made.is_closed and made.seconds > _SLOW_S:
            # Virtual cores differ, so they take turns.
            core = two_cores()[len(alone) % 2]
            solve += ["--time-limit", 3 * limit]
            alone[deal] = run(sys.executable, optimum, *solve, cores=[core])
        times = [column.get(deal, "") for column in columns]
        cpu_times = [made.cpu_seconds, checks[deal].cpu_seconds if deal in checks else ""]
        gap = optimum - relaxation(Problem(fewmoves.deal(deal))).moves
        row(deal, known.states, gap, *times, *cpu_times)
        if has_given_up(ours, options.patience):
            break
    for name, runs in (("\nThis one", ours), ("The other", theirs)):
        print(f"{name} closed {sum(r.is_closed for r in runs.values())} of {len(runs)} tried.")
    if slow := [deal for deal in alone if alone[deal].seconds > 20]:
        gain = sum(alone[deal].seconds for deal in slow) / sum(ours[deal].seconds for deal in slow)
        print(f"Two jobs are {gain:.2f} times as fast on the {len(slow)} that take one over 20 s.")
    if checks:
        making = sum(ours[deal].cpu_seconds for deal in checks)
        checking = sum(check.cpu_seconds for check in checks.values())
        print(f"Checking took {checking:.0f} s of CPU time, and making {making:.0f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["sat", "cpsat"])
    parser.add_argument("--deals", default="1-100")
    parser.add_argument("--time-limit", type=float, default=120)
    parser.add_argument("--easiest", type=int, help="try only this many deals")
    parser.add_argument("--patience", type=int, default=3, help="stop at so many open in a row")
    parser.add_argument("--beside", metavar="PYTHON", help="another installation's interpreter")
    parser.add_argument("--one-job", type=int, default=0, help="slow deals to run on one job too")
    parser.add_argument("--check", action="store_true", help="make and check certificates")
    with tempfile.TemporaryDirectory() as folder:
        measure(parser.parse_args(), Path(folder, "certificate"))


if __name__ == "__main__":
    main()
