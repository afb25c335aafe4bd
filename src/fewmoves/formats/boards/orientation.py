"""Decides whether a sheet's lines are columns or rows, or refuses to.

The same lines often give a whole deck both ways, and a proof about the wrong board looks as good as
any. So both readings are made, and the evidence is weighed in this order:

1. Shape. No row is longer than the one above it, and a game has so many columns.
2. Markers. Colons before just as many lines as there are columns; or gaps, or a ruler.
3. Play. Beyond the depth of the deal, each card must lie on a parent.
"""

import warnings
from dataclasses import replace
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import rank_of
from fewmoves.cards.deals import deal_board, fresh_order, with_deal_name
from fewmoves.cards.errors import InputError, InputWarning, Remedy
from fewmoves.cards.rules import GAMES, MAX_CELLS, Rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.formats.boards import grid, layouts
from fewmoves.formats.boards.face_down import FaceDownError
from fewmoves.formats.boards.layouts import IF_ROWS, Reading, attempt
from fewmoves.formats.boards.sheet import Sheet, cards_of
from fewmoves.formats.boards.tokens import COLUMN_WORD

# A reading with this many more cards on their parents than the other is taken to be the right one.
_TELLING_LEAD = 3


def read_lines(sheet: Sheet, rules: Rules, layout: str) -> Board:
    """Returns the board of a sheet's lines. `layout` is "columns", "rows" or "auto"."""
    if not sheet.card_lines:
        reading = attempt(layouts.in_any_order, sheet, rules)
    elif layout == "columns":
        reading = attempt(layouts.as_columns, sheet, rules)
    else:
        reading = _as_rows(sheet, rules) if layout == "rows" else _weigh(sheet, rules)
    if layout == "auto":
        reading = _unless_simple_simon(sheet, rules, reading)
    if isinstance(reading, Board):
        return reading
    # A doubled or missing card says more than any complaint about the layout.
    census = attempt(layouts.in_any_order, sheet, rules)
    if isinstance(census, InputError) and not layouts.shows_top_row(sheet, rules):
        raise census
    has_spare_lines = len(sheet.card_lines) > rules.columns
    if rules.stock == "waste" and has_spare_lines and not sheet.has_stock:
        reading.reason += "; the stock must be one line that starts with 'Stock:'"
    if rules.stock == "rows" and has_spare_lines:
        stock = len(deal_board(rules, DealNumber(1)).stock)
        if len(sheet.stock or ()) < stock:
            reading.reason += (
                f"; the stock, which is the last {stock} cards of a deal, "
                "must be one line that starts with 'Stock:'"
            )
    raise reading


def _weigh(sheet: Sheet, rules: Rules) -> Reading:
    """Returns the reading that the labels state, or else the one that the evidence leaves."""
    columns = attempt(layouts.as_columns, sheet, rules)
    if any(COLUMN_WORD.search(line.label) for line in sheet.lines):
        return columns
    if any("row" in line.label for line in sheet.lines):
        return _as_rows(sheet, rules)
    if not layouts.tapers(sheet.card_lines, rules) and not layouts.may_have_top_row(sheet, rules):
        return _unless_doubtful(sheet, rules, columns)
    rows = _unless_spaces_lost(sheet, rules, _as_rows(sheet, rules))
    says_rows = _is_marked_as_rows(sheet, rules, rows)
    says_columns = _is_marked_as_columns(sheet, rules)
    if isinstance(columns, FaceDownError) and (says_columns or not says_rows):
        # Missing marks are no evidence for rows.
        return columns
    if isinstance(columns, InputError):
        is_wide = any(len(line.words) >= rules.columns for line in sheet.card_lines[:2])
        return _unless_packed(sheet, rules, rows) if says_rows or is_wide else columns

    columns_arise = _could_arise(columns)
    rows_arise = _rows_could_arise(sheet, rules, rows)
    if says_columns and not says_rows:
        return _despite_transposer(sheet, columns, rows) if rows_arise else columns
    if says_rows and not says_columns and (rows_arise or not columns_arise):
        return rows
    if rows_arise and not columns_arise and _keeps_gaps(sheet, rules, rows):
        return rows
    if rows_arise and _has_hole(rows) and not _is_as_likely(columns, rows):
        return rows
    if columns_arise and not rows_arise and (not says_rows or fresh_order(columns)):
        return _unless_doubtful(sheet, rules, columns)
    return _ambiguity(sheet)


