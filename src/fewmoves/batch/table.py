"""A store's records as a table, as CSV or as Code Golf lines, and a table's rows as records."""

import csv
import io
import lzma
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from fewmoves.batch.records import IMPORTED, Record, Variant
from fewmoves.batch.store import Store
from fewmoves.cards.errors import InputError
from fewmoves.files import replacing
from fewmoves.formats.table import COLUMNS, read_rows

_SAVED_AT_ONCE = 5000


def export(records: Iterable[Record], kind: str, path: Path) -> None:
    """`kind` is table, csv or golf. A name that ends in .xz is compressed."""
    with replacing(path) as raw:
        packed = lzma.open(raw, "wb") if path.suffix == ".xz" else raw  # noqa: SIM115
        with io.TextIOWrapper(packed, "utf-8", newline="") as file:
            _write(records, kind, file)


def _write(records: Iterable[Record], kind: str, file: TextIO) -> None:
    if kind == "golf":
        file.writelines(f"{record.deal}: {record.moves or ''}".strip() + "\n" for record in records)
        return
    # Every field is a number or a word that we spelled, so none can act as a formula.
    names = COLUMNS if kind == "table" else (*COLUMNS, "proved_by", "cause", "cpu_seconds")
    writer = csv.writer(file, delimiter="\t" if kind == "table" else ",", lineterminator="\n")
    writer.writerow(names)
    writer.writerows([getattr(record, name) for name in names] for record in records)


def read_table(path: Path, variant: Variant) -> Iterator[Record]:
    """Replays every plan. Bounds cannot be checked here, and are marked as imported."""
    for line, row in read_rows(path, variant.rules):
        record = Record(*row, proved_by=IMPORTED)
        if fault := record.fault(variant):
            raise InputError(f"{path}, line {line}: deal {record.deal}: {fault}")
        yield record


def store_table(path: Path, variant: Variant, store: Store) -> None:
    records = read_table(path, variant)
    while store.save(variant, islice(records, _SAVED_AT_ONCE)):
        pass
