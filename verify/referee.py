"""A referee holds a position, makes the legal moves in it and refuses all others."""

from abc import ABC, abstractmethod
from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.moves import CELL_INDEX, CELL_NAMES, COLUMN_NAMES, HOME, STOCK, Move, place_name
from fewmoves.cards.rules import Metric


class IllegalMoveError(Exception):
    """The message names the card and the broken rule."""


class Referee(ABC):
    def __init__(self, board: Board, metric: Metric) -> None:
        self.start = board
        self.rules = board.rules
        self.metric = metric
        self.columns = dict(zip(COLUMN_NAMES, map(list, board.columns), strict=False))
        self.cells = {
            name: [] if card is None else [card]
            for name, card in zip(CELL_NAMES, board.cells, strict=False)
        }
        self.piles = self.columns | self.cells
        self.foundations = list(board.foundations)

    @abstractmethod
    def play(self, move: Move) -> Card | None:
        """Makes the move and returns the first card moved, or raises and changes nothing."""

    def cards_left(self) -> int:
        return sum(map(len, self.piles.values()))

    def board(self) -> Board:
        return replace(
            self.start,
            columns=tuple(map(tuple, self.columns.values())),
            cells=tuple(cell[0] if cell else None for cell in self.cells.values()),
            foundations=tuple(self.foundations),
        )

    def pile(self, place: str) -> list[Card]:
        if place in self.piles:
            return self.piles[place]
        if place == HOME:
            raise IllegalMoveError("no card may leave a foundation")
        if place == STOCK:
            raise IllegalMoveError("there is no stock")
        hint = f" (the game has {len(self.cells)})" if place in CELL_INDEX else ""
        raise IllegalMoveError(f"there is no {place_name(place)}{hint}")

    def source(self, move: Move) -> list[Card]:
        pile = self.pile(move.source)
        if len(pile) < move.cards:
            holds = f"has fewer than {move.cards} cards" if pile else "is empty"
            raise IllegalMoveError(f"{place_name(move.source)} {holds}")
        return pile
