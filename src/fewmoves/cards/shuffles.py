"""Deal numbers: Microsoft's, with the FreeCell Pro extension, and PySolFC's."""

from array import array
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError

LAST_MICROSOFT_DEAL = 2**33 - 1
LAST_PYSOL_DEAL = 10**20 - 1
# Up to here PySolFC's deals are Microsoft's.
LAST_SHARED_DEAL = 32000
_LAST_TRACED_DEAL = 1_000_000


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
    """Returns the cards in dealing order. Each generator starts from its own order."""
    if deal.is_pysol and deal.number > LAST_SHARED_DEAL:
        from pysol_cards.random import shuffle as pysol_shuffle
        from pysol_cards.random_base import RandomBase

        return list(pysol_shuffle(list(pysol_deck), deal.number, RandomBase.DEALS_PYSOLFC))[::-1]
    left, state, dealt = list(deck), deal.number, []
    # FreeCell Pro's deals take one more bit of the generator's, and add to it.
    mask, more = (0x7FFF, 0x8000 * (state >= 2**31)) if state < 2**32 else (0xFFFF, 1)
    for size in range(len(left), 0, -1):
        state = (214013 * state + 2531011) & 0xFFFFFFFF
        index = ((state >> 16 & mask) + more) % size
        dealt.append(left[index])
        left[index] = left[size - 1]
    return dealt


def shuffle_one_deck(deal: DealNumber, ranks: int) -> list[Card]:
    return shuffle(deal, *_unshuffled(ranks))


@cache
def _unshuffled(ranks: int) -> tuple[Sequence[Card], Sequence[Card]]:
    """Returns the order of one new deck in Microsoft's program, and in PySolFC."""
    deck = tuple(range(4 * ranks))
    return deck, tuple(card for suit in (0, 3, 2, 1) for card in deck[suit::4])


def microsoft_number(order: Sequence[Card], last: int = _LAST_TRACED_DEAL) -> int | None:
    """Returns the Microsoft deal, up to `last` and a million, with this order of 52 cards."""
    # The deck's last card has taken the place of the first that was dealt.
    second_index = order[0] if order[1] == 51 else order[1]
    deck = [*range(52)]
    deck[order[0]] = 51
    deck[second_index] = deck[50]
    for number in _deals_by_second_draw(order[0])[second_index]:
        state = 214013 * (214013 * (214013 * number + 2531011) + 2531011) + 2531011
        is_third_right = deck[(state >> 16 & 0x7FFF) % 50] == order[2]
        if (
            number <= last
            and is_third_right
            and shuffle_one_deck(DealNumber(number), 13) == list(order)
        ):
            return number
    return None


@cache
def _deals_by_second_draw(first_card: Card) -> list["array[int]"]:
    """Returns the first million deals that open with this card, by the index of their next draw."""
    deals = [array("I") for _ in range(51)]
    # The first draw is bits 16 to 30 of 214013 * number + 2531011, so each value that gives this
    # card belongs to a range of products, which holds at most one multiple.
    for wraps in range((214013 * _LAST_TRACED_DEAL + 2531011 >> 31) + 1):
        for drawn in range(first_card, 1 << 15, 52):
            low = (wraps << 31) + (drawn << 16) - 2531011
            number = -(-low // 214013)
            if 214013 * number < low + (1 << 16) and 1 <= number <= _LAST_TRACED_DEAL:
                state = 214013 * (214013 * number + 2531011) + 2531011
                deals[(state >> 16 & 0x7FFF) % 51].append(number)
    return deals
