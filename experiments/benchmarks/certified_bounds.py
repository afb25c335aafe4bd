"""The bounds that `bound --engine sat --certificate` reaches, and what checking them costs."""

import argparse
import tempfile
from pathlib import Path

from common import deal_numbers, header, row, timed

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner.games import relaxation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-20")
    parser.add_argument("--time-limit", type=float, default=10)
    options = parser.parse_args()
    header("Deal", "Lattice bound", "Checked bound", "Solve s", "Check s", "File MB")
    gains = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "certificate")
        for number in deal_numbers(options.deals):
            limits = {"engine": "sat", "certificate": path, "time_limit_s": options.time_limit}
            solve_s = timed(fewmoves.bound, number, **limits)[1]
            outcome, check_s = timed(fewmoves.check_certificate, path)
            assert outcome.valid, outcome.reason
            lattice = relaxation(Problem(fewmoves.deal(number))).moves
            gains.append(outcome.lower_bound - lattice)
            row(number, lattice, outcome.lower_bound, solve_s, check_s, path.stat().st_size / 2**20)
    print(f"\nAbove the lattice bound: least {min(gains)}, mean {sum(gains) / len(gains):.2f}.")


if __name__ == "__main__":
    main()
