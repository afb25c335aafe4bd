"""Times every feature beside another installation, such as a release, and beside peers.

The table is sorted by the gap: our CPU time over that of the faster rival. Jobs with no rival come
last. The installations run at once, one on each core, and in a full run they then change cores. A
command's time is all of it. A Python job's leaves out the start of the interpreter.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from common import header, pinned, row, two_cores

import fewmoves


class Job(NamedTuple):
    """`work`, the untimed `setup` and `peer` are Python or commands, as time_job.py takes them."""

    work: str
    # The numbers of deals in a quick run and in a full one. With 0 the job is left out.
    quick: int
    full: int
    setup: str = ""
    peer: str = ""


# Nothing was tuned on the deals from here on, and the published table has a plan for each.
FIRST_DEAL = 21_001

BOARDS = "write(f'{n}.board', format_board(n))"
HOLES = "write(f'{n}.board', format_board(deal(n, game='black-hole')))"
PLANS = "write(f'{n}.sol', ' '.join(published(n).moves))"
ALL_PLANS = "write('all.sol', f'{n}: ' + ' '.join(published(n).moves))"
IN_STANDARD = "format_solution(n, published(n).moves, 'standard').split()"
STANDARD_PLANS = f"write('all.standard', f'{{n}}: ' + ' '.join({IN_STANDARD}))"
CERTIFY = "solve(n, certificate=f'{n}.cert')"
CERTIFY_LOSS = "decide(deal(n, cells=1), certificate=f'{n}.loss')"
CERTIFY_BY_SAT = "solve(deal(n, ranks=7, columns=6), engine='sat', certificate=f'{n}.drat')"
BATCH = "fewmoves batch {deals} --decide --jobs 1 --store store"
TABLE = f"{BATCH}; fewmoves report store --table table.tsv"
RANGE_PEER = "freecell-solver-range-parallel-solve {first} {last} 1000 -l lg"
HOLE_PEER = "black-hole-solve --game black_hole --rank-reach-prune {n}.board"

JOBS = [
    # Solving.
    Job("solve(n)", 6, 30, peer="solver2 {n}"),
    Job("solve(n, metric='runs', time_limit_s=limit)", 2, 40),
    Job("solve(n, metric='player', time_limit_s=limit)", 1, 40),
    Job("solve(n, metric='player', autoplay='greedy', time_limit_s=limit)", 1, 6),
    Job("solve(n, constraints=Constraints(['QH']), time_limit_s=limit)", 2, 10),
    Job("solve(n, fast=True)", 15, 100),
    Job("solve(deal(n, ranks=5, columns=4))", 100, 1000),
    Job("solve(deal(n, ranks=7, columns=6), engine='sat')", 1, 5),
    Job("solve(deal(n, ranks=7, columns=6), engine='cpsat')", 0, 3),
    Job("bound(n)", 3, 15),
    Job("fewmoves solve 33", 2, 10),
    Job("fewmoves solve {deals} --fast --jobs 1", 10, 50),
    Job("fewmoves bound 33", 1, 5),
    # Deciding.
    Job("decide(n)", 100, 1000),
    *(Job(f"decide(deal(n, cells={cells}))", 15, 150) for cells in (3, 2, 1, 0)),
    Job("decide(n, fewest_cells=True)", 5, 40),
    Job("decide(deal(384243, cells=2))", 0, 1),
    Job("fewmoves decide {n}", 2, 10, BOARDS, "fc-solve -l lg {n}.board"),
    # Certificates.
    Job(CERTIFY, 3, 20),
    Job("check_certificate(f'{n}.cert')", 3, 20, CERTIFY),
    Job("solve(n, audit=True)", 2, 10),
    Job("solve(70, audit=True)", 0, 1),
    Job(CERTIFY_LOSS, 10, 100),
    Job("check_certificate(f'{n}.loss')", 0, 100, CERTIFY_LOSS),
    Job("check_certificate(f'{n}.drat')", 0, 3, CERTIFY_BY_SAT),
    Job("fewmoves solve {n} --certificate cert", 0, 3),
    Job("fewmoves check {n}.cert --jobs 1", 1, 3, CERTIFY),
    # Hints and analysis.
    Job("hint(n)", 2, 10),
    Job("hint(deal(n, ranks=9), all=True)", 2, 10),
    Job("analyze(n, published(n).moves)", 1, 5),
    Job("fewmoves hint 33", 1, 5),
    Job("fewmoves analyze {n} {n}.sol --html page.html --jobs 1", 0, 2, PLANS),
    # Other people's solutions.
    Job("verify_solution(n, Path(f'{n}.sol'))", 300, 2000, PLANS),
    Job("fewmoves verify {n} {n}.sol", 2, 10, PLANS),
    Job("fewmoves verify all.sol --gap --table", 1500, 10_000, ALL_PLANS),
    Job("fewmoves verify all.standard --json", 500, 3000, STANDARD_PLANS),
    Job("fewmoves verify all.sol --gap --jobs 1", 2, 10, ALL_PLANS),
    Job("fewmoves replay {n} {n}.sol --html page.html", 1, 5, PLANS),
    # Boards.
    Job("deal(n)", 2000, 10_000),
    Job("read_board(f'{n}.board')", 200, 1000, BOARDS),
    Job("format_board(n, 'pddl')", 100, 1000),
    Job("format_solution(n, published(n).moves)", 50, 500),
    Job("walk(deal(n))", 50, 300),
    Job("walk(deal(n), metric='player')", 20, 200),
    Job("walk(deal(n, game='spider'))", 20, 200),
    Job("explain_bound(n).bound", 20, 100),
    Job("explain_bound(n).lines()", 10, 50),
    Job("fewmoves show {n}", 2, 10),
    # Formulas.
    Job("write_formula('f.cnf', n, 80)", 1, 3),
    Job("build_model(deal(n, ranks=5, columns=4), 30)", 1, 5),
    Job("distances(deal(n, ranks=3, columns=4))", 2, 20),
    Job("distances(deal(n, ranks=4, columns=4))", 0, 1),
    Job("fewmoves encode {n} --horizon 80 --format wcnf --out f.wcnf", 0, 3),
    # Batches.
    Job(BATCH, 200, 2000, peer=RANGE_PEER),
    Job("fewmoves batch {deals} --fast --jobs 1 --store store", 0, 60),
    Job("fewmoves report store --csv all.csv", 50, 1000, BATCH),
    Job("fewmoves import table.tsv --store imported", 0, 1000, TABLE),
    # The other games.
    Job("solve(deal(n, game='black-hole'))", 20, 200, HOLES, HOLE_PEER),
    Job("solve(deal(n, game='spider', suits=1), fast=True)", 1, 5),
    Job("solve(deal(n, game='spider'), fast=True)", 0, 3),
    *(
        Job(f"{work}(deal(n, game={game!r}), time_limit_s=limit / 5)", quick, full)
        for game, rules in fewmoves.games().items()
        if game not in ("freecell", "black-hole", "spider") and rules["decks"] == 1
        for work, quick, full in (("decide", 0, 10), ("solve", 1, 3))
    ),
]
PEERS = [job.peer.split()[0] for job in JOBS if job.peer]
# The exit status of time_job.py for a feature that its installation does not have.
LACKS = 2
# Where bytecode is not written as it is needed, each start would otherwise compile the source.
COMPILE = """
import compileall, pathlib, fewmoves
package = pathlib.Path(fewmoves.__file__).parent
for folder in (package, *filter(pathlib.Path.is_symlink, package.iterdir())):
    compileall.compile_dir(folder, quiet=2)
