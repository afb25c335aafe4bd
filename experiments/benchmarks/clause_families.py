"""What each family of clauses and each option is worth: `sat` on one job, without it."""

import argparse

from common import deal_numbers, header, row, timed

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.encode.games import families_of
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, Switches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="3,6,13,43,77")
    parser.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    header("Without", "Closed", "Clauses a step", "Conflicts", "CPU s")
    for without in [(), *zip(families_of(Problem(fewmoves.deal(1))))]:
        closed = clauses = steps = conflicts = seconds = 0
        for deal in deal_numbers(options.deals):
            switches = Switches(without=frozenset(without))
            budget = Budget(Limits(options.time_limit))
            (result, _), cpu_s = timed(
                run_planner,
                Problem(fewmoves.deal(deal)),
                Strategy(engine="sat"),
                budget,
                switches=switches,
            )
            first, *_, last = (change for change in result.history if change["engine"] == "sat")
            closed += result.status == "optimal"
            clauses += last["clauses"] - first["clauses"]
            steps += last["steps"] - first["steps"]
            conflicts += last["conflicts"]
            seconds += cpu_s
        row(", ".join(without) or "nothing", closed, round(clauses / steps), conflicts, seconds)


if __name__ == "__main__":
    main()
