"""Checks a certificate of any kind and version."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError
from fewmoves.certificates import drat_1
from fewmoves.certificates.claim import Claim, NotValidError, read_claim
from fewmoves.certificates.container import Container, opened
from fewmoves.files import FilePath, make_folder, replacing


class Proof(Protocol):
    def check(self) -> None:
        """Raises `NotValidError` unless it establishes the claim's lower bound."""

    def unpack(self) -> Mapping[str, Iterable[bytes]]:
        """The files that another checker takes, by name."""


_PROOFS: Mapping[int, Callable[[Claim, Container], Proof]] = {drat_1.VERSION: drat_1.DratProof}


@dataclass(frozen=True, kw_only=True)
class CertificateCheck:
    """What a certificate establishes. One that is not valid establishes nothing."""

    valid: bool
    reason: str | None = None
    status: str | None = None
    lower_bound: int | None = None
    upper_bound: int | None = None
    # What the claim is about: the board as `Board.to_dict` gives it, and the side constraints.
    board: dict[str, Any] | None = None
    constraints: dict[str, Any] | None = None
    metric: str | None = None
    # The same board, as a `Board`.
    position: Board | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves check --json` prints."""
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}


def check_certificate(path: FilePath) -> CertificateCheck:
    """Replays the plan, and checks the proof against the claim's own board. It runs no solver."""
    try:
        claim, proof = _read(Path(path))
        claim.check_plan()
        proof.check()
    except NotValidError as error:
        return CertificateCheck(valid=False, reason=str(error))
    problem = claim.problem
    return CertificateCheck(
        valid=True,
        status=claim.status,
        lower_bound=claim.lower_bound,
        upper_bound=claim.upper_bound,
        board=problem.board.to_dict(),
        constraints=problem.constraints.to_dict() if problem.constraints else None,
        metric=problem.metric,
        position=problem.board,
    )


def unpack_certificate(path: FilePath, folder: FilePath) -> list[Path]:
    """Writes the files that another checker takes, and returns their paths. It checks nothing."""
    try:
        files = {Path(folder, name): parts for name, parts in _read(Path(path))[1].unpack().items()}
        make_folder(Path(folder))
        for target, parts in files.items():
            with replacing(target) as file:
                file.writelines(parts)
    except NotValidError as error:
        raise InputError(f"cannot unpack {path}: {error}") from None
    return list(files)


def _read(path: Path) -> tuple[Claim, Proof]:
    with opened(path) as container:
        version = container.fields["version"]
        if version not in _PROOFS:
            raise InputError(
                f"{path}: the certificate has format {version!r:.20}, "
                f"and this fewmoves reads formats up to {max(_PROOFS)}"
            )
        claim = read_claim(container.fields)
        return claim, _PROOFS[version](claim, container)
