"""Checks a table that does not state its rules against the rules that it is imported under.

A plan that was made with two cells also replays with four, but the bounds do not carry over. So
where every plan of a table also wins under stricter rules, a search looks for a plan that refutes
one of its bounds. A table that is true under the given rules is never refused.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from fewmoves.batch.records import Record, Variant
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy

_MAX_DEALS_SEARCHED = 100
# The searches share these states equally.
_STATES = 3_000_000


def require_made_under(variant: Variant, records: Sequence[Record]) -> None:
    """Refuses the records if their plans fit stricter rules, and a bound fails under these."""
    strictest = _strictest_fit(variant, records)
    if strictest == variant:
        return
    # Losses come first, since stricter rules show most plainly in them.
    claims = sorted(records, key=lambda record: (record.status != "unsolvable", record.status))
    claims = claims[:_MAX_DEALS_SEARCHED]
    for record in claims:
        length = _shortest_found(variant, record, _STATES // len(claims))
        if not record.is_refuted_by(length):
            continue
        claim = f"needs {record.lower_bound} moves" if record.lower_bound else "is unsolvable"
        reason = (
            f"the table does not state its rules, and was not made under {variant}: "
            f"it says that deal {record.deal} {claim}, but {length} moves win"
        )
        if all(each.moves is None for each in records):
            raise InputError(f"{reason}; give the rules of its batch")
        ours = variant.options()
        remedies = [
            Remedy(name, (value,), "if its plans show the rules")
            for name, value in strictest.options().items()
            if value != ours[name]
        ]
        raise InputError(reason, *remedies)


def _strictest_fit(variant: Variant, records: Sequence[Record]) -> Variant:
    """Tightens the rules for as long as every plan still wins."""
    for change in _tightenings(variant):
        try:
            stricter = Variant.from_parameters(variant.options() | change)
            if not any(record.fault(stricter) for record in records):
                return _strictest_fit(stricter, records)
        except InputError:
            # The game has no such rules, or cannot be dealt under them.
            continue
    return variant


def _tightenings(variant: Variant) -> Iterator[dict[str, Any]]:
    """Yields the changes of the rules that can make a deal longer, or lose it."""
    rules = variant.rules
    yield {"cells": rules.cells - 1}
    if rules.take_back:
        yield {"take_back": False}
    # The hole games share their deals, and differ only in what they allow of the cell.
    for other in GAMES.values():
        if other.foundations == rules.foundations == "hole" and _freedom(other) < _freedom(rules):
            yield {"game": other.game, "cells": None}
    if variant.metric != "cards":
        yield {"metric": "cards"}
    # The other autoplay rules make only safe moves, as does this one in games built in suit.
    if variant.autoplay != "greedy" and rules.build == "colour":
        yield {"autoplay": "greedy"}


def _freedom(rules: Rules) -> tuple[int, bool, bool]:
    """Orders the hole games: a plan that wins one also wins those with more freedom."""
    return rules.cells, rules.cell_uses is None, not rules.cell_plays_last


def _shortest_found(variant: Variant, record: Record, states: int) -> int | None:
    """Searches until the record's claim is refuted or proved, or the states are used up."""
    is_loss = record.status == "unsolvable"
    strategy = Strategy("verdict") if is_loss else Strategy(threshold=record.lower_bound or 0)
    budget = Budget(Limits(state_limit=states))
    return run_planner(variant.problem(record.deal), strategy, budget).bounds.upper
