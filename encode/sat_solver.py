"""An incremental SAT solver that follows a growing formula."""

import ctypes
from collections.abc import Callable, Sequence
from pathlib import Path

import pysolvers
from pysat.solvers import Cadical195

from fewmoves.encode.encoding import Encoding
from fewmoves.encode.formula import Formula
from fewmoves.encode.recipe import Recipe, Refutation

# CaDiCaL cannot be interrupted, so it works in slices of conflicts.
_SLICE_CONFLICTS = 10_000
# These techniques delete clauses that later steps bring back, which DRAT cannot express.
_UNPROVABLE = {"elim": 0, "decompose": 0, "probe": 0}
# Nearly every call ends in a refutation, and nearly every move is not made.
_FOR_REFUTING = {"stabilize": 0, "chrono": 0, "phase": 0, "walk": 0, "lucky": 0}


class SatSolver:
    def __init__(self, formula: Formula, proof_path: Path | None = None) -> None:
        self._formula = formula
        self._given = 0
        self._solver = Cadical195()
        self._solver.configure(_UNPROVABLE | _FOR_REFUTING)
        self._log = None
        if proof_path:
            # python-sat's own log is a nameless file, which would be lost with this process.
            self._log = proof_path.open("w+b")
            self._stream = pysolvers.cadical195_tracepr(self._solver.cadical, self._log)

    def solve(
        self, assumptions: Sequence[int], may_go_on: Callable[[], bool] = lambda: True
    ) -> bool | None:
        for clause in self._formula.clauses[self._given :]:
            self._solver.add_clause(clause)
        self._given = len(self._formula.clauses)
        while may_go_on():
            self._solver.conf_budget(_SLICE_CONFLICTS)
            answer: bool | None = self._solver.solve_limited(assumptions)
            if answer is not None:
                return answer
        return None

    def core(self) -> list[int]:
        """The assumptions that the last refutation used. Asking also puts that into the proof."""
        return list(self._solver.get_core() or ())

    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def true_literals(self) -> set[int]:
        return set(self._solver.get_model())

    def refutation(self, recipe: Recipe) -> Refutation | None:
        """The proof so far, if one is being logged and all of it has reached the log."""
        if not self._log:
            return None
        pysolvers.flushpr(self._stream)
        if _has_failed(self._stream):
            return None
        log = Path(self._log.name)
        return Refutation(recipe, log, log.stat().st_size)


def _has_failed(stream: object) -> bool:
    """CaDiCaL ignores a write that fails, but C's stream, which the capsule holds, remembers it."""
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    file = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(stream, None)
    return bool(ctypes.CDLL(None).ferror(ctypes.c_void_p(file)))


def regroup_by_cores(encoding: Encoding, solver: SatSolver) -> int:
    """Finds groups of costs of which one must be paid, until the rest can all be avoided.

    Returns how many it found. On FreeCell's opening position that gives the lattice bound.
    """
    paid: set[int] = set()
    while not solver.solve([-cost for cost in encoding.costs if cost not in paid]):
        core = solver.core()
        for literal in list(core):
            if literal in core and not solver.solve([other for other in core if other != literal]):
                core = solver.core()
        if not core:
            break
        count = encoding.regroup(sorted(-literal for literal in core))
        # The solver derives the count's first literal, so that it is in the proof.
        solver.solve([-count[0]])
        solver.core()
        paid.add(count[0])
    return len(paid)
