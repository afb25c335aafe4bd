"""Finds the sound rows of a damaged store, and counts what is left behind."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from fewmoves.batch.pages import Pages
from fewmoves.batch.records import IMPORTED, Record, Variant
from fewmoves.batch.store import (
    APPLICATION_ID,
    UNREADABLE,
    Store,
    UnreadableStoreError,
    record_of_row,
)
from fewmoves.formats.deal_lists import DealKey

Found = Mapping[Variant, Mapping[DealKey, Record]]

# The columns of a row up to its plan, which are the least that is worth saving.
_NEEDED_COLUMNS = 7


class Salvaged(int):
    """The number of rows that `salvage` saved. Its attributes say what was left behind.

    Attributes:
        lost_pages: The pages of the file that could not be read. Their rows are gone.
        refused_rows: The rows that were found, but cannot be read or have a plan that fails.
        repeated_rows: The rows that were found twice. The second copy has overwritten other rows.
        by_rules: For each set of rules: the `rules`, the number `saved`, and the `gaps`, which are
            the first and last of each run of deal numbers that is missing between two saved ones.
    """

    lost_pages: int
    refused_rows: int
    repeated_rows: int
    by_rules: list[dict[str, Any]]

    @property
    def is_complete(self) -> bool:
        """Whether every row of the store was saved."""
        return not (self.lost_pages or self.refused_rows or self.repeated_rows)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves salvage --json` prints."""
        return {"saved": int(self), "is_complete": self.is_complete, **vars(self)}


def find_records(path: Path) -> tuple[Found, Salvaged]:
    """Returns the rows that can be read and whose plans replay, each under its own rules."""
    refusal = None
    try:
        # A store that opens may be in use in this process, so only SQLite may read its file.
        with Store(path) as store:
            pages = Pages(store.content())
    except UnreadableStoreError as error:
        pages, refusal = Pages(path.read_bytes()), error
    found: defaultdict[Variant, dict[DealKey, Record]] = defaultdict(dict)
    refused = repeated = 0
    for row in pages.rows():
        if sound := _sound_record(row):
            variant, record = sound
            repeated += record.deal in found[variant]
            copies = (record, found[variant].get(record.deal, record))
            found[variant][record.deal] = max(copies, key=_progress)
        else:
            refused += 1
    if refusal and not found and pages.application_id != APPLICATION_ID:
        raise refusal
    salvaged = Salvaged(sum(map(len, found.values())))
    salvaged.lost_pages = pages.lost
    salvaged.refused_rows, salvaged.repeated_rows = refused, repeated
    salvaged.by_rules = [
        {"rules": variant.settings(), "saved": len(found[variant]), "gaps": _gaps(found[variant])}
        for variant in sorted(found, key=Variant.key)
    ]
    return found, salvaged


def _sound_record(row: list[Any]) -> tuple[Variant, Record] | None:
    """Returns the row's rules and record, or None if it cannot be read or contradicts itself."""
    if len(row) == _NEEDED_COLUMNS:
        # The column that names the bound's prover is lost, so the bound counts as imported.
        row = [*row, IMPORTED]
    try:
        variant, record = _variant_of(*row[:2]), record_of_row(row)
        variant.problem(record.deal)
        return None if record.fault(variant) else (variant, record)
    except UNREADABLE:
        return None


_variant_of = cache(Variant.from_key)


def _progress(record: Record) -> tuple[float, ...]:
    """Orders the copies of a row that damage can leave: each try adds time, and a row improves."""
    length = float("inf") if record.length is None else record.length
    return record.cpu_seconds, -length, record.is_settled, record.lower_bound or 0


def _gaps(deals: Iterable[DealKey]) -> list[list[int]]:
    numbers = sorted(deal for deal in deals if isinstance(deal, int))
    return [[low + 1, high - 1] for low, high in pairwise(numbers) if high > low + 1]
