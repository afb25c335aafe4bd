"""What a notation leaves open, the guesses at it, and how far each guess gets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import check_choice
from fewmoves.cards.moves import COLUMN_INDEX, Move
from fewmoves.choices import AUTOPLAY_RULES, EMPTY_COLUMN_READINGS
from fewmoves.formats.solutions.solution import Written
from fewmoves.formats.words import EMPTY_COLUMN_PHRASES, listing
from fewmoves.verify.autoplay import waiting_moves
from fewmoves.verify.referee import Referee

Removals = Literal["never", "at the end", "at once"]


class Convention(NamedTuple):
    """One way to fill in what a notation leaves open."""

    autoplay: str = "none"
    empty_column: str = "one"
    # As in FreeCell Pro, no card goes home by itself until after the first written move.
    waits: bool = False
    # When a finished run that no move removes leaves the table, in games that remove runs.
    removals: Removals = "never"
    # The number of the first column in a move that removes a run.
    removals_from: int = 1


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
        if board.rules.foundations == "runs":
            # Some programs remove a finished run at once, and others leave it to the player.
            times: Sequence[Removals] = (
                ("at the end", "at once") if self.autoplay == "auto" else ("never",)
            )
            return [
                Convention("none", reading, removals=removals, removals_from=first)
                for reading in readings
                for removals in times
                for first in written.removals_from
            ]
        if board.rules.kind != "open" or tuple(rules) == ("none",):
            return [Convention("none", reading) for reading in readings]
        referee = Referee(board)
        return [
            Convention(rule, reading, waits)
            for reading in readings
            for rule in rules
            for waits in (False, True)
            if not waits or waiting_moves(referee, rule)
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
    # Whether a move to an empty column had no count, and could have taken more cards or fewer.
    has_open_count: bool = False
    # The finished runs that were removed though no move says so: their columns and first cards.
    unwritten_removals: tuple[tuple[str, Card], ...] = ()

    @property
    def is_exact_win(self) -> bool:
        """Whether the game is won with no written move left over."""
        return self.is_won and not self.error

    @property
    def merit(self) -> tuple[bool, int]:
        """A key to compare plays by: a win is best, and then more written moves made."""
        return self.is_won, self.done

    def false_sequences(self) -> list[int]:
        """Lists how many moves each written move took, of those that took several among columns."""
        numbers = Counter(number for number, move in self.whole if move.target in COLUMN_INDEX)
        return [count for count in numbers.values() if count > 1]

    def copy(self) -> "Play":
        return replace(self, singles=[*self.singles], whole=[*self.whole])
