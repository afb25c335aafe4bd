"""What is known of one deal under one set of rules."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

from fewmoves.cards.constraints import (
    NO_CONSTRAINTS,
    CheckedConstraints,
    Constraints,
    read_constraints,
)
from fewmoves.cards.errors import InputError, InternalError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem, Status, status_of
from fewmoves.cards.rules import Autoplay, Metric, Rules, autoplay_for
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.deal_lists import DealKey
from fewmoves.options import EngineName
from fewmoves.verify.replay import find_fault

# Where a bound, or the audit of one, comes from.
IMPORTED = "imported"
HERE = "here"


class Ablation(NamedTuple):
    """The reductions that a batch switched off."""

    without: tuple[str, ...] = ()
    # The search and the formula have reductions of the same names.
    engine: str = "search"

    @staticmethod
    def of(without: object, engine: object) -> "Ablation":
        """Checks the values, which may come from a file."""
        if not without:
            return NOTHING_OFF
        engine = "search" if engine in (None, "auto") else engine
        if not (
            isinstance(without, list | tuple | frozenset)
            and all(isinstance(name, str) and re.fullmatch(r"\w+", name) for name in without)
            and engine in get_args(EngineName)
        ):
            raise InputError("`without` and `engine` do not name reductions and their engine")
        return Ablation(tuple(sorted(set(without))), str(engine))

    def parameters(self) -> dict[str, Any]:
        return {"without": list(self.without), "engine": self.engine} if self.without else {}

    def settings(self) -> dict[str, str]:
        """Returns the settings by which a user would name it."""
        engine = {} if self.engine == "search" else {"engine": self.engine}
        return engine | ({"without": ",".join(self.without)} if self.without else {})


NOTHING_OFF = Ablation()


@dataclass(frozen=True)
class Variant:
    """The rules, the metric, the autoplay and the side constraints of a store's deals.

    A batch that switches reductions off has rows of its own, so that it neither skips a deal nor
    starts from a plan because of another batch's work.
    """

    rules: Rules
    metric: Metric = "cards"
    autoplay: Autoplay = "none"
    ablation: Ablation = NOTHING_OFF
    # As `in_order` spells them.
    constraints: CheckedConstraints = NO_CONSTRAINTS

    def key(self) -> tuple[str, str]:
        """Returns the game, and the rest as JSON: what a store's rows start with."""
        details = self.parameters()
        return details.pop("game"), json.dumps(details, sort_keys=True, separators=(",", ":"))

    @staticmethod
    def from_key(game: str, details: str) -> "Variant":
        return Variant.from_parameters({"game": game, "autoplay": "none", **json.loads(details)})

    def parameters(self) -> dict[str, Any]:
        """Returns the whole rules, the counting, and any constraints and ablation, by name."""
        counting = {"metric": self.metric, "autoplay": self.autoplay}
        constraints = {"constraints": self.constraints.to_dict()} if self.constraints else {}
        return self.rules.to_dict() | counting | constraints | self.ablation.parameters()

    @staticmethod
    def from_parameters(parameters: Mapping[str, Any]) -> "Variant":
        """Makes the variant with these settings. Any that is left out is the game's own."""
        record = dict(parameters)
        metric, autoplay = record.pop("metric", "cards"), record.pop("autoplay", None)
        ablation = Ablation.of(record.pop("without", None), record.pop("engine", None))
        constraints = _constraints_of(record.pop("constraints", None))
        rules = Rules.from_dict(record)
        return Variant(rules, metric, autoplay_for(rules, metric, autoplay), ablation, constraints)

    def options(self) -> dict[str, Any]:
        """Returns every setting that a user could give, by name."""
        counting = {"metric": self.metric, "autoplay": self.autoplay}
        constraints = {"constraints": self.parameters().get("constraints")}
        return self.rules.options() | counting | constraints | self.ablation._asdict()

    def without_ablation(self) -> "Variant":
        """Returns the variant of the same problem, with every reduction on."""
        return replace(self, ablation=NOTHING_OFF)

    def conflicts_with(self, settings: Mapping[str, Any]) -> list[str]:
        """Returns the names of the settings that have another value here."""
        own = self.options()
        return [name for name, value in settings.items() if own.get(name) != value]

    def problem(self, deal: DealKey) -> Problem:
        board = board_from_text(str(deal), self.rules)
        return Problem(board, self.metric, self.constraints.on(board), self.autoplay)

    def settings(self) -> dict[str, str | int]:
        """Returns the few settings by which a user would name this variant."""
        rules, is_plain = self.rules, self.autoplay == "none" and self.metric != "player"
        counting = {"metric": self.metric} | ({} if is_plain else {"autoplay": self.autoplay})
        named = {"game": rules.game, **rules.size(), **rules.departures(), **counting}
        return named | self.constraints.settings() | self.ablation.settings()

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.settings().items())


