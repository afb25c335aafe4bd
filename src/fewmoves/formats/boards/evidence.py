"""What a sheet's markers and cards say about whether its lines are columns or rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.deals import deal_board, fresh_order
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.formats.boards import arrange, grid
from fewmoves.formats.boards.arrange import Reading
from fewmoves.formats.boards.games import BOARD_TEXTS
from fewmoves.formats.boards.sheet import Sheet, cards_of

# So many more cards on their parents are unlikely to be chance.
_TELLING_LEAD = 3


def has_lone_colon(sheet: Sheet) -> bool:
    return any(line.label and not line.words for line in sheet.lines)


def is_marked_as_columns(sheet: Sheet, rules: Rules) -> bool:
    labels = [line.label for line in sheet.lines if not line.is_blank]
    if any("col" in label or "pile" in label for label in labels):
        return True
    if any("row" in label for label in labels):
        return False
    if has_lone_colon(sheet) or (len(labels) == rules.columns and all(labels)):
        return True
    # Blank lines stand for the empty columns, unless the text is merely double-spaced.
    pattern = "".join(" " if line.is_blank else "x" for line in sheet.lines)
    has_inner_blank = " " in pattern.strip() and not ("x " * rules.columns).startswith(pattern)
    is_complete = len(pattern) == rules.columns and sheet.has_header
    return is_complete and (sheet.is_pysol or has_inner_blank)


def is_marked_as_rows(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    if sheet.ruler or any("row" in line.label for line in sheet.lines):
        return True
    if any(None in line.slots and len(line.slots) == rules.columns for line in sheet.lines):
        return True
    rows = _rows(sheet, rules)
    if not isinstance(reading, Board):
        return bool(grid.first_blank_gap(rows))
    has_gap_on_top = arrange.shows_top_row(sheet, rules) and bool(grid.first_blank_gap(rows[:1]))
    return has_gap_on_top or any(len(a) < len(b) for a, b in pairwise(reading.columns))


def keeps_gaps(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    """Short rows that are all packed to the left may have lost their gaps on the way here."""
    return (
        is_marked_as_rows(sheet, rules, reading)
        or grid.are_padded(_rows(sheet, rules))
        or (isinstance(reading, Board) and bool(fresh_order(reading)))
    )


def has_hole(rows: Reading) -> bool:
    """Whether some row has a gap between two of its cards, as no column can."""
    depths = [*map(len, rows.columns)] if isinstance(rows, Board) else []
    return any(
        depths[i] < min(max(depths[:i]), max(depths[i + 1 :])) for i in range(1, len(depths) - 1)
    )


def _rows(sheet: Sheet, rules: Rules) -> list[grid.Row]:
    return arrange.rows_of(sheet, rules, with_top_row=arrange.shows_top_row(sheet, rules))


def could_arise(board: Board) -> bool:
    """Whether each card that lies deeper than the deal reaches is on a parent."""
    depth = _dealt_depth(board.rules, len(board.stock))
    pairs = (pair for column in board.columns for pair in pairwise(column[depth - 1 :]))
    return all(_has_parent(board.rules, card, [below]) for below, card in pairs)


def is_as_likely(board: Board, rival: Reading) -> bool:
    """Play puts cards on their parents, and the wrong reading takes them off again."""
    lead = _built_cards(rival) - _built_cards(board) if isinstance(rival, Board) else 0
    return could_arise(board) and lead < _TELLING_LEAD


def _built_cards(board: Board) -> int:
    pairs = (pair for column in board.columns for pair in pairwise(column))
    return sum(_has_parent(board.rules, card, [below]) for below, card in pairs)


def rows_could_arise(sheet: Sheet, rules: Rules, reading: Reading) -> bool:
    if isinstance(reading, Board) and keeps_gaps(sheet, rules, reading):
        return could_arise(reading)
    # Wherever the gaps are, each card needs a parent somewhere in the row above.
    lines = sheet.card_lines[arrange.shows_top_row(sheet, rules) :]
    depth = _dealt_depth(rules, len(sheet.stock or ()))
    deep = [cards_of(line.entries) for line in lines[depth - 1 :]]
    return all(_has_parent(rules, card, above) for above, row in pairwise(deep) for card in row)


def _has_parent(rules: Rules, card: Card, others: Sequence[Card]) -> bool:
    return any(BOARD_TEXTS[rules.family].builds_on(rules, card, other) for other in others)


def _dealt_depth(rules: Rules, stock: int) -> int:
    # A deal needs the game's own cells, though a position may do with fewer.
    fresh = deal_board(replace(rules, cells=GAMES[rules.game].cells), DealNumber(1))
    if stock < len(fresh.stock):
        # A row from the stock lands on whatever is there.
        return len(fresh.cards_in_play())
    return max(map(len, fresh.columns))
