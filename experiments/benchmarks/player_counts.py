"""Measures the `player` and `runs` metrics, and the autoplay rules."""

import argparse
import statistics
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from common import deal_numbers, header, row, timed

import fewmoves

RULES = ("greedy", "horne", "raymond")


def proofs(options: argparse.Namespace) -> None:
    """How many deals are proved under each rule, within the time limit. Two run at a time."""
    header("Rule", "Proved", "Mean length", "Median s", "Widest gap left")
    for rule in options.rules.split(","):
        keywords = {"metric": "player", "autoplay": rule, "time_limit_s": options.time_limit}
        with ProcessPoolExecutor(2) as pool:
            runs = list(pool.map(partial(timed, fewmoves.solve, **keywords), options.deals))
        results = [result for result, _ in runs]
        row(
            rule,
            sum(result.status == "optimal" for result in results),
            statistics.fmean(result.upper_bound for result in results),
            statistics.median(seconds for _, seconds in runs),
            max(result.upper_bound - result.lower_bound for result in results),
        )


def notation(options: argparse.Namespace) -> None:
    """Solutions that are written for each rule replay under it; Horne's changes no optimum."""
    for deal in options.deals:
        by_cards = fewmoves.solve(deal, autoplay="horne")
        assert by_cards.upper_bound == fewmoves.published(deal).upper_bound, deal
        by_player = [fewmoves.solve(deal, metric="player", autoplay=r, fast=True) for r in RULES]
        for result in (by_cards, *by_player):
            counting = {"metric": result.metric, "autoplay": result.autoplay}
            text = fewmoves.format_solution(deal, result.moves, "standard", **counting)
            verdict = fewmoves.verify_solution(deal, text, **counting)
            assert verdict.valid, (deal, counting)
            assert len(verdict.moves) == result.upper_bound, (deal, counting)
    print(f"All {len(options.deals)} deals replay under each rule.")


def losses(options: argparse.Namespace) -> None:
    """The two deals that macroxue reports as lost under the greedy rule."""
    header("Deal", "Status", "States", "Seconds")
    for deal in (1941, 98714):
        result, seconds = timed(fewmoves.decide, deal, metric="player", autoplay="greedy")
        row(deal, result.status, result.states, seconds)


def catalogue(options: argparse.Namespace) -> None:
    """Grades a file of solutions, such as macroxue's solutions/block.1."""
    book, seconds = timed(fewmoves.grade, options.file, metric="player", gap=True)
    assert book.valid
    assert all(grade.result.status == "optimal" for grade in book.grades)
    header("Moves above the optimum", "Solutions")
    for gap, count in sorted(Counter(grade.gap for grade in book.grades).items()):
        row(gap, count)
    print(f"Mean optimum {statistics.fmean(g.result.upper_bound for g in book.grades):.2f}")
    print(f"{seconds:.0f} CPU seconds")


def certificates(options: argparse.Namespace) -> None:
    """Certifies and checks the `runs` optima."""
    header("Deal", "Optimum", "Solve and certify s", "Check s", "MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof")
        for deal in options.deals:
            result, making = timed(fewmoves.solve, deal, metric="runs", certificate=path)
            check, checking = timed(fewmoves.check_certificate, path)
            assert (check.status, check.lower_bound) == ("optimal", result.upper_bound), deal
            row(deal, check.lower_bound, making, checking, path.stat().st_size / 2**20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for work in (proofs, notation, losses, catalogue, certificates):
        command = commands.add_parser(work.__name__, help=work.__doc__)
        command.set_defaults(work=work)
        if work is catalogue:
            command.add_argument("file", type=Path)
        elif work is not losses:
            default = "1-30" if work is certificates else "1-100"
            command.add_argument("--deals", type=deal_numbers, default=default)
        if work is proofs:
            command.add_argument("--rules", default="greedy,horne")
            command.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    options.work(options)


if __name__ == "__main__":
    main()
