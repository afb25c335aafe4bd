"""The grades of a whole solver: their totals, and the gates that they must pass."""

import csv
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TextIO, get_args

from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import WASTE_OPTIONS, Rules
from fewmoves.formats.words import as_csv_text, plural
from fewmoves.grading.comparison import Comparison, EarlierRun
from fewmoves.grading.grades import Grade, deal_label
from fewmoves.grading.verdict import FAULTS, Outcome

_LISTED = 5
_CSV_COLUMNS = (
    *("deal", "outcome", "moves_written", "length"),
    *("status", "lower_bound", "upper_bound", "gap", "failed_move", "reason", "game", "cells"),
)


@dataclass(frozen=True)
class Demands:
    """The gates that the user has set. None leaves one out."""

    max_gap: int | None = None
    max_mean_gap: float | None = None
    min_solved: float | None = None
    max_worse: int | None = None

    def __post_init__(self) -> None:
        for name, count in (("greatest gap", self.max_gap), ("number worse", self.max_worse)):
            if count is not None and (type(count) is not int or count < 0):
                raise InputError(f"the {name} must be a whole number from 0, not {count!r}")
        for name, value, top in (
            ("mean gap", self.max_mean_gap, 10**6),
            ("share solved", self.min_solved, 1),
        ):
            if value is not None and not (isinstance(value, int | float) and 0 <= value <= top):
                raise InputError(f"the {name} must be a number from 0 to {top:,}, not {value!r}")

    def __bool__(self) -> bool:
        """Whether any gate is set."""
        return self != Demands()


class Gate(NamedTuple):
    """One demand on a run.

    Attributes:
        name: "valid", "no_false_loss", "max_gap", "max_mean_gap", "min_solved" or "max_worse".
        demand: The same in words.
        passed: None if a limit left that open.
        deals: The deals that failed it, or else those that left it open.
    """

    name: str
    demand: str
    passed: bool | None
    deals: list[str]


@dataclass(frozen=True, slots=True)
class GradeRow:
    """What a gradebook keeps of a grade: a few hundred bytes, since a run may have very many."""

    # The deal as a list would spell it. A board with no name goes by its first place in the file.
    deal: str
    rules: Rules
    outcome: Outcome
    # The solution's length, if it wins.
    length: int | None
    # The grade's JSON without its moves: the index of each key, which rows share, and the values.
    _keys: Mapping[str, int]
    _values: tuple[Any, ...]

    def __getitem__(self, key: str) -> Any:
        """Returns the value of a key of the JSON, or None if it has no such key."""
        return self._values[self._keys[key]] if key in self._keys else None

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(self._keys, self._values, strict=True)) | {"notes": list(self["notes"])}


class GradeRowMaker:
    """Turns grades into rows, and gives the same label to entries for the same unnamed board."""

    def __init__(self) -> None:
        self._count = 0
        self._labels: dict[str, str] = {}
        self._indices: dict[tuple[str, ...], dict[str, int]] = {}
        self._rules: dict[Rules, Rules] = {}

    def row_of(self, grade: Grade) -> GradeRow:
        self._count += 1
        board, verdict = grade.board, grade.verdict
        record: dict[str, Any] = grade.to_dict() | {"notes": verdict.notes}
        del record["moves"]
        label = deal_label(board.name, board.rules) or f"solution {self._count}"
        if not board.name and board.columns:
            # Earlier runs hold these ids, so those of other games must stay as they are.
            more = (board.waste, board.face_down) if board.rules.stock == "waste" else ()
            cards = repr((board.columns, board.cells, board.hole, board.stock, *more))
            record["board_id"] = hashlib.sha256(cards.encode()).hexdigest()[:16]
            label = self._labels.setdefault(record["board_id"], label)
        keys = tuple(record)
        if keys not in self._indices:
            self._indices[keys] = {key: index for index, key in enumerate(keys)}
        rules = self._rules.setdefault(board.rules, board.rules)
        length = len(verdict.moves) if verdict.valid else None
        values = tuple(record.values())
        return GradeRow(label, rules, verdict.outcome, length, self._indices[keys], values)


