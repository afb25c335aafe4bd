"""A run that ends by writing a certificate."""

import tempfile
from dataclasses import replace
from pathlib import Path

from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.certificates import closed_set_2, drat_6, loss_4
from fewmoves.certificates.claim import Claim
from fewmoves.encode.recipe import Refutation
from fewmoves.files import OutputError, require_writable
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, WarmStart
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
    require_writable(path)
    with tempfile.TemporaryDirectory(prefix="fewmoves-") as folder:
        strategy = replace(strategy, proof_path=Path(folder, "proof"))
        result, certified = run_planner(problem, strategy, budget, on_progress, start)
        result, failure = _write_the_best(path, problem, result, certified)
    is_whole = any(bound.finite == result.lower_bound for bound in certified)
    if not failure and result.proved_by == "sat" and not is_whole:
        reason = "cannot write the whole of the solver's proof"
        failure = OutputError(reason, source=str(Path(folder).parent))
    if failure:
        failure.result = result
        raise failure
    return result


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
