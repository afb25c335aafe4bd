"""Checks a certificate of any kind and version."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Protocol, Unpack

from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError
from fewmoves.certificates import closed_set_2, drat_1, drat_3, drat_6, loss_4
from fewmoves.certificates.claim import Claim, NotValidError, read_claim
from fewmoves.certificates.container import Container, noticing_damage, opened
from fewmoves.certificates.watch import LimitError, Watch
from fewmoves.files import FilePath, make_folder, replacing
from fewmoves.limits import Limit, Limits
from fewmoves.options import CheckOptions
from fewmoves.paths import FOLDER, INPUT, InputPath, PathArgument, check_paths


class Proof(Protocol):
    kind: str

    def check(self, watch: Watch) -> None:
        """Raises `NotValidError` unless it establishes the claim's lower bound."""

    def unpack(self) -> Mapping[str, Iterable[bytes]]:
        """Returns the files that another checker takes, by name."""


# By the format of the proof. Formats are counted across the kinds, so an older fewmoves can
# say that a file is too new.
_PROOFS: Mapping[int, Callable[[Claim, Container], Proof]] = {
    drat_1.VERSION: drat_1.DratProofV1,
    closed_set_2.VERSION: closed_set_2.ClosedSetProof,
    drat_3.VERSION: drat_3.DratProofV3,
    loss_4.VERSION: loss_4.LossProof,
    closed_set_2.VERSION_WITH_RUNS: closed_set_2.ClosedSetProof,
    drat_6.VERSION: drat_6.DratProof,
    loss_4.VERSION_WITH_WAYS: loss_4.LossProof,
    closed_set_2.VERSION_FOR_KLONDIKE: closed_set_2.ClosedSetProof,
}


@dataclass(frozen=True, kw_only=True)
class CertificateCheck:
    """What a certificate establishes. One that is not valid establishes nothing.

    Attributes:
        valid: Whether the plan replays and the proof holds.
        reason: Why not, if it is not valid.
        status: As in `Result`. So are `lower_bound`, `upper_bound`, `metric` and `autoplay`.
        board: The board that the claim is about, as `Board.to_dict` gives it.
        constraints: The side constraints that the claim is under, if any.
        kind: "drat" or "closed_set".
        checker: `lean` for the checker that is proved correct, or else `builtin`.
        note: What that checker's proof leaves out, if the claim goes beyond its statement.
        stop_reason: The limit that ended the check, which then neither confirms nor refutes.
        position: The board again, as a `Board`.
    """

    valid: bool
    reason: str | None = None
    status: str | None = None
    lower_bound: int | None = None
    upper_bound: int | None = None
    board: dict[str, Any] | None = None
    constraints: dict[str, Any] | None = None
    metric: str | None = None
    autoplay: str | None = None
    kind: str | None = None
    checker: str = "builtin"
    note: str | None = None
    stop_reason: Limit | None = None
    position: Board | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves check --json` prints."""
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}


@checks_arguments
def check_certificate(
    path: FilePath,
    *,
    verified: bool = False,
    on_progress: Callable[[float], None] | None = None,
    **options: Unpack[CheckOptions],
) -> CertificateCheck:
    """Replays the plan, and checks the proof against the claim's own board. It runs no solver.

    Args:
        path: A file that `solve` or `bound` wrote.
        verified: Use the checker that is proved correct in Lean. It reports no progress.
        on_progress: Gets the share of the work that is done, from 0 to 1.

    Returns:
        What the certificate establishes. A false or damaged one is an answer, and not an error.

    Raises:
        InputError: The file cannot be read, is no certificate, or has a newer format. With
            `verified`, also if that checker is not built or does not take such a certificate.
    """
    watch, kind = Watch(Limits(**options), None if verified else on_progress), None
    outcome = partial(CertificateCheck, checker="lean" if verified else "builtin")
    try:
        with opened(Path(path)) as container:
            claim, proof = _read(container, path)
            kind = proof.kind
            if verified:
                from fewmoves.certificates import verified as lean

                lean.require_covered(claim, kind)
                # Lean replays the plan too, but does not say which move is at fault.
                claim.check_plan()
                lean.check(claim, proof.unpack(), watch)
            else:
                claim.check_plan()
                proof.check(watch)
    except NotValidError as error:
        return outcome(valid=False, reason=str(error), kind=kind)
    except (LimitError, MemoryError) as error:
        limit = error.limit if isinstance(error, LimitError) else "memory_limit"
        reason = f"the check reached its {limit.replace('_', ' ')}"
        return outcome(valid=False, reason=reason, kind=kind, stop_reason=limit)
    problem, note = claim.problem, None
    if verified and problem.autoplay != "none":
        note = (
            "Lean's statement is about the game with no autoplay. That it also holds under "
            f"{problem.autoplay} autoplay is not proved in Lean"
        )
    return outcome(
        valid=True,
        note=note,
        status=claim.status,
        lower_bound=claim.lower_bound,
        upper_bound=claim.upper_bound,
        board=problem.board.to_dict(),
        constraints=problem.constraints.to_dict() if problem.constraints else None,
        metric=problem.metric,
        autoplay=problem.autoplay,
        kind=kind,
        position=problem.board,
    )


@checks_arguments
def unpack_certificate(path: InputPath, folder: Annotated[FilePath, FOLDER]) -> list[Path]:
    """Writes the files that another checker takes. It checks nothing.

    Args:
        path: The certificate.
        folder: Where to write the files. It is made if it is missing.

    Returns:
        The paths of the files. For a closed set these are the claim, the members, a note on how to
        check them, and the sources of the checkers in Lean and C++.

    Raises:
        InputError: The certificate cannot be read; `OutputError` if a file cannot be written.
    """
    try:
        with opened(Path(path)) as container:
            files = _read(container, path)[1].unpack()
            if "claim.txt" in files:
                from fewmoves.certificates.verified import sources

                files = {**files, **sources()}
            outputs = [PathArgument("the folder", folder, replace(FOLDER, contents=(*files,)))]
            check_paths([PathArgument("the certificate", path, INPUT), *outputs])
            for name, pieces in files.items():
                make_folder(Path(folder, name).parent)
                with replacing(Path(folder, name)) as file:
                    file.writelines(pieces)
    except NotValidError as error:
        raise InputError(f"cannot unpack {path}: {error}") from None
    return [Path(folder, name) for name in files]


def _read(container: Container, path: FilePath) -> tuple[Claim, Proof]:
    with noticing_damage():
        version = container.proof_format
        if version not in _PROOFS:
            raise InputError(
                f"{path}: the certificate has format {version!r:.20}, "
                f"and this fewmoves reads formats up to {max(_PROOFS)}"
            )
        claim = read_claim(container.fields)
        return claim, _PROOFS[version](claim, container)
