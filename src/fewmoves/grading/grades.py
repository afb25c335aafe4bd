"""A solution's verdict beside the optimum, and the same for many."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, get_args

from fewmoves.cards.board import Board
from fewmoves.grading.verdict import Outcome, Verdict
from fewmoves.planner.result import Result


@dataclass(frozen=True)
class Grade:
    board: Board
    verdict: Verdict
    # The planner's bounds for the board, if the gap was asked for.
    result: Result | None = None

    @property
    def gap(self) -> int | None:
        """The excess over the lower bound, which is the optimum if the bounds met."""
        if not self.verdict.valid or not self.result or self.result.lower_bound is None:
            return None
        return len(self.verdict.moves) - self.result.lower_bound

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints for one solution."""
        record = self.verdict.to_dict() | {"board": self.board.name or None}
        if self.result:
            bounds = ("status", "lower_bound", "upper_bound")
            record |= {key: getattr(self.result, key) for key in bounds} | {"gap": self.gap}
        return record


@dataclass(frozen=True)
class Gradebook:
    grades: tuple[Grade, ...]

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
        return not self.faults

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
            "reason": faults[0].reason if faults else None,
            "solutions": len(self.grades),
            **{outcome: counts[outcome] for outcome in get_args(Outcome)},
            "rows": [{key: row[key] for key in row if key != "moves"} for row in rows],
        }
