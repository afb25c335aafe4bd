"""Certificates: a ZIP file with a claim and the DRAT proof of it. docs/certificates.md has more."""

import json
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fewmoves._files import replacing
from fewmoves.cards.board import Board
from fewmoves.cards.boards import board_from_text, board_to_text
from fewmoves.cards.constraints import conditions_from
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.rules import check_metric, make_rules
from fewmoves.encode.recipe import Recipe, why_not_encodable
from fewmoves.planner.engines import Problem
from fewmoves.verify.replay import find_fault

# The version names the formula as well as the file: a proof fits one exact list of clauses.
FORMAT_VERSION = 1
MOST_PROOF_BYTES = 1 << 30
_MOST_CLAIM_BYTES = 1 << 20
_MOST_STEPS = 500
_MOST_GROUPS = 200
_CLAIM, _PROOF = "certificate.json", "proof.drat"
_FORMAT = "fewmoves certificate"


@dataclass(frozen=True)
class Certificate:
    problem: Problem
    recipe: Recipe
    plan: list[Move] | None

    @property
    def lower_bound(self) -> int | None:
        """None claims that there is no solution at all."""
        return None if self.recipe.horizon is None else self.recipe.horizon + 1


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

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves check --json` prints."""
        return asdict(self)


class DamagedError(Exception):
    """The file is a certificate, but not a whole one."""


def write_certificate(path: Path, certificate: Certificate, log: Path, proof_bytes: int) -> None:
    problem = certificate.problem
    claim = {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "rules": problem.board.rules.parameters(),
        "metric": problem.metric,
        "board": board_to_text(problem.board),
        "constraints": problem.conditions.to_dict(),
        "lower_bound": certificate.lower_bound,
        "steps": certificate.recipe.steps,
        "groups": certificate.recipe.groups,
        "moves": None if certificate.plan is None else [str(move) for move in certificate.plan],
    }
    os.truncate(log, proof_bytes)
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_CLAIM, json.dumps(claim))
        archive.write(log, _PROOF)


def read_certificate(path: Path) -> tuple[Certificate, bytes]:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise InputError(f"{path}: this is not a fewmoves certificate")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        with zipfile.ZipFile(path) as archive:
            claim = json.loads(_member(archive, _CLAIM, _MOST_CLAIM_BYTES))
            if claim["format"] != _FORMAT:
                raise InputError(f"{path}: this is not a fewmoves certificate")
            if claim["version"] != FORMAT_VERSION:
                raise InputError(
                    f"{path}: the certificate has format {claim['version']!r:.20}, "
                    f"and this fewmoves reads format {FORMAT_VERSION}"
                )
            return _parse_claim(claim), _member(archive, _PROOF, MOST_PROOF_BYTES)
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ValueError, KeyError, TypeError, AttributeError),
    ) as error:
        raise DamagedError(f"the file is damaged ({type(error).__name__}: {error})") from None


def _member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    if archive.getinfo(name).file_size > most_bytes:
        raise InputError(f"{archive.filename}: {name} is over the limit of {most_bytes >> 20} MB")
    return archive.read(name)


def _parse_claim(claim: dict[str, Any]) -> Certificate:
    try:
        board = board_from_text(claim["board"], make_rules(**claim["rules"]), "columns")
        check_metric(claim["metric"])
        problem = Problem(board, claim["metric"], conditions_from(claim["constraints"], board))
        plan = None if claim["moves"] is None else parse_moves(claim["moves"])
    except InputError as error:
        raise DamagedError(str(error)) from None
    bound, steps, groups = claim["lower_bound"], claim["steps"], tuple(map(tuple, claim["groups"]))
    numbers = [0 if bound is None else bound, steps, *(cost for group in groups for cost in group)]
    if any(type(number) is not int for number in numbers):
        raise DamagedError("the claim's bound, steps and groups must be whole numbers")
    if not 0 <= steps <= _MOST_STEPS or len(groups) > _MOST_GROUPS:
        raise DamagedError(f"the limits are {_MOST_STEPS} steps and {_MOST_GROUPS} groups")
    if reason := why_not_encodable(board, problem.metric, "sat"):
        raise DamagedError(reason)
    return Certificate(problem, Recipe(None if bound is None else bound - 1, steps, groups), plan)


def check_certificate(path: str | os.PathLike[str]) -> CertificateCheck:
    """Rebuilds the formula from the board, checks the proof against it and replays the plan."""
    return read_and_check(Path(path))[0]


def read_and_check(path: Path) -> tuple[CertificateCheck, Board | None]:
    try:
        certificate, proof = read_certificate(path)
    except DamagedError as error:
        return CertificateCheck(valid=False, reason=str(error)), None
    return _check(certificate, proof), certificate.problem.board


def _check(certificate: Certificate, proof: bytes) -> CertificateCheck:
    from fewmoves.encode.encoding import build
    from fewmoves.verify.proof import find_proof_fault

    problem, plan, bound = certificate.problem, certificate.plan, certificate.lower_bound
    if plan is not None:
        if fault := find_fault(problem.board, plan, problem.metric, problem.conditions):
            return CertificateCheck(valid=False, reason=f"the plan fails: {fault}")
        if bound is None or bound > len(plan):
            return CertificateCheck(valid=False, reason="the plan is shorter than the claim allows")
    try:
        formula = build(problem.board, problem.conditions, certificate.recipe).formula
    except InputError as error:
        return CertificateCheck(valid=False, reason=str(error))
    if reason := find_proof_fault(formula.variables, formula.clauses, proof):
        return CertificateCheck(valid=False, reason=reason)
    if plan is None:
        status = "unsolvable" if bound is None else "unknown"
    else:
        status = "optimal" if len(plan) == bound else "solved"
    return CertificateCheck(
        valid=True,
        status=status,
        lower_bound=bound,
        upper_bound=None if plan is None else len(plan),
        board=problem.board.to_dict(),
        constraints=problem.conditions.to_dict() if problem.conditions else None,
        metric=problem.metric,
    )


def unpack_certificate(path: Path, folder: Path) -> None:
    """Writes formula.cnf and proof.drat, as text, for another checker."""
    from fewmoves.encode.encoding import build
    from fewmoves.encode.export import dimacs_lines
    from fewmoves.verify.proof import ProofError, proof_lines

    try:
        certificate, proof = read_certificate(path)
        problem = certificate.problem
        formula = build(problem.board, problem.conditions, certificate.recipe).formula
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in (("formula.cnf", dimacs_lines(formula)), (_PROOF, proof_lines(proof))):
            with replacing(folder / name) as file:
                file.writelines(line.encode() for line in lines)
    except (DamagedError, ProofError, OSError) as error:
        raise InputError(f"cannot unpack {path}: {error}") from None
