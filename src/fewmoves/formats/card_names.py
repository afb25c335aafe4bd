"""Cards as people write them: `TH`, `10h`, `10♥`, `H10`, `🂺`."""

import re
from collections.abc import Mapping

from fewmoves.cards.card import RANKS, SUIT_SYMBOLS, SUITS, Card, make_card
from fewmoves.cards.errors import InputError, quote

# Cards by their names in upper case.
Spelling = Mapping[str, Card]

SUIT_SPELLINGS = {
    spelling: suit
    for spellings in (SUITS, SUIT_SYMBOLS, "♧♢♡♤")
    for suit, spelling in enumerate(spellings)
}
RANK_SPELLINGS = {name: index + 1 for index, name in enumerate(RANKS)} | {
    str(rank): rank for rank in range(1, 14)
}

NEEDS_EVERY_CARD = "the solver needs every card, including those that lie face down"
# As in ??, XX and <>, or the back of a card.
_UNKNOWN_CARD = re.compile("<|<?[?xX#\U0001f0a0]{1,3}")

# Unicode gives each suit a block of 16, with a knight between the jack and the queen.
GLYPHS = "\U0001f0a1-\U0001f0de"
_GLYPH_BLOCKS = (0x1F0D0, 0x1F0C0, 0x1F0B0, 0x1F0A0)
_KNIGHTS = [chr(block + 12) for block in _GLYPH_BLOCKS]


def _glyphs(*, has_knights: bool) -> dict[str, Card]:
    """Returns Unicode's cards. fc-solve's web page draws queens as knights, and kings as queens."""
    return {
        chr(block + rank + (rank > 11 and not has_knights)): make_card(rank, suit)
        for suit, block in enumerate(_GLYPH_BLOCKS)
        for rank in range(1, 14)
    }


def _suit_first(ranks: Mapping[str, int]) -> dict[str, Card]:
    return {
        letter + name: make_card(rank, suit)
        for name, rank in ranks.items()
        for suit, letter in enumerate(SUITS)
    }


USUAL_SPELLING: Spelling = _glyphs(has_knights=False) | {
    name: make_card(rank, suit)
    for rank_name, rank in RANK_SPELLINGS.items()
    for suit_name, suit in SUIT_SPELLINGS.items()
    # A suit letter before the rank is left out: H5 names a foundation, or a spreadsheet's cell.
    for name in (rank_name + suit_name, *([] if suit_name in SUITS else [suit_name + rank_name]))
}
_SUIT_FIRST = _suit_first(RANK_SPELLINGS)
_SUIT_FIRST_FROM_ZERO = _suit_first({str(index): index + 1 for index in range(13)})
_ANY_SUIT_FIRST = _SUIT_FIRST.keys() | _SUIT_FIRST_FROM_ZERO.keys()


def spelling_of(text: str) -> Spelling:
    """Returns how a board's cards are spelt, which one card alone would not tell.

    Ranks count from 0 if any card has that rank.
    """
    if any(knight in text for knight in _KNIGHTS):
        return _glyphs(has_knights=True)
    words = set(re.findall(r"\w+", text.upper()))
    if len(words & _ANY_SUIT_FIRST) <= len(words & USUAL_SPELLING.keys()):
        return USUAL_SPELLING
    if not words.isdisjoint(suit + "0" for suit in SUITS):
        return _SUIT_FIRST_FROM_ZERO
    return {**USUAL_SPELLING, **_SUIT_FIRST}


def find_card(name: str, spelling: Spelling = USUAL_SPELLING) -> Card | None:
    return spelling.get(name.upper())


def parse_card(name: str, place: str = "") -> Card:
    """Returns the card of a usual name. `place` opens the error for any other name."""
    card = find_card(name.strip())
    if card is None:
        raise InputError(f"{place}: {not_a_card(name)}" if place else not_a_card(name))
    return card


def not_a_card(name: str) -> str:
    if _UNKNOWN_CARD.fullmatch(name):
        return f"{quote(name)} is not a card, and {NEEDS_EVERY_CARD}"
    return f"{quote(name)} is not a card (write them as AS, 10H or TH)"
