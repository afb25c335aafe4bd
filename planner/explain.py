"""The lattice bound in cards: which ones block each other, and so must move twice."""

from collections import deque
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, card_names, suit_of
from fewmoves.cards.errors import InternalError
from fewmoves.planner import _kernel

# A card, and one that it lies over.
Pair = tuple[Card, Card]


@dataclass(frozen=True, eq=False, repr=False)
class LatticeExplanation:
    """Why a board needs at least `bound` moves.

    The reasons take far longer to find than the bound, so they are found when first asked for.

    Attributes:
        bound: The sum of `cards`, and of the numbers of `doomed` and `cycles`.
        cards: The cards in play, each of which must go home.
        doomed: Pairs of a card and a lower one of its suit that it lies over. It must move twice.
        cycles: Cycles of such pairs, in which each card covers one that the next must wait for.
            Their first cards are a smallest set that breaks every cycle, so they move twice too.
    """

    _board: Board
    bound: int

    @property
    def cards(self) -> int:
        return len(self._board.cards_in_play())

    @property
    def doomed(self) -> list[Pair]:
        return self._reasons[0]

    @property
    def cycles(self) -> list[list[Pair]]:
        return self._reasons[1]

    @cached_property
    def _reasons(self) -> tuple[list[Pair], list[list[Pair]]]:
        doomed, cycles = _find_reasons(self._board)
        if self.cards + len(doomed) + len(cycles) != self.bound:
            raise InternalError(f"the lattice bound of {self.bound} differs from its explanation")
        return doomed, cycles

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LatticeExplanation):
            return NotImplemented
        return self.bound == other.bound and self._reasons == other._reasons

    def __repr__(self) -> str:
        return f"LatticeExplanation(cards={self.cards}, doomed={self.doomed}, cycles={self.cycles})"

    def to_dict(self) -> dict[str, Any]:
        """Returns the `lattice` object of `fewmoves bound --json`."""
        return {
            "bound": self.bound,
            "doomed": [card_names(pair) for pair in self.doomed],
            "circles": [[card_names(pair) for pair in cycle] for cycle in self.cycles],
        }

    def lines(self) -> list[str]:
        """Returns the explanation as text."""

        def over(pairs: list[Pair]) -> str:
            return ", ".join(f"{card_name(card)} over {card_name(below)}" for card, below in pairs)

        lines = [f"The lattice bound is {self.bound}:", f"{self.cards:>4} cards go home."]
        if self.doomed:
            lines += [
                f"{len(self.doomed):>4} lie over a lower card of their suit, and must move twice:"
            ]
            lines += [" " * 7 + over(self.doomed[i : i + 6]) for i in range(0, len(self.doomed), 6)]
        if self.cycles:
            lines += [
                f"{len(self.cycles):>4} more must move twice, to break cycles of blocked cards. "
                "No fewer break them all; one choice is:"
            ]
            lines += [f"       {card_name(cycle[0][0])}: {over(cycle)}" for cycle in self.cycles]
        return lines


def explain_lattice_bound(board: Board) -> LatticeExplanation:
    detours = _kernel.plain_lattice_bound(board)
    return LatticeExplanation(board, len(board.cards_in_play()) + detours)


def _find_reasons(board: Board) -> tuple[list[Pair], list[list[Pair]]]:
    """Returns the doomed cards and the cycles."""
    under = {card: column[:i] for column in board.columns for i, card in enumerate(column)}

    @cache
    def blocks(card: Card, other: Card) -> Card | None:
        """Returns the card under `card` that `other` is, or must wait for."""
        same_suit = (b for b in under[card] if suit_of(b) == suit_of(other) and b <= other)
        return min(same_suit, default=None)

    doomed = [(card, below) for card in under if (below := blocks(card, card)) is not None]
    doubtful = sorted(card for card in under if under[card] and blocks(card, card) is None)

    @cache
    def feedback_set(suits: tuple[tuple[Card, ...], ...]) -> tuple[Card, ...]:
        """Returns the fewest cards that break every cycle, given each suit's cards in order.

        The top of one suit goes home last, and must move twice if it blocks any of the rest.
        """
        choices = []
        for index, suit in enumerate(suits):
            if suit:
                rest = (*suits[:index], suit[:-1], *suits[index + 1 :])
                if all(blocks(suit[-1], other[-1]) is None for other in rest if other):
                    return feedback_set(rest)
                choices.append((rest, suit[-1]))
        return min(((*feedback_set(rest), card) for rest, card in choices), key=len, default=())

    movers = feedback_set(
        tuple(tuple(c for c in doubtful if suit_of(c) == suit) for suit in range(4))
    )

    def cycle_through(start: Card) -> list[Pair]:
        """Finds a cycle that only this card breaks. If there were none, the set could lose it."""
        left = {card for card in doubtful if card not in movers} | {start}
        paths: deque[tuple[Card, list[Pair]]] = deque([(start, [])])
        while True:
            card, path = paths.popleft()
            if card == start and path:
                return path
            for other in sorted(left):
                if (below := blocks(card, other)) is not None:
                    left.remove(other)
                    paths.append((other, [*path, (card, below)]))

    return doomed, [*map(cycle_through, movers)]
