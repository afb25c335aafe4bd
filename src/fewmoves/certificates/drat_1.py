"""Format 1: a DRAT proof that refutes the formula of the claim's horizon."""

import errno
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fewmoves.cards.errors import InputError
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.container import Container, write_container
from fewmoves.certificates.watch import Watch
from fewmoves.encode.dimacs import dimacs_lines
from fewmoves.encode.encoding import Encoding, build
from fewmoves.encode.formula import Formula
from fewmoves.encode.recipe import Recipe, Refutation, why_not_encodable
from fewmoves.verify import _checkers

# The version names the formula as well as the file: a proof fits one exact list of clauses.
VERSION = 1
_PROOF = "proof.drat"
_PIECE_BYTES = 1 << 16
_MOST_STEPS = 500
_MOST_GROUPS = 200
# The solver writes a few steps at a time, and may have tried a longer horizon first.
_SPARE_STEPS = 10
_MOST_STEP_BYTES = 1 << 24


def write(path: Path, claim: Claim, refutation: Refutation) -> None:
    recipe = {"steps": refutation.recipe.steps, "groups": refutation.recipe.groups}
    fields = {"version": VERSION, **claim.to_dict(), **recipe}
    write_container(path, fields, _PROOF, _logged(refutation))


def _logged(refutation: Refutation) -> Iterator[bytes]:
    with refutation.log.open("rb") as log:
        while left := refutation.proof_bytes - log.tell():
            if not (piece := log.read(min(left, _PIECE_BYTES))):
                raise OSError(errno.EIO, "the solver's log is cut off")
            yield piece


class DratProof:
    kind = "drat"

    def __init__(self, claim: Claim, container: Container) -> None:
        steps, groups = container.fields["steps"], tuple(map(tuple, container.fields["groups"]))
        if any(type(number) is not int for group in [[steps], *groups] for number in group):
            raise NotValidError("the claim's steps and groups must be whole numbers")
        if not 0 <= steps <= _MOST_STEPS or len(groups) > _MOST_GROUPS:
            raise NotValidError(f"the limits are {_MOST_STEPS} steps and {_MOST_GROUPS} groups")
        if reason := why_not_encodable(claim.problem):
            raise NotValidError(reason)
        horizon = None if claim.lower_bound is None else claim.lower_bound - 1
        if horizon is not None:
            # A horizon too short for any plan is refuted with the steps of the shortest.
            game = Encoding(claim.problem).game
            if steps > game.steps_for(max(horizon, game.least_moves)) + _SPARE_STEPS:
                raise NotValidError(f"{steps} steps are more than the claim's bound can use")
        self._problem = claim.problem
        self._recipe = Recipe(horizon, steps, groups)
        self._container = container

    def check(self, watch: Watch) -> None:
        checker, done, size = _checkers.DratChecker(), 0, self._container.size_of(_PROOF)
        for formula in self._growing_formula():
            watch.tick(0, checker.memory_bytes)
            checker.add_to_formula(formula.variables, formula.clauses)
            formula.clauses.clear()
        try:
            for piece in self._container.pieces(_PROOF, _PIECE_BYTES):
                while piece:
                    watch.tick(done / size, checker.memory_bytes)
                    count = checker.read(piece)
                    piece, done = piece[count:], done + count
            checker.finish()
        except ValueError as fault:
            raise NotValidError(fault) from None

    def unpack(self) -> dict[str, Iterable[bytes]]:
        *_, formula = self._growing_formula()
        lines = {"formula.cnf": dimacs_lines(formula), _PROOF: self._proof_lines()}
        return {name: map(str.encode, text) for name, text in lines.items()}

    def _growing_formula(self) -> Iterator[Formula]:
        try:
            yield from build(self._problem, self._recipe)
        except InputError as error:
            raise NotValidError(error) from None

    def _proof_lines(self) -> Iterator[str]:
        rest = b""
        for piece in self._container.pieces(_PROOF, _PIECE_BYTES):
            *steps, rest = (rest + piece).split(b"\0")
            yield from map(_as_text, steps)
            if len(rest) > _MOST_STEP_BYTES:
                break
        if rest:
            raise NotValidError("the proof's last step has no end")
        yield "0\n"


def _as_text(step: bytes) -> str:
    """A step is a letter, and then literals of seven bits a byte."""
    codes = re.findall(rb"[\x80-\xff]{0,3}[\x01-\x7f]", step[1:])
    if step[:1] not in (b"a", b"d") or sum(map(len, codes)) != len(step) - 1:
        raise NotValidError("a step of the proof is malformed")
    numbers = (sum((byte & 0x7F) << 7 * i for i, byte in enumerate(code)) for code in codes)
    literals = [f"{'-' * (number & 1)}{number // 2}" for number in numbers]
    return " ".join([*["d"] * (step[:1] == b"d"), *literals, "0\n"])
