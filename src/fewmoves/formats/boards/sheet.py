"""What a board's text holds, before any game gives it a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fewmoves.cards.card import Card


class Entry(NamedTuple):
    card: Card
    # For messages, such as "line 3, card 2".
    place: str
    is_face_down: bool = False


# None is a gap.
Slots = list[Entry | None]


class Word(NamedTuple):
    """A card, or a mark such as `--` for a gap, and the characters of its line that it covers."""

    entry: Entry | None
    start: int
    end: int


@dataclass
class Line:
    place: str
    words: list[Word]
    text: str = ""
    # What opens it, such as ":" or "row 1:".
    label: str = ""
    # Where its first card would start, give or take a space.
    margin: int = 0

    @property
    def slots(self) -> Slots:
        return [word.entry for word in self.words]

    @cached_property
    def entries(self) -> list[Entry]:
        return [word.entry for word in self.words if word.entry]

    @property
    def is_blank(self) -> bool:
        return not self.label and not self.words


@dataclass
class Sheet:
    # The lines that may be columns or rows.
    lines: list[Line] = field(default_factory=list)
    # Filled in once that is settled.
    columns: list[list[Entry]] = field(default_factory=list)
    # The columns' numbers, as a drawing has them above or below its rows.
    ruler: Line | None = None

    cells: Slots | None = None
    cells_place: str = ""
    # The foundations: as heights by suit, as cards, or as Spider's count of removed runs.
    heights: dict[int, int] | None = None
    home: list[Entry] | None = None
    removed: int | None = None
    stock: list[Entry] | None = None

    is_json: bool = False
    is_pysol: bool = False
    # What our own JSON and drawings say of the rules.
    game: str | None = None
    cell_count: int | None = None

    @property
    def has_foundations(self) -> bool:
        return (self.heights, self.home, self.removed) != (None, None, None)

    @property
    def has_header(self) -> bool:
        return self.has_foundations or self.cells is not None

    @property
    def card_lines(self) -> list[Line]:
        return [line for line in self.lines if line.entries]


def cards_of(entries: Iterable[Entry]) -> tuple[Card, ...]:
    return tuple(entry.card for entry in entries)
