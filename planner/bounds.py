"""The interval that holds the optimum."""

import sys
from typing import NamedTuple

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Status, status_of
from fewmoves.encode.recipe import Refutation
from fewmoves.verify.closed_sets import ClosedSet

# A loss is a lower bound too: one that no plan can reach.
NO_PLAN = sys.maxsize


class LowerBound(NamedTuple):
    """No plan has fewer moves."""

    moves: int
    proved_by: str
    proof: Refutation | ClosedSet | None = None

    @property
    def finite(self) -> int | None:
        return None if self.moves == NO_PLAN else self.moves


class Bounds:
    def __init__(self) -> None:
        self.lower: LowerBound | None = None
        # The lower bounds that came with a proof, the best last.
        self.certified: list[LowerBound] = []
        self.plan: list[Move] | None = None

    @property
    def upper(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    @property
    def horizon(self) -> int | None:
        """The length of the longest plan that would be an improvement."""
        return None if self.plan is None else len(self.plan) - 1

    @property
    def gap(self) -> int:
        return (self.upper or NO_PLAN) - (self.lower.moves if self.lower else 0)

    @property
    def status(self) -> Status:
        moves = self.lower.moves if self.lower else None
        return status_of(moves, self.upper, moves == NO_PLAN)

    @property
    def have_met(self) -> bool:
        return self.status in ("optimal", "unsolvable")

    def lower_upper(self, plan: list[Move]) -> None:
        """The plan must have passed the verifier."""
        if self.plan is None or len(plan) < len(self.plan):
            self.plan = plan
        self._require_order()

    def raise_lower(self, bound: LowerBound) -> None:
        if self.lower is None or bound.moves > self.lower.moves:
            self.lower = bound
        if bound.proof and all(bound.moves > other.moves for other in self.certified):
            self.certified.append(bound)
        self._require_order()

    def _require_order(self) -> None:
        if self.lower and self.plan is not None and self.lower.moves > len(self.plan):
            claim = "" if self.lower.finite is None else f" under {self.lower.moves} moves"
            raise InternalError(
                f"{self.lower.proved_by} claims no plan{claim}, "
                f"but one of {self.upper} moves was verified"
            )
