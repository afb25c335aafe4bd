"""What is asked, and the words for how far it has been answered."""

from dataclasses import dataclass
from typing import Literal, get_args

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import NO_CONSTRAINTS, CheckedConstraints
from fewmoves.cards.rules import Metric, check_metric

Status = Literal["optimal", "solved", "unsolvable", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Problem:
    """Win this board in the fewest moves of this metric, under these side constraints."""

    board: Board
    metric: Metric = "cards"
    constraints: CheckedConstraints = NO_CONSTRAINTS

    def __post_init__(self) -> None:
        check_metric(self.metric)

    def unconstrained(self) -> "Problem":
        return Problem(self.board, self.metric)


def status_of(lower_bound: int | None, length: int | None, is_unsolvable: bool) -> Status:
    if length is None:
        return "unsolvable" if is_unsolvable else "unknown"
    return "optimal" if lower_bound == length else "solved"
