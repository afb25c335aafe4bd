"""A store's records as a table, as CSV or as Code Golf lines, and a table's rows as records."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

from fewmoves.batch.old_tables import require_made_under
from fewmoves.batch.records import HERE, IMPORTED, Record, Variant
from fewmoves.cards.autoplay import home_first
from fewmoves.cards.errors import InputError, errors_at
from fewmoves.files import replacing_text
from fewmoves.formats.deal_lists import DealKey
from fewmoves.formats.table import COLUMNS, parse_row, read_fields, rules_from_text, rules_to_text
from fewmoves.formats.words import home_first_note

_CSV_COLUMNS = (
    *COLUMNS[:-1],
    *("proved_by", "cause", "cpu_seconds", "audited", "states", "conflicts", "lattice_bound"),
)


def export(records: Iterable[Record], variant: Variant, kind: str, path: Path) -> None:
    """Writes the records as a "table", as "csv" or as "golf" lines."""
    with replacing_text(path) as file:
        if kind == "golf":
            file.writelines(_golf_line(record, variant) for record in records)
        else:
            _write_rows(records, variant, kind, file)


def _golf_line(record: Record, variant: Variant) -> str:
    """Returns the deal and its moves, with any comment on what to do first, as `solve` has it."""
    line = f"{record.deal}: {record.moves or ''}".strip()
    has_note = variant.metric == "player" and record.plan is not None
    cards = home_first(variant.problem(record.deal), record.plan or ()) if has_note else ()
    return f"{line} # {home_first_note(cards)}\n" if cards else f"{line}\n"


def _write_rows(records: Iterable[Record], variant: Variant, kind: str, file: TextIO) -> None:
    # Every field is a number or text that we spelled, so none can act as a formula.
    names = [*(COLUMNS if kind == "table" else _CSV_COLUMNS), "rules"]
    delimiter = "\t" if kind == "table" else ","
    writer = csv.DictWriter(
        file, names, extrasaction="ignore", delimiter=delimiter, lineterminator="\n"
    )
    writer.writeheader()
    # A table says "yes" for an imported audit too, since whoever imports it trusts none of them.
    audits = {HERE: "yes", IMPORTED: "yes" if kind == "table" else IMPORTED, None: "no"}
    # Each row has the rules, so that they survive sorting, filtering and joining.
    rules = rules_to_text(variant.parameters() | {"numbering": variant.rules.numbering})
    for record in records:
        writer.writerow(vars(record) | {"audited": audits[record.audited], "rules": rules})


def read_table(path: Path, named: Mapping[str, Any]) -> tuple[Variant, list[Record]]:
    """Reads the rules and one record a deal, and replays each plan. Bounds are marked as imported.

    The settings that the user has `named` must agree with the table's rules. For a table that
    states none, they are the rules.
    """
    variant, rules_text = None, None
    records: dict[DealKey, Record] = {}
    for line, fields in read_fields(path):
        with errors_at(source=str(path), line=line):
            if fields.get("rules") != rules_text:
                rules_text = fields["rules"]
                variant = _stated_variant(rules_text, variant.options() if variant else named)
            variant = variant or Variant.from_parameters(named)
            row = parse_row(fields, variant.rules)
            audited = IMPORTED if row.audited else None
            record = Record(*row[:-1], proved_by=IMPORTED, audited=audited)
            if fault := record.fault(variant):
                raise InputError(f"deal {record.deal}: {fault}")
        known = records.get(record.deal)
        records[record.deal] = known.improved_by(record) if known else record
    variant = variant or Variant.from_parameters(named)
    if rules_text is None:
        with errors_at(source=str(path)):
            require_made_under(variant, list(records.values()))
    return variant, list(records.values())


def _stated_variant(text: str, expected: Mapping[str, Any]) -> Variant:
    """Reads a row's rules, which must have the settings of the user and of the rows above."""
    variant = Variant.from_parameters(rules_from_text(text))
    if conflicts := variant.conflicts_with(expected):
        words = {"constraints": "the expected side constraints"}
        others = ", ".join(words.get(name, f"{name} {expected[name]}") for name in conflicts)
        raise InputError(f"the row was made under {variant}, and not {others}")
    return variant