def _unless_simple_simon(sheet: Sheet, rules: Rules, reading: Reading) -> Reading:
    """Names Simple Simon if the lines have the shape of its deal, and fit no play of this game.

    Its ten columns would pass for rows of FreeCell, and its eight rows for columns.
    """
    simon = GAMES["simple-simon"]
    if rules.layout == simon.layout or sum(len(line.tokens) for line in sheet.lines) != 52:
        return reading
    if isinstance(reading, Board) and (_could_arise(reading) or _is_labelled(sheet)):
        return reading
    as_simon = (attempt(way, sheet, simon) for way in (layouts.as_columns, layouts.as_rows))
    if not any(isinstance(board, Board) and fresh_order(board) for board in as_simon):
        return reading
    return InputError(
        f"these lines have the shape of a deal of {simon.game}, not of {rules.game}",
        Remedy("game", (simon.game,)),
        Remedy("board_format", ("columns", "rows"), f"if the game is {rules.game}"),
    )


def _is_labelled(sheet: Sheet) -> bool:
    return all(line.label for line in sheet.card_lines)


def _ambiguity(sheet: Sheet) -> InputError:
    return sheet.card_lines[0].place.error(
        "these lines could be columns, or rows as on the screen",
        Remedy("board_format", ("columns", "rows")),
    )


def _despite_transposer(sheet: Sheet, columns: Board, rows: Reading) -> Reading:
    """Returns the columns that colons mark, unless they are plainly fc-solve's transposed rows.

    Its transposer puts colons before rows too, but it writes no lone one.
    """
    is_numbered = _is_numbered(rows)
    is_fc_solve_board = _has_lone_colon(sheet) and sheet.has_header
    if not is_fc_solve_board and not _is_as_likely(columns, rows):
        return rows if is_numbered else _ambiguity(sheet)
    if is_numbered or all(columns.columns):
        warnings.warn(InputWarning("the lines were read as columns", IF_ROWS), stacklevel=2)
    return columns


def _unless_doubtful(sheet: Sheet, rules: Rules, columns: Reading) -> Reading:
    """Refuses columns that have gaps in them, or a last line that may not be the cells."""
    if isinstance(columns, InputError) or _is_marked_as_columns(sheet, rules):
        return columns
    for line in sheet.card_lines:
        if " " in "".join("x" if slot else " " for slot in line.slots).strip():
            return _ambiguity(sheet)
    if layouts.has_lines_for_cells(sheet, rules) and not fresh_order(columns):
        # The first line might be the cells instead, with some aces at home.
        others = sum(rank_of(token.card) > 1 for token in sheet.card_lines[0].tokens)
        if others <= rules.cells or not _could_arise(columns):
            return _ambiguity(sheet)
    return columns


def _unless_packed(sheet: Sheet, rules: Rules, rows: Reading) -> Reading:
    """Refuses rows that are packed to the left, since copying may have closed their gaps."""
    if isinstance(rows, InputError) or _keeps_gaps(sheet, rules, rows):
        return rows
    return sheet.card_lines[-1].place.error(
        "these lines look like rows, but show no gaps; mark any gaps with '-'",
        Remedy("board_format", ("rows",), "if there are none"),
    )


def _unless_spaces_lost(sheet: Sheet, rules: Rules, rows: Reading) -> Reading:
    """Refuses rows whose ruler shows that copying has dropped spaces, and so moved cards."""
    if not sheet.ruler:
        return rows
    if not grid.have_lost_spaces(_rows(sheet, rules), sheet.ruler, is_drawing=sheet.is_drawing):
        return rows
    # A deal has no gaps to lose. But one move can give packed rows its shape, and our drawings are
    # often of such positions, so there only a deal's number settles it.
    is_ours = sheet.is_drawing or (sheet.cells is not None and sheet.cell_count is not None)
    if _is_deal(sheet, rows) and (not is_ours or _is_numbered(rows)):
        return rows
    return sheet.ruler.place.error(
        "spaces may have been lost in copying, so it is unclear which column each card is in; "
        "copy the board again, or mark the gaps with '-'",
        Remedy("board_format", ("rows",), "if each card stands in its column"),
    )


def _is_deal(sheet: Sheet, reading: Reading) -> bool:
    """Whether it has the shape of a deal, and no title shows that to be by chance."""
    return isinstance(reading, Board) and bool(fresh_order(reading)) and not sheet.follows_moves


def _is_numbered(reading: Reading) -> bool:
    """Whether it is a deal whose number can be traced."""
    return isinstance(reading, Board) and bool(with_deal_name(reading).name)


def _as_rows(sheet: Sheet, rules: Rules) -> Reading:
    """Returns the reading as rows, with a top row of cells and foundations or without."""
    plain = attempt(layouts.as_rows, sheet, rules)
    is_deal = isinstance(plain, Board) and fresh_order(plain)
    if is_deal or not layouts.may_have_top_row(sheet, rules):
        return plain
    topped = attempt(layouts.under_top_row, sheet, rules)
    place = sheet.card_lines[0].place
    if isinstance(topped, InputError):
        if isinstance(plain, Board) or not layouts.shows_top_row(sheet, rules):
            return plain
        reason = f"with its first row as the cells and then the foundations, {topped.reason}"
        return InputError(reason, *topped.remedies, line=topped.line or place.line)
    boards = [topped] if isinstance(plain, InputError) else [*filter(_could_arise, (plain, topped))]
    if len(boards) == 1 and not (boards[0] is topped and _has_doubtful_ace(sheet, topped)):
        return boards[0]
    return place.error(
        "unclear which of these cards are in cells or home; write those on lines that start "
        "'Freecells:' and 'Foundations:'",
        IF_ROWS,
    )