def _constraints_of(fields: object) -> CheckedConstraints:
    """Reads side constraints as `to_dict` writes them. They may come from a file."""
    if fields is None:
        return NO_CONSTRAINTS
    if not isinstance(fields, dict) or not fields.keys() <= Constraints.__annotations__.keys():
        raise InputError("`constraints` does not hold side constraints")
    return read_constraints(Constraints(**fields)).in_order()


@dataclass(frozen=True)
class Record:
    """One row of a store."""

    deal: DealKey
    status: Status
    lower_bound: int | None
    length: int | None
    moves: str | None
    proved_by: str | None = None
    # Why the last attempt to solve the deal ended without a proof.
    cause: str | None = None
    # That attempt's limits, goal and engine, as JSON.
    limits: str | None = None
    # The CPU time of all attempts together.
    cpu_seconds: float = 0.0
    # The CPU time of the one attempt that settled the deal.
    proof_seconds: float | None = None
    # HERE if the auditor has confirmed the bound; IMPORTED if a table says that it has.
    audited: str | None = None
    # The searches' states and the solvers' conflicts, summed over the attempts. None for a row
    # that was only imported, or was stored before format 3.
    states: int | None = None
    conflicts: int | None = None
    # The quick lower bound: in an open game, the lattice bound.
    lattice_bound: int | None = None
    # The bounds during the last attempt, as JSON: [seconds, lower, upper] at each change.
    # Auditing a settled deal does not replace it.
    history: str | None = None

    @property
    def is_settled(self) -> bool:
        return self.status in ("optimal", "unsolvable")

    @property
    def plan(self) -> list[Move] | None:
        return None if self.moves is None else parse_moves(self.moves.split())

    def fault(self, variant: Variant) -> str | None:
        """Replays the plan, and says what in the record contradicts it, if anything."""
        try:
            plan = self.plan
        except InputError as error:
            return str(error)
        if plan is not None and (fault := find_fault(variant.problem(self.deal), plan)):
            return str(fault)
        length = None if plan is None else len(plan)
        if self.length != length:
            return f"the length is given as {self.length}, but there are {length or 0} moves"
        if length is not None and (self.lower_bound or 0) > length:
            return f"the lower bound {self.lower_bound} is above the length {length}"
        if self.status != status_of(self.lower_bound, length, self.status == "unsolvable"):
            return f"the status {self.status} does not fit the bounds"
        return None

    def improved_by(self, new: "Record") -> "Record":
        """Returns a record with the better plan and the better bound of the two."""
        has_better_plan = new.length is not None and (
            self.length is None or new.length < self.length
        )
        plan = new if has_better_plan else self
        claims = [claim for claim in (self, new) if not claim.is_refuted_by(plan.length)]
        for claim in (self, new):
            if claim not in claims and claim.proved_by != IMPORTED:
                raise InternalError(
                    f"deal {self.deal}: a plan of {plan.length} moves refutes {claim.proved_by}"
                )
        # Of equal claims, one that was proved here beats an imported one.
        bound = max(claims, key=lambda claim: (claim._strength, claim.proved_by != IMPORTED))
        audits = {claim.audited for claim in claims if claim._strength == bound._strength}
        status = status_of(bound.lower_bound, plan.length, bound.status == "unsolvable")
        # A row from a table, which has no CPU time, is no attempt: the earlier cause stands.
        last_try = self if new.proved_by == IMPORTED and not new.cpu_seconds else new
        return Record(
            self.deal,
            status,
            bound.lower_bound,
            plan.length,
            plan.moves,
            bound.proved_by,
            last_try.cause,
            last_try.limits,
            self.cpu_seconds + new.cpu_seconds,
            self.proof_seconds or new.proof_seconds,
            next((source for source in (HERE, IMPORTED) if source in audits), None),
            _total(self.states, new.states),
            _total(self.conflicts, new.conflicts),
            new.lattice_bound or self.lattice_bound,
            new.history or self.history,
        )

    @property
    def _strength(self) -> tuple[bool, int]:
        return self.status == "unsolvable", self.lower_bound or 0

    def is_refuted_by(self, length: int | None) -> bool:
        return length is not None and (
            self.status == "unsolvable" or (self.lower_bound or 0) > length
        )


def _total(first: int | None, second: int | None) -> int | None:
    return second if first is None else first + (second or 0)
