"""A solution's verdict beside the optimum, and the same for many."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, get_args

from fewmoves.cards.board import Board
from fewmoves.formats.words import plural
from fewmoves.grading.comparison import Comparison, Lengths, compare, deal_label, lengths_of
from fewmoves.grading.verdict import Outcome, Verdict
from fewmoves.planner.result import Result

_LISTED = 5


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

    def is_within(self, max_gap: int) -> bool | None:
        """None if a limit left that open. Only a lost deal needs no solution."""
        result, length = self.result, len(self.verdict.moves)
        if self.verdict.outcome not in ("won", "no_solution"):
            return False
        if result is None or result.status == "unknown":
            return None
        if not self.verdict.valid:
            return result.status == "unsolvable"
        if length - (result.upper_bound or 0) > max_gap:
            return False
        return length - (result.lower_bound or 0) <= max_gap or None

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints for one solution."""
        record = self.verdict.to_dict() | {"board": self.board.name or None}
        bounds = ("status", "lower_bound", "upper_bound")
        if self.position_result:
            record |= {f"position_{key}": getattr(self.position_result, key) for key in bounds}
        if self.result:
            record |= {key: getattr(self.result, key) for key in bounds}
            record |= {"gap": self.gap, "proved_by": self.result.proved_by}
        return record


@dataclass(frozen=True)
class Gradebook:
    grades: tuple[Grade, ...]
    # How many of the deals that were asked for have no entry, and the first of them.
    missing: int = 0
    missing_deals: tuple[str, ...] = ()
    max_gap: int | None = None
    # The lengths of an earlier run, to compare with.
    earlier: Lengths | None = field(default=None, repr=False)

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
        more = ", ..." if self.missing > _LISTED else ""
        return f"{deals} no solution ({', '.join(self.missing_deals[:_LISTED])}{more})"

    @property
    def solved_share(self) -> float:
        return self.counts["won"] / max(1, len(self.grades) + self.missing)

    @property
    def gaps(self) -> list[tuple[str, int]]:
        """The deals that have one, the worst first. Where a limit was reached it may be less."""
        named = [(deal_label(g.board.name, i), g.gap) for i, g in enumerate(self.grades, 1)]
        return sorted(((deal, gap) for deal, gap in named if gap is not None), key=lambda x: -x[1])

    @property
    def is_within_max_gap(self) -> bool | None:
        """None if a limit left that open, or no greatest gap was set."""
        if self.max_gap is None:
            return None
        answers = {grade.is_within(self.max_gap) for grade in self.grades}
        return False if self.missing or False in answers else None if None in answers else True

    @property
    def comparison(self) -> Comparison | None:
        if self.earlier is None:
            return None
        rows = (grade.to_dict() for grade in self.grades)
        return compare(self.earlier, lengths_of(rows, self.missing_deals))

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
            "solved_share": self.solved_share,
            **self.marks(),
            "rows": [{key: row[key] for key in row if key != "moves"} for row in rows],
        }

    def marks(self) -> dict[str, Any]:
        """The keys that the gaps, `max_gap` and `against` add."""
        record: dict[str, Any] = {}
        if results := [grade.result for grade in self.grades if grade.result]:
            gaps = self.gaps
            total = sum(gap for _, gap in gaps)
            record = {
                "total_gap": total,
                "mean_gap": total / len(gaps) if gaps else None,
                "worst_gap": gaps[0][1] if gaps else None,
                "worst_deals": [{"deal": deal, "gap": gap} for deal, gap in gaps[:_LISTED] if gap],
                "open": sum(result.status in ("solved", "unknown") for result in results),
                "from_table": sum(result.proved_by == "table" for result in results),
            }
        if self.max_gap is not None:
            record |= {"max_gap": self.max_gap, "within_max_gap": self.is_within_max_gap}
        if comparison := self.comparison:
            record["against"] = comparison.to_dict()
        return record
