"""Format 1: one DRAT proof with no cubes. Its FreeCell formula is kept in `encode/format_1`."""

from fewmoves.cards.problem import Problem
from fewmoves.certificates import drat_3, drat_6
from fewmoves.encode.format_1.freecell import FreeCellSteps
from fewmoves.encode.recipe import Cube, ProofChunk
from fewmoves.encode.steps import StepsOf

VERSION = 1


class DratProof(drat_3.DratProof):
    def _read_encoder(self, problem: Problem) -> StepsOf:
        if problem.board.rules.foundations == "suits":
            return FreeCellSteps
        return super()._read_encoder(problem)

    def _read_solvers(self) -> tuple[list[ProofChunk], list[list[Cube]]]:
        return [ProofChunk(0, self._container.size_of(drat_6.PROOF))], [[()]]
