"""Black Hole and the Worm Holes."""

from collections.abc import Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, make_card
from fewmoves.cards.rows import deal_out, dealing_order
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber, shuffle_one_deck

USES_PYSOL_NUMBERS = True

FIRST_CARD = make_card(1, 3)
# The search packs the height of every pile into one word.
MAX_HEIGHT_BITS = 50


def shuffle(rules: Rules, deal: DealNumber) -> list[Card]:
    return shuffle_one_deck(deal, rules.ranks)


def lay_out(rules: Rules, order: Sequence[Card]) -> Board:
    columns = deal_out([card for card in order if card != FIRST_CARD], rules.columns)
    return Board(rules, tuple(map(tuple, columns)), (None,) * rules.cells, hole=FIRST_CARD)


def order_of(board: Board) -> list[Card]:
    return [*dealing_order(board.columns), FIRST_CARD]


def fixed_moves(board: Board) -> int:
    return len(board.cards_in_play())