def _has_doubtful_ace(sheet: Sheet, board: Board) -> bool:
    """Whether an ace in a cell may be home, with the foundations on the left or the gaps closed."""
    has_ace = any(card is not None and rank_of(card) == 1 for card in board.cells)
    is_packed = (
        None not in board.cells
        and len(sheet.card_lines[0].words) < len(board.cells) + layouts.FOUNDATIONS
    )
    return has_ace and (is_packed or not any(board.foundations))


def _has_lone_colon(sheet: Sheet) -> bool:
    return any(line.label and not line.words for line in sheet.lines)


def _is_marked_as_columns(sheet: Sheet, rules: Rules) -> bool:
    labels = [line.label for line in sheet.lines if not line.is_blank]
    if _has_lone_colon(sheet) or (len(labels) == rules.columns and all(labels)):
        return True
    # Blank lines stand for the empty columns, unless the text is merely double-spaced.
    pattern = "".join(" " if line.is_blank else "x" for line in sheet.lines)
    has_inner_blank = " " in pattern.strip() and not ("x " * rules.columns).startswith(pattern)
    is_complete = len(pattern) == rules.columns and sheet.has_header
    return is_complete and (sheet.is_pysol or has_inner_blank)


def _is_marked_as_rows(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    if sheet.ruler:
        return True
    if any(None in line.slots and len(line.slots) == rules.columns for line in sheet.lines):
        return True
    rows = _rows(sheet, rules)
    if not isinstance(reading, Board):
        return bool(grid.first_blank_gap(rows))
    has_gap_on_top = layouts.shows_top_row(sheet, rules) and bool(grid.first_blank_gap(rows[:1]))
    return has_gap_on_top or any(len(a) < len(b) for a, b in pairwise(reading.columns))


def _keeps_gaps(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    """Whether the rows show their gaps. Short rows packed to the left may have lost them."""
    return (
        _is_marked_as_rows(sheet, rules, reading)
        or grid.are_padded(_rows(sheet, rules))
        or _is_deal(sheet, reading)
    )


def _has_hole(rows: Reading) -> bool:
    """Whether some row has a gap between two of its cards, as no column can."""
    depths = [*map(len, rows.columns)] if isinstance(rows, Board) else []
    return any(
        depths[i] < min(max(depths[:i]), max(depths[i + 1 :])) for i in range(1, len(depths) - 1)
    )


def _rows(sheet: Sheet, rules: Rules) -> list[grid.GridRow]:
    return layouts.rows_of(sheet, rules, with_top_row=layouts.shows_top_row(sheet, rules))


def _could_arise(board: Board) -> bool:
    """Whether each card that lies deeper than the deal reaches is on a parent."""
    depth = _dealt_depth(board.rules, len(board.stock))
    pairs = (pair for column in board.columns for pair in pairwise(column[depth - 1 :]))
    return all(board.rules.builds_on(card, below) for below, card in pairs)


def _is_as_likely(board: Board, rival: Reading) -> bool:
    """Whether about as many cards lie on parents as in the rival. Play puts them there."""
    lead = _built_cards(rival) - _built_cards(board) if isinstance(rival, Board) else 0
    return _could_arise(board) and lead < _TELLING_LEAD


def _built_cards(board: Board) -> int:
    pairs = (pair for column in board.columns for pair in pairwise(column))
    return sum(board.rules.builds_on(card, below) for below, card in pairs)


def _rows_could_arise(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    if isinstance(reading, Board) and _keeps_gaps(sheet, rules, reading):
        return _could_arise(reading)
    # Wherever the gaps are, each card needs a parent somewhere in the row above.
    lines = sheet.card_lines[layouts.shows_top_row(sheet, rules) :]
    depth = _dealt_depth(rules, len(sheet.stock or ()))
    deep = [cards_of(line.tokens) for line in lines[depth - 1 :]]
    cards = ((card, above) for above, row in pairwise(deep) for card in row)
    return all(any(rules.builds_on(card, other) for other in above) for card, above in cards)


def _dealt_depth(rules: Rules, stock: int) -> int:
    """Returns the height beyond which a column can have grown only by moves."""
    if rules.kind == "klondike":
        # The face-down cards are never deeper than in the last column of the deal.
        return rules.columns
    # A position may have fewer cells than its deal would need.
    fresh = deal_board(replace(rules, cells=MAX_CELLS), DealNumber(1))
    if stock < len(fresh.stock):
        # A row from the stock lands on whatever is there.
        return len(fresh.cards_in_play())
    return max(map(len, fresh.columns))
