"""The waste in many games, summed by kind of move, so that a solver's author sees what to mend."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from fewmoves.analysis.games import Analysis
from fewmoves.grading.verdict import FAULTS

_ROW_KEYS = (
    *("board", "valid", "outcome", "reason", "length", "status", "lower_bound", "upper_bound"),
    *("gap", "losing_move", "stop_reason", "default_time_limit_s"),
)


@dataclass
class WasteReport:
    """What the moves of many games cost.

    Attributes:
        moves: The moves that were played, by kind, such as "column to cell".
        mistakes: Of those, the ones that are proved to waste moves.
        waste: The moves that those wasted. Where a limit left costs open, they may be more.
        losing_moves: The moves after which a game could no longer be won, by kind.
        rows: For each game: its board, outcome, bounds, gap and waste.
        missing: How many of the listed deals have no entry.
    """

    moves: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)
    waste: Counter[str] = field(default_factory=Counter)
    losing_moves: Counter[str] = field(default_factory=Counter)
    rows: list[dict[str, Any]] = field(default_factory=list, repr=False)
    missing: int = 0

    def add(self, analysis: Analysis) -> None:
        for number, step in enumerate(analysis.steps, 1):
            self.moves[step.kind] += 1
            self.mistakes[step.kind] += step.least_cost > 0
            self.waste[step.kind] += step.least_cost
            self.losing_moves[step.kind] += number == analysis.losing_move
        record, waste = analysis.to_dict(), sum(step.least_cost for step in analysis.steps)
        rules = analysis.board.rules
        stated = rules.changes_of_play() | rules.caveats()
        self.rows.append({key: record[key] for key in _ROW_KEYS} | stated | {"waste": waste})

    @property
    def open(self) -> int:
        """How many games a limit kept from being analysed to the end."""
        return sum(row["stop_reason"] not in ("proved", None) for row in self.rows)

    @property
    def valid(self) -> bool:
        """Whether no solution is at fault or missing. Giving up is no fault."""
        return not self.missing and not any(row["outcome"] in FAULTS for row in self.rows)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves analyze --json` prints for many games."""
        by_kind = {
            kind: {
                "moves": self.moves[kind],
                "mistakes": self.mistakes[kind],
                "waste": waste,
                "losing_moves": self.losing_moves[kind],
            }
            for kind, waste in self.waste.most_common()
        }
        totals = {"valid": self.valid, "solutions": len(self.rows), "missing": self.missing}
        totals |= {"open": self.open, "total_waste": self.waste.total()}
        return totals | {"by_kind": by_kind, "rows": self.rows}
