"""What a board's text holds, before any game gives it a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError, Remedy


class Place(NamedTuple):
    """Where something stands in a board's text, for messages."""

    # None in JSON, and in a text of one line.
    line: int | None = None
    # Such as "card 2".
    detail: str = ""

    def __str__(self) -> str:
        line = f"line {self.line}" if self.line else ""
        return ", ".join(filter(None, [line, self.detail]))

    def error(self, reason: str, *remedies: Remedy) -> InputError:
        reason = f"{self.detail}: {reason}" if self.detail else reason
        return InputError(reason, *remedies, line=self.line)


class Token(NamedTuple):
    """A card, as it stands in the text."""

    card: Card
    place: Place
    is_face_down: bool = False
    # Some writers mark a face-down card in one of these ways, and others write every card so.
    is_in_brackets: bool = False
    is_lower_case: bool = False


# None is a gap.
Slots = list[Token | None]


class Word(NamedTuple):
    """A card, or a mark such as `--` for a gap, and the characters of its line that it covers."""

    token: Token | None
    start: int
    end: int


@dataclass
class Line:
    """A line of cards, which may be a column or a row."""

    place: Place
    words: list[Word]
    text: str = ""
    # What opens it, such as ":" or "row 1:".
    label: str = ""
    # Where its first card would start, give or take a space.
    margin: int = 0

    @property
    def slots(self) -> Slots:
        return [word.token for word in self.words]

    @cached_property
    def tokens(self) -> list[Token]:
        return [word.token for word in self.words if word.token]

    @property
    def is_blank(self) -> bool:
        return not self.label and not self.words


@dataclass
class Sheet:
    """A board's lines, and what its headers say."""

    # The lines that may be columns or rows.
    lines: list[Line] = field(default_factory=list)
    # The cards of each column, once it is settled whether the lines are columns or rows.
    columns: list[list[Token]] = field(default_factory=list)
    # The columns' numbers, as a drawing has them above or below its rows.
    ruler: Line | None = None

    cells: Slots | None = None
    cells_place: Place = field(default_factory=Place)
    # The foundations: as heights by suit, as cards, or as Spider's count of removed runs.
    heights: dict[int, int] | None = None
    home: list[Token] | None = None
    removed: int | None = None
    stock: list[Token] | None = None
    waste: list[Token] | None = None
    # Spider's suits of which every run has been removed.
    finished_suits: list[int] = field(default_factory=list)
    # The face-down cards are counted, so a card with no mark is surely face up.
    counts_face_down: bool = False
    # The words of a title that limit the passes through the stock.
    few_passes: str | None = None
    # Those of one that may state the draw, or may mean something else.
    possible_draw: str | None = None
    # A title says that moves have been made.
    follows_moves: bool = False

    is_json: bool = False
    is_pysol: bool = False
    # Whether it opens as our drawing does. There a card in lower case lies face down.
    is_drawing: bool = False
    # What its titles, or our own JSON and drawings, say of the rules.
    game: str | None = None
    cell_count: int | None = None
    other_rules: dict[str, str] = field(default_factory=dict)

    @property
    def has_foundations(self) -> bool:
        return (self.heights, self.home, self.removed) != (None, None, None)

    @property
    def has_header(self) -> bool:
        return self.has_foundations or self.cells is not None

    @property
    def has_stock(self) -> bool:
        return (self.stock, self.waste) != (None, None)

    @property
    def card_lines(self) -> list[Line]:
        return [line for line in self.lines if line.tokens]


def cards_of(tokens: Iterable[Token]) -> tuple[Card, ...]:
    return tuple(token.card for token in tokens)
