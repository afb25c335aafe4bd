"""A solution's verdict beside the optimum, and the same for many."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, get_args

from fewmoves.cards.board import Board
from fewmoves.formats.words import plural
from fewmoves.grading.verdict import Outcome, Verdict
from fewmoves.planner.result import Result


@dataclass(frozen=True)
class Grade:
    board: Board
    verdict: Verdict
    # The planner's bounds for the board, if the gap was asked for.
    result: Result | None = None
    # The same for the position that an unfinished game has reached.
    position_result: Result | None = None

    @property
    def gap(self) -> int | None:
        """The excess over the lower bound, which is the optimum if the bounds met."""
        if not self.verdict.valid or not self.result or self.result.lower_bound is None:
            return None
        return len(self.verdict.moves) - self.result.lower_bound

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints for one solution."""
        record = self.verdict.to_dict() | {"board": self.board.name or None}
        bounds = ("status", "lower_bound", "upper_bound")
        if self.position_result:
            record |= {f"position_{key}": getattr(self.position_result, key) for key in bounds}
        if self.result:
            record |= {key: getattr(self.result, key) for key in bounds} | {"gap": self.gap}
        return record


@dataclass(frozen=True)
class Gradebook:
    grades: tuple[Grade, ...]
    # How many of the deals that were asked for have no entry, and the first of them.
    missing: int = 0
    missing_deals: tuple[str, ...] = ()

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(grade.verdict.outcome for grade in self.grades)

    @property
    def faults(self) -> list[Verdict]:
        """A deal that the solver gave up on is counted, but is no fault."""
        verdicts = (grade.verdict for grade in self.grades)
        return [verdict for verdict in verdicts if verdict.outcome not in ("won", "no_solution")]

    @property
    def valid(self) -> bool:
        return not self.faults and not self.missing

    @property
    def absence(self) -> str | None:
        """The missing deals, in words."""
        if not self.missing:
            return None
        deals = f"{plural(self.missing, 'deal')} {'has' if self.missing == 1 else 'have'}"
        more = ", ..." if self.missing > len(self.missing_deals) else ""
        return f"{deals} no solution in the file ({', '.join(self.missing_deals)}{more})"

    @property
    def moves_written(self) -> int:
        """Over the solutions that win, as is `single_card_moves`."""
        return sum(grade.verdict.moves_written for grade in self.grades if grade.verdict.valid)

    @property
    def single_card_moves(self) -> int:
        return sum(grade.verdict.single_card_moves for grade in self.grades if grade.verdict.valid)

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints for many solutions."""
        counts, faults = self.counts, self.faults
        rows = [grade.to_dict() for grade in self.grades]
        return {
            "valid": self.valid,
            "moves_written": self.moves_written,
            "single_card_moves": self.single_card_moves,
            "failed_move": faults[0].failed_move if faults else None,
            "reason": faults[0].reason if faults else self.absence,
            "solutions": len(self.grades),
            **{outcome: counts[outcome] for outcome in get_args(Outcome)},
            "missing": self.missing,
            "missing_deals": list(self.missing_deals),
            "rows": [{key: row[key] for key in row if key != "moves"} for row in rows],
        }