"""


class FailedError(Exception):
    """A job gave no result, or one that contradicts the other installation's."""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    # For each result, the least and the most that its optimum can be.
    bounds: list[list[float]]


def run_at_once(pythons: list[str], cores: list[int], *works: str, **inputs) -> list[Cost | None]:
    """Has each installation do these in a new folder, and returns its cost of the last."""
    script, costs = Path(__file__).with_name("time_job.py"), []
    with ExitStack() as stack:
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in pythons]
        for work in filter(None, works):
            processes = [
                subprocess.Popen(
                    [*pinned([core]), python, "-P", script, work, json.dumps(inputs)],
                    cwd=folder,
                    stdout=subprocess.PIPE,
                )
                for python, core, folder in zip(pythons, cores, folders, strict=False)
            ]
            outputs = [process.communicate()[0] for process in processes]
            if processes[0].returncode or processes[-1].returncode not in (0, LACKS):
                raise FailedError(f"`{work}` failed")
            costs = [Cost(*json.loads(output)) if output else None for output in outputs]
    return costs


def measure(job: Job, options: argparse.Namespace) -> list[Cost | None]:
    """Returns the costs of this installation, the other, and the peer."""
    first, last = options.first, options.first + (job.quick if options.quick else job.full) - 1
    inputs = {"first": first, "last": last, "limit": 1 if options.quick else 10}
    pythons, cores = [sys.executable, *filter(None, [options.python])], two_cores()
    turns = [cores] if options.quick or not options.python else [cores, cores[::-1]]
    runs = [run_at_once(pythons, each, job.setup, job.work, **inputs) for each in turns]
    this, other, *_ = [
        costs[0] and costs[0]._replace(seconds=mean(cost.seconds for cost in costs))
        for costs in zip(*runs, strict=True)
    ] + [None]
    for ours, theirs in zip(this.bounds, other.bounds if other else [], strict=False):
        if ours[0] > theirs[1] or theirs[0] > ours[1]:
            raise FailedError(f"the answers to `{job.work}` differ")
    peer = None
    if program := options.peers.get(job.peer.partition(" ")[0]):
        [peer] = run_at_once(pythons[:1], cores, job.setup, job.peer, program=program, **inputs)
    return [this, other, peer]


