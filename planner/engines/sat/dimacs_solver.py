"""CaDiCaL or CP-SAT as a program that answers as in the SAT competitions.

Its arguments are the engine, the number of threads, the planner's process id and a DIMACS file.
"""

import os
import sys
import threading
import time
from pathlib import Path

from fewmoves.encode.dimacs import literals_of_values
from fewmoves.encode.formula import Formula

# CaDiCaL holds the interpreter's lock, so it must pause for the planner's death to be noticed.
_CONFLICTS_AT_ONCE = 20_000


def _by_cadical(formula: Formula) -> tuple[list[int] | None, int]:
    from pysat.solvers import Cadical195

    solver, answer = Cadical195(formula.clauses), None
    while answer is None:
        solver.conf_budget(_CONFLICTS_AT_ONCE)
        answer = solver.solve_limited()
    return solver.get_model() if answer else None, solver.accum_stats()["conflicts"]


def _by_cp_sat(formula: Formula, threads: int) -> tuple[list[int] | None, int]:
    from ortools.sat.python import cp_model

    from fewmoves.encode.cp_model import ClauseModel
    from fewmoves.planner.engines.cpsat import new_solver

    solver = new_solver(threads, is_in_order=False)
    status = solver.solve(ClauseModel(formula).updated())
    if status == cp_model.INFEASIBLE:
        return None, solver.num_conflicts
    assert status == cp_model.OPTIMAL, solver.status_name(status)
    return literals_of_values(solver.response_proto.solution), solver.num_conflicts


def _end_with_planner(planner: int) -> None:
    while os.getppid() == planner:
        time.sleep(0.5)
    os._exit(1)


def main(engine: str, threads: str, planner: str, path: str) -> None:
    threading.Thread(target=_end_with_planner, args=[int(planner)], daemon=True).start()
    header, *lines = Path(path).read_text().splitlines()
    formula = Formula()
    formula.variables = int(header.split()[2])
    formula.clauses = [list(map(int, line.split()[:-1])) for line in lines]
    model, conflicts = (
        _by_cadical(formula) if engine == "sat" else _by_cp_sat(formula, int(threads))
    )
    print("c conflicts:", conflicts)
    print("s UNSATISFIABLE" if model is None else f"s SATISFIABLE\nv {' '.join(map(str, model))} 0")


if __name__ == "__main__":
    main(*sys.argv[1:])
