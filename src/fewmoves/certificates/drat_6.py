"""Format 6: a DRAT proof that refutes the formula of the claim's horizon, cube by cube.

Solvers took turns to write it, and each has a checker. That checks the solver's own lemmas, and
takes the others' short ones on trust. Every lemma has its checker, and rests only on earlier ones.
"""

import errno
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from fewmoves.cards import scopes
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import Problem
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.container import Container, write_container
from fewmoves.certificates.cover import check_cover, forks_of, ruling_out
from fewmoves.certificates.side_by_side import Work, run_side_by_side
from fewmoves.certificates.watch import Watch
from fewmoves.encode import games
from fewmoves.encode.dimacs import clause_lines, dimacs_lines
from fewmoves.encode.drat import MAX_SHARED_LITERALS, literals_in
from fewmoves.encode.encoding import Encoding, build
from fewmoves.encode.formula import Formula
from fewmoves.encode.recipe import Cube, ProofChunk, Recipe, Refutation
from fewmoves.encode.steps import StepsOf
from fewmoves.limits import MAX_JOBS
from fewmoves.verify import _checkers

VERSION = 6
PROOF = "proof.drat"
_SOLVERS = "solvers.json"
_PIECE_BYTES = 1 << 16
_MAX_STEPS = 500
_MAX_GROUPS = 200
_MAX_SOLVERS_MB = 64
# The solver writes a few steps at a time, and may have tried a longer horizon first.
_SPARE_STEPS = 10
_MAX_STEP_BYTES = 1 << 24


def write(path: Path, claim: Claim, refutation: Refutation) -> None:
    recipe = refutation.recipe
    formula = {"families": refutation.families, "steps": recipe.steps, "groups": recipe.groups}
    fields = claim.to_dict(DratProof.kind, VERSION) | formula
    solvers = json.dumps({"turns": refutation.chunks, "cubes": refutation.cubes}).encode()
    write_container(path, fields, {_SOLVERS: [solvers], PROOF: _logged(refutation)})


def _logged(refutation: Refutation) -> Iterator[bytes]:
    size = sum(turn.size for turn in refutation.chunks)
    with refutation.log.open("rb") as log:
        while left := size - log.tell():
            if not (piece := log.read(min(left, _PIECE_BYTES))):
                raise OSError(errno.EIO, "the solver's log is cut off")
            yield piece


