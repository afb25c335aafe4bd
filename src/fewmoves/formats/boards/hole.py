"""Boards of Black Hole and Worm Hole as text."""

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.hole import FIRST_CARD, MAX_HEIGHT_BITS, lay_out
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards import freecell
from fewmoves.formats.boards.census import check_cards, checked_cells
from fewmoves.formats.boards.sheet import Entry, Sheet, cards_of


def read_deck(rules: Rules, order: list[Entry]) -> Board:
    listed, deck = cards_of(order), range(4 * rules.ranks)
    check_cards(order, [card for card in deck if card != FIRST_CARD or card in listed])
    return lay_out(rules, listed)


def read(rules: Rules, sheet: Sheet) -> Board:
    if sheet.heights or sheet.stock or len(sheet.home or []) > 1:
        raise InputError(f"{rules.game} has one foundation, written as 'Foundations: AS'")
    deck, columns, cells = range(4 * rules.ranks), sheet.columns, checked_cells(sheet, rules)
    hole = sheet.home[0].card if sheet.home else FIRST_CARD
    in_play = [entry for pile in columns for entry in pile] + [entry for entry in cells if entry]
    # Once play has begun, the cards that are not listed lie in the hole.
    check_cards(
        in_play + (sheet.home or []),
        [card for card in deck if sheet.home or card != FIRST_CARD],
        may_be_missing=hole != FIRST_CARD,
    )
    if sum(len(column).bit_length() for column in columns) > MAX_HEIGHT_BITS:
        raise InputError("the piles are too tall for this game")
    held = tuple(entry.card if entry else None for entry in cells)
    return Board(rules, tuple(map(cards_of, columns)), held, hole=hole)


def builds_on(rules: Rules, card: Card, below: Card) -> bool:
    return False


def header(board: Board) -> list[str]:
    assert board.hole is not None
    cells = [freecell.cells_line(board)] if any(c is not None for c in board.cells) else []
    return [f"Foundations: {card_name(board.hole)}", *cells]
