"""Format 1: one DRAT proof with no cubes. Its FreeCell formula is kept in `encode/format_1`."""

from fewmoves.cards.problem import Problem
from fewmoves.certificates import drat_3, drat_6
from fewmoves.certificates.claim import NotValidError
from fewmoves.encode.format_1.freecell import FreeCellStepsV1
from fewmoves.encode.recipe import Cube, ProofChunk
from fewmoves.encode.steps import StepsOf

VERSION = 1


class DratProofV1(drat_3.DratProofV3):
    def _read_encoder(self, problem: Problem) -> StepsOf:
        rules = problem.board.rules
        if rules.kind in ("hole", "spider"):
            return super()._read_encoder(problem)
        # The frozen clauses were argued for these rules alone. They leave out every run's move.
        is_argued = rules.build in ("colour", "suit") and rules.fill in ("any", "kings")
        if rules.kind != "open" or problem.moves_runs or not is_argued:
            raise NotValidError(f"format {VERSION} has no formula for the rules of this game")
        return FreeCellStepsV1

    def _read_solvers(self) -> tuple[list[ProofChunk], list[list[Cube]]]:
        return [ProofChunk(0, self._container.size_of(drat_6.PROOF))], [[()]]
