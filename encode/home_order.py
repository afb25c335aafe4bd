"""The one order in which all cards go home."""

from collections.abc import Iterable
from itertools import combinations, product

from fewmoves.cards.card import Card, card_name, suit_of
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.steps import IsTrue


class HomeOrder:
    def __init__(self, formula: Formula, cards: list[Card]) -> None:
        self._cards = cards
        self._before: dict[tuple[Card, Card], int] = {(card, card): FALSE for card in cards}
        for first, second in combinations(cards, 2):
            is_fixed = suit_of(first) == suit_of(second)
            name = f"{card_name(first)} goes home before {card_name(second)}"
            self._before[first, second] = TRUE if is_fixed else formula.new(name)
            self._before[second, first] = -self._before[first, second]
        before = self.before
        # Forbids going home before a card, but after a higher card of its suit.
        for card, other in product(cards, cards):
            if (card, other + 4) in self._before and suit_of(card) != suit_of(other):
                formula.add(-before(card, other), before(card, other + 4))
        # Forbids a circle of three suits. Any longer circle would have such a shortcut.
        suits = [[card for card in cards if suit_of(card) == suit] for suit in range(4)]
        for three_suits in combinations(suits, 3):
            for a, b, c in product(*three_suits):
                formula.add(-before(a, b), -before(b, c), before(a, c))
                formula.add(before(a, b), before(b, c), -before(a, c))

    def before(self, first: Card, second: Card) -> int:
        return self._before[first, second]

    def sorted(self, cards: Iterable[Card], is_true: IsTrue) -> list[Card]:
        def earlier_cards(card: Card) -> int:
            return sum(is_true(self.before(other, card)) for other in self._cards)

        return sorted(cards, key=earlier_cards)
