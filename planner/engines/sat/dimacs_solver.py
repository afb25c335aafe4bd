"""CaDiCaL or CP-SAT as a program that answers as in the SAT competitions.

Its arguments are the engine, the number of threads, the planner's process id and a DIMACS file.
"""

import os
import sys
import threading
import time
from collections.abc import Iterable

from fewmoves.encode.dimacs import literals_of_values
from fewmoves.encode.formula import Formula

# CaDiCaL holds the interpreter's lock, so it must pause to report its conflicts, and for the
# planner's death to be noticed.
_CONFLICTS_AT_ONCE = 2000


def _by_cadical(clauses: Iterable[list[int]]) -> list[int] | None:
    from pysat.solvers import Cadical195

    solver, answer, conflicts = Cadical195(clauses), None, 100
    while answer is None:
        solver.conf_budget(conflicts)
        answer = solver.solve_limited()
        _report(solver.accum_stats()["conflicts"])
        conflicts = min(2 * conflicts, _CONFLICTS_AT_ONCE)
    return solver.get_model() if answer else None


def _by_cp_sat(variables: int, clauses: Iterable[list[int]], threads: int) -> list[int] | None:
    from ortools.sat.python import cp_model

    from fewmoves.encode.cp_model import ClauseModel
    from fewmoves.planner.engines.cpsat import new_solver

    formula = Formula()
    formula.variables, formula.clauses = variables, list(clauses)
    solver = new_solver(threads, is_in_order=False)
    # The planner sends this signal when it stops, and then reads the conflicts.
    solver.parameters.catch_sigint_signal = True
    status = solver.solve(ClauseModel(formula).updated())
    _report(solver.num_conflicts)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        sys.exit(solver.status_name(status))
    return literals_of_values(solver.response_proto.solution)


def _report(conflicts: int) -> None:
    print("c conflicts:", conflicts, flush=True)


def _end_with_planner(planner: int) -> None:
    while os.getppid() == planner:
        time.sleep(0.5)
    os._exit(1)


def main(engine: str, threads: str, planner: str, path: str) -> None:
    threading.Thread(target=_end_with_planner, args=[int(planner)], daemon=True).start()
    with open(path) as file:
        variables = int(next(file).split()[2])
        clauses = (list(map(int, line.split()[:-1])) for line in file)
        is_sat = engine == "sat"
        model = _by_cadical(clauses) if is_sat else _by_cp_sat(variables, clauses, int(threads))
    print("s UNSATISFIABLE" if model is None else f"s SATISFIABLE\nv {' '.join(map(str, model))} 0")


if __name__ == "__main__":
    main(*sys.argv[1:])
