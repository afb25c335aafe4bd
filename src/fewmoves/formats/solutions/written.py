"""A solution as it was written, before any implied move is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass

from fewmoves.cards.card import Card
from fewmoves.cards.moves import Move

# As a move's count of cards: the notation leaves it to the position.
IMPLIED = 0
# As a move's target: whichever cell is free.
ANY_CELL = "R"

MOST_MOVES = 200_000

FORMATS = ("golf", "golf-pairs", "standard", "fc-solve", "macroxue", "pirorikinn39", "steps")
AUTOPLAY_RULES = ("none", "horne", "raymond", "greedy")
# How many cards go to an empty column when the count is implied.
EMPTY_COLUMN_READINGS = ("one", "longest", "search")

Columns = tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class Written:
    format: str
    moves: Sequence[Move]
    # The conventions that the writer may have followed, the likeliest first.
    autoplay: Sequence[str] = ("none",)
    empty_column: Sequence[str] = ("one",)
    # The deal's number or deck line, where the solution gives one.
    deal: str | None = None
    # The first position, where the solution prints one.
    start: Columns | None = None
    # The solver wrote that it found no solution.
    gave_up: bool = False
    # Why the text after the last move is no move.
    broken: str | None = None
    notes: tuple[str, ...] = ()
    # Each move as its author spelt it, where that is not how we would.
    spellings: Sequence[str] = ()
