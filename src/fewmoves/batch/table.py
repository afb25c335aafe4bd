"""A store's records as a table, as CSV or as Code Golf lines, and a table's rows as records."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from fewmoves.batch.records import HERE, IMPORTED, Record, Variant
from fewmoves.cards.errors import InputError
from fewmoves.files import replacing_text
from fewmoves.formats.deal_lists import DealKey
from fewmoves.formats.table import COLUMNS, read_rows

_CSV_COLUMNS = (
    *COLUMNS[:-1],
    *("proved_by", "cause", "cpu_seconds", "audited", "states", "conflicts", "lattice_bound"),
)


def export(records: Iterable[Record], kind: str, path: Path) -> None:
    """Writes the records as a "table", as "csv" or as "golf" lines."""
    with replacing_text(path) as file:
        _write(records, kind, file)


def _write(records: Iterable[Record], kind: str, file: TextIO) -> None:
    if kind == "golf":
        file.writelines(f"{record.deal}: {record.moves or ''}".strip() + "\n" for record in records)
        return
    # Every field is a number or a word that we spelled, so none can act as a formula.
    names = COLUMNS if kind == "table" else _CSV_COLUMNS
    delimiter = "\t" if kind == "table" else ","
    writer = csv.DictWriter(
        file, names, extrasaction="ignore", delimiter=delimiter, lineterminator="\n"
    )
    writer.writeheader()
    # A table passes imported audits on, as it does imported bounds: to its reader all are claims.
    audits = {HERE: "yes", IMPORTED: "yes" if kind == "table" else IMPORTED, None: "no"}
    writer.writerows(vars(record) | {"audited": audits[record.audited]} for record in records)


def read_table(path: Path, variant: Variant) -> list[Record]:
    """Reads one record a deal, and replays its plan. Bounds and audits are marked as imported."""
    records: dict[DealKey, Record] = {}
    for line, row in read_rows(path, variant.rules):
        audited = IMPORTED if row.audited else None
        record = Record(*row[:-1], proved_by=IMPORTED, audited=audited)
        if fault := record.fault(variant):
            raise InputError(f"deal {record.deal}: {fault}", source=str(path), line=line)
        known = records.get(record.deal)
        records[record.deal] = known.improved_by(record) if known else record
    return list(records.values())
