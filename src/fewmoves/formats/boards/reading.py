"""A board from text in any format, or from its deal number."""

import re
from collections.abc import Collection

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import Rules, check_choice
from fewmoves.choices import READ_FORMATS
from fewmoves.formats.boards.arrange import wrong_width
from fewmoves.formats.boards.deck_line import is_deck_line, read_deck_line
from fewmoves.formats.boards.games import BOARD_TEXTS
from fewmoves.formats.boards.json_board import scan_json
from fewmoves.formats.boards.orientation import read_lines
from fewmoves.formats.boards.scanning import scan
from fewmoves.formats.boards.sheet import Sheet
from fewmoves.formats.boards.small_decks import fitted_rules
from fewmoves.formats.deal_numbers import find_deal
from fewmoves.formats.text import MAX_BOARD_BYTES, check_size, clean, find_json

_PDDL = re.compile(r"\(\s{0,99}define\s{0,99}\(", re.IGNORECASE)
SIZES = ("cells", "ranks", "columns")


def board_from_text(
    text: str, rules: Rules, board_format: str = "golf", given: Collection[str] = SIZES
) -> Board:
    """By default the text is a deal's key: its number, or its cards in dealing order.

    The text may set those of the rules' sizes that were not `given`.
    """
    layout = READ_FORMATS[check_choice("board format", board_format, tuple(READ_FORMATS))]
    check_size(len(text), MAX_BOARD_BYTES)
    text = clean(text)
    if not text.strip():
        raise InputError("the board is empty")
    if deal := find_deal(rules, text):
        return deal_board(rules, deal)
    if board_format == "pddl" or (board_format == "auto" and _PDDL.search(text)):
        from fewmoves.formats.pddl.reading import read_task

        return read_task(text, rules, given)
    record = find_json(text)
    sheet = scan_json(record or text) if record or text.lstrip().startswith("{") else scan(text)
    if board_format != "auto" and sheet.is_json != (board_format == "solvitaire"):
        raise InputError(f"this is not a board in the {board_format} format")
    _match_rules(sheet, rules, "cells" in given)
    rules = fitted_rules(sheet, rules, layout, given)
    if sheet.is_json:
        if len(sheet.columns) != rules.columns:
            raise wrong_width(len(sheet.columns), rules)
        return BOARD_TEXTS[rules.family].read(rules, sheet)
    if layout == "deck" or (layout != "rows" and is_deck_line(sheet, rules)):
        return read_deck_line(sheet, rules, layout)
    return read_lines(sheet, rules, layout)


def _match_rules(sheet: Sheet, rules: Rules, cells_given: bool) -> None:
    if sheet.game not in (None, rules.game):
        raise InputError(f"this board is for {quote(str(sheet.game))}; give --game")
    if not cells_given and sheet.cell_count not in (None, rules.cells):
        raise InputError(f"this board has {sheet.cell_count} cells; give --cells")
    while cells_given and sheet.cells and len(sheet.cells) > rules.cells and not sheet.cells[-1]:
        sheet.cells.pop()
