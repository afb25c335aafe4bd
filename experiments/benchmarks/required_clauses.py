"""What `solve(require=...)` settles under rules of a user's own, and `distances`' speed.

The search gets whole deals under each of three rules. "Only kings fill a column" is also solved as
a rule of the game, and the two must agree. SAT gets smaller decks, on which one card must be home
before another. For each deal that pair is the first, in a seeded order, that lengthens the optimum.
"""

import argparse
import random
import statistics
from itertools import permutations

from common import deal_numbers, header, row, timed

import fewmoves

BELOW_KINGS = [rank + suit for rank in "A23456789TJQ" for suit in "CDHS"]


def home_before(first: str, second: str):
    def require(model):
        return [[-model.home(second, t), model.home(first, t)] for t in range(model.horizon + 1)]

    return require


def three_cells_from_move_20(model):
    return [[-model.cells_in_use(4, t)] for t in range(20, model.horizon + 1)]


def only_kings_fill(model):
    times = range(1, model.horizon + 1)
    return [
        [-model.moves(card, t), -model.on_floor(card, t)] for card in BELOW_KINGS for t in times
    ]


RULES = {
    "AC is not home unless 4D is": home_before("4D", "AC"),
    "From move 20 on, at most three cells are in use": three_cells_from_move_20,
    "Only kings fill a column": only_kings_fill,
}


def measure_search(deals: list[int], limits: dict[str, float]) -> None:
    plain = {deal: fewmoves.solve(deal).upper_bound for deal in deals}
    header("Rule", "Proved", "Open", "Moves added", "Median s", "Most s", "Most states")
    results = {}
    for name, require in RULES.items():
        runs = {deal: timed(fewmoves.solve, deal, require=require, **limits) for deal in deals}
        results[require] = {deal: result for deal, (result, _) in runs.items()}
        proved = [deal for deal in deals if runs[deal][0].status == "optimal"]
        added = [runs[deal][0].upper_bound - plain[deal] for deal in proved]
        seconds = [runs[deal][1] for deal in proved] or [0.0]
        row(
            name,
            len(proved),
            " ".join(str(deal) for deal in deals if deal not in proved) or "none",
            f"{min(added)} to {max(added)}" if added else "",
            statistics.median(seconds),
            max(seconds),
            f"{max((runs[deal][0].states for deal in proved), default=0):,}",
        )
    compare_with_the_game(results[only_kings_fill], limits)


def compare_with_the_game(by_clauses: dict[int, fewmoves.Result], limits: dict[str, float]) -> None:
    both, lost = 0, []
    for deal, ours in by_clauses.items():
        game = fewmoves.solve(fewmoves.deal(deal, fill="kings"), **limits)
        if game.status == "unsolvable":
            # No run under clauses can prove that, but it must not find a plan.
            assert ours.upper_bound is None, deal
            lost.append(deal)
        elif game.status == ours.status == "optimal":
            assert ours.upper_bound == game.upper_bound, deal
            both += 1
    print(f"\nThe optimum is that of `--fill kings` on all {both} deals that both prove.", end=" ")
    print(f"That game is lost on: {' '.join(map(str, lost)) or 'none'}.\n")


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


def measure_solver(ranks: int, columns: int, engine: str, limits: dict[str, float]) -> None:
    closed, shortfalls, times, deal = 0, [], [], 0
    while len(times) < 10:
        board = fewmoves.deal(deal := deal + 1, ranks=ranks, columns=columns)
        if not (found := binding_pair(board, deal)):
            continue
        *pair, length = found
        require = home_before(*pair)
        result, seconds = timed(fewmoves.solve, board, engine=engine, require=require, **limits)
        assert result.lower_bound <= length <= (result.upper_bound or length)
        closed += result.status == "optimal"
        shortfalls.append(length - result.lower_bound)
        times.append(seconds)
    row(ranks, columns, engine, closed, statistics.median(times), statistics.mean(shortfalls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-20", help="for the search")
    parser.add_argument("--sizes", help="measure a solver instead, on ranks x columns: 5x5,7x6")
    parser.add_argument("--engine", default="sat", help="the solver")
    parser.add_argument("--distances", action="store_true", help="time `distances` instead")
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--memory-limit", type=float, default=4096, help="in megabytes")
    options = parser.parse_args()
    limits = {"time_limit_s": options.time_limit, "memory_limit_mb": options.memory_limit}
    if options.distances:
        table, seconds = timed(fewmoves.distances, fewmoves.deal(1, ranks=5, columns=5, cells=2))
        print(f"distances: {len(table):,} positions in {seconds:.2f} s")
    elif options.sizes:
        header("Ranks", "Columns", "Engine", "Closed", "Median s", "Mean shortfall of the bound")
        for size in options.sizes.split(","):
            measure_solver(*map(int, size.split("x")), options.engine, limits)
    else:
        measure_search(deal_numbers(options.deals), limits)


if __name__ == "__main__":
    main()
