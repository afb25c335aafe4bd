"""How large a deck `solve(require=...)` settles under a clause that binds, and `distances`' speed.

The clause is that one card must be home before another. For each deal the pair is the first, in a
seeded order, that lengthens the optimum; the search's `home_before` says which, and by how much.
"""

import argparse
import random
import statistics
from itertools import permutations

from common import header, row, timed

import fewmoves


def binding_pair(board: fewmoves.Board, seed: int) -> tuple[str, str, int] | None:
    free = fewmoves.solve(board).upper_bound
    cards = [card for column in board.to_dict()["columns"] for card in column]
    pairs = [(a, b) for a, b in permutations(cards, 2) if a[1] != b[1]]
    for pair in random.Random(seed).sample(pairs, 100):
        constraints = fewmoves.Constraints(home_before=[pair])
        length = fewmoves.solve(board, constraints=constraints, state_limit=10**6)
        if free and length.status == "optimal" and length.upper_bound > free:
            return *pair, length.upper_bound
    return None


def measure(ranks: int, columns: int, engine: str, options: argparse.Namespace) -> None:
    closed, shortfalls, times, deal = 0, [], [], 0
    while len(times) < options.deals:
        board = fewmoves.deal(deal := deal + 1, ranks=ranks, columns=columns)
        if not (found := binding_pair(board, deal)):
            continue
        first, second, length = found

        def require(model, first=first, second=second):
            times = range(model.horizon + 1)
            return [[-model.home(second, t), model.home(first, t)] for t in times]

        limits = {"time_limit_s": options.time_limit}
        result, seconds = timed(fewmoves.solve, board, engine=engine, require=require, **limits)
        assert result.lower_bound <= length <= (result.upper_bound or length)
        closed += result.status == "optimal"
        shortfalls.append(length - result.lower_bound)
        times.append(seconds)
    row(ranks, columns, engine, closed, statistics.median(times), statistics.mean(shortfalls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="5x5,7x6,9x7,11x8,13x8", help="ranks x columns")
    parser.add_argument("--engine", default="sat")
    parser.add_argument("--deals", type=int, default=10)
    parser.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    table, seconds = timed(fewmoves.distances, fewmoves.deal(1, ranks=5, columns=5, cells=2))
    print(f"distances: {len(table):,} positions in {seconds:.2f} s\n")
    header("Ranks", "Columns", "Engine", "Closed", "Median s", "Mean shortfall of the bound")
    for size in options.sizes.split(","):
        measure(*map(int, size.split("x")), options.engine, options)


if __name__ == "__main__":
    main()
