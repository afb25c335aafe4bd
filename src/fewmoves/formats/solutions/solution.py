"""A solution as it was written, before any implied move is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import HOME, Move

# As a move's count of cards: the notation leaves it to the position.
IMPLIED = 0
# As a move's source: wherever its named card is.
ANYWHERE = "?"
# As a move's target: whichever cell is free, or column is empty. A card's name is a target too,
# and so is the foundation of one suit.
ANY_CELL = "R"
ANY_COLUMN = "_"

MAX_MOVES = 200_000
_CARDS = itemgetter(Move._fields.index("cards"))

# The format of an entry with no moves to tell it by.
NO_FORMAT = "none"
# The cells' letters in the standard notation.
STANDARD_CELLS = "abcdefgklm"
# In place of an autoplay rule: the solution itself says which cards go home after each move.
LISTED = "listed"


@dataclass(frozen=True)
class Written:
    """The moves of one solution, and what its notation leaves open.

    Attributes:
        format: The notation's name.
        moves: The written moves, which may hold IMPLIED, ANYWHERE, ANY_CELL and ANY_COLUMN.
        autoplay: The autoplay rules that the writer may have followed, the likeliest first.
        empty_column: The same for how many cards go to an empty column when no count is given.
        may_omit_autoplay: Any other rule counts too, but only if it turns illegal moves into a win.
        has_false_sequences: Where only runs of one suit may move, a written move may carry
            several, in sequence, by way of the empty columns. fc-solve's moves do.
        marks_omitted_counts: A move with no count holds IMPLIED, so a count of 1 means one card.
        removals_from: The numbers that the first column may have in a move that removes a run.
        spellings: Each move as its author spelt it; empty if that is how we spell it.
        cards: For each move, the first card moved; empty unless the notation names it. A deal
            from the stock has None, and a draw the card that it leaves on top.
        homes: For each move, the cards that then go home; empty unless the notation lists them.
        gave_up: The solver wrote no moves.
        claims_unsolvable: It also wrote that no solution exists.
        broken: Why the text after the last move is not a legal move.
        unreadable: Why the solution could not be read. It then has no moves.
        notes: Remarks for the verdict.
    """

    format: str
    moves: Sequence[Move]
    autoplay: Sequence[str] = ("none",)
    empty_column: Sequence[str] = ("one",)
    may_omit_autoplay: bool = False
    has_false_sequences: bool = False
    marks_omitted_counts: bool = False
    removals_from: Sequence[int] = (1,)
    spellings: Sequence[str] = ()
    cards: Sequence[Card | None] = ()
    homes: Sequence[frozenset[Card]] = ()
    gave_up: bool = False
    claims_unsolvable: bool = False
    broken: str | None = None
    unreadable: InputError | None = None
    notes: tuple[str, ...] = ()

    def counts(self) -> set[int]:
        """Returns the numbers of cards that its moves take."""
        return {*map(_CARDS, self.moves)}

    def moves_home(self) -> int:
        """Counts the written moves to the foundations."""
        return sum(move.target == HOME for move in self.moves)


def check_length(moves: int) -> None:
    """Refuses a solution of more than MAX_MOVES moves."""
    if moves > MAX_MOVES:
        raise InputError(f"a solution has at most {MAX_MOVES} moves")
