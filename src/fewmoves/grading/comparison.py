"""One run of a solver beside an earlier one, deal by deal."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Rules, make_rules
from fewmoves.formats.remarks import RULES
from fewmoves.formats.text import find_json
from fewmoves.grading.grades import Grade, deal_label

# A deal's label, the id of its board if it has no name, and its length if it was won.
DealLength = tuple[str, str | None, int | None]


class Change(NamedTuple):
    deal: str
    before: int | None
    now: int | None


@dataclass(frozen=True)
class Comparison:
    """The changes over the deals that both runs have. Any solution is better than none."""

    better: tuple[Change, ...]
    worse: tuple[Change, ...]
    same: int
    # The deals that only one of the runs has.
    unmatched: int

    @property
    def moves_saved(self) -> int:
        """The total over the deals that both runs won."""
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


@dataclass(frozen=True)
class EarlierRun:
    """What `verify --json` printed for another run. Of a deal's entries, the last counts."""

    # By the id of the board where there is one, and else by the deal's label.
    lengths: dict[str, int | None]
    # Each deal's name, and its rules if the file gives them.
    rules: dict[str, tuple[str | None, Rules | None]]
    # The autoplay rule of each length that is in the player metric.
    autoplay: dict[str, str]

    @staticmethod
    def read(text: str, metric: str, constraints: dict[str, Any] | None) -> "EarlierRun":
        """Reads the JSON, and refuses it if its metric or side constraints are not these."""
        try:
            record = json.loads(find_json(text) or text)
            run = EarlierRun(dict.fromkeys(map(str, record.get("missing_deals", ()))), {}, {})
            for number, row in enumerate(record.get("rows", [record]), 1):
                if row["metric"] != metric:
                    raise InputError(f"its lengths are not in the {metric} metric")
                run._add(row, number)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
            raise InputError("this is not the JSON output of verify") from None
        if record.get("constraints", constraints) != constraints:
            raise InputError("that run was under other side constraints")
        return run

    def _add(self, row: dict[str, Any], number: int) -> None:
        name, rules = row["board"], None
        if "game" in row:
            # A rule that an earlier release did not record is the game's own.
            rules = make_rules(**{option: row.get(option) for option in RULES})
        if name and not rules:
            # Early files give no rules, so the game's numbering is unknown. Their labels were bare
            # numbers, such as 617 for "Microsoft deal 617".
            label = name.rpartition(" ")[2] if name[-1].isdigit() else name
        else:
            label = deal_label(name, rules) if name and rules else f"solution {number}"
        key = row.get("board_id", label)
        self.lengths[key] = int(row["length"]) if row["valid"] else None
        self.rules[key] = name, rules
        if row["metric"] == "player" and row["valid"]:
            self.autoplay[key] = row["autoplay"]

    def require_same_rules(self, grade: Grade, label: str, board_id: str | None) -> None:
        """Refuses a deal that the earlier run played under other rules."""
        name, rules = self.rules.get(self._key(label, board_id), (None, None))
        board, verdict = grade.board, grade.verdict
        autoplay = self.autoplay.get(self._key(label, board_id), verdict.autoplay)
        if verdict.valid and autoplay != verdict.autoplay:
            raise InputError(
                f"that run played deal {label} with {autoplay} autoplay, and this one with "
                f"{verdict.autoplay}"
            )
        if rules and rules != board.rules:
            now, then = (_describe(rules) for rules in (board.rules, rules))
            raise InputError(f"that run played deal {label} as {then}, and this one as {now}")
        if not rules and name and board.name and name != board.name:
            raise InputError(
                f"that run is of another game: it has {name!r:.40}, not {board.name!r}"
            )

    def _key(self, label: str, board_id: str | None) -> str:
        return board_id if board_id and board_id in self.lengths else label

    def compare(self, present: Iterable[DealLength]) -> Comparison:
        """Compares the deals that both runs have. The largest changes come first."""
        now = {self._key(label, board_id): (label, length) for label, board_id, length in present}
        shared = [
            Change(label, self.lengths[key], length)
            for key, (label, length) in now.items()
            if key in self.lengths
        ]
        shared.sort(key=lambda change: -abs(_gain(change)))
        better = tuple(change for change in shared if _gain(change) > 0)
        worse = tuple(change for change in shared if _gain(change) < 0)
        same = len(shared) - len(better) - len(worse)
        return Comparison(better, worse, same, len(self.lengths.keys() ^ now.keys()))


def _gain(change: Change) -> float:
    before, now = (1e9 if length is None else length for length in change[1:])
    return before - now


def _describe(rules: Rules) -> str:
    return ", ".join(f"{name} {value}" for name, value in rules.options().items())
