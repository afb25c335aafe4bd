"""Decides whether a sheet's lines are columns, rows or a deck, and checks the cards on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fewmoves.cards.card import Card, card_name, card_names
from fewmoves.cards.errors import InputError
from fewmoves.cards.rows import deal_out
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.formats.boards.sheet import Entry, Line, Sheet


def deck_line(sheet: Sheet, layout: str) -> list[Entry] | None:
    """The cards in dealing order, if that is how they are written."""
    lines = [line.entries for line in sheet.lines if line.entries]
    is_list = len(lines) > 17 and all(len(line) == 1 for line in lines)
    is_single = len(lines) == 1 and all(line.entries or line.is_blank for line in sheet.lines)
    if layout == "deck" or (layout == "auto" and not sheet.has_header and (is_list or is_single)):
        return [entry for line in lines for entry in line]
    return None


def find_columns(sheet: Sheet, rules: Rules, layout: str, dealt: int) -> list[list[Entry]]:
    """`dealt` is the number of cards in the columns of a fresh deal."""
    written = [line for line in sheet.lines if not line.is_blank]
    if layout == "auto" and not sheet.is_json:
        layout = _orientation(written, rules.columns, dealt, sheet.has_header)
    if layout == "rows" and not sheet.is_json:
        return _from_rows(written, rules.columns)
    lines = written if sheet.is_json else _with_empty_columns(sheet, rules.columns)
    if len(lines) != rules.columns:
        others = [game for game, other in GAMES.items() if other.columns == len(lines)]
        hint = f"; for {' or '.join(others)}, give --game" if others else ""
        hint += "" if sheet.is_json else "; if the lines are rows, give --board-format rows"
        raise InputError(f"{len(lines)} columns, but {rules.game} has {rules.columns}{hint}")
    return [line.entries for line in lines]


def _orientation(lines: list[Line], columns: int, dealt: int, has_header: bool) -> str:
    lengths = [len(line.entries) for line in lines if line.entries]
    as_columns = [len(column) for column in deal_out(range(dealt), columns)]
    as_rows = [min(columns, dealt - start) for start in range(0, dealt, columns)]
    if lengths == as_columns:
        return "columns"
    # One card too few or too many still reads as rows, so that the card is what gets reported.
    is_near = len(lengths) == len(as_rows) and (
        sum(abs(found - wanted) for found, wanted in zip(lengths, as_rows, strict=True)) <= 1
    )
    if lengths == as_rows or (is_near and not has_header):
        return "rows"
    has_gaps = any(None in line.slots[_first_card(line) :] for line in lines if line.entries)
    # In rows, no line is longer than the one above it or wider than the board.
    could_be_rows = (
        bool(lengths) and lengths == sorted(lengths, reverse=True) and lengths[0] <= columns
    )
    is_plain = has_header and (len(lines) == columns or len(lengths) < len(lines) or not lengths)
    looks_like_rows = lengths[:1] == [columns] or has_gaps
    if could_be_rows and looks_like_rows and (has_gaps or not is_plain) and lengths[0] > 3:
        raise InputError(
            f"{lines[0].place}: these lines could be columns, or rows as on the screen; "
            "say which with --board-format columns or --board-format rows"
        )
    return "columns"


def _first_card(line: Line) -> int:
    return line.slots.index(line.entries[0])


def _with_empty_columns(sheet: Sheet, columns: int) -> list[Line]:
    """A blank line is an empty column only where the count of columns leaves no doubt."""
    written = [index for index, line in enumerate(sheet.lines) if not line.is_blank]
    missing = columns - len(written)
    if missing <= 0:
        lines = [sheet.lines[index] for index in written]
        # Spreadsheets add rows of separators, and people a last colon.
        while len(lines) > columns and not lines[-1].entries:
            lines.pop()
        return lines
    first, last = (written[0], written[-1] + 1) if written else (0, 0)
    inner = sheet.lines[first:last]
    outer = columns - len(inner)
    after = len(sheet.lines) - last
    blank = [Line("", [])]
    if outer == 0:
        return inner
    if outer > 0 and first == 0 and (after >= outer or sheet.has_header):
        return inner + blank * outer
    if outer > 0 and (first + after == outer or (after == 0 and first > outer)):
        return blank * (outer - after) + inner + blank * after
    if len(sheet.lines) > columns or (first and sheet.has_header):
        raise InputError(
            f"{len(written)} columns have cards, and it is unclear which blank lines are the "
            "empty ones; write an empty column as a lone ':'"
        )
    return [sheet.lines[index] for index in written]


def _from_rows(rows: list[Line], width: int) -> list[list[Entry]]:
    columns: list[list[Entry]] = [[] for _ in range(width)]
    rows = [row for row in rows if row.entries]
    is_ragged = any(len(row.entries) < width for row in rows[:-1])
    indent = min((_first_card(row) for row in rows), default=0)
    if any(len(row.slots) == width for row in rows) or not rows or len(rows[0].slots) < width:
        indent = 0
    for depth, row in enumerate(rows):
        slots = row.slots[indent:]
        if is_ragged and None not in slots and len(slots) < width:
            slots = _align(row, rows[0], width)
        for index, entry in enumerate(slots):
            if entry and index >= width:
                raise InputError(f"{entry.place}: a row has at most {width} cards")
            if entry and len(columns[index]) < depth and is_ragged and None in slots:
                raise InputError(f"{entry.place}: there is a gap above this card")
            if entry:
                columns[index].append(entry)
    return columns


def _align(row: Line, top: Line, width: int) -> list[Entry | None]:
    """Places a short row's cards under those of the top row, by their position in the line."""
    if len(top.slots) != width:
        if row is top and len(row.slots) == width - 1:
            return row.slots
        raise InputError(f"{top.place}: mark each empty column in the top row with '-'")
    ends = {entry.end: index for index, entry in enumerate(top.slots) if entry}
    slots: list[Entry | None] = [None] * width
    is_spaced = any(
        after - before > 5
        for ends_in_row in [[top.entries[0].end - 3] + [entry.end for entry in row.entries]]
        for before, after in zip(ends_in_row, ends_in_row[1:], strict=False)  # noqa: RUF007
    )
    if not is_spaced:
        return row.slots
    for entry in row.entries:
        near = [index for end, index in ends.items() if abs(end - entry.end) <= 1]
        if len(near) != 1 or slots[near[0]]:
            raise InputError(f"{entry.place}: unclear which column this is in; mark gaps with '-'")
        slots[near[0]] = entry
    return slots


