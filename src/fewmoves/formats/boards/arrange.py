"""The ways to read a sheet's lines: as columns, as rows, or as rows under a top row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.freecell import DEALT_CELLS
from fewmoves.cards.rows import deal_out
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.formats.boards.games import BOARD_TEXTS
from fewmoves.formats.boards.grid import Row, first_blank_gap, place_cards
from fewmoves.formats.boards.sheet import Entry, Line, Sheet, Slots

FOUNDATIONS = 4

# A board, or why the lines are none when they are read that way.
Reading = Board | InputError


def attempt(arranged: Callable[[Sheet, Rules], Sheet], sheet: Sheet, rules: Rules) -> Reading:
    try:
        return BOARD_TEXTS[rules.family].read(rules, arranged(sheet, rules))
    except InputError as error:
        return error


def anyhow(sheet: Sheet, rules: Rules) -> Sheet:
    """For checking the cards alone."""
    entries = [entry._replace(is_face_down=False) for line in sheet.lines for entry in line.entries]
    return replace(sheet, columns=deal_out(entries, rules.columns))


def wrong_width(count: int, rules: Rules, advice: str = "") -> InputError:
    others = [game for game, other in GAMES.items() if other.columns == count]
    hint = f"; for {' or '.join(others)}, give --game" if others else ""
    return InputError(f"{count} columns, but {rules.game} has {rules.columns}{hint}{advice}")


def as_columns(sheet: Sheet, rules: Rules) -> Sheet:
    lines = _with_empty_columns(sheet, rules.columns)
    if has_lines_for_cells(sheet, rules):
        cells, *home = lines[rules.columns :]
        lines = lines[: rules.columns]
        tops = home[0].entries if home else None
        sheet = replace(sheet, cells=_as_dealt(cells, rules), cells_place=cells.place, home=tops)
    if len(lines) != rules.columns:
        raise wrong_width(len(lines), rules, "; if the lines are rows, give --board-format rows")
    return replace(sheet, columns=[line.entries for line in lines])


def has_lines_for_cells(sheet: Sheet, rules: Rules) -> bool:
    """After the columns patsolve takes a line for the cells, and then one for the foundations."""
    lines = sheet.card_lines
    extra = [len(line.words) for line in lines[rules.columns :]]
    return (
        rules.family == "freecell"
        and not sheet.has_header
        and len(extra) in (1, 2)
        and extra[0] <= rules.cells
        and extra[-1] <= max(rules.cells, FOUNDATIONS)
        and not any(line.label or (line.words and not line.entries) for line in sheet.lines)
    )


def _as_dealt(cells: Line, rules: Rules) -> Slots:
    """patsolve's line names no cells, so a deal's cards go to those that the deal fills."""
    dealt = DEALT_CELLS.get(rules.game, ())
    if len(cells.words) != len(dealt) or dealt[-1] >= rules.cells:
        return cells.slots
    return [*map(dict(zip(dealt, cells.slots, strict=True)).get, range(rules.cells))]


def _with_empty_columns(sheet: Sheet, columns: int) -> list[Line]:
    """A blank line is an empty column only where the count of columns leaves no doubt."""
    written = [line for line in sheet.lines if not line.is_blank]
    if len(written) >= columns:
        # Spreadsheets add rows of separators, and people a last colon.
        while len(written) > columns and not written[-1].entries:
            written.pop()
        return written
    indexes = [index for index, line in enumerate(sheet.lines) if not line.is_blank]
    before, end = (indexes[0], indexes[-1] + 1) if indexes else (0, 0)
    inner, after = sheet.lines[before:end], len(sheet.lines) - end
    wanted, blank = columns - len(inner), [Line("", [])]
    if wanted == 0:
        return inner
    if wanted > 0 and before == 0 and (after >= wanted or sheet.has_header):
        return inner + blank * wanted
    if wanted > 0 and (before + after == wanted or (after == 0 and before > wanted)):
        return blank * (wanted - after) + inner + blank * after
    if len(sheet.lines) > columns or (before and sheet.has_header):
        raise InputError(
            f"{len(written)} lines have cards, and it is unclear which blank lines are empty "
            "columns; write those as a lone ':', or give --board-format rows"
        )
    return written


def rows_of(sheet: Sheet, rules: Rules, *, with_top_row: bool) -> list[Row]:
    rows = [Row(line, rules.columns) for line in sheet.card_lines]
    if with_top_row:
        rows[0] = Row(rows[0].line, rules.cells + FOUNDATIONS, is_top=True)
    return rows


def as_rows(sheet: Sheet, rules: Rules) -> Sheet:
    grid = place_cards(rows_of(sheet, rules, with_top_row=False), sheet.ruler)
    return replace(sheet, columns=_stacked(grid, rules.columns))


def tapers(lines: Sequence[Line], rules: Rules) -> bool:
    """No row has more cards than the one above it, or than there are columns."""
    lengths = [rules.columns, *(len(line.entries) for line in lines)]
    return all(above >= below for above, below in pairwise(lengths))


def may_have_top_row(sheet: Sheet, rules: Rules) -> bool:
    if rules.family != "freecell" or sheet.has_header:
        return False
    top, *rest = sheet.card_lines
    return len(top.entries) <= rules.cells + FOUNDATIONS and tapers(rest, rules)


def shows_top_row(sheet: Sheet, rules: Rules) -> bool:
    """Whether the first line is too short to be a row of the columns, or has a gap."""
    if not may_have_top_row(sheet, rules):
        return False
    top = sheet.card_lines[0]
    has_gap = None in top.slots or first_blank_gap([Row(top, rules.columns)])
    return bool(has_gap) or not tapers(sheet.card_lines, rules)


def under_top_row(sheet: Sheet, rules: Rules) -> Sheet:
    """The first line holds the cells and then the foundations, as on a screen."""
    top, *grid = place_cards(rows_of(sheet, rules, with_top_row=True), sheet.ruler)
    return replace(
        sheet,
        columns=_stacked(grid, rules.columns),
        cells=top[: rules.cells],
        cells_place=sheet.card_lines[0].place,
        home=[entry for entry in top[rules.cells :] if entry],
    )


def _stacked(grid: list[Slots], width: int) -> list[list[Entry]]:
    columns: list[list[Entry]] = [[] for _ in range(width)]
    for depth, slots in enumerate(grid):
        for index, entry in enumerate(slots):
            if not entry:
                continue
            if index >= width:
                raise InputError(f"{entry.place}: a row has at most {width} cards")
            if len(columns[index]) < depth:
                raise InputError(
                    f"{entry.place}: there is a gap above this card; "
                    "if the lines are not rows, give --board-format columns"
                )
            columns[index].append(entry)
    return columns
