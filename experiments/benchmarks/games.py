"""Times FreeCell's relatives and the Worm Hole games, and Black Hole beside black-hole-solve."""

import argparse
import resource
from collections import Counter

from common import deal_numbers, header, output_of, row, timed

import fewmoves

DEALS = {
    **dict.fromkeys(["worm-hole", "unstable-worm-hole"], "1-1000"),
    **dict.fromkeys(["bakers", "seahaven", "eight-off"], "1-50"),
}


def compare_black_hole(program: str) -> None:
    ours = theirs = 0.0
    for number in range(1, 201):
        board = fewmoves.deal(number, game="black-hole")
        command = [program, "--game", "black_hole", "--rank-reach-prune", "-"]
        text, seconds = timed(output_of, command, fewmoves.format_board(board))
        result, our_seconds = timed(fewmoves.solve, board)
        assert fewmoves.verify_solution(board, text).valid == (result.status == "optimal")
        ours, theirs = ours + our_seconds, theirs + seconds
    print(f"Black Hole 1-200: {ours:.2f} s, and black-hole-solve {theirs:.2f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--black-hole-solve", metavar="PROGRAM", help="only compare with this")
    parser.add_argument("--only", nargs="*", help="the games to run")
    options = parser.parse_args()
    if options.black_hole_solve:
        compare_black_hole(options.black_hole_solve)
        return
    header("Game", "Deals", "Results", "Mean length", "Mean s", "Slowest s", "Peak MB so far")
    for game, deals in DEALS.items():
        if options.only and game not in options.only:
            continue
        boards = [fewmoves.deal(number, game=game) for number in deal_numbers(deals)]
        runs = [timed(fewmoves.solve, board, time_limit_s=60) for board in boards]
        counts = Counter(result.status for result, _ in runs)
        lengths = [result.upper_bound for result, _ in runs if result.upper_bound]
        seconds = [seconds for _, seconds in runs]
        row(
            game,
            deals,
            ", ".join(f"{count} {status}" for status, count in counts.items()),
            sum(lengths) / len(lengths),
            f"{sum(seconds) / len(runs):.3f}",
            max(seconds),
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        )


if __name__ == "__main__":
    main()
