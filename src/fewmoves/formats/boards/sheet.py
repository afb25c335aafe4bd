"""Splits a board's text or JSON into lines of cards, before any game gives them a meaning."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fewmoves.cards.card import SUITS, Card, rank_of, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.formats.card_names import RANK_SPELLINGS, SUIT_SPELLINGS, find_card, parse_card
from fewmoves.formats.text import find_json

MOST_LINES = 1000


class Entry(NamedTuple):
    card: Card
    place: str
    is_face_down: bool = False
    # Where the card ends in its line, for text that is laid out by position.
    end: int = 0


@dataclass
class Line:
    place: str
    # None stands for a gap that the writer marked.
    slots: list[Entry | None]
    is_blank: bool = False

    @property
    def entries(self) -> list[Entry]:
        return [slot for slot in self.slots if slot]


@dataclass
class Sheet:
    lines: list[Line] = field(default_factory=list)
    cells: Line | None = None
    # Heights by suit, or the cards that were listed as home.
    heights: dict[int, int] | None = None
    home: list[Entry] | None = None
    stock: list[Entry] | None = None
    # JSON says what its lists are, so no guess at rows or columns is needed.
    is_json: bool = False
    game: str | None = None

    @property
    def has_header(self) -> bool:
        return not (self.cells is None and self.heights is None and self.home is None)


_HEADER = re.compile(
    r"""[\s"']*(foundations?|founds?|home|hole|free\s?cells?|fc|cells|stock|talon)\s*:""", re.I
)
_LABEL = re.compile(r"""[\s"']*(?:playing deck|(?:col(?:umn)?|row|pile)?\s*\d{0,2})\s*[:)]""", re.I)
_WORD = re.compile(r"""[^\s,;|"'\[\]]+""")
_GAP = re.compile(r"[-_.*]+")
_JOINED_CARD = re.compile(rf"(?:10|[1-9ATJQK])[{''.join(SUIT_SPELLINGS)}]", re.I)
_HEIGHT = re.compile(rf"([{''.join(SUIT_SPELLINGS)}])-?(10|[0-9ATJQK])", re.I)


def scan(text: str) -> Sheet:
    if not text.strip():
        raise InputError("the board is empty")
    if (record := find_json(text)) or text.lstrip().startswith("{"):
        return _scan_json(record or text)
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > MOST_LINES:
        raise InputError(f"a board has at most {MOST_LINES} lines, and this has {len(lines)}")
    sheet = Sheet()
    for number, line in enumerate(lines, 1):
        for part in line.split(" / "):
            _scan_line(part, f"line {number}", sheet)
    if not sheet.has_header and not any(line.entries for line in sheet.lines):
        first = next(line for line in lines if line.strip())
        raise InputError(f"no cards found; the text starts with {quote(first.strip())}")
    return sheet


def _scan_line(text: str, place: str, sheet: Sheet) -> None:
    if header := _HEADER.match(text):
        if _scan_header(header[1].lower(), text[header.end() :], place, sheet):
            _drop_leading_blanks(sheet)
        return
    label = _LABEL.match(text)
    body = " " * label.end() + text[label.end() :] if label else text
    if not label and is_remark(body):
        _drop_leading_blanks(sheet)
        return
    slots = _scan_slots(body, place)
    sheet.lines.append(Line(place, slots, is_blank=not label and not slots))


def _drop_leading_blanks(sheet: Sheet) -> None:
    """Blank lines above a title or a header are no columns."""
    if all(line.is_blank for line in sheet.lines):
        sheet.lines.clear()


def is_remark(text: str) -> bool:
    """A title or comment. Skipping a line of cards by mistake would show as missing cards."""
    words = _WORD.findall(text)
    if text.lstrip().startswith(("#", "//")) or re.fullmatch(r"[-=_\s|:]*[-=_]{3}[-=_\s|:]*", text):
        return True
    named = [word for word in words if not _GAP.fullmatch(word)]
    cards = sum(bool(_split_cards(word)) for word in named)
    return cards < 3 and 2 * cards < len(named)


def _split_cards(word: str) -> list[str]:
    name = word.strip("<>")
    if find_card(name) is not None:
        return [name]
    parts = _JOINED_CARD.findall(name)
    return parts if "".join(parts) == name else []


def _scan_slots(text: str, place: str) -> list[Entry | None]:
    slots: list[Entry | None] = []
    previous_end = 0
    for word in _WORD.finditer(text):
        # Spreadsheets leave an empty field for a gap.
        between = text[previous_end : word.start()]
        slots += [None] * max(0, max(map(between.count, ",;\t")) - bool(previous_end))
        previous_end = word.end()
        if _GAP.fullmatch(word[0]):
            slots.append(None)
            continue
        for name in _split_cards(word[0]) or [word[0]]:
            where = f"{place}, card {sum(map(bool, slots)) + 1}"
            slots.append(Entry(parse_card(name, where), where, "<" in word[0], word.end()))
        if len(slots) > 200:
            raise InputError(f"{place}: too many cards on one line")
    return slots


