"""What each family of clauses and each option is worth: `sat` on one job, without it."""

import argparse

from common import deal_numbers, header, row, timed

import fewmoves
from fewmoves.encode.games.freecell import OPTIONS
from fewmoves.encode.normal_form import RULES

CASES = {"nothing": (), **{name: (name,) for name in RULES + OPTIONS}, "options": OPTIONS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="13,18,43")
    # Without `lazy_digs` only the very easiest deals end in reasonable time.
    quick = [case for case in CASES if case != "lazy_digs"]
    parser.add_argument("--without", nargs="+", choices=CASES, default=quick)
    options = parser.parse_args()
    header("Without", "Clauses a step", "Conflicts", "CPU s")
    for case in options.without:
        clauses = steps = conflicts = seconds = 0
        for deal in deal_numbers(options.deals):
            # With no time limit, the same horizons are tried on every machine.
            result, cpu_s = timed(fewmoves.solve, deal, engine="sat", without=CASES[case])
            first, *_, last = (change for change in result.history if change["engine"] == "sat")
            clauses += last["clauses"] - first["clauses"]
            steps += last["steps"] - first["steps"]
            conflicts += last["conflicts"]
            seconds += cpu_s
        row(case, round(clauses / steps), conflicts, seconds)


if __name__ == "__main__":
    main()
