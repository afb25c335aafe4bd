"""Cards and their names. A card is 4 * (rank - 1) + suit, with suits in the order C, D, H, S."""

from collections.abc import Iterable

from fewmoves.cards.errors import InputError, quote

Card = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"


def make_card(rank: int, suit: int) -> Card:
    return 4 * (rank - 1) + suit


def rank_of(card: Card) -> int:
    return card // 4 + 1


def suit_of(card: Card) -> int:
    return card % 4


def is_red(card: Card) -> bool:
    return card % 4 in (1, 2)


def card_name(card: Card) -> str:
    return RANKS[card // 4] + SUITS[card % 4]


def card_names(cards: Iterable[Card]) -> list[str]:
    return [card_name(card) for card in cards]


_CARDS = {card_name(card): card for card in range(52)}


def card_named(name: str) -> Card:
    """Returns the card with this name, spelt as by `card_name`."""
    if name not in _CARDS:
        raise InputError(f"{quote(name)} is not the name of a card")
    return _CARDS[name]
