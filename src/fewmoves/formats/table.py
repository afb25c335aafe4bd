"""A table of results, as we write it or as a spreadsheet saves it."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import STATUSES, Status
from fewmoves.cards.rules import Rules
from fewmoves.formats.deal_lists import DealKey, key_of_text
from fewmoves.formats.text import read_text

TABLE_FORMAT = 3
MAX_TABLE_BYTES = 1 << 30
# How pandas, R and spreadsheets write an empty field.
_BLANKS = ("nan", "na", "<na>", "#n/a", "none", "null")
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")
_ANSWERS = {"yes": True, "true": True, "imported": True, "no": False, "false": False, "": False}


class TableRow(NamedTuple):
    deal: DealKey
    status: Status
    lower_bound: int | None
    length: int | None
    moves: str | None
    # Tables of format 1 have no such column.
    audited: bool


COLUMNS = TableRow._fields


def rules_to_text(settings: Mapping[str, Any]) -> str:
    """Returns the `rules` field: a JSON object of the table's format and these settings."""
    return json.dumps({"format": TABLE_FORMAT, **settings}, separators=(",", ":"))


def rules_from_text(text: str) -> dict[str, Any]:
    """Returns the settings in a `rules` field."""
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict) or type(settings.get("format")) is not int:
        raise InputError(f"the rules {quote(text)} are not a JSON object with a format")
    if (version := settings.pop("format")) > TABLE_FORMAT:
        raise InputError(
            f"the table has format {version}, and this fewmoves reads up to {TABLE_FORMAT}"
        )
    return settings


@lru_cache(maxsize=1)
def stated_settings(text: str) -> Mapping[str, str]:
    """Returns the settings in a `rules` field as fields of their own; none if it is not ours."""
    try:
        return {name: str(value) for name, value in rules_from_text(text).items()}
    except InputError:
        return {}


def read_fields(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's fields by the names of their columns, with the number of its line."""
    lines = read_text(path, MAX_TABLE_BYTES).split("\n")
    start = next((index for index, line in enumerate(lines[:20]) if "status" in line.lower()), 0)
    delimiter = max("\t,;|", key=lines[start].count)
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        header = [name.strip().lower().replace(" ", "_") for name in next(rows)]
        if missing := [name for name in COLUMNS[:-1] if name not in header]:
            raise InputError(f"the header lacks {', '.join(missing)}")
        for row in rows:
            if any(field.strip() for field in row):
                fields = dict(zip(header, map(str.strip, row), strict=False))
                yield start + rows.line_num, dict.fromkeys(header, "") | fields
    except (InputError, csv.Error) as error:
        reason = error.reason if isinstance(error, InputError) else str(error)
        raise InputError(reason, source=str(path), line=start + rows.line_num) from None


def parse_row(fields: Mapping[str, str], rules: Rules) -> TableRow:
    """Reads a row's values. Its plan is not replayed."""

    def text(name: str) -> str:
        value = fields.get(name, "")
        return "" if value.lower() in _BLANKS else value

    def number(name: str) -> int | None:
        whole = _WHOLE_NUMBER.fullmatch(text(name))
        if text(name) and not (whole and len(whole[1]) < 10):
            raise InputError(f"the {name} {quote(text(name))} is not a whole number")
        return int(whole[1]) if whole else None

    status, audited = text("status").lower(), text("audited").lower()
    if status not in STATUSES:
        raise InputError(f"{quote(status)} is not a status")
    if audited not in _ANSWERS:
        raise InputError(f"audited is {quote(audited)}, and not yes or no")
    deal = key_of_text(rules, re.sub(r"[.,]0{1,2}$", "", text("deal")))
    # A deal that autoplay wins by itself has a plan of no moves.
    length, is_won = number("length"), status in ("optimal", "solved")
    moves = " ".join(text("moves").upper().split()) or ("" if is_won and length == 0 else None)
    lower_bound = None if status == "unsolvable" else number("lower_bound")
    return TableRow(deal, status, lower_bound, length, moves, _ANSWERS[audited])
