"""Boards as JSON: Solvitaire's, or our own."""

import json
from typing import Any

from fewmoves.cards.errors import InputError
from fewmoves.formats.boards.scanning import MAX_LINES
from fewmoves.formats.boards.sheet import Entry, Sheet, Slots
from fewmoves.formats.boards.tokens import MAX_WORDS
from fewmoves.formats.card_names import SUIT_SPELLINGS, parse_card


def scan_json(text: str) -> Sheet:
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
    is_solvitaire = "tableau piles" in record
    sheet = Sheet(is_json=True, columns=_columns(record, is_solvitaire))
    if "cells" in record:
        sheet.cells, sheet.cells_place = _slots(record["cells"], "cells"), "cells"
    if "game" in record:
        sheet.game = str(record["game"])
        sheet.cell_count = None if sheet.cells is None else len(sheet.cells)
    if "stock" in record:
        sheet.stock = _entries(record["stock"], "stock")[:: -1 if is_solvitaire else 1]
    home = record.get("foundations")
    if "hole" in record:
        sheet.home = _entries([record["hole"]], "hole")
    elif isinstance(home, dict):
        if any(suit not in SUIT_SPELLINGS or type(top) is not int for suit, top in home.items()):
            raise InputError('"foundations" must map suits to counts, as in {"H": 5}')
        sheet.heights = {SUIT_SPELLINGS[suit]: height for suit, height in home.items()}
    elif home is not None:
        sheet.home = _entries(home, "foundations")
    return sheet


def _columns(record: dict[str, Any], is_solvitaire: bool) -> list[list[Entry]]:
    piles = record.get("tableau piles" if is_solvitaire else "columns")
    if not isinstance(piles, list):
        raise InputError('the JSON has no list named "tableau piles" or "columns"')
    hidden = record.get("face_down", [])
    if not isinstance(hidden, list) or any(type(count) is not int for count in hidden):
        raise InputError('"face_down" must be a list of counts')
    columns = [
        _entries(names, f"column {number}", is_solvitaire)
        for number, names in enumerate(piles[:MAX_LINES], 1)
    ]
    for column, count in zip(columns, hidden, strict=False):
        for depth in range(min(count, len(column))):
            column[depth] = column[depth]._replace(is_face_down=True)
    return columns


def _slots(names: Any, place: str, lower_case_is_face_down: bool = False) -> Slots:
    if not isinstance(names, list) or len(names) > MAX_WORDS:
        raise InputError(f"{place}: expected a list of cards")

    def entry(name: str, where: str) -> Entry:
        return Entry(parse_card(name, where), where, lower_case_is_face_down and name[-1].islower())

    return [
        None if name in (None, "") else entry(str(name), f"{place}, card {number}")
        for number, name in enumerate(names, 1)
    ]


def _entries(names: Any, place: str, lower_case_is_face_down: bool = False) -> list[Entry]:
    return [slot for slot in _slots(names, place, lower_case_is_face_down) if slot]
