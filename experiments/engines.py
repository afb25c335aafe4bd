"""Which deals the `sat` or `cpsat` engine closes in a time limit, and the bounds that it reaches.

The search supplies each optimum. Deals are tried in order of the states that the search needed,
which foretells a solver's time better than the gap between lattice bound and optimum does.
"""

import argparse

from common import deal_numbers, header, row, timed

import fewmoves
from fewmoves.encode.normal_form import RULES
from fewmoves.planner.engines import Problem
from fewmoves.planner.engines.search import relaxed_bound
from fewmoves.planner.limits import Limits
from fewmoves.planner.loop import Planner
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
        problem = Problem(fewmoves.deal(number), without=frozenset(options.without))
        lattice = relaxed_bound(Problem(problem.board))
        known = fewmoves.solve(number, state_limit=options.most_states)
        if known.status == "optimal":
            cases.append((known.states, known.upper_bound - lattice, number, lattice, problem))
    header("Gap", "Deal", "Lattice bound", "Bound reached", "Closed", "CPU s")
    closed = 0
    for _, gap, number, lattice, problem in sorted(cases):
        planner = Planner(problem, Strategy(options.engine), Limits(options.time_limit))
        result, seconds = timed(planner.run)
        assert result.lower_bound <= lattice + gap
        closed += result.status == "optimal"
        row(gap, number, lattice, result.lower_bound, result.status == "optimal", seconds)
        if closed == options.stop_after:
            break
    print(f"\nClosed {closed}.")


if __name__ == "__main__":
    main()
