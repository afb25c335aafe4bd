"""Turns the move of a run into moves of single cards, through free cells and empty columns."""

from collections.abc import Sequence
from functools import cache

from fewmoves.cards.moves import Move


@cache
def _best_split(cards: int, cells: int, columns: int) -> tuple[float, int]:
    """The fewest moves, and how many cards to set aside on one empty column first (0 for none)."""
    if cards <= cells + columns + 1:
        return 2 * cards - 1, 0
    if not columns:
        return float("inf"), 0
    return min(
        (
            2 * _best_split(aside, cells, columns - 1)[0]
            + _best_split(cards - aside, cells, columns - 1)[0],
            aside,
        )
        for aside in range(1, cards)
    )


def expand(move: Move, cells: Sequence[str], columns: Sequence[str]) -> list[Move]:
    """The run must fit: see `FreeCellReferee.capacity`."""
    source, target, cards = move
    aside = _best_split(cards, len(cells), len(columns))[1]
    if aside:
        parts = (
            Move(source, columns[0], aside),
            Move(source, target, cards - aside),
            Move(columns[0], target, aside),
        )
        return [single for part in parts for single in expand(part, cells, columns[1:])]
    parking = [*cells, *columns][: cards - 1]
    return [
        *(Move(source, place) for place in parking),
        Move(source, target),
        *(Move(place, target) for place in reversed(parking)),
    ]
