"""Moves, and the one spelling of them that the program itself writes: `1A`, `A3`, `6F`, `13x4`.

In a game of more than ten columns, a move between columns has a dash: `1-12`. In Klondike `S`
draws, `W3` plays from the waste, and `FH3` takes a card back from the foundation of hearts.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, cast

from fewmoves.cards.card import SUITS
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import MAX_COLUMNS, Rules

HOME = "F"
STOCK = "S"
WASTE = "W"
# A card that comes back names its foundation, since two of them may hold a card that fits.
FOUNDATION_NAMES = [HOME + suit for suit in SUITS]
FOUNDATION_INDEX = {name: suit for suit, name in enumerate(FOUNDATION_NAMES)}
# F and H are left out: each means the foundations in some notation.
CELL_NAMES = "ABCDEGIJKL"
CELL_INDEX = {name: index for index, name in enumerate(CELL_NAMES)}
COLUMN_NAMES = [str(number) for number in range(1, MAX_COLUMNS + 1)]
COLUMN_INDEX = {name: index for index, name in enumerate(COLUMN_NAMES)}


class Move(NamedTuple):
    """A place is a column's number, a cell's letter, HOME, STOCK, WASTE or a foundation's name."""

    source: str
    target: str
    cards: int = 1

    def __str__(self) -> str:
        return self.spelt(None)

    def spelt(self, rules: Rules | None) -> str:
        """Writes the move. Without rules, only a column past the tenth brings a dash."""
        places = (COLUMN_INDEX.get(place, 0) for place in (self.source, self.target))
        return _SPELLINGS[rules.columns > 10 if rules else max(places) >= 10][self]


class _Spellings(dict[Move, str]):
    """Spells moves, and remembers them: a game has few, and they are spelt again and again."""

    def __init__(self, dash: str) -> None:
        self._dash = dash

    def __missing__(self, move: Move) -> str:
        source, target, cards = move
        dash = self._dash if source in COLUMN_INDEX and target in COLUMN_INDEX else ""
        self[move] = source + dash + target + (f"x{cards}" if cards > 1 else "")
        return self[move]


# By whether there are more than ten columns.
_SPELLINGS = _Spellings(""), _Spellings("-")


def spell_plan(plan: Iterable[Move], rules: Rules) -> tuple[str, ...]:
    """Writes each move in the notation of a game with these rules."""
    return tuple(map(_SPELLINGS[rules.columns > 10].__getitem__, plan))


DEAL = Move(STOCK, "")

_COLUMN, _LETTER = "1[0-8]|[1-9]", f"[{CELL_NAMES}{HOME}]"
# With no dash, two columns are each at most the tenth, so `110` has one reading.
_PLACES = [
    f"({_COLUMN})-({_COLUMN})",
    f"({_COLUMN}|{_LETTER}|{WASTE})({_LETTER})",
    f"({_LETTER}|{WASTE}|{HOME}[{SUITS}])({_COLUMN})",
    "(10|[1-9])(10|[1-9])",
]
_MOVE = re.compile(rf"(?:{'|'.join(_PLACES)})(?:X([1-9]\d?))?")


@lru_cache(maxsize=4096)
def find_move(word: str) -> Move | None:
    if word.upper() == STOCK:
        return DEAL
    if not (match := _MOVE.fullmatch(word.upper())):
        return None
    source, target, *count = filter(None, match.groups())
    return Move(source, target, *map(int, count))


def parse_moves(words: Iterable[str]) -> list[Move]:
    words = list(words)
    moves = list(map(find_move, words))
    if not all(moves):
        index = moves.index(None)
        raise InputError(f"move {index + 1}: {quote(words[index])} is not a move")
    return cast(list[Move], moves)


def place_name(place: str) -> str:
    if place in COLUMN_INDEX:
        return f"column {place}"
    if place in FOUNDATION_INDEX:
        return "the foundation"
    names = {HOME: "the foundation", STOCK: "the stock", WASTE: "the waste"}
    return names.get(place, f"cell {place.lower()}")
