"""The CPU time of analysing fc-solve's solutions, beside solving each position separately.

Both kinds of work share all the cores, and every step is compared with its separate solve.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate

from common import deal_numbers, header, output_of, row, timed

import fewmoves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-20")
    options = parser.parse_args()
    header("Deal", "Moves", "Gap", "Analysis s", "Separately s", "Ratio")
    totals = [0.0, 0.0]
    with ProcessPoolExecutor() as pool:
        work = {}
        for number in deal_numbers(options.deals):
            board = fewmoves.deal(number)
            text = output_of(["fc-solve", "-l", "lg", "-m", "-snx"], fewmoves.format_board(board))
            moves = fewmoves.verify_solution(board, text).moves
            positions = accumulate(moves, fewmoves.Board.play, initial=board)
            work[number] = [
                pool.submit(timed, fewmoves.analyze, board, text),
                *(pool.submit(timed, fewmoves.solve, position) for position in positions),
            ]
        for number, futures in work.items():
            (analysis, together), *solves = (future.result() for future in futures)
            for step, (result, _) in zip([analysis, *analysis.steps], solves, strict=True):
                assert (step.status, step.upper_bound) == ("optimal", result.upper_bound), number
            apart = sum(seconds for _, seconds in solves)
            row(number, len(analysis.steps), analysis.gap, together, apart, together / apart)
            totals = [totals[0] + together, totals[1] + apart]
    row("All", "", "", *totals, totals[0] / totals[1])


if __name__ == "__main__":
    main()
