"""What a notation leaves open, the guesses at it, and how far each guess gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.errors import check_choice
from fewmoves.cards.moves import Move
from fewmoves.choices import AUTOPLAY_RULES, EMPTY_COLUMN_READINGS
from fewmoves.formats.solutions.solution import Written
from fewmoves.formats.words import EMPTY_COLUMN_PHRASES, listing
from fewmoves.verify.autoplay import goes_home


class Convention(NamedTuple):
    """One way to fill in what a notation leaves open."""

    autoplay: str = "none"
    empty_column: str = "one"
    # As in FreeCell Pro, no card goes home by itself until after the first written move.
    waits: bool = False


@dataclass(frozen=True)
class Conventions:
    """The user's choice of conventions. "auto" leaves one to what the notation suggests."""

    autoplay: str = "auto"
    empty_column: str = "auto"
    # The rule of the user's game, which "auto" tries first unless the notation settles the rule.
    likeliest: str = "none"

    def __post_init__(self) -> None:
        check_choice("autoplay rule", self.autoplay, ("auto", *AUTOPLAY_RULES))
        check_choice("reading", self.empty_column, ("auto", *EMPTY_COLUMN_READINGS))

    def to_try(self, board: Board, written: Written) -> list[Convention]:
        """Returns the conventions that the writer may have followed, the likeliest first."""
        rules = written.autoplay if self.autoplay == "auto" else [self.autoplay]
        if self.autoplay == "auto" and self.likeliest != "none" and "none" in rules:
            rules = list(dict.fromkeys([self.likeliest, *rules, *AUTOPLAY_RULES]))
        readings = written.empty_column if self.empty_column == "auto" else [self.empty_column]
        if tuple(rules) == ("none",):
            return [Convention("none", reading) for reading in readings]
        ends = [column[-1] for column in board.columns if column]
        held = [card for card in board.cells if card is not None]
        return [
            Convention(rule, reading, waits)
            for reading in readings
            for rule in rules
            for waits in (False, True)
            if not waits
            or any(goes_home(rule, c, board.foundations, board.rules) for c in ends + held)
        ]


GUESSED = Conventions()


def describe(tried: Sequence[Convention]) -> str:
    """Lists the conventions in words."""
    rules = listing(dict.fromkeys(convention.autoplay for convention in tried))
    readings = listing(dict.fromkeys(EMPTY_COLUMN_PHRASES[c.empty_column] for c in tried))
    when = ", from the deal and from the first move" if any(c.waits for c in tried) else ""
    return f"autoplay {rules}{when}; to an empty column, {readings}"


@dataclass
class Play:
    """The moves made, each with the number of the written move that it is part of or follows."""

    convention: Convention
    singles: list[tuple[int, Move]] = field(default_factory=list)
    whole: list[tuple[int, Move]] = field(default_factory=list)
    # Written moves that were made.
    done: int = 0
    # Why the next one was not.
    error: str | None = None
    is_won: bool = False
    # False if the search for counts was cut short.
    is_complete: bool = True
    # Spider's finished runs that were removed though no move says so.
    unwritten_removals: int = 0

    @property
    def is_exact_win(self) -> bool:
        """Whether the game is won with no written move left over."""
        return self.is_won and not self.error

    @property
    def merit(self) -> tuple[bool, int]:
        """Ranks plays: a win is best, and then more written moves made."""
        return self.is_won, self.done

    def copy(self) -> "Play":
        return replace(self, singles=[*self.singles], whole=[*self.whole])
