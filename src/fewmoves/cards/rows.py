"""Dealing row by row, and its reverse."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def deal_out(cards: Sequence[Item], columns: int) -> list[list[Item]]:
    return [list(cards[index::columns]) for index in range(columns)]


def dealing_order(columns: Sequence[Sequence[Item]]) -> list[Item]:
    height = max(map(len, columns))
    return [column[row] for row in range(height) for column in columns if row < len(column)]
