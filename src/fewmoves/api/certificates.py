"""A run that ends by writing a certificate."""

import tempfile
from dataclasses import replace
from pathlib import Path

from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem, status_of
from fewmoves.certificates import closed_set_2, drat_6, loss_4
from fewmoves.certificates.claim import Claim
from fewmoves.encode.recipe import Refutation
from fewmoves.files import OutputError
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.games import kernel_for
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import Run, run_planner
from fewmoves.planner.schedule import cannot_finish
from fewmoves.planner.strategy import Strategy, Switches, WarmStart, choose_engine
from fewmoves.verify.closed_sets import LossProof


def run_and_certify(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    on_progress: OnProgress | None,
    start: WarmStart,
    path: Path,
) -> Result:
    """Runs the planner with proofs switched on, and writes the best one to `path`."""
    with tempfile.TemporaryDirectory(prefix="fewmoves-") as folder:
        strategy = replace(strategy, proof_path=Path(folder, "proof"))
        is_unasked = strategy.engine == "auto" and choose_engine(problem, strategy) == "sat"
        run = _search_and_then_certify if is_unasked else run_planner
        result, certified = run(problem, strategy, budget, on_progress, start)
        result, failure = _write_the_best(path, problem, result, certified)
    by_sat = [change["lower_bound"] for change in result.history if change["engine"] == "sat"]
    if not failure and by_sat and by_sat[-1] not in [bound.finite for bound in certified]:
        reason = "cannot write the whole of the solver's proof"
        failure = OutputError(reason, source=str(Path(folder).parent))
    if failure:
        failure.result = result
        raise failure
    if result.status == "unsolvable" and result.is_complete and not result.certified:
        return replace(result, why_uncertified="SAT cannot refute every horizon")
    return result


def _search_and_then_certify(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    on_progress: OnProgress | None,
    start: WarmStart,
) -> Run:
    """Has the search find the bounds, and then SAT certify as high a one as it can.

    SAT may need days where the search needs a second, so it gets the default time limit.
    """
    if cannot_finish(problem, "sat", budget.limits):
        budget.apply_default_time_limit()
    plain = replace(strategy, proof_path=None)
    found = run_planner(problem, plain, budget.part(1 / 2), on_progress, start).result
    if found.status == "unsolvable" and not kernel_for(problem).HAS_BOUNDED_PLAY:
        return Run(found, [])

    def with_found(result: Result) -> Result:
        bounds = [NO_PLAN if r.status == "unsolvable" else r.lower_bound for r in (found, result)]
        if (bounds[0] or 0) > (bounds[1] or 0):
            status = status_of(found.lower_bound, result.upper_bound, bounds[0] == NO_PLAN)
            result = replace(
                result, status=status, lower_bound=found.lower_bound, proved_by=found.proved_by
            )
        later = ({**c, "seconds": round(c["seconds"] + found.seconds, 3)} for c in result.history)
        history = (*found.history, *(change for change in later if change["engine"] == "sat"))
        return replace(result, seconds=budget.seconds(), states=budget.states(), history=history)

    rest = budget.part()
    rest.apply_default_time_limit()
    report = on_progress and (lambda result: on_progress(with_found(result)))
    start = WarmStart(None if found.upper_bound is None else parse_moves(found.moves))
    result, certified = run_planner(problem, strategy, rest, report, start, Switches(False))
    return Run(with_found(result), certified)


def _write_the_best(
    path: Path, problem: Problem, result: Result, certified: list[LowerBound]
) -> tuple[Result, OutputError | None]:
    """Writes the proof of the highest bound that fits on the disk."""
    failure = None
    for bound in reversed(certified):
        try:
            _write(path, problem, result, bound)
            return replace(result, certified=True, certified_bound=bound.finite), failure
        except OutputError as error:
            failure = error
        except KeyboardInterrupt:
            # A second Ctrl-C gives up the certificate, but not the result.
            break
    return result, failure


def _write(path: Path, problem: Problem, result: Result, bound: LowerBound) -> None:
    plan = None if result.upper_bound is None else parse_moves(result.moves)
    claim = Claim(problem, bound.finite, plan)
    if isinstance(bound.proof, Refutation):
        drat_6.write(path, claim, bound.proof)
    elif isinstance(bound.proof, LossProof):
        loss_4.write(path, claim, bound.proof)
    elif bound.proof:
        closed_set_2.write(path, claim, bound.proof)
