"""The `cpsat` engine: minimises the length over ever more steps, until the best is a plan."""

import math

from ortools.sat.python import cp_model

from fewmoves.cards.errors import InternalError
from fewmoves.encode.cp_model import CpEncoding
from fewmoves.planner.bounds import NO_PLAN
from fewmoves.planner.engines.channel import Channel
from fewmoves.planner.engines.process import Job

_FIRST_STEPS = 8
_GROWTH = 1.4


def run(job: Job, channel: Channel) -> None:
    steps, counts = _FIRST_STEPS, {"conflicts": 0}
    channel.count = counts.copy
    while not channel.is_settled:
        horizon = channel.horizon
        encoding = CpEncoding(job.problem, horizon, steps, job.strategy.without)
        encoding.hint(job.plan or [])
        solver = _new_solver(job.threads, horizon, channel)
        model = encoding.model.proto
        counts.update(steps=steps, variables=len(model.variables), clauses=len(model.constraints))
        status = solver.solve(encoding.model)
        counts["conflicts"] += solver.num_conflicts
        if status == cp_model.INFEASIBLE:
            channel.report_bound(NO_PLAN if horizon is None else horizon + 1)
            return
        if status != cp_model.OPTIMAL:
            raise InternalError(f"CP-SAT ended with {solver.status_name(status)}")
        channel.report_bound(round(solver.objective_value))
        if (plan := encoding.plan(solver)) is not None:
            channel.report_plan(plan)
            return
        steps = round(steps * _GROWTH)


def _new_solver(jobs: int, horizon: int | None, channel: Channel) -> cp_model.CpSolver:
    def report(bound: float) -> None:
        # The model holds only the plans within the horizon, so it says nothing beyond.
        most = math.inf if horizon is None else horizon + 1
        if math.isfinite(bound):
            channel.report_bound(math.floor(min(bound + 1e-6, most)))

    solver = cp_model.CpSolver()
    solver.best_bound_callback = report
    parameters = solver.parameters
    parameters.num_workers = jobs
    parameters.catch_sigint_signal = False
    parameters.optimize_with_core = True
    # The linear relaxation of these clauses is empty of content, and preprocessing them is slow.
    parameters.linearization_level = 0
    parameters.cp_model_presolve = False
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.use_sat_inprocessing = False
    # Shrinking each core with further solves costs ten times what it saves.
    parameters.core_minimization_level = 1
    return solver
