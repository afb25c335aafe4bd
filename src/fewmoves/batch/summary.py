"""Totals over records."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from fewmoves.batch.records import HERE, IMPORTED, Ablation, Record, Variant
from fewmoves.cards.problem import STATUSES

_Z_95 = 1.959964
_LISTED = 5


class Totals:
    """Totals over the deals of a store, a table or a batch.

    Attributes:
        variant: The rules and the metric.
        deals: How many deals there are.
        counts: The deals of each status.
        claimed: Of those, the ones whose bound was only imported.
        causes: The unsettled deals, by what stopped the last try.
        total_moves: The sum of the solutions' lengths.
        total_lower_bound: The sum of the lower bounds of the same deals.
        audited: The won or lost deals whose bound the auditor has confirmed here.
        audit_claimed: The won or lost deals that a table said were audited.
        cpu_seconds: The CPU time of every try.
    """

    def __init__(self, variant: Variant, records: Iterable[Record] = ()) -> None:
        self.variant = variant
        self.counts: Counter[str] = Counter(dict.fromkeys(STATUSES, 0))
        self.causes: Counter[str] = Counter()
        self.deals = 0
        self.total_moves = 0
        self.total_lower_bound = 0
        self.claimed: Counter[str] = Counter(dict.fromkeys(STATUSES, 0))
        self.audited = 0
        self.audit_claimed = 0
        self.cpu_seconds = 0.0
        self._extremes: dict[str, list[tuple[float, int, Record]]] = {
            name: [] for name in ("hardest", "longest", "shortest")
        }
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        self.deals += 1
        self.counts[record.status] += 1
        self.claimed[record.status] += record.proved_by == IMPORTED
        # The audit of an undecided deal confirms a bound, but no answer.
        if record.status != "unknown":
            self.audited += record.audited == HERE
            self.audit_claimed += record.audited == IMPORTED
        self.cpu_seconds += record.cpu_seconds
        if record.cause and not record.is_settled:
            self.causes[record.cause] += 1
        self._rank("hardest", record.cpu_seconds, record)
        if record.length is not None:
            self.total_moves += record.length
            self.total_lower_bound += record.lower_bound or 0
            self._rank("longest", record.length, record)
            self._rank("shortest", -record.length, record)

    def _rank(self, name: str, score: float, record: Record) -> None:
        heap = self._extremes[name]
        push = heapq.heappush if len(heap) < _LISTED else heapq.heappushpop
        push(heap, (score, -self.deals, record))

    def extremes(self, name: str) -> list[Record]:
        """Returns the five "hardest", "longest" or "shortest" records."""
        return [record for _, _, record in sorted(self._extremes[name], reverse=True)]

    @property
    def imported(self) -> int:
        return self.claimed.total()

    @property
    def wins(self) -> int:
        return self.counts["optimal"] + self.counts["solved"]

    def win_rate_interval(self) -> tuple[float, float]:
        """Returns Wilson's 95% interval, with unknown deals lost at one end, won at the other."""
        possible_wins = self.wins + self.counts["unknown"]
        return _wilson(self.wins, self.deals, -_Z_95), _wilson(possible_wins, self.deals, _Z_95)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves report --json` prints."""
        shown = ("deal", "status", "lower_bound", "length", "cpu_seconds")
        options = self.variant.options()
        if not self.variant.constraints:
            del options["constraints"]
        return {
            "rules": {name: options[name] for name in options if name not in Ablation._fields},
            **self.variant.ablation.parameters(),
            **self.variant.rules.caveats(),
            "deals": self.deals,
            **self.counts,
            "total_moves": self.total_moves,
            "total_lower_bound": self.total_lower_bound,
            "win_rate": self.wins / self.deals if self.deals else None,
            "win_rate_interval": list(self.win_rate_interval()),
            "imported": self.imported,
            "claimed": dict(self.claimed),
            "audited": self.audited,
            "audit_claimed": self.audit_claimed,
            "causes": dict(self.causes),
            "cpu_seconds": round(self.cpu_seconds, 3),
            **{
                name: [{key: getattr(r, key) for key in shown} for r in self.extremes(name)]
                for name in self._extremes
            },
        }


class BatchTotals(Totals):
    """The `Totals` of the deals that a batch has dealt with so far.

    Attributes:
        asked: How many deals the batch was given.
        skipped: How many were settled already, or had been stopped by limits as large.
        default_time_limit_s: Each deal's time limit, if it is one that the caller did not set.
    """

    def __init__(self, variant: Variant, asked: int, default_time_limit_s: float | None) -> None:
        super().__init__(variant)
        self.asked = asked
        self.skipped = 0
        self.default_time_limit_s = default_time_limit_s

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves batch --json` prints."""
        own = {"skipped": self.skipped, "default_time_limit_s": self.default_time_limit_s}
        return super().to_dict() | own


def _wilson(wins: int, deals: int, z: float) -> float:
    if not deals:
        return float(z > 0)
    spread = z * math.sqrt(wins * (deals - wins) / deals + z * z / 4)
    return min(1.0, max(0.0, (wins + z * z / 2 + spread) / (deals + z * z)))
