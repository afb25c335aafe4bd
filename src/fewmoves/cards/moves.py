"""Moves, and the one spelling of them that the program itself writes: `1A`, `A3`, `6F`, `13x4`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from fewmoves.cards.errors import InputError, quote

HOME = "F"
STOCK = "S"
# F and H are left out: each means the foundations in some notation.
CELL_NAMES = "ABCDEGIJKL"
CELL_INDEX = {name: index for index, name in enumerate(CELL_NAMES)}
COLUMN_NAMES = [str(number) for number in range(1, 18)]
COLUMN_INDEX = {name: index for index, name in enumerate(COLUMN_NAMES)}


class Move(NamedTuple):
    """`source` and `target` are a column's number, a cell's letter, HOME or STOCK."""

    source: str
    target: str
    cards: int = 1

    def __str__(self) -> str:
        return self.source + self.target + (f"x{self.cards}" if self.cards > 1 else "")


DEAL = Move(STOCK, "")

# Only games of at most ten columns move cards between columns, so `110` has one reading.
_MOVE = re.compile(
    rf"(1[0-7](?=[A-Z])|10|[1-9{CELL_NAMES}{HOME}])(10|[1-9{CELL_NAMES}{HOME}])(?:X([1-9]\d?))?"
)


@lru_cache(maxsize=4096)
def find_move(word: str) -> Move | None:
    if word.upper() == STOCK:
        return DEAL
    match = _MOVE.fullmatch(word.upper())
    return match and Move(match[1], match[2], int(match[3] or 1))


def parse_moves(words: Iterable[str]) -> list[Move]:
    moves: list[Move] = []
    for word in words:
        move = find_move(word)
        if move is None:
            raise InputError(f"move {len(moves) + 1}: {quote(word)} is not a move")
        moves.append(move)
    return moves


def place_name(place: str) -> str:
    if place in COLUMN_INDEX:
        return f"column {place}"
    return {HOME: "the foundation", STOCK: "the stock"}.get(place, f"cell {place.lower()}")
