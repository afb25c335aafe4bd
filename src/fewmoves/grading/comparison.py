"""One run of a solver beside an earlier one, deal by deal."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fewmoves.cards.errors import InputError
from fewmoves.formats.text import find_json

# By deal: the length of its solution, or None if there is none that wins.
Lengths = Mapping[str, int | None]


class Change(NamedTuple):
    deal: str
    before: int | None
    now: int | None


@dataclass(frozen=True)
class Comparison:
    """Over the deals that both runs have. Any solution is better than none."""

    better: tuple[Change, ...]
    worse: tuple[Change, ...]
    same: int
    # The deals that only one of the runs has.
    unmatched: int

    @property
    def moves_saved(self) -> int:
        """Over the deals that both runs won."""
        changes = (*self.better, *self.worse)
        return sum(before - now for _, before, now in changes if before and now)

    def to_dict(self) -> dict[str, Any]:
        return {
            "better": [change._asdict() for change in self.better],
            "worse": [change._asdict() for change in self.worse],
            "same": self.same,
            "unmatched": self.unmatched,
            "moves_saved": self.moves_saved,
        }


def compare(earlier: Lengths, present: Lengths) -> Comparison:
    """The largest changes come first."""
    shared = [Change(deal, earlier[deal], now) for deal, now in present.items() if deal in earlier]

    def gain(change: Change) -> float:
        before, now = (1e9 if length is None else length for length in change[1:])
        return before - now

    ranked = sorted(shared, key=lambda change: -abs(gain(change)))
    better = tuple(change for change in ranked if gain(change) > 0)
    worse = tuple(change for change in ranked if gain(change) < 0)
    same = len(shared) - len(better) - len(worse)
    return Comparison(better, worse, same, len(earlier.keys() ^ present.keys()))


def lengths_of(rows: Iterable[Mapping[str, Any]], missing: Iterable[str]) -> Lengths:
    """From the rows of `verify --json`. Of several solutions to a deal, the last counts."""
    lengths: dict[str, int | None] = dict.fromkeys(missing)
    for index, row in enumerate(rows, 1):
        lengths[deal_label(row["board"], index)] = int(row["length"]) if row["valid"] else None
    return lengths


def deal_label(name: str | None, index: int) -> str:
    """As a list of deals would spell it; boards with no name go by their place in the file."""
    if not name:
        return f"solution {index}"
    number = name.rpartition(" ")[2]
    return number if number.isdigit() else name


def read_lengths(text: str, metric: str) -> Lengths:
    try:
        record = json.loads(find_json(text) or text)
        rows = record.get("rows", [record])
        if any(row["metric"] != metric for row in rows):
            raise InputError(f"its lengths are not in the {metric} metric")
        return lengths_of(rows, map(str, record.get("missing_deals", ())))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise InputError("this is not the output of `verify --json`") from None
