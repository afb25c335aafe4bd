"""Format 3: as format 6, with one fixed choice of families in place of their names."""

from fewmoves.cards.problem import Problem
from fewmoves.certificates import drat_6
from fewmoves.certificates.claim import NotValidError

VERSION = 3
_FAMILIES = {
    "open": [
        "safe_moves",
        "eager_home",
        "lazy_digs",
        "lazy_moves",
        "direct_routes",
        "step_order",
    ],
    "hole": ["fused"],
    "spider": [],
}


class DratProofV3(drat_6.DratProof):
    def _read_families(self, problem: Problem) -> object:
        if (kind := problem.board.rules.kind) not in _FAMILIES:
            raise NotValidError(f"format {VERSION} has no formula for the rules of this game")
        return _FAMILIES[kind]
