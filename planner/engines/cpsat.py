"""The `cpsat` engine's solver. It runs in a worker process, as `sat/` describes."""

from functools import partial

from ortools.sat.python import cp_model

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.encode.cp_model import ClauseModel
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.games import steps_of
from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores
from fewmoves.planner.engines.sat.messages import CubeTask, Job, Outcome

# CP-SAT starts afresh when steps are added, so they are added in large lots.
_GROWTH = 1.5
# The searches that can refute. CP-SAT's others look for solutions, or need a linear relaxation.
_PROVERS = ("fixed", "no_lp", "quick_restart_no_lp")


class CpSatSolver:
    """Refutes whole horizons, each with a new CP-SAT solver that has threads of its own."""

    def __init__(self, job: Job) -> None:
        self._encoding = Encoding(job.problem, partial(steps_of, without=job.without))
        self._threads = job.threads
        self._model = ClauseModel(self._encoding.formula)
        # CaDiCaL only suggests the groups. CP-SAT proves for itself that each must be paid.
        self._paid = regroup_by_cores(self._encoding, SatSolver(self._encoding.formula))
        self._conflicts = 0
        self._solver: cp_model.CpSolver | None = None
        self._is_interrupted = False

    def outcome(self) -> Outcome:
        encoding = self._encoding
        counts = encoding.size() | {"conflicts": self._conflicts}
        return Outcome(encoding.opening_bound, encoding.recipe(None), counts, None, [])

    def work_on(self, task: CubeTask) -> Outcome:
        encoding, self._is_interrupted = self._encoding, False
        steps = encoding.likely_steps(task.horizon)
        is_refuted, is_lost, plan = False, False, None
        while not (is_refuted or plan is not None or self._is_interrupted):
            encoding.extend(steps)
            is_refuted, plan = self._solve(task.horizon)
            # If only the relaxed rest of the game let the horizon through, more steps are needed.
            steps = min(round(_GROWTH * encoding.steps) + 2, encoding.game.steps_for(task.horizon))
        if is_refuted and not task.has_plan:
            is_lost, plan = self._solve(None)
        return self.outcome()._replace(is_refuted=is_refuted, is_lost=is_lost, plan=plan)

    def interrupt(self) -> None:
        self._is_interrupted = True
        if self._solver:
            self._solver.stop_search()

    def _solve(self, horizon: int | None) -> tuple[bool, list[Move] | None]:
        """Returns whether the horizon is refuted, and the plan if one was found."""
        encoding = self._encoding
        order = [-literal for literal in self._paid] + encoding.formula.leading
        model = self._model.assuming(encoding.within(horizon), order)
        solver = new_solver(self._threads, is_in_order=bool(encoding.formula.reserved))
        self._solver = solver
        status = solver.solve(model)
        self._conflicts += solver.num_conflicts
        if status == cp_model.OPTIMAL:
            values = list(solver.response_proto.solution)

            def is_true(literal: int) -> bool:
                return bool(values[abs(literal) - 1]) == (literal > 0)

            return False, encoding.game.moves(is_true) if is_true(encoding.game.won[-1]) else None
        if status != cp_model.INFEASIBLE and not self._is_interrupted:
            raise InternalError(f"CP-SAT ended with {solver.status_name(status)}")
        return bool(status == cp_model.INFEASIBLE), None


def new_solver(jobs: int, *, is_in_order: bool) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.catch_sigint_signal = False
    parameters.num_workers = parameters.num_full_subsolvers = min(jobs, len(_PROVERS))
    parameters.subsolvers.extend(_PROVERS)
    if jobs == 1 and is_in_order:
        parameters.search_branching = cp_model.FIXED_SEARCH
    parameters.use_lns = parameters.use_feasibility_jump = parameters.use_feasibility_pump = False
    # The linear relaxation of these clauses is empty of content, and preprocessing them is slow.
    parameters.linearization_level = 0
    parameters.cp_model_presolve = False
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.use_sat_inprocessing = False
    return solver
