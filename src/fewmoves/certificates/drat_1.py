"""Format 1: one DRAT proof with no cubes, of the formula that is kept in `encode/format_1`."""

from fewmoves.certificates import drat_3
from fewmoves.encode import format_1
from fewmoves.encode.recipe import Cube, ProofChunk

VERSION = 1


class DratProof(drat_3.DratProof):
    _steps_of = staticmethod(format_1.steps_of)

    def _read_solvers(self) -> tuple[list[ProofChunk], list[list[Cube]]]:
        return [ProofChunk(0, self._container.size_of(drat_3.PROOF))], [[()]]
