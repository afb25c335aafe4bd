"""One solution's verdict beside the optimum."""

import re
from dataclasses import dataclass
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.formats.deal_lists import deal_key
from fewmoves.grading.verdict import Verdict
from fewmoves.planner.result import Result

_BOUNDS = ("status", "lower_bound", "upper_bound")
_DEAL_NAME = re.compile(r"(Microsoft|FreeCell Pro|PySolFC) deal (\d+)")


@dataclass(frozen=True)
class Grade:
    """One solution, judged.

    Attributes:
        board: The board that it is for.
        verdict: Whether it is legal and wins.
        result: The planner's bounds for the board, if the gap was asked for.
        position_result: The same for the position that an unfinished game has reached.
    """

    board: Board
    verdict: Verdict
    result: Result | None = None
    position_result: Result | None = None

    @property
    def gap(self) -> int | None:
        """The excess over the lower bound, which is the optimum if the bounds met."""
        if not self.verdict.valid or not self.result or self.result.lower_bound is None:
            return None
        return len(self.verdict.moves) - self.result.lower_bound

    @property
    def is_false_loss(self) -> bool:
        """Whether the solver called the deal unsolvable, and it has been won."""
        has_plan = self.result is not None and self.result.upper_bound is not None
        return self.verdict.claims_unsolvable and has_plan

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves verify --json` prints for one solution."""
        record = self.verdict.to_dict()
        if self.position_result:
            record |= {f"position_{key}": getattr(self.position_result, key) for key in _BOUNDS}
        if self.result:
            record |= {key: getattr(self.result, key) for key in _BOUNDS}
            record |= {"gap": self.gap, "proved_by": self.result.proved_by}
            record |= {"gap_autoplay": self.result.autoplay} | self.board.rules.caveats()
            record |= {"stop_reason": self.result.stop_reason, "false_loss": self.is_false_loss}
        return record


def deal_label(name: str, rules: Rules) -> str:
    """Spells a board's name as a list of deals would: "617", or "pysol40000"."""
    match = _DEAL_NAME.fullmatch(name)
    if not match:
        return name
    return str(deal_key(rules, DealNumber(int(match[2]), match[1] == "PySolFC")))
