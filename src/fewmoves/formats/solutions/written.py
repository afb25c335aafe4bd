"""A solution as it was written, before any implied move is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move

# As a move's count of cards: the notation leaves it to the position.
IMPLIED = 0
# As a move's source: wherever its named card is.
ANYWHERE = "?"
# As a move's target: whichever cell is free, or column is empty. A card's name is a target too.
ANY_CELL = "R"
ANY_COLUMN = "_"

MAX_MOVES = 200_000

# The format of an entry with no moves to tell it by.
NO_FORMAT = "none"
# In place of a rule: the solution itself says which cards go home after each move.
LISTED = "listed"


@dataclass(frozen=True)
class Written:
    format: str
    moves: Sequence[Move]
    # The conventions that the writer may have followed, the likeliest first.
    autoplay: Sequence[str] = ("none",)
    empty_column: Sequence[str] = ("one",)
    # Each move as its author spelt it, where that is not how we would.
    spellings: Sequence[str] = ()
    # For each move, where the notation gives them: the first card moved, and those then home.
    cards: Sequence[Card] = ()
    homes: Sequence[frozenset[Card]] = ()

    # What the solution says of its board: a number or a deck line, the cells, the first position.
    deal: str | None = None
    cells: int | None = None
    start: Board | None = None
    # The deal comes from a line such as "#2 by hand", which might be a mere comment.
    has_header: bool = False

    # The solver wrote that it found no solution.
    gave_up: bool = False
    # Why the text after the last move is no move.
    broken: str | None = None
    # Why nothing could be read.
    unreadable: str | None = None
    notes: tuple[str, ...] = ()


def check_length(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"a solution has at most {MAX_MOVES} moves")


def require_readable(solutions: Sequence[Written]) -> None:
    """If not one could be read, the input is at fault, and no verdict is due."""
    faults = [written.unreadable for written in solutions if written.unreadable]
    if len(faults) == len(solutions):
        raise InputError(faults[0])
