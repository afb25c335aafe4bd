"""Measures Spider's wins: how short they are, and how many deals get one.

Each deal has one job, and times are CPU time. The beam was fitted on deals from 1,000,001 on.
"""

import argparse
import json
import subprocess
import sys
from statistics import mean
from typing import NamedTuple

from common import deal_numbers, header, row

# Runs in either installation, and prints a line for each deal.
PLAY = """
import json, sys, time, fewmoves
function, suits, deals, options = json.load(sys.stdin)
fewmoves.decide(1)
for number in deals:
    board = fewmoves.deal(number, game="spider", suits=suits)
    started = time.process_time()
    result = getattr(fewmoves, function)(board, jobs=1, memory_limit_mb=4096, **options)
    print(json.dumps([number, result.upper_bound, time.process_time() - started, result.status]))
"""
# Two installations take turns of so many deals, so that a change of load hits both alike.
DEALS_PER_TURN = 10


class Played(NamedTuple):
    deal: int
    length: int | None
    seconds: float
    status: str


def play(
    python: str, function: str, suits: int, deals: list[int], **options: object
) -> list[Played]:
    task = json.dumps([function, suits, deals, options])
    lines = subprocess.check_output([python, "-P", "-c", PLAY], input=task, text=True)
    return [Played(*json.loads(line)) for line in lines.splitlines()]


def mean_length(games: list[Played]) -> float:
    return mean([float(game.length) for game in games if game.length] or [float("nan")])


def summary(games: list[Played]) -> tuple[int, float, float]:
    won = sum(game.length is not None for game in games)
    return won, mean_length(games), mean(game.seconds for game in games)


def fast(options: argparse.Namespace) -> None:
    """The means of both installations are over the deals that both won."""
    pythons = [sys.executable, *([options.other_python] if options.other_python else [])]
    others = ["Other won", "Other's length", "Other's s", "% shorter", "Time ratio"]
    header("Suits", "Deals", "Won", "Mean length", "Mean s", *others * (len(pythons) - 1))
    deals = deal_numbers(options.deals or "1-200")
    for suits in options.suits:
        sides: list[list[Played]] = [[] for _ in pythons]
        for start in range(0, len(deals), DEALS_PER_TURN):
            for python, games in zip(pythons, sides, strict=True):
                turn = deals[start : start + DEALS_PER_TURN]
                games += play(python, "solve", suits, turn, fast=True)
        unwon = {game.deal for games in sides for game in games if game.length is None}
        cells: list[float] = []
        for games in sides:
            won, _, seconds = summary(games)
            cells += [won, mean_length([game for game in games if game.deal not in unwon]), seconds]
        if options.other_python:
            cells += [100 * (1 - cells[1] / cells[4]), cells[2] / cells[5]]
        row(suits, len(deals), *cells)


def long(options: argparse.Namespace) -> None:
    header("Suits", "Deals", "Won", "Mean length", "Mean s")
    deals, seconds = deal_numbers(options.deals or "1-20"), options.seconds or 20
    for suits in options.suits:
        games = play(sys.executable, "solve", suits, deals, time_limit_s=seconds)
        row(suits, len(deals), *summary(games))


def wins(options: argparse.Namespace) -> None:
    header("Suits", "Deals", "Won", "Mean length", "Mean s", "Slowest s", "Not won")
    deals, seconds = deal_numbers(options.deals or "1-1000"), options.seconds or 60
    for suits in options.suits:
        games = play(sys.executable, "decide", suits, deals, time_limit_s=seconds)
        unwon = ", ".join(f"{game.deal} ({game.status})" for game in games if not game.length)
        slowest = max(game.seconds for game in games)
        row(suits, len(deals), *summary(games), slowest, unwon or "None")


def main() -> None:
    tables = {"fast": fast, "long": long, "wins": wins}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "table",
        choices=tables,
        help="fast: `solve --fast` on deals 1-200; long: `solve` for 20 s on deals 1-20; "
        "wins: `decide` for up to 60 s on deals 1-1000",
    )
    parser.add_argument("--deals", help="other deals, such as 1-10,14934")
    parser.add_argument("--seconds", type=float, help="another time limit, for long and wins")
    parser.add_argument("--suits", type=int, nargs="+", choices=(1, 2, 4), default=[4, 2, 1])
    parser.add_argument("--other-python", help="for fast: the Python of another installation")
    options = parser.parse_args()
    tables[options.table](options)


if __name__ == "__main__":
    main()
