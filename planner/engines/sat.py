"""The `sat` engine: one solver refutes ever longer horizons, under assumptions."""

from fewmoves.encode.encoding import Encoding
from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores
from fewmoves.planner.bounds import NO_PLAN
from fewmoves.planner.engines.channel import Channel
from fewmoves.planner.engines.process import Job

# Steps are written out only when the relaxed rest of the game lets a horizon through.
_MORE_STEPS = 3


def run(job: Job, channel: Channel) -> None:
    encoding = Encoding(job.problem, job.strategy.without)
    solver = SatSolver(encoding.formula, job.strategy.proof_path)
    channel.count = lambda: {
        "steps": encoding.steps,
        "variables": encoding.formula.variables,
        "clauses": len(encoding.formula.clauses),
        "conflicts": solver.conflicts(),
    }
    horizon = encoding.game.least_moves + regroup_by_cores(encoding, solver) - 1

    def is_wanted() -> bool:
        return channel.horizon is None or horizon <= channel.horizon

    while not channel.is_settled:
        answer = solver.solve(encoding.within(horizon), is_wanted)
        if answer is False:
            # A refutation that does not use the horizon rules out plans of every length.
            if not solver.core():
                channel.report_bound(NO_PLAN, solver.refutation(encoding.recipe(None)))
                return
            channel.report_bound(horizon + 1, solver.refutation(encoding.recipe(horizon)))
            horizon += 1
            # The last horizon would repeat most of the work of the one before it.
            if horizon + 1 == channel.horizon and not job.strategy.is_bound_first:
                horizon += 1
                steps = encoding.steps + 2 * _MORE_STEPS
                encoding.extend(min(steps, encoding.game.steps_for(horizon)))
        elif answer is None:
            horizon -= 1
        elif encoding.game.won[-1] in (true_literals := solver.true_literals()):
            channel.report_plan(encoding.game.moves(true_literals.__contains__))
        else:
            # Only the relaxation is satisfied.
            encoding.extend(encoding.steps + _MORE_STEPS)
