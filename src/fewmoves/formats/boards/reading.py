"""A board from text in any format, or from its deal number."""

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import Rules, check_choice
from fewmoves.formats.boards.games import BOARD_TEXTS
from fewmoves.formats.boards.sheet import scan
from fewmoves.formats.deal_numbers import find_deal
from fewmoves.formats.text import clean

# The layout of its lines that each format of input implies.
READ_FORMATS = {
    "auto": "auto",
    "columns": "columns",
    "fc-solve": "columns",
    "pysol": "columns",
    "rows": "rows",
    "golf": "deck",
    "solvitaire": "columns",
}


def board_from_text(
    text: str, rules: Rules, board_format: str = "auto", cells_given: bool = True
) -> Board:
    layout = READ_FORMATS[check_choice("board format", board_format, tuple(READ_FORMATS))]
    text = clean(text)
    if deal := find_deal(rules, text):
        return deal_board(rules, deal)
    sheet = scan(text)
    if board_format != "auto" and sheet.is_json != (board_format == "solvitaire"):
        raise InputError(f"this is not a board in the {board_format} format")
    if sheet.game not in (None, rules.game):
        raise InputError(f"this board is for {quote(str(sheet.game))}; give --game")
    # Our own JSON lists every cell, so a shorter list is another game, not an abbreviation.
    if sheet.game and sheet.cells and not cells_given and len(sheet.cells.slots) != rules.cells:
        raise InputError(f"this board has {len(sheet.cells.slots)} cells; give --cells")
    return BOARD_TEXTS[rules.family].read(rules, sheet, layout, cells_given)
