"""The literals that describe one FreeCell position, and one detour."""

from dataclasses import dataclass

from fewmoves.cards.card import Card


@dataclass
class StateV1:
    # The card lies on a card, on a floor or in a cell.
    at: dict[Card, dict[int, int]]
    home: dict[Card, int]
    # The card makes no detour from now on.
    settled: dict[Card, int]
    # The place can take no card: a card that is covered, or all cells or floors in use.
    taken: dict[int, int]


@dataclass
class Detour:
    to: dict[Card, dict[int, int]]
    moves: dict[Card, int]
    # A card with a lower number moves.
    lower: dict[Card, int]
    fills_cell: int
