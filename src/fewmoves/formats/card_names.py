"""Cards as people write them: `TH`, `10h`, `10♥`."""

from fewmoves.cards.card import RANKS, SUITS, Card, make_card
from fewmoves.cards.errors import InputError, quote

SUIT_SYMBOLS = "♣♦♥♠"
SUIT_SPELLINGS = {
    spelling: suit
    for spellings in (SUITS, SUIT_SYMBOLS, "♧♢♡♤")
    for suit, spelling in enumerate(spellings)
}
RANK_SPELLINGS = {name: index + 1 for index, name in enumerate(RANKS)} | {
    str(rank): rank for rank in range(1, 14)
}

_CARDS = {
    name: make_card(rank, suit)
    for rank_name, rank in RANK_SPELLINGS.items()
    for suit_name, suit in SUIT_SPELLINGS.items()
    # A suit letter before the rank is left out: H5 names a foundation, or a spreadsheet's cell.
    for name in (rank_name + suit_name, *([] if suit_name in SUITS else [suit_name + rank_name]))
}


def find_card(name: str) -> Card | None:
    return _CARDS.get(name.upper())


def parse_card(name: str, place: str = "") -> Card:
    card = find_card(name.strip())
    if card is None:
        complaint = f"{quote(name)} is not a card (write them as AS, 10H or TH)"
        raise InputError(f"{place}: {complaint}" if place else complaint)
    return card
