"""Decides whether a sheet's lines are columns or rows, or refuses to.

The same lines often give a whole deck both ways, and a proof about the wrong board looks as good as
any. So both readings are made, and the evidence is weighed in this order:

1. Shape. No row is longer than the one above it, and a game has so many columns.
2. Markers. Colons before just as many lines as there are columns; or gaps, or a ruler.
3. Play. Beyond the depth of the deal, each card must lie on a parent.
"""

import warnings

from fewmoves.cards.board import Board
from fewmoves.cards.card import rank_of
from fewmoves.cards.deals import fresh_order, identify
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards import arrange, evidence
from fewmoves.formats.boards.arrange import Reading, attempt
from fewmoves.formats.boards.sheet import Sheet


def read_lines(sheet: Sheet, rules: Rules, layout: str) -> Board:
    if not sheet.card_lines:
        reading = attempt(arrange.anyhow, sheet, rules)
    elif layout == "columns":
        reading = attempt(arrange.as_columns, sheet, rules)
    else:
        reading = _as_rows(sheet, rules) if layout == "rows" else _weigh(sheet, rules)
    if isinstance(reading, Board):
        return reading
    # A doubled or missing card says more than any complaint about the layout.
    census = attempt(arrange.anyhow, sheet, rules)
    if isinstance(census, InputError) and not arrange.shows_top_row(sheet, rules):
        raise census
    raise reading


def _weigh(sheet: Sheet, rules: Rules) -> Reading:
    columns = attempt(arrange.as_columns, sheet, rules)
    if not arrange.tapers(sheet.card_lines, rules) and not arrange.may_have_top_row(sheet, rules):
        return _unless_doubtful(sheet, rules, columns)
    rows = _as_rows(sheet, rules)
    says_rows = evidence.is_marked_as_rows(sheet, rules, rows)
    if isinstance(columns, InputError):
        is_wide = any(len(line.words) >= rules.columns for line in sheet.card_lines[:2])
        return _unless_packed(sheet, rules, rows) if says_rows or is_wide else columns

    says_columns = evidence.is_marked_as_columns(sheet, rules)
    columns_arise = evidence.could_arise(columns)
    rows_arise = evidence.rows_could_arise(sheet, rules, rows)
    if says_columns and not says_rows:
        return _despite_transposer(sheet, columns, rows) if rows_arise else columns
    if says_rows and not says_columns and (rows_arise or not columns_arise):
        return rows
    if rows_arise and not columns_arise and evidence.keeps_gaps(sheet, rules, rows):
        return rows
    if rows_arise and evidence.has_hole(rows) and not evidence.is_as_likely(columns, rows):
        return rows
    if columns_arise and not rows_arise and (not says_rows or fresh_order(columns)):
        return _unless_doubtful(sheet, rules, columns)
    return _ambiguity(sheet)


def _ambiguity(sheet: Sheet) -> InputError:
    return InputError(
        f"{sheet.card_lines[0].place}: these lines could be columns, or rows as on the screen; "
        "say which with --board-format columns or --board-format rows"
    )


def _despite_transposer(sheet: Sheet, columns: Board, rows: Reading) -> Reading:
    """fc-solve's transposer puts colons before rows too, but it writes no lone one."""
    is_numbered = isinstance(rows, Board) and bool(identify(rows).name)
    is_fc_solve_board = evidence.has_lone_colon(sheet) and sheet.has_header
    if not is_fc_solve_board and not evidence.is_as_likely(columns, rows):
        return rows if is_numbered else _ambiguity(sheet)
    if is_numbered or all(columns.columns):
        warnings.warn(
            "the lines were read as columns; if they are rows, give --board-format rows",
            stacklevel=2,
        )
    return columns


def _unless_doubtful(sheet: Sheet, rules: Rules, columns: Reading) -> Reading:
    """Refuses columns that have gaps in them, or a last line that may not be the cells."""
    if isinstance(columns, InputError) or evidence.is_marked_as_columns(sheet, rules):
        return columns
    for line in sheet.card_lines:
        if " " in "".join("x" if slot else " " for slot in line.slots).strip():
            return _ambiguity(sheet)
    if arrange.has_lines_for_cells(sheet, rules) and not fresh_order(columns):
        # The first line might be the cells instead, with some aces at home.
        others = sum(rank_of(entry.card) > 1 for entry in sheet.card_lines[0].entries)
        if others <= rules.cells or not evidence.could_arise(columns):
            return _ambiguity(sheet)
    return columns


def _unless_packed(sheet: Sheet, rules: Rules, rows: Reading) -> Reading:
    if isinstance(rows, InputError) or evidence.keeps_gaps(sheet, rules, rows):
        return rows
    return InputError(
        f"{sheet.card_lines[-1].place}: these lines look like rows, but show no gaps; mark any "
        "gaps with '-', or give --board-format rows if there are none"
    )


def _as_rows(sheet: Sheet, rules: Rules) -> Reading:
    """With a top row of cells and foundations, or without."""
    plain = attempt(arrange.as_rows, sheet, rules)
    is_deal = isinstance(plain, Board) and fresh_order(plain)
    if is_deal or not arrange.may_have_top_row(sheet, rules):
        return plain
    topped = attempt(arrange.under_top_row, sheet, rules)
    place = sheet.card_lines[0].place
    if isinstance(topped, InputError):
        if isinstance(plain, Board) or not arrange.shows_top_row(sheet, rules):
            return plain
        return InputError(f"{topped} ({place} was taken for the cells and then the foundations)")
    boards = (
        [topped]
        if isinstance(plain, InputError)
        else [*filter(evidence.could_arise, (plain, topped))]
    )
    if len(boards) == 1 and not (boards[0] is topped and _has_doubtful_ace(sheet, topped)):
        return boards[0]
    return InputError(
        f"{place}: unclear which of these cards are in cells or home; write those on lines that "
        "start 'Freecells:' and 'Foundations:', and give --board-format rows"
    )


def _has_doubtful_ace(sheet: Sheet, board: Board) -> bool:
    """An ace in a cell may be home, if the foundations are on the left or the gaps were closed."""
    has_ace = any(card is not None and rank_of(card) == 1 for card in board.cells)
    is_packed = (
        None not in board.cells
        and len(sheet.card_lines[0].words) < len(board.cells) + arrange.FOUNDATIONS
    )
    return has_ace and (is_packed or not any(board.foundations))
