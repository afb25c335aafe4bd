"""Boards of the FreeCell family as text."""

from fewmoves.cards.board import Board
from fewmoves.cards.card import RANKS, SUITS, card_name, make_card
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.freecell import DEALT_CELLS, lay_out
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards import arrange
from fewmoves.formats.boards.sheet import Entry, Sheet, foundation_heights


def read(rules: Rules, sheet: Sheet, layout: str, cells_given: bool) -> Board:
    deck = range(4 * rules.ranks)
    if sheet.stock:
        raise InputError(f"{sheet.stock[0].place}: {rules.game} has no stock; give --game")
    if (order := arrange.deck_line(sheet, layout)) is not None:
        arrange.check_cards(order, deck)
        return lay_out(rules, arrange.cards_of(order))
    dealt = len(deck) - len(DEALT_CELLS.get(rules.game, ()))
    columns = arrange.find_columns(sheet, rules, layout, dealt)
    cells = arrange.find_cells(sheet, rules, cells_given)
    heights = foundation_heights(sheet, rules.ranks)
    home = [
        Entry(make_card(rank, suit), "the foundations")
        for suit, height in enumerate(heights)
        for rank in range(1, height + 1)
    ]
    held = [entry for entry in cells if entry]
    arrange.check_cards([*home, *held, *(entry for column in columns for entry in column)], deck)
    return Board(
        rules,
        tuple(map(arrange.cards_of, columns)),
        tuple(entry.card if entry else None for entry in cells),
        heights,
    )


def cells_line(board: Board) -> str:
    return " ".join(["Freecells:", *("-" if c is None else card_name(c) for c in board.cells)])


def header(board: Board) -> list[str]:
    heights = [f"{SUITS[suit]}-{('0' + RANKS)[board.foundations[suit]]}" for suit in (2, 0, 1, 3)]
    return ["Foundations: " + " ".join(heights), cells_line(board)]