def _scan_header(name: str, text: str, place: str, sheet: Sheet) -> bool:
    if name in ("stock", "talon"):
        is_repeated = sheet.stock is not None
        sheet.stock = Line(place, _scan_slots(text, place)).entries
    elif name.startswith(("found", "ho")):
        is_repeated = sheet.heights is not None or sheet.home is not None
        _scan_foundations(_WORD.findall(text), place, sheet)
    elif name.startswith("free") and is_remark(text) and _WORD.search(text):
        return False  # A title such as "FreeCell: deal 617".
    else:
        is_repeated = sheet.cells is not None
        sheet.cells = Line(place, _scan_cells(text, place))
    if is_repeated:
        raise InputError(f"{place}: a second {quote(name)} line; give one board at a time")
    return True


def _scan_cells(text: str, place: str) -> list[Entry | None]:
    slots = _scan_slots(text.lstrip(",;\t"), place)
    entries = [slot for slot in slots if slot]
    # fc-solve prints four characters a cell, and an empty one as spaces.
    is_fixed_width = all(entry.end % 4 == 0 for entry in entries) and not re.search("[,;\t]", text)
    if entries and entries == slots and is_fixed_width:
        by_position = {entry.end // 4: entry for entry in entries}
        if len(by_position) == len(entries):
            return [by_position.get(index + 1) for index in range(min(max(by_position), 99))]
    return slots


def _scan_foundations(words: list[str], place: str, sheet: Sheet) -> None:
    words = [word for word in words if not _GAP.fullmatch(word)]
    if words and all(find_card(word) is not None for word in words):
        sheet.home = [Entry(parse_card(word, place), place) for word in words]
        return
    sheet.heights = {}
    for word in words:
        match = _HEIGHT.fullmatch(word.upper())
        if not match:
            raise InputError(f"{place}: {quote(word)} is not a foundation such as H-5 or S-T")
        suit = SUIT_SPELLINGS[match[1]]
        if suit in sheet.heights:
            raise InputError(f"{place}: the foundation of {SUITS[suit]} is given twice")
        sheet.heights[suit] = RANK_SPELLINGS.get(match[2], 0)


def _scan_json(text: str) -> Sheet:
    """Solvitaire's JSON, or our own."""
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
    is_solvitaire = "tableau piles" in record
    key = "tableau piles" if is_solvitaire else "columns"
    if not isinstance(record.get(key), list):
        raise InputError('the JSON has no list named "tableau piles" or "columns"')

    def slots(names: Any, place: str) -> list[Entry | None]:
        if not isinstance(names, list) or len(names) > 200:
            raise InputError(f"{place}: expected a list of cards")
        return [
            Entry(parse_card(str(name), where), where, is_solvitaire and str(name)[-1].islower())
            if name not in (None, "")
            else None
            for index, name in enumerate(names, 1)
            for where in [f"{place}, card {index}"]
        ]

    def entries(names: Any, place: str) -> list[Entry]:
        return [slot for slot in slots(names, place) if slot]

    sheet = Sheet(is_json=True, game=str(record["game"]) if "game" in record else None)
    hidden = record.get("face_down", [])
    if not isinstance(hidden, list) or any(type(count) is not int for count in hidden):
        raise InputError('"face_down" must be a list of counts')
    for index, names in enumerate(record[key][:MOST_LINES]):
        place = f"column {index + 1}"
        column = entries(names, place)
        for depth in range(min(hidden[index], len(column)) if index < len(hidden) else 0):
            column[depth] = column[depth]._replace(is_face_down=True)
        sheet.lines.append(Line(place, list(column)))
    if "cells" in record:
        sheet.cells = Line("cells", slots(record["cells"], "cells"))
    if "stock" in record:
        sheet.stock = entries(record["stock"], "stock")[:: -1 if is_solvitaire else 1]
    home = record.get("foundations")
    if "hole" in record:
        sheet.home = entries([record["hole"]], "hole")
    elif isinstance(home, dict):
        if any(suit not in SUIT_SPELLINGS or type(top) is not int for suit, top in home.items()):
            raise InputError('"foundations" must map suits to counts, as in {"H": 5}')
        sheet.heights = {SUIT_SPELLINGS[suit]: height for suit, height in home.items()}
    elif home is not None:
        sheet.home = entries(home, "foundations")
    return sheet


def foundation_heights(sheet: Sheet, most: int) -> tuple[int, ...]:
    """Listed cards may be all that are home, or the top of each suit."""
    heights = dict(sheet.heights or {})
    for entry in sheet.home or []:
        suit = suit_of(entry.card)
        heights[suit] = max(heights.get(suit, 0), rank_of(entry.card))
    for suit, height in heights.items():
        if not 0 <= height <= most:
            raise InputError(f"the foundation of {SUITS[suit]} cannot stand at {height}")
    return tuple(heights.get(suit, 0) for suit in range(4))
