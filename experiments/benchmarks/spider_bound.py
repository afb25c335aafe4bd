"""Spider's lower bound before any search, with the charge for the stock and without."""

import argparse
from statistics import mean

from common import deal_numbers, header, row

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner.games import relaxation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-1000")
    numbers = deal_numbers(parser.parse_args().deals)
    header("Suits", "Mean bound", "Least", "Most", "Mean without `stock`")
    for suits in (1, 2, 4):
        problems = [Problem(fewmoves.deal(n, game="spider", suits=suits)) for n in numbers]
        bounds = [relaxation(problem).moves for problem in problems]
        plain = mean(relaxation(problem, frozenset(["stock"])).moves for problem in problems)
        row(suits, mean(bounds), min(bounds), max(bounds), plain)


if __name__ == "__main__":
    main()
