"""From a deal's number to its board, and back."""

from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.games import dealer_for
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber, microsoft_number


def deal_board(rules: Rules, deal: DealNumber) -> Board:
    dealer = dealer_for(rules)
    return replace(dealer.lay_out(rules, dealer.shuffle(rules, deal.checked())), name=str(deal))


def fresh_order(board: Board) -> list[Card] | None:
    """Returns the order in which the cards were dealt, or None if a move has been made."""
    dealer = dealer_for(board.rules)
    order = dealer.order_of(board)
    if len(order) != len(dealer.shuffle(board.rules, DealNumber(1))):
        return None
    try:
        return order if dealer.lay_out(board.rules, order) == board else None
    except InputError:
        return None


def with_deal_name(board: Board) -> Board:
    """Names the board, if it has no name and is one of Microsoft's first million deals."""
    if board.name or board.rules.family != "freecell" or board.rules.ranks != 13:
        return board
    order = fresh_order(board)
    number = order and microsoft_number(order)
    return replace(board, name=str(DealNumber(number))) if number else board
