"""The ways to read a sheet's lines: as columns, as rows, or as rows under a top row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_out
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.formats.boards.grid import IF_COLUMNS, GridRow, first_blank_gap, place_cards
from fewmoves.formats.boards.piles import board_of_sheet
from fewmoves.formats.boards.sheet import Line, Place, Sheet, Slots, Token
from fewmoves.formats.boards.tokens import COLUMN_WORD

FOUNDATIONS = 4
IF_ROWS = Remedy("board_format", ("rows",), "if the lines are rows")
IF_DECK = Remedy("board_format", ("golf",), "if the cards are in dealing order")

# A board, or why the lines are none when they are read that way.
Reading = Board | InputError


def attempt(arranged: Callable[[Sheet, Rules], Sheet], sheet: Sheet, rules: Rules) -> Reading:
    """Returns the board under one layout, or its error."""
    try:
        return board_of_sheet(rules, arranged(sheet, rules))
    except InputError as error:
        return error


def in_any_order(sheet: Sheet, rules: Rules) -> Sheet:
    """Puts the cards in any columns, so that the deck alone can be checked."""
    tokens = [token for line in sheet.lines for token in line.tokens]
    # Whatever their order, they may lie face down under the last row.
    hidden = len(tokens) - rules.columns
    tokens = [token._replace(is_face_down=index < hidden) for index, token in enumerate(tokens)]
    return replace(sheet, columns=deal_out(tokens, rules.columns), counts_face_down=True)


def wrong_width(count: int, rules: Rules, *remedies: Remedy) -> InputError:
    """Returns the error for a board with another number of columns than its game."""
    if others := [game for game, other in GAMES.items() if other.columns == count]:
        remedies = (Remedy("game", condition=f"for {' or '.join(others)}"), *remedies)
    return InputError(f"{count} columns, but {rules.game} has {rules.columns}", *remedies)


def as_columns(sheet: Sheet, rules: Rules) -> Sheet:
    """Takes each line for a column."""
    lines = _with_empty_columns(sheet, rules.columns)
    if has_lines_for_cells(sheet, rules):
        cells, *home = lines[rules.columns :]
        lines = lines[: rules.columns]
        tops = home[0].tokens if home else None
        sheet = replace(sheet, cells=_as_dealt(cells, rules), cells_place=cells.place, home=tops)
    if len(lines) != rules.columns:
        is_one_line = len({line.place for line in lines}) == 1
        raise wrong_width(len(lines), rules, IF_DECK if is_one_line else IF_ROWS)
    return replace(sheet, columns=[line.tokens for line in lines])


def has_lines_for_cells(sheet: Sheet, rules: Rules) -> bool:
    """Whether a line of cells, and perhaps of foundations, follows the columns, as in patsolve."""
    lines = sheet.card_lines
    extra = [len(line.words) for line in lines[rules.columns :]]
    return (
        rules.kind == "open"
        and not sheet.has_header
        and len(extra) in (1, 2)
        and extra[0] <= rules.cells
        and extra[-1] <= max(rules.cells, FOUNDATIONS)
        and not any(line.label or (line.words and not line.tokens) for line in sheet.lines)
    )


def _as_dealt(cells: Line, rules: Rules) -> Slots:
    """Puts a deal's cards in the cells that the deal fills, since patsolve's line names none."""
    dealt = rules.dealt_cells
    if len(cells.words) != len(dealt) or dealt[-1] >= rules.cells:
        return cells.slots
    return [*map(dict(zip(dealt, cells.slots, strict=True)).get, range(rules.cells))]


def _with_empty_columns(sheet: Sheet, columns: int) -> list[Line]:
    """Returns the columns. A blank line is an empty one only where their count leaves no doubt."""
    written = [line for line in sheet.lines if not line.is_blank]
    if len(written) >= columns:
        # Spreadsheets add rows of separators, and people a last colon.
        while len(written) > columns and not written[-1].tokens:
            written.pop()
        return written
    indexes = [index for index, line in enumerate(sheet.lines) if not line.is_blank]
    before, end = (indexes[0], indexes[-1] + 1) if indexes else (0, 0)
    inner, after = sheet.lines[before:end], len(sheet.lines) - end
    wanted, blank = columns - len(inner), [Line(Place(), [])]
    if wanted == 0:
        return inner
    if wanted > 0 and before == 0 and (after >= wanted or sheet.has_header):
        return inner + blank * wanted
    if wanted > 0 and (before + after == wanted or (after == 0 and before > wanted)):
        return blank * (wanted - after) + inner + blank * after
    if len(sheet.lines) > columns or (before and sheet.has_header):
        missing = columns - len(written)
        raise InputError(
            f"{missing} of the {columns} columns {'is' if missing == 1 else 'are'} missing, and "
            "blank lines do not show which; write each empty column as a lone ':'",
            *([] if any(COLUMN_WORD.search(line.label) for line in written) else [IF_ROWS]),
        )
    return written


def rows_of(sheet: Sheet, rules: Rules, *, with_top_row: bool) -> list[GridRow]:
    rows = [GridRow(line, rules.columns) for line in sheet.card_lines]
    if with_top_row:
        rows[0] = GridRow(rows[0].line, rules.cells + FOUNDATIONS, is_top=True)
    return rows


def as_rows(sheet: Sheet, rules: Rules) -> Sheet:
    """Takes each line for a row."""
    grid = place_cards(rows_of(sheet, rules, with_top_row=False), sheet.ruler)
    return replace(sheet, columns=_stacked(grid, rules.columns))


def tapers(lines: Sequence[Line], rules: Rules) -> bool:
    """Whether no row has more cards than the one above it, or than there are columns."""
    lengths = [rules.columns, *(len(line.tokens) for line in lines)]
    return all(above >= below for above, below in pairwise(lengths))


def may_have_top_row(sheet: Sheet, rules: Rules) -> bool:
    if rules.kind != "open" or sheet.has_header:
        return False
    top, *rest = sheet.card_lines
    return len(top.tokens) <= rules.cells + FOUNDATIONS and tapers(rest, rules)


def shows_top_row(sheet: Sheet, rules: Rules) -> bool:
    """Whether the first line is too short to be a row of the columns, or has a gap."""
    if not may_have_top_row(sheet, rules):
        return False
    top = sheet.card_lines[0]
    has_gap = None in top.slots or first_blank_gap([GridRow(top, rules.columns)])
    return bool(has_gap) or not tapers(sheet.card_lines, rules)


def under_top_row(sheet: Sheet, rules: Rules) -> Sheet:
    """Takes the first line for the cells and then the foundations, and the rest for rows."""
    top, *grid = place_cards(rows_of(sheet, rules, with_top_row=True), sheet.ruler)
    return replace(
        sheet,
        columns=_stacked(grid, rules.columns),
        cells=top[: rules.cells],
        cells_place=sheet.card_lines[0].place,
        home=[token for token in top[rules.cells :] if token],
    )


def _stacked(grid: list[Slots], width: int) -> list[list[Token]]:
    columns: list[list[Token]] = [[] for _ in range(width)]
    for depth, slots in enumerate(grid):
        for index, token in enumerate(slots):
            if not token:
                continue
            if index >= width:
                raise token.place.error(f"a row has at most {width} cards")
            if len(columns[index]) < depth:
                raise token.place.error("as rows, the lines have a gap above it", IF_COLUMNS)
            columns[index].append(token)
    return columns
