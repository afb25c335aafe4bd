"""What differs between the families of games in a board's text."""

from collections.abc import Mapping
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.rules import Family, Rules
from fewmoves.formats.boards import freecell, hole, spider
from fewmoves.formats.boards.sheet import Sheet


class BoardText(Protocol):
    def read(self, rules: Rules, sheet: Sheet, layout: str, cells_given: bool) -> Board: ...

    def header(self, board: Board) -> list[str]:
        """The lines above the columns."""


BOARD_TEXTS: Mapping[Family, BoardText] = {"freecell": freecell, "hole": hole, "spider": spider}
