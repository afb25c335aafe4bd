"""Format 3: as format 6, with one fixed choice of families in place of their names."""

from fewmoves.cards.problem import Problem
from fewmoves.certificates import drat_6

VERSION = 3
_FAMILIES = {
    "suits": [
        "safe_moves",
        "eager_home",
        "lazy_digs",
        "lazy_moves",
        "direct_routes",
        "step_order",
    ],
    "hole": ["fused"],
    "runs": [],
}


class DratProofV3(drat_6.DratProof):
    def _read_families(self, problem: Problem) -> object:
        return _FAMILIES[problem.board.rules.foundations]