def gap(this: Cost, *rivals: Cost | None) -> float:
    return max((this.seconds / rival.seconds for rival in rivals if rival), default=0.0)


def summary(cost: Cost | None) -> str:
    """The total length of the plans, and how many results have bounds that differ."""
    if not cost or not cost.bounds:
        return ""
    moves = sum(upper for _, upper in cost.bounds if upper < float("inf"))
    is_open = sum(lower < upper for lower, upper in cost.bounds)
    return f"{moves} ({is_open})" if is_open else str(moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", help="the other installation's interpreter")
    parser.add_argument("--quick", action="store_true", help="about one minute, and not ten")
    parser.add_argument("--only", default="", metavar="REGEX", help="the jobs that match it")
    parser.add_argument("--first", type=int, default=FIRST_DEAL, help="the deals follow from it")
    parser.add_argument("--deals", type=int, help="this many for each job")
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, metavar="PROGRAM", help="a peer to time too")
    options = parser.parse_args()
    # The jobs run in folders of their own.
    options.python = options.python and str(Path(options.python).absolute())
    given = {peer: Path(program) for peer in PEERS if (program := getattr(options, peer))}
    options.peers = {name: str(p.absolute() if p.exists() else p) for name, p in given.items()}
    os.environ.pop("PYTHONUNBUFFERED", None)
    for python in filter(None, [sys.executable, options.python]):
        subprocess.run([python, "-P", "-c", COMPILE], check=True)
    jobs = [job for job in JOBS if re.search(options.only, job.work)]
    if options.deals:
        jobs = [job._replace(quick=options.deals, full=options.deals) for job in jobs]
    rows, failures = [], []
    for job in jobs:
        if deals := job.quick if options.quick else job.full:
            print(job.work, file=sys.stderr)
            try:
                rows.append((job.work, deals, measure(job, options)))
            except FailedError as failure:
                failures.append(str(failure))
    header(
        *("Job", "Deals", "Gap", "This s", "Other s", "Peer s", "Speed-up"),
        *("This MB", "Other MB", "Peer MB", "This moves (open)", "Other moves (open)"),
    )
    for work, deals, costs in sorted(rows, key=lambda r: (-gap(*r[2]), -r[2][0].seconds)):
        this, other, _ = costs
        seconds = [f"{cost.seconds:.3f}" if cost else "" for cost in costs]
        memory = [f"{cost.peak_mb:.0f}" if cost else "" for cost in costs]
        if other and this.peak_mb > 1.1 * other.peak_mb:
            memory[0] = f"**{memory[0]}**"
        speed_up = other.seconds / this.seconds if other else ""
        lengths = summary(this), summary(other)
        row(f"`{work}`", deals, gap(*costs) or "", *seconds, speed_up, *memory, *lengths)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
