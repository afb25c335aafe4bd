"""A table of results, as we write it or as a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import STATUSES, Status
from fewmoves.cards.rules import Rules
from fewmoves.formats.deal_lists import DealKey, key_of_text
from fewmoves.formats.text import read_text

MAX_TABLE_BYTES = 1 << 30
# As pandas, R and spreadsheets write them.
_BLANKS = ("nan", "na", "<na>", "#n/a", "none", "null")
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")
_ANSWERS = {"yes": True, "true": True, "imported": True, "no": False, "false": False, "": False}


class Row(NamedTuple):
    deal: DealKey
    status: Status
    lower_bound: int | None
    length: int | None
    moves: str | None
    # Tables of the first format lack it.
    audited: bool


COLUMNS = Row._fields


def read_rows(path: Path, rules: Rules) -> Iterator[tuple[int, Row]]:
    """Yields each row with the number of its line. No plan is replayed."""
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
                yield start + rows.line_num, _row(fields, rules)
    except (InputError, csv.Error) as error:
        reason = error.reason if isinstance(error, InputError) else str(error)
        raise InputError(reason, source=str(path), line=start + rows.line_num) from None


def _row(fields: dict[str, str], rules: Rules) -> Row:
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
    moves = " ".join(text("moves").upper().split()) or None
    lower_bound = None if status == "unsolvable" else number("lower_bound")
    return Row(deal, status, lower_bound, number("length"), moves, _ANSWERS[audited])
