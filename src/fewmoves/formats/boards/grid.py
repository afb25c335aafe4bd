"""Finds the column of each card in lines that are rows, from marks, delimiters or alignment."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from fewmoves.cards.errors import Remedy
from fewmoves.formats.boards.sheet import Line, Slots

IF_COLUMNS = Remedy("board_format", ("columns",), "if they are columns")

# Characters from one column to the next.
_PITCHES = range(2, 9)


class GridRow(NamedTuple):
    """A line that is taken for a row."""

    line: Line
    # How many places it has.
    width: int
    # Whether it is the row above the columns, with the cells and the foundations.
    is_top: bool = False

    @property
    def is_full(self) -> bool:
        return len(self.line.words) >= self.width


def place_cards(rows: Sequence[GridRow], ruler: Line | None) -> list[Slots]:
    """Returns each row with its cards at their columns' indexes, or refuses if that is unclear."""
    if delimiter := _delimiter(rows):
        return _by_fields(rows, delimiter)
    if not (gapped := first_blank_gap(rows)):
        return [row.line.slots for row in rows]
    guides = [*[row.line for row in rows if row.is_full][-1:], ruler]
    grids = list(_under_guides(rows, guides)) or list(_evenly_spaced(rows))
    if not grids or any(grid != grids[0] for grid in grids):
        raise gapped.place.error(
            "if these lines are rows, it is unclear which column each card is in; "
            "mark the gaps and the empty columns with '-'",
            IF_COLUMNS,
        )
    return grids[0]


def first_blank_gap(rows: Sequence[GridRow]) -> Line | None:
    """Returns the first short row with room for a card between two of its words, or before them."""
    indents = [row.line.words[0].start for row in rows if row.is_full]
    for line in (row.line for row in rows if not row.is_full):
        room = _card_width(line) + 1
        indent = line.words[0].start - (indents[-1] if indents else line.margin)
        if indent >= room or any(b.start - a.end > room for a, b in pairwise(line.words)):
            return line
    return None


def are_padded(rows: Sequence[GridRow]) -> bool:
    """Whether short rows are filled out to the length of the others, so no gap was dropped."""
    delimiter = _delimiter(rows)
    texts = [row.line.text for row in rows]
    lengths = {text.count(delimiter) if delimiter else len(text) for text in texts}
    return len(lengths) == 1 and any(row.is_full for row in rows)


def have_lost_spaces(rows: Sequence[GridRow], ruler: Line, *, is_drawing: bool) -> bool:
    """Whether the ruler fails to show that the rows' blank gaps have survived copying."""
    lines = [row.line for row in rows]
    is_marked = any(None in line.slots for line in lines)
    if is_marked or all(row.is_full for row in rows) or are_padded(rows):
        return False
    first, second, *_ = ruler.words
    margin = min(len(line.text) - len(line.text.lstrip("\t")) for line in (ruler, *lines))
    has_tabs = any("\t" in line.text[margin : line.words[-1].start] for line in lines)
    delimiter = _delimiter(rows)
    if has_tabs and (not delimiter or ruler.text[first.end : second.start].strip(" ") == ""):
        # Tabs stand for some of the spaces, and their width is unknown.
        return True
    if delimiter:
        # If each run of spaces became one delimiter, no field between two cards is empty. One on
        # the left may be, and the ruler is then indented too.
        spaces = (line.text[a.end : b.start] for line in lines for a, b in pairwise(line.words))
        has_inner_gap = any(space.count(delimiter) > 1 for space in spaces)
        has_left_gap = not first.start and any(line.words[0].start for line in lines)
        return delimiter != "|" and not has_inner_gap and not has_left_gap
    # Our drawing indents its ruler, and so does fc-solve's, which is the one with no numbers.
    had_indent = is_drawing or ruler.text.startswith("-")
    if had_indent and not any(line.text[0].isspace() for line in (ruler, *lines)):
        return True
    is_collapsed = second.end - first.end <= _card_width(lines[0])
    return not first_blank_gap(rows) and (is_collapsed or not any(_under_guides(rows, [ruler])))


def _card_width(line: Line) -> int:
    return min(2, *(word.end - word.start for word in line.words if word.token))


def _delimiter(rows: Sequence[GridRow]) -> str | None:
    lines = [row.line for row in rows]
    spaces = [line.text[a.end : b.start] for line in lines for a, b in pairwise(line.words)]
    # A single pile has no two cards side by side.
    spaces = spaces or [line.text for line in lines]
    return next((mark for mark in "\t;,|" if all(mark in space for space in spaces)), None)


