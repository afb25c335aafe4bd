"""Deal numbers: Microsoft's, with the FreeCell Pro extension, and PySolFC's."""

from collections.abc import Sequence
from typing import NamedTuple

from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError

LAST_MICROSOFT_DEAL = 2**33 - 1
LAST_PYSOL_DEAL = 10**20 - 1
# Up to here PySolFC's deals are Microsoft's.
LAST_SHARED_DEAL = 32000


class DealNumber(NamedTuple):
    number: int
    is_pysol: bool = False

    def __str__(self) -> str:
        if self.is_pysol:
            return f"PySolFC deal {self.number}"
        return f"{'Microsoft' if self.number < 2**31 else 'FreeCell Pro'} deal {self.number}"

    def checked(self) -> "DealNumber":
        last = LAST_PYSOL_DEAL if self.is_pysol else LAST_MICROSOFT_DEAL
        if type(self.number) is not int or not 1 <= self.number <= last:
            raise InputError(f"deal number {self.number!r} is out of range: use 1 to {last}")
        return self


def shuffle(deal: DealNumber, deck: Sequence[Card], pysol_deck: Sequence[Card]) -> list[Card]:
    """The cards in dealing order. Each generator starts from a deck in an order of its own."""
    if deal.is_pysol and deal.number > LAST_SHARED_DEAL:
        from pysol_cards.random import shuffle as pysol_shuffle
        from pysol_cards.random_base import RandomBase

        return list(pysol_shuffle(list(pysol_deck), deal.number, RandomBase.DEALS_PYSOLFC))[::-1]
    left = list(deck)
    state = deal.number % 2**32
    dealt = []
    while left:
        state = (214013 * state + 2531011) % 2**32
        if deal.number < 2**31:
            drawn = state >> 16 & 0x7FFF
        else:
            drawn = state >> 16 | 0x8000 if deal.number < 2**32 else (state >> 16) + 1
        index = drawn % len(left)
        dealt.append(left[index])
        left[index] = left[-1]
        left.pop()
    return dealt


def shuffle_one_deck(deal: DealNumber, ranks: int) -> list[Card]:
    deck = range(4 * ranks)
    return shuffle(deal, deck, [card for suit in (0, 3, 2, 1) for card in deck[suit::4]])


def microsoft_number(order: Sequence[Card], last: int = 1_000_000) -> int | None:
    """The Microsoft deal, up to the last, that has this order of 52 cards."""
    candidates = [
        number
        for number in range(1, last + 1)
        if ((214013 * number + 2531011) >> 16 & 0x7FFF) % 52 == order[0]
    ]
    second = order[0] if order[1] == 51 else order[1]
    for number in candidates:
        state = 214013 * (214013 * number + 2531011) + 2531011
        if (state >> 16 & 0x7FFF) % 51 == second and (
            shuffle_one_deck(DealNumber(number), 13) == list(order)
        ):
            return number
    return None
