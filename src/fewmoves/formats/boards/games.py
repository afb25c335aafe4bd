"""What differs between the families of games in a board's text."""

from collections.abc import Mapping
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.rules import Family, Rules
from fewmoves.formats.boards import freecell, hole, spider
from fewmoves.formats.boards.sheet import Entry, Sheet


class BoardText(Protocol):
    def read(self, rules: Rules, sheet: Sheet) -> Board:
        """The sheet's columns are filled in."""

    def read_deck(self, rules: Rules, order: list[Entry]) -> Board: ...

    def builds_on(self, rules: Rules, card: Card, below: Card) -> bool:
        """Whether a move can put the one card on the other."""

    def header(self, board: Board) -> list[str]:
        """The lines above the columns."""


BOARD_TEXTS: Mapping[Family, BoardText] = {"freecell": freecell, "hole": hole, "spider": spider}
