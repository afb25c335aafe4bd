"""One of the `sat` engine's solvers. Each builds the same formula, and keeps what it learns."""

from functools import partial

from fewmoves.encode.drat import lemma_bytes, shared_lemmas
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.games import steps_of
from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores
from fewmoves.planner.engines.sat.messages import CubeTask, Job, Outcome

# The steps that are added when only the relaxed rest of the game lets a horizon through.
_MORE_STEPS = 3


class CubeSolver:
    """An incremental CaDiCaL that refutes cubes, a fraction of a second at a time."""

    def __init__(self, job: Job) -> None:
        self._shares = job.threads > 1
        self._encoding = Encoding(job.problem, partial(steps_of, without=job.without))
        logs_proof = self._shares or job.proof_path is not None
        self._solver = SatSolver(self._encoding.formula, logs_proof=logs_proof)
        regroup_by_cores(self._encoding, self._solver)

    def outcome(self, last_step: bytes = b"") -> Outcome:
        """Reports the counts, and the steps of the proof since the last report."""
        encoding, proof = self._encoding, self._solver.take_proof()
        counts = encoding.size() | {"conflicts": self._solver.conflicts()}
        lemmas = shared_lemmas(proof) if proof and self._shares else []
        proof = None if proof is None else proof + last_step
        return Outcome(encoding.opening_bound, encoding.recipe(None), counts, proof, lemmas)

    def work_on(self, task: CubeTask) -> Outcome:
        encoding, solver, cube = self._encoding, self._solver, task.cube
        encoding.extend(max(task.steps, encoding.likely_steps(task.horizon)))
        solver.adopt(task.lemmas)
        if cube is None:
            solver.follow_formula()
            return self.outcome()
        within = encoding.within(task.horizon)
        answer = solver.solve([*within, *cube.literals], task.conflicts)
        if answer is False:
            core = solver.core()
            # The solver may delete what implies this lemma, before the cube is checked.
            outcome = self.outcome(lemma_bytes(-literal for literal in core))
            return outcome._replace(is_refuted=True, is_lost=set(core).isdisjoint(within))
        if answer is None:
            return self.outcome()._replace(halves=cube.halves(encoding.game.dividers))
        if encoding.game.won[-1] in (true_literals := solver.true_literals()):
            return self.outcome()._replace(plan=encoding.game.moves(true_literals.__contains__))
        # Only the relaxation is satisfied.
        encoding.extend(encoding.steps + _MORE_STEPS)
        return self.outcome()

    def interrupt(self) -> None:
        """Does nothing, since every task is short."""