@dataclass(frozen=True)
class Gradebook:
    """The grades of many solutions. In the totals by deal, a deal's last entry stands for it.

    Attributes:
        grades: A `Grade` for each solution, unless `grade` was told not to keep them.
        rows: The same in brief, always.
        missing: How many of the listed deals have no entry.
        missing_deals: The first 100,000 of them.
        demands: The gates that were set. `gates` has the outcome of each.
        earlier: The run to compare with. `comparison` has the outcome.
        constraints: The side constraints, as JSON.
        is_complete: False if Ctrl-C left entries unread. No gate is then passed.
    """

    grades: tuple[Grade, ...]
    rows: tuple[GradeRow, ...] = field(repr=False)
    missing: int = 0
    missing_deals: tuple[str, ...] = ()
    demands: Demands = Demands()
    earlier: EarlierRun | None = field(default=None, repr=False)
    constraints: dict[str, Any] | None = None
    is_complete: bool = True

    @cached_property
    def counts(self) -> Counter[Outcome]:
        """The entries with each outcome."""
        return Counter(row.outcome for row in self.rows)

    @cached_property
    def _by_deal(self) -> list[GradeRow]:
        return list({(row.deal, row.rules): row for row in self.rows}.values())

    @property
    def deals(self) -> int:
        """How many deals there are, the missing ones included."""
        return len(self._by_deal) + self.missing

    @property
    def solved(self) -> int:
        return sum(row.outcome == "won" for row in self._by_deal)

    @property
    def solved_share(self) -> float:
        return self.solved / max(1, self.deals)

    @property
    def false_losses(self) -> list[str]:
        """The deals that the solver called unsolvable, and that can be won."""
        return _deals_of(row for row in self.rows if row["false_loss"])

    @property
    def valid(self) -> bool:
        """Whether every entry was checked, none is at fault, and no listed deal lacks one."""
        has_faults = self.counts["unchecked"] or any(self.counts[outcome] for outcome in FAULTS)
        return not (has_faults or self.missing or self.false_losses) and self.is_complete

    @property
    def absence(self) -> str | None:
        """The missing deals, in words."""
        if not self.missing:
            return None
        deals = f"{plural(self.missing, 'deal')} {'has' if self.missing == 1 else 'have'}"
        more = ", ..." if self.missing > _LISTED else ""
        return f"{deals} no solution ({', '.join(self.missing_deals[:_LISTED])}{more})"

    @cached_property
    def gaps(self) -> list[tuple[str, int]]:
        """Each won deal's excess over its lower bound, the worst first."""
        gaps = [(row.deal, row["gap"]) for row in self._by_deal if row["gap"] is not None]
        return sorted(gaps, key=lambda pair: -pair[1])

    @cached_property
    def comparison(self) -> Comparison | None:
        """How this run differs from the earlier one, if there is one."""
        if self.earlier is None:
            return None
        present = [(row.deal, row["board_id"], row.length) for row in self._by_deal]
        return self.earlier.compare(
            [*((deal, None, None) for deal in self.missing_deals), *present]
        )

    @property
    def moves_written(self) -> int:
        """The total over the solutions that win, as is `single_card_moves`."""
        return sum(row["moves_written"] for row in self.rows if row.outcome == "won")

    @property
    def single_card_moves(self) -> int:
        return sum(row["single_card_moves"] for row in self.rows if row.outcome == "won")

    @cached_property
    def gates(self) -> list[Gate]:
        """Every demand on the run: the two that always hold, and those that were set."""
        demands = self.demands
        gates = [self._validity_gate(), self._false_loss_gate()]
        if demands.max_gap is not None:
            gates.append(self._max_gap_gate(demands.max_gap))
        if demands.max_mean_gap is not None:
            gates.append(self._mean_gap_gate(demands.max_mean_gap))
        if demands.min_solved is not None:
            gates.append(self._solved_gate(demands.min_solved))
        if demands.max_worse is not None:
            gates.append(self._worse_gate(demands.max_worse))
        if self.is_complete and not self.counts["unchecked"]:
            return gates
        # Unjudged entries leave every gate open, except those that one bad entry has failed.
        is_final = ("valid", "no_false_loss", "max_gap")
        return [
            gate if gate.passed is False and gate.name in is_final else gate._replace(passed=None)
            for gate in gates
        ]

    @property
    def passed(self) -> bool | None:
        """Whether the run passes every gate. None if a limit left that open."""
        answers = {gate.passed for gate in self.gates}
        return False if False in answers else None if None in answers else True

    @property
    def is_within_max_gap(self) -> bool | None:
        """None if a limit left that open, or no greatest gap was set."""
        return next((gate.passed for gate in self.gates if gate.name == "max_gap"), None)

    def _validity_gate(self) -> Gate:
        failed = _deals_of(row for row in self.rows if row.outcome in FAULTS)
        # With `min_solved`, that gate decides how many deals may be missing.
        if self.demands.min_solved is None:
            failed += self.missing_deals
        unchecked = _deals_of(row for row in self.rows if row.outcome == "unchecked")
        return Gate("valid", "no solution is at fault or missing", not failed, failed or unchecked)

    def _false_loss_gate(self) -> Gate:
        claims = [row for row in self.rows if row["claims_unsolvable"]]
        unknown = _deals_of(row for row in claims if row["status"] == "unknown")
        demand = "no winnable deal is called unsolvable"
        return _gate_on_deals("no_false_loss", demand, self.false_losses, unknown)

    def _max_gap_gate(self, max_gap: int) -> Gate:
        answers = [(row, _is_within(row, max_gap)) for row in self.rows]
        failed = _deals_of(row for row, answer in answers if answer is False)
        unknown = _deals_of(row for row, answer in answers if answer is None)
        demand = f"every winnable deal is solved within {plural(max_gap, 'move')} of its optimum"
        return _gate_on_deals("max_gap", demand, [*failed, *self.missing_deals], unknown)

    def _mean_gap_gate(self, limit: float) -> Gate:
        demand = f"the mean gap is at most {limit:g}"
        won = [row for row in self._by_deal if row["gap"] is not None]
        if not won:
            return Gate("max_mean_gap", demand, False, _deals_of(self._by_deal))
        at_most = sum(row["gap"] for row in won) / len(won)
        at_least = sum((row.length or 0) - (row["upper_bound"] or 0) for row in won) / len(won)
        passed = True if at_most <= limit else False if at_least > limit else None
        above = [deal for deal, gap in self.gaps if gap > limit and not passed]
        return Gate("max_mean_gap", demand, passed, above)

    def _solved_gate(self, share: float) -> Gate:
        passed = self.solved_share >= share
        unsolved = _deals_of(row for row in self._by_deal if row.outcome != "won")
        demand = f"at least {100 * share:g}% of the deals are solved"
        return Gate(
            "min_solved", demand, passed, [] if passed else [*unsolved, *self.missing_deals]
        )

    def _worse_gate(self, max_worse: int) -> Gate:
        assert self.comparison
        better, worse, same = self.comparison.better, self.comparison.worse, self.comparison.same
        if not (better or worse or same):
            return Gate("max_worse", "the two runs have a deal in common", False, [])
        passed, demand = len(worse) <= max_worse, f"at most {plural(max_worse, 'deal')} got worse"
        return Gate("max_worse", demand, passed, [] if passed else [item.deal for item in worse])

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves verify --json` prints for many solutions."""
        return self.totals() | {"rows": [row.to_dict() for row in self.rows]}

    def totals(self) -> dict[str, Any]:
        """Returns `to_dict()` without its rows."""
        fault = next((row for row in self.rows if row.outcome in FAULTS or row["false_loss"]), None)
        return {
            "valid": self.valid,
            "moves_written": self.moves_written,
            "single_card_moves": self.single_card_moves,
            "failed_move": fault["failed_move"] if fault else None,
            "reason": fault["reason"] if fault else self.absence,
            "solutions": len(self.rows),
            **{outcome: self.counts[outcome] for outcome in get_args(Outcome)},
            "deals": self.deals,
            "solved": self.solved,
            "missing": self.missing,
            "missing_deals": list(self.missing_deals),
            "solved_share": self.solved_share,
            **self.marks(),
        }

    def marks(self) -> dict[str, Any]:
        """Returns the keys of the gaps, the gates and the comparison."""
        record: dict[str, Any] = {"constraints": self.constraints}
        if solved := [row for row in self._by_deal if row["status"]]:
            gaps = self.gaps
            total = sum(gap for _, gap in gaps)
            record |= {
                "total_gap": total,
                "mean_gap": total / len(gaps) if gaps else None,
                "worst_gap": gaps[0][1] if gaps else None,
                "worst_deals": [{"deal": deal, "gap": gap} for deal, gap in gaps[:_LISTED] if gap],
                "open": sum(row["status"] in ("solved", "unknown") for row in solved),
                "from_table": sum(row["proved_by"] == "table" for row in solved),
                "false_losses": self.false_losses,
                **solved[0].rules.caveats(),
            }
        if self.demands.max_gap is not None:
            record |= {"max_gap": self.demands.max_gap, "within_max_gap": self.is_within_max_gap}
        if self.comparison:
            record["against"] = self.comparison.to_dict()
        gates = {gate.name: {"passed": gate.passed, "deals": gate.deals} for gate in self.gates}
        return record | {"passed": self.passed, "gates": gates}

    def write_csv(self, file: TextIO) -> None:
        """Writes a row for each entry, and then one for each missing deal."""
        has_waste = any(row.rules.stock == "waste" for row in self.rows)
        names = (*_CSV_COLUMNS, *(WASTE_OPTIONS if has_waste else ()))
        writer = csv.DictWriter(file, names, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        for row in self.rows:
            own = {
                "deal": as_csv_text(row.deal),
                "length": row.length,
                "reason": as_csv_text(row["reason"]),
            }
            writer.writerow(row.to_dict() | own)
        writer.writerows({"deal": deal, "outcome": "missing"} for deal in self.missing_deals)


def _gate_on_deals(name: str, demand: str, failed: list[str], unknown: list[str]) -> Gate:
    """Returns a gate that every deal must pass, given those that failed and those left open."""
    return Gate(name, demand, False if failed else None if unknown else True, failed or unknown)


def _is_within(row: GradeRow, max_gap: int) -> bool | None:
    """Whether an entry is within the gap; None if that is open. A lost deal needs no solution."""
    if row.outcome in FAULTS:
        return False
    if row["status"] in (None, "unknown"):
        return None
    if row.length is None:
        return bool(row["status"] == "unsolvable")
    if row.length - (row["upper_bound"] or 0) > max_gap:
        return False
    return True if row.length - (row["lower_bound"] or 0) <= max_gap else None


def _deals_of(rows: Iterable[GradeRow]) -> list[str]:
    return list(dict.fromkeys(row.deal for row in rows))