def _by_fields(rows: Sequence[GridRow], delimiter: str) -> list[Slots]:
    lines, width = [row.line for row in rows], max(row.width for row in rows)
    is_padded = all(line.text.count(delimiter) == width - 1 for line in lines)
    # The bar that opens a row of a table opens no field, unless the fields are then too few.
    opens_with_bar = delimiter == "|" and all(line.text.lstrip()[0] == "|" for line in lines)
    has_border = opens_with_bar and not is_padded
    fields = [
        [line.text.count(delimiter, 0, word.start) - has_border for word in line.words]
        for line in lines
    ]
    used = sorted({field for row in fields for field in row})
    has_spare = any(line.text.count(delimiter) - 2 * has_border >= width for line in lines)
    may_be_indented = delimiter == "\t" and not is_padded
    if len(used) >= width:
        # Fields that are empty in every line are not part of the board.
        fields = [[used.index(field) for field in row] for row in fields]
    elif used[-1] >= width or (used[0] > 0 and (has_spare or may_be_indented)):
        raise lines[0].place.error(
            "if these lines are rows, it is unclear which empty fields are empty columns; "
            "mark those with '-'",
            IF_COLUMNS,
        )
    return [_slots(line, indexes) for line, indexes in zip(lines, fields, strict=True)]


def _slots(line: Line, indexes: Sequence[int | None]) -> Slots:
    placed = {i: word.token for i, word in zip(indexes, line.words, strict=True) if word.token}
    return [placed.get(index) for index in range(max(i or 0 for i in placed) + 1)]


def _starts(line: Line) -> list[int]:
    return [word.start for word in line.words]


def _ends(line: Line) -> list[int]:
    return [word.end - 1 for word in line.words]


def _starts_with_narrow_tens(line: Line) -> list[int]:
    """Returns the starts for a writer who lets each `10` push the rest of its row along."""
    pushes = accumulate((word.end - word.start == 3 for word in line.words), initial=0)
    return [word.start - push for word, push in zip(line.words, pushes, strict=False)]


_Measure = Callable[[Line], list[int]]
_MEASURES: tuple[_Measure, ...] = (_starts, _ends, _starts_with_narrow_tens)


def _under_guides(rows: Sequence[GridRow], guides: Sequence[Line | None]) -> Iterator[list[Slots]]:
    """Yields the grids that fit under a guide, which is a line with a word in every column."""
    for guide in filter(None, guides):
        for measure in _MEASURES:
            if grid := _fit(rows, measure, measure(guide)):
                yield grid


def _evenly_spaced(rows: Sequence[GridRow]) -> Iterator[list[Slots]]:
    """Yields each grid of evenly spaced columns that the cards fit.

    Blank space on the left may be empty columns, or only an indent, so both are yielded. A label
    such as `:` marks the margin, and leaves no such doubt.
    """
    width, margin = max(row.width for row in rows), min(row.line.margin for row in rows)
    widest = next((row for row in rows if not row.is_top), rows[0])
    for measure in _MEASURES:
        taken = {spot for row in rows for spot in _card_spots(row.line, measure)}
        across = _card_spots(widest.line, measure)
        for pitch in _PITCHES[_card_width(widest.line) - 1 :]:
            spans_all = across[-1] - across[0] == pitch * (widest.width - 1)
            first = across[0] if spans_all else margin + (across[0] - margin) % pitch
            last = first if widest.line.label else max(first, min(taken))
            for start in range(first, last + 1, pitch)[:width]:
                spots = range(start, start + pitch * width, pitch)
                if taken <= set(spots) and (grid := _fit(rows, measure, spots)):
                    yield grid


def _card_spots(line: Line, measure: _Measure) -> list[int]:
    return [spot for spot, word in zip(measure(line), line.words, strict=True) if word.token]


def _all_end_before(rows: Sequence[GridRow], spot: int) -> bool:
    """Whether the rows are padded to one length, which falls short of the spot."""
    lengths = {len(row.line.text) for row in rows[1:]}
    is_padded = len(lengths) == 1 and all(row.line.text.endswith(" ") for row in rows)
    return is_padded and lengths.pop() <= spot


def _fit(rows: Sequence[GridRow], measure: _Measure, spots: Sequence[int]) -> list[Slots] | None:
    """Returns the rows, if each of their cards stands exactly at one of the spots."""
    if _all_end_before(rows, spots[: rows[-1].width][-1]):
        return None
    columns = {spot: index for index, spot in enumerate(spots)}
    grid = []
    for row in rows:
        line = row.line
        indexes = [*range(len(line.words))] if row.is_full else [*map(columns.get, measure(line))]
        for index, word in zip(indexes, line.words, strict=True):
            if word.token and (index is None or index >= row.width):
                return None
        grid.append(_slots(line, indexes))
    return grid
