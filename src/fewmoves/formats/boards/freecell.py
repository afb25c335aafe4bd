"""Boards of the FreeCell family as text."""

from fewmoves.cards.board import Board
from fewmoves.cards.card import RANKS, SUITS, Card, card_name, make_card, rank_of, suit_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.freecell import lay_out
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards.census import check_cards, checked_cells
from fewmoves.formats.boards.sheet import Entry, Sheet, cards_of


def read_deck(rules: Rules, order: list[Entry]) -> Board:
    check_cards(order, range(4 * rules.ranks))
    return lay_out(rules, cards_of(order))


def read(rules: Rules, sheet: Sheet) -> Board:
    if sheet.stock:
        raise InputError(f"{sheet.stock[0].place}: {rules.game} has no stock; give --game")
    deck, columns, cells = range(4 * rules.ranks), sheet.columns, checked_cells(sheet, rules)
    heights = _foundation_heights(sheet, rules.ranks)
    home = [
        Entry(make_card(rank, suit), "the foundations")
        for suit, height in enumerate(heights)
        for rank in range(1, height + 1)
    ]
    held = [entry for entry in cells if entry]
    check_cards([*home, *held, *(entry for column in columns for entry in column)], deck)
    return Board(
        rules,
        tuple(map(cards_of, columns)),
        tuple(entry.card if entry else None for entry in cells),
        heights,
    )


def _foundation_heights(sheet: Sheet, most: int) -> tuple[int, ...]:
    """Listed cards may be all that are home, or the top of each suit."""
    heights = dict(sheet.heights or {})
    for entry in sheet.home or []:
        suit = suit_of(entry.card)
        heights[suit] = max(heights.get(suit, 0), rank_of(entry.card))
    for suit, height in heights.items():
        if not 0 <= height <= most:
            raise InputError(f"the foundation of {SUITS[suit]} cannot stand at {height}")
    return tuple(heights.get(suit, 0) for suit in range(4))


def builds_on(rules: Rules, card: Card, below: Card) -> bool:
    return rules.builds_on(card, below)


def cells_line(board: Board) -> str:
    return " ".join(["Freecells:", *("-" if c is None else card_name(c) for c in board.cells)])


def header(board: Board) -> list[str]:
    heights = [f"{SUITS[suit]}-{('0' + RANKS)[board.foundations[suit]]}" for suit in (2, 0, 1, 3)]
    return ["Foundations: " + " ".join(heights), cells_line(board)]
