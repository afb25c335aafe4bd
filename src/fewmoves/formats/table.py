"""A table of results, as we write it or as a spreadsheet saves it."""

import csv
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import STATUSES, Status
from fewmoves.cards.rules import Rules
from fewmoves.formats.deal_lists import DealKey, key_of_text
from fewmoves.formats.text import decode

MAX_TABLE_BYTES = 1 << 30
# As pandas, R and spreadsheets write them.
_BLANKS = ("nan", "na", "<na>", "#n/a", "none", "null")
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")
_ANSWERS = {"yes": True, "true": True, "imported": True, "no": False, "false": False, "": False}
_XZ_MARK = b"\xfd7zXZ\0"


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
    """Each row with the number of its line. No plan is replayed."""
    lines = _read(path).split("\n")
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
        raise InputError(f"{path}, line {start + rows.line_num}: {error}") from None


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            is_packed = file.peek(6).startswith(_XZ_MARK)
            data = (lzma.open(file) if is_packed else file).read(MAX_TABLE_BYTES + 1)  # noqa: SIM115
        if len(data) > MAX_TABLE_BYTES:
            raise InputError(f"the table is larger than the limit of {MAX_TABLE_BYTES >> 20} MB")
        return decode(data)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (InputError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"{path}: {error}") from None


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
