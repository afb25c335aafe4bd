"""Klondike: compares our proofs with MinimalKlondike's, or `--fast` with the optimum.

    klondike.py peer --program "dotnet Klondike.dll"
    klondike.py fast

Each proof is a process of its own, on one thread. The net time leaves out what each program takes
for a deal that needs no search. MinimalKlondike sets up its tables for its limit of states, so the
memory that it needs is also given at its own rate, of 1 GB for 22 million of the states it used.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

from common import deal_numbers, header, row, timed

import fewmoves

PEER_MB_PER_STATE = 1024 / 22e6


class Proof(NamedTuple):
    is_settled: bool
    # None if no win was found.
    length: int | None
    seconds: float
    peak_mb: float
    needed_mb: float


def measured(command: list[str]) -> tuple[str, float, float]:
    """Returns a command's output, CPU seconds and peak memory in MB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def digits(board: fewmoves.Board) -> str:
    return fewmoves.format_board(board, "minimal-klondike").strip()


def our_proof(board: fewmoves.Board, options: argparse.Namespace) -> Proof:
    command = [sys.executable, "-m", "fewmoves", "solve", digits(board), "--game", "klondike"]
    flags = f"--draw {board.rules.draw} --jobs 1 --time-limit {options.time_limit} --json"
    output, seconds, peak_mb = measured(command + flags.split())
    result = json.loads(output)
    is_settled = result["status"] in ("optimal", "unsolvable")
    return Proof(is_settled, result["upper_bound"], seconds, peak_mb, peak_mb)


def peer_proof(board: fewmoves.Board, options: argparse.Namespace) -> Proof:
    flags = ["-D", str(board.rules.draw), "-S", str(options.peer_states), digits(board)]
    output, seconds, peak_mb = measured(shlex.split(options.program) + flags)
    found = re.search(r"Result: (\w+) Foundation: (\d+) Moves: (\d+) .* States: (\d+)", output)
    assert found, output
    length = int(found[3]) if found[2] == "52" else None
    needed_mb = int(found[4]) * PEER_MB_PER_STATE
    return Proof(found[1] in ("Minimal", "Impossible"), length, seconds, peak_mb, needed_mb)


def sorted_deal() -> fewmoves.Board:
    """A deal whose cards all go straight home."""
    board, cards = fewmoves.deal(1, game="klondike"), iter(range(51, -1, -1))
    columns = tuple(tuple(next(cards) for _ in column) for column in board.columns)
    return replace(board, columns=columns, stock=tuple(sorted(cards)))


def evidence(board: fewmoves.Board) -> str:
    """Solves the deal again with a certificate, and says whether that and the plan hold."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "certificate"
        result = fewmoves.solve(board, certificate=path)
        check = fewmoves.check_certificate(path)
    is_certified = check.valid and check.lower_bound == result.upper_bound
    words = f"our certificate {'checks' if is_certified else 'DOES NOT CHECK'}"
    if not result.moves:
        return words
    replays = fewmoves.verify_solution(board, " ".join(result.moves)).valid
    return f"{words}, and our plan {'replays' if replays else 'DOES NOT REPLAY'}"


def compare_with_peer(options: argparse.Namespace) -> None:
    solvers = {"fewmoves": our_proof, "MinimalKlondike": peer_proof}
    starts = [
        min(run(sorted_deal(), options).seconds for _ in range(3)) for run in solvers.values()
    ]
    notes = []
    header("Draw", "Solver", "Settled", "CPU s", "Net CPU s", "Peak MB", "Most MB needed")
    for draw in options.draws:
        boards = [fewmoves.deal(n, game="klondike", draw=draw) for n in deal_numbers(options.deals)]
        pairs = [[run(board, options) for run in solvers.values()] for board in boards]
        nets = []
        for name, start, proofs in zip(solvers, starts, zip(*pairs, strict=True), strict=True):
            settled = f"{sum(proof.is_settled for proof in proofs)} of {len(proofs)}"
            nets.append([max(0.01, proof.seconds - start) for proof in proofs])
            times = sum(proof.seconds for proof in proofs), sum(nets[-1])
            memory = max(p.peak_mb for p in proofs), max(p.needed_mb for p in proofs)
            row(draw, name, settled, *times, *map(round, memory))
        typical = geometric_mean(theirs / ours for ours, theirs in zip(*nets, strict=True))
        notes.append(
            f"Draw {draw}: the net times are as 1 to {sum(nets[1]) / sum(nets[0]):.1f} in all, "
            f"and 1 to {typical:.1f} by the geometric mean."
        )
        for board, (ours, theirs) in zip(boards, pairs, strict=True):
            if ours.is_settled and theirs.is_settled and ours.length != theirs.length:
                lengths = f"we give {ours.length} and it gives {theirs.length}"
                notes.append(f"On {board.name} {lengths}: {evidence(board)}.")
    print("", *notes, sep="\n")


def compare_fast(options: argparse.Namespace) -> None:
    header("Draw", "Optima", "Mean CPU s", "Longest", "Mean excess", "Largest", "Optimal")
    for draw in options.draws:
        times, excesses = [], []
        for number in deal_numbers(options.deals):
            board = fewmoves.deal(number, game="klondike", draw=draw)
            limits = {"jobs": 1, "time_limit_s": options.time_limit}
            fast, seconds = timed(fewmoves.solve, board, fast=True, **limits)
            times.append(seconds)
            if fast.moves and (best := fewmoves.solve(board, **limits)).status == "optimal":
                excesses.append(len(fast.moves) - len(best.moves))
        lengths = float(mean(excesses)), max(excesses), excesses.count(0)
        row(draw, f"{len(excesses)} of {len(times)}", mean(times), max(times), *lengths)


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("what", choices=["peer", "fast"])
    parser.add_argument("--deals", default="100001-100040")
    parser.add_argument("--draws", type=int, nargs="+", default=[1, 3])
    parser.add_argument("--time-limit", type=float, default=60, help="ours, in seconds")
    parser.add_argument("--program", default="dotnet Klondike.dll", help="MinimalKlondike")
    parser.add_argument("--peer-states", type=int, default=50_000_000, help="its limit")
    options = parser.parse_args()
    (compare_with_peer if options.what == "peer" else compare_fast)(options)


if __name__ == "__main__":
    main()
