"""Format 1: a DRAT proof that refutes the formula of the claim's horizon."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from fewmoves.cards.errors import InputError
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.container import Container, created
from fewmoves.encode.dimacs import dimacs_lines
from fewmoves.encode.encoding import build
from fewmoves.encode.formula import Formula
from fewmoves.encode.recipe import Recipe, Refutation, why_not_encodable
from fewmoves.verify.drat import ProofError, find_proof_fault, proof_lines

# The version names the formula as well as the file: a proof fits one exact list of clauses.
VERSION = 1
_PROOF = "proof.drat"
_MOST_PROOF_BYTES = 1 << 30
_MOST_STEPS = 500
_MOST_GROUPS = 200


def write(path: Path, claim: Claim, refutation: Refutation) -> None:
    recipe = {"steps": refutation.recipe.steps, "groups": refutation.recipe.groups}
    os.truncate(refutation.log, refutation.proof_bytes)
    with (
        created(path, {"version": VERSION, **claim.to_dict(), **recipe}, _PROOF) as proof,
        refutation.log.open("rb") as log,
    ):
        shutil.copyfileobj(log, proof)


class DratProof:
    def __init__(self, claim: Claim, container: Container) -> None:
        steps, groups = container.fields["steps"], tuple(map(tuple, container.fields["groups"]))
        if any(type(number) is not int for group in [[steps], *groups] for number in group):
            raise NotValidError("the claim's steps and groups must be whole numbers")
        if not 0 <= steps <= _MOST_STEPS or len(groups) > _MOST_GROUPS:
            raise NotValidError(f"the limits are {_MOST_STEPS} steps and {_MOST_GROUPS} groups")
        if reason := why_not_encodable(claim.problem):
            raise NotValidError(reason)
        self._problem = claim.problem
        horizon = None if claim.lower_bound is None else claim.lower_bound - 1
        self._recipe = Recipe(horizon, steps, groups)
        self._proof = container.read(_PROOF, _MOST_PROOF_BYTES)

    def check(self) -> None:
        formula = self._formula()
        if reason := find_proof_fault(formula.variables, formula.clauses, self._proof):
            raise NotValidError(reason)

    def unpack(self) -> dict[str, Iterable[bytes]]:
        return {
            "formula.cnf": map(str.encode, dimacs_lines(self._formula())),
            _PROOF: self._proof_lines(),
        }

    def _proof_lines(self) -> Iterable[bytes]:
        try:
            yield from map(str.encode, proof_lines(self._proof))
        except ProofError as error:
            raise NotValidError(str(error)) from None

    def _formula(self) -> Formula:
        try:
            return build(self._problem, self._recipe).formula
        except InputError as error:
            raise NotValidError(str(error)) from None
