"""An incremental SAT solver that follows a growing formula."""

import ctypes
import tempfile
from collections.abc import Sequence

import pysat
import pysolvers
from pysat.solvers import Cadical195

from fewmoves.cards.errors import InputError
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.formula import Formula

# These techniques delete clauses that later steps bring back, which DRAT cannot express.
_UNPROVABLE = {"elim": 0, "decompose": 0, "probe": 0}
# Nearly every call ends in a refutation, and nearly every move is not made.
_FOR_REFUTING = {"stabilize": 0, "chrono": 0, "phase": 0, "walk": 0, "lucky": 0}
# Deciding by number tries a game's moves in order of play, depth first.
_IN_ORDER = {"bump": 0, "reverse": 1, "restart": 0, "shrink": 0}
# Few lemmas of such a search are used again, so it does not pay to polish them.
_PLAIN_LEMMAS = {"inprocessing": 0, "eagersubsume": 0, "minimizedepth": 1}


class SatSolver:
    def __init__(self, formula: Formula, *, logs_proof: bool = False) -> None:
        self._formula = formula
        self._given = 0
        self._solver = Cadical195()
        self._solver.configure(_UNPROVABLE | _FOR_REFUTING)
        if formula.reserved:
            self._solver.configure(_IN_ORDER | _PLAIN_LEMMAS)
        self._log = None
        if logs_proof:
            # python-sat's own log cannot be read while the solver is in use.
            self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            self._stream = pysolvers.cadical195_tracepr(self._solver.cadical, self._log)

    def follow_formula(self) -> None:
        if new_clauses := self._formula.clauses[self._given :]:
            self._solver.append_formula(new_clauses)
            self._given += len(new_clauses)
            # Each move is tried before it is ruled out. Only a variable in use takes a phase.
            self._solver.set_phases(self._formula.leading)

    def solve(self, assumptions: Sequence[int], conflicts: int = -1) -> bool | None:
        """Returns whether the formula has a model, or None if so many conflicts did not tell."""
        self.follow_formula()
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited(assumptions)
        return answer

    def adopt(self, lemmas: list[list[int]]) -> None:
        """Adds another solver's lemmas. They must follow from the formula."""
        self._solver.append_formula(lemmas)

    def core(self) -> list[int]:
        """The assumptions that the last refutation used. Asking also puts that into the proof."""
        return list(self._solver.get_core() or ())

    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def true_literals(self) -> set[int]:
        return set(self._solver.get_model())

    def take_proof(self) -> bytes | None:
        """The steps since the last call. None if they are not logged, or any were ever lost."""
        if not self._log:
            return None
        pysolvers.flushpr(self._stream)
        self._log.seek(0)
        steps = self._log.read()
        self._log.seek(0)
        self._log.truncate()
        return None if _has_failed(self._stream) else steps


def require_proof_log() -> None:
    """Raises `InputError` unless python-sat has the private calls by which proofs are logged."""
    with Cadical195() as solver:
        wanted = [(pysolvers, "cadical195_tracepr"), (pysolvers, "flushpr"), (solver, "cadical")]
        missing = [name for owner, name in wanted if not hasattr(owner, name)]
    if missing:
        raise InputError(
            f"python-sat {pysat.__version__} lacks {missing[0]}, which SAT's certificates need; "
            "run `pip install python-sat==1.9.dev16`"
        )


def _has_failed(stream: object) -> bool:
    """CaDiCaL ignores a write that fails, but C's stream, which the capsule holds, remembers it."""
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    file = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(stream, None)
    return bool(ctypes.CDLL(None).ferror(ctypes.c_void_p(file)))


def regroup_by_cores(encoding: Encoding, solver: SatSolver) -> list[int]:
    """Finds groups of costs of which one must be paid, until the rest can all be avoided.

    Returns for each the literal that says so. On FreeCell's opening position their number gives
    the lattice bound.
    """
    paid: list[int] = []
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
        paid.append(count[0])
    return paid
