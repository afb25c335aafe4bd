"""A run that ends by writing a certificate."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from fewmoves.certificates import closed_set_2, drat_6, loss_4
from fewmoves.certificates.claim import Claim
from fewmoves.encode.recipe import Refutation
from fewmoves.files import OutputError
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.run import Run
from fewmoves.planner.strategy import Strategy
from fewmoves.verify.closed_sets import LossRecords


def run_and_certify(run_under: Callable[[Strategy], Run], strategy: Strategy, path: Path) -> Run:
    """Makes the run with proofs switched on, and writes the best one to `path`."""
    with tempfile.TemporaryDirectory(prefix="fewmoves-") as folder:
        run = run_under(replace(strategy, proof_path=Path(folder, "proof")))
        failure = _write_the_best(path, run)
    if not failure and run.has_lost_proof:
        reason = "cannot write the whole of the solver's proof"
        failure = OutputError(reason, source=str(Path(folder).parent))
    if failure:
        failure.result = run.result()
        raise failure
    if run.bounds.status == "unsolvable" and run.stop_reason == "proved" and not run.certified:
        run.why_uncertified = "SAT cannot refute every horizon"
    return run


def _write_the_best(path: Path, run: Run) -> OutputError | None:
    """Writes the proof of the highest bound that fits on the disk, and returns the last failure."""
    failure = None
    for bound in reversed(run.bounds.certified):
        try:
            _write(path, run, bound)
            run.certified = bound
        except OutputError as error:
            failure = error
            continue
        except KeyboardInterrupt:
            # A second Ctrl-C gives up the certificate, but not the result.
            pass
        break
    return failure


def _write(path: Path, run: Run, bound: LowerBound) -> None:
    plan = None if run.bounds.plan is None else list(run.bounds.plan)
    claim = Claim(run.problem, bound.finite, plan)
    if isinstance(bound.proof, Refutation):
        drat_6.write(path, claim, bound.proof)
    elif isinstance(bound.proof, LossRecords):
        loss_4.write(path, claim, bound.proof)
    elif bound.proof:
        closed_set_2.write(path, claim, bound.proof)
