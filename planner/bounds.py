"""The lower and upper bounds on the length of a shortest plan."""

import sys
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Status, status_of

# A run that writes no proof starts sooner without these.
if TYPE_CHECKING:
    from fewmoves.encode.recipe import Refutation
    from fewmoves.verify.closed_sets import ClosedSet, LossRecords

# The lower bound of an unsolvable position.
NO_PLAN = sys.maxsize


class ContradictionError(InternalError):
    """A verified plan is shorter than a lower bound."""


class LowerBound(NamedTuple):
    """The claim that no plan has fewer than `moves` moves."""

    moves: int
    proved_by: str
    proof: "Refutation | ClosedSet | LossRecords | None" = None

    @property
    def finite(self) -> int | None:
        """The bound, or None if it says that there is no plan."""
        return None if self.moves == NO_PLAN else self.moves


class Bounds:
    """The best plan and the best lower bound so far. If they contradict each other, it raises."""

    def __init__(self, parent: "Bounds | None" = None, *, horizon: int | None = None) -> None:
        """Starts with no bounds.

        Args:
            parent: Gets every bound too. So an engine can prove again what the parent knows.
            horizon: The length of the longest plan that is of any use.
        """
        self._parent = parent
        self._first_horizon = horizon
        self.lower: LowerBound | None = None
        # The lower bounds that came with a proof, the best last.
        self.certified: list[LowerBound] = []
        self.plan: Collection[Move] | None = None

    @property
    def lower_moves(self) -> int:
        return self.lower.moves if self.lower else 0

    @property
    def upper(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    @property
    def horizon(self) -> int | None:
        """The length of the longest plan that would be an improvement."""
        return self._first_horizon if self.plan is None else len(self.plan) - 1

    @property
    def gap(self) -> int:
        return (self.upper or NO_PLAN) - self.lower_moves

    @property
    def status(self) -> Status:
        moves = self.lower.moves if self.lower else None
        return status_of(moves, self.upper, moves == NO_PLAN)

    @property
    def have_met(self) -> bool:
        return self.status in ("optimal", "unsolvable")

    def update_incumbent(self, plan: Collection[Move]) -> bool:
        """Keeps a verified plan if it is the shortest so far, and says whether it was."""
        if self._parent:
            self._parent.update_incumbent(plan)
        if self.plan is not None and len(plan) >= len(self.plan):
            return False
        self.plan = plan
        self._check_consistency()
        return True

    def raise_lower(self, bound: LowerBound) -> bool:
        """Keeps the bound if it is the highest so far, and says whether it was."""
        if self._parent:
            self._parent.raise_lower(bound)
        if bound.proof and all(bound.moves > other.moves for other in self.certified):
            self.certified.append(bound)
        if self.lower is not None and bound.moves <= self.lower.moves:
            return False
        self.lower = bound
        self._check_consistency()
        return True

    def _check_consistency(self) -> None:
        if self.lower and self.plan is not None and self.lower.moves > len(self.plan):
            claim = "" if self.lower.finite is None else f" under {self.lower.moves} moves"
            raise ContradictionError(
                f"{self.lower.proved_by} claims no plan{claim}, "
                f"but one of {self.upper} moves was verified"
            )