def find_cells(sheet: Sheet, rules: Rules, cells_given: bool) -> list[Entry | None]:
    slots = list(sheet.cells.slots) if sheet.cells else []
    while cells_given and len(slots) > rules.cells and slots[-1] is None:
        slots.pop()
    if sheet.cells and len(slots) > rules.cells:
        raise InputError(
            f"{sheet.cells.place}: {len(slots)} cells, but the game has {rules.cells}; "
            "give --cells or --game"
        )
    return slots + [None] * (rules.cells - len(slots))


def check_cards(
    entries: Iterable[Entry], deck: Iterable[Card], *, may_be_missing: bool = False
) -> None:
    """Refuses a board whose cards are not those of the deck."""
    places = defaultdict(list)
    for entry in entries:
        places[entry.card].append(entry.place)
    wanted = Counter(deck)
    faults = []
    for card, found in places.items():
        if not wanted[card]:
            faults.append(f"{card_name(card)} ({found[0]}) is not in this deck")
        elif len(found) > wanted[card]:
            times = "is doubled" if wanted[card] == 1 and len(found) == 2 else "appears too often"
            faults.append(f"{card_name(card)} {times} ({' and '.join(found[:3])})")
    faults = faults[:3]
    missing = [card for card in sorted(wanted) if len(places[card]) < wanted[card]]
    if missing and (faults or not may_be_missing):
        more = f" and {len(missing) - 8} more" if len(missing) > 8 else ""
        verb = "is" if len(missing) == 1 else "are"
        faults.append(f"{', '.join(card_names(missing[:8]))}{more} {verb} missing")
    if faults:
        raise InputError("; ".join(faults))


def cards_of(entries: Iterable[Entry]) -> tuple[Card, ...]:
    return tuple(entry.card for entry in entries)