class DratProof:
    kind = "drat"

    def __init__(self, claim: Claim, container: Container) -> None:
        self._container = container
        self._turns, self._cubes_by_solver = self._read_solvers()
        self._cubes = list(chain(*self._cubes_by_solver))
        steps, groups = container.fields["steps"], tuple(map(tuple, container.fields["groups"]))
        if any(type(x) is not int for x in chain([steps], *groups, *self._turns, *self._cubes)):
            raise NotValidError("the claim's steps, groups, turns and cubes must be whole numbers")
        solvers = len(self._cubes_by_solver)
        if solvers > MAX_JOBS or not all(0 <= turn.solver < solvers for turn in self._turns):
            raise NotValidError(f"each turn must be by a listed solver, of at most {MAX_JOBS}")
        sizes = [turn.size for turn in self._turns]
        if min(sizes, default=0) < 0 or sum(sizes) != container.size_of(PROOF):
            raise NotValidError("the turns do not add up to the proof")
        if not 0 <= steps <= _MAX_STEPS or len(groups) > _MAX_GROUPS:
            raise NotValidError(f"the limits are {_MAX_STEPS} steps and {_MAX_GROUPS} groups")
        if reason := scopes.SOLVERS.why_not(claim.problem):
            raise NotValidError(reason)
        self._steps_of = self._read_encoder(claim.problem)
        horizon = None if claim.lower_bound is None else claim.lower_bound - 1
        if horizon is not None:
            # A horizon too short for any plan is refuted with the steps of the shortest.
            game = Encoding(claim.problem, self._steps_of).game
            if steps > game.steps_for(max(horizon, game.least_moves)) + _SPARE_STEPS:
                raise NotValidError(f"{steps} steps are more than the claim's bound can use")
        self._problem = claim.problem
        self._recipe = Recipe(horizon, steps, groups)

    def _read_encoder(self, problem: Problem) -> StepsOf:
        """Returns the encoder with the families that the claim names.

        Every choice of families keeps a shortest plan, so the choice need not be trusted.
        """
        known, named = games.families_of(problem), self._read_families(problem)
        if not isinstance(named, list) or not all(isinstance(name, str) for name in named):
            raise NotValidError("the claim's families must be a list of names")
        if unknown := set(named).difference(known):
            raise InputError(
                f"the certificate's formula has the family {quote(min(unknown))}, "
                "which this fewmoves does not know for that game"
            )
        return partial(games.steps_of, without=frozenset(known).difference(named))

    def _read_families(self, problem: Problem) -> object:
        return self._container.fields["families"]

    def _read_solvers(self) -> tuple[list[ProofChunk], list[list[Cube]]]:
        solvers = self._container.json_in(_SOLVERS, _MAX_SOLVERS_MB)
        turns = [ProofChunk(*turn) for turn in solvers["turns"]]
        return turns, [list(map(tuple, cubes)) for cubes in solvers["cubes"]]

    def check(self, watch: Watch) -> None:
        for formula in self._growing_formula():
            watch.tick(0, formula.memory_bytes)
        check_cover(self._cubes, formula.variables)
        size, solvers = max(self._container.size_of(PROOF), 1), range(len(self._cubes_by_solver))
        parts = (self._check_solver(formula, solver) for solver in solvers)
        for work in run_side_by_side(parts, watch.limits.jobs):
            watch.tick(work.done / size, formula.memory_bytes + work.memory_bytes)

    def _check_solver(self, formula: Formula, solver: int) -> Iterator[Work]:
        checker, done = _checkers.DratChecker(), 0
        checker.add_to_formula(formula.variables, formula.clauses)
        try:
            for author, piece in self._pieces():
                while piece:
                    yield Work(done, checker.memory_bytes)
                    if author == solver:
                        done += (count := checker.read(piece))
                    else:
                        count = checker.import_shared(piece, MAX_SHARED_LITERALS)
                    piece = piece[count:]
            checker.finish(ruling_out(self._cubes_by_solver[solver]))
        except ValueError as fault:
            raise NotValidError(fault) from None

    def _pieces(self) -> Iterator[tuple[int, bytes]]:
        """The proof, with the solver that wrote each piece."""
        pieces, piece = self._container.pieces(PROOF, _PIECE_BYTES), b""
        for solver, left in self._turns:
            while left:
                if not (piece := piece or next(pieces, b"")):
                    raise NotValidError("the proof is cut off")
                yield solver, piece[:left]
                piece, left = piece[left:], max(0, left - len(piece))

    def unpack(self) -> dict[str, Iterable[bytes]]:
        *_, formula = self._growing_formula()
        lines = {"formula.cnf": dimacs_lines(formula), PROOF: self._proof_lines()}
        return {name: map(str.encode, text) for name, text in lines.items()}

    def _growing_formula(self) -> Iterator[Formula]:
        try:
            yield from build(self._problem, self._recipe, self._steps_of)
        except InputError as error:
            raise NotValidError(error) from None

    def _proof_lines(self) -> Iterator[str]:
        """Yields all the solvers' proofs as one, in text, for an outside checker.

        That has one set of clauses, so a deletion is kept only if no other solver could have it.
        """
        private: Counter[tuple[int, frozenset[int]]] = Counter()
        for solver, is_deletion, clause in self._steps():
            lemma = solver, frozenset(clause)
            if not is_deletion:
                if len(clause) > MAX_SHARED_LITERALS:
                    private[lemma] += 1
                yield from clause_lines("", [clause])
            elif copies := private.pop(lemma, 0):
                private.update([lemma] * (copies - 1))
                yield from clause_lines("d ", [clause])
        yield from clause_lines("", ruling_out(self._cubes + forks_of(self._cubes)))

    def _steps(self) -> Iterator[tuple[int, bool, list[int]]]:
        rest = b""
        for solver, piece in self._pieces():
            *steps, rest = (rest + piece).split(b"\0")
            for step in steps:
                if (literals := literals_in(step)) is None:
                    raise NotValidError("a step of the proof is malformed")
                yield solver, step.startswith(b"d"), literals
            if len(rest) > _MAX_STEP_BYTES:
                break
        if rest:
            raise NotValidError("the proof's last step has no end")
