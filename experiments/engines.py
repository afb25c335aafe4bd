"""Which deals the `sat` or `cpsat` engine closes in a time limit, and the bounds that it reaches.

The search supplies each optimum. Deals are tried in order of the states that the search needed,
which foretells a solver's time better than the gap between lattice bound and optimum does.
"""

import argparse

from common import deal_numbers, header, row, timed

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.encode.normal_form import RULES
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.relaxation import relaxation
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["sat", "cpsat"])
    parser.add_argument("--deals", default="1-100")
    parser.add_argument("--time-limit", type=float, default=120)
    parser.add_argument("--most-states", type=int, default=9_000, help="leave out harder deals")
    parser.add_argument("--stop-after", type=int, help="stop once this many deals are closed")
    parser.add_argument("--without", nargs="*", default=[], choices=RULES)
    options = parser.parse_args()
    cases = []
    for number in deal_numbers(options.deals):
        problem = Problem(fewmoves.deal(number))
        lattice = relaxation(problem).moves
        known = fewmoves.solve(number, state_limit=options.most_states)
        if known.status == "optimal":
            cases.append((known.states, known.upper_bound - lattice, number, lattice, problem))
    header("Gap", "Deal", "Lattice bound", "Bound reached", "Closed", "CPU s")
    closed = 0
    for _, gap, number, lattice, problem in sorted(cases):
        strategy = Strategy(options.engine, without=frozenset(options.without))
        (result, _), seconds = timed(
            run_planner, problem, strategy, Budget(Limits(options.time_limit))
        )
        assert result.lower_bound <= lattice + gap
        closed += result.status == "optimal"
        row(gap, number, lattice, result.lower_bound, result.status == "optimal", seconds)
        if closed == options.stop_after:
            break
    print(f"\nClosed {closed}.")


if __name__ == "__main__":
    main()
