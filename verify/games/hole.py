"""The move rules of Black Hole and the Worm Holes."""

from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of
from fewmoves.cards.moves import HOME, Move
from fewmoves.cards.rules import Metric
from fewmoves.verify.referee import IllegalMoveError, Referee


class HoleReferee(Referee):
    def __init__(self, board: Board, metric: Metric) -> None:
        super().__init__(board, metric)
        assert board.hole is not None
        self.hole = board.hole
        # A card that starts in the cell has used it.
        self.cell_uses = sum(map(len, self.cells.values()))

    def play(self, move: Move) -> Card:
        source = self.source(move)
        card = source[-1]
        name = card_name(card)
        if move.cards > 1:
            raise IllegalMoveError("cards move one at a time")
        if move.target == HOME:
            ranks = self.rules.ranks
            if (rank_of(card) - rank_of(self.hole)) % ranks not in (1, ranks - 1):
                raise IllegalMoveError(
                    f"{name} cannot go on {card_name(self.hole)}: "
                    "it must be one rank above or below"
                )
            if self.rules.cell_plays_last and move.source in self.cells and self.cards_left() > 1:
                raise IllegalMoveError(f"{name} cannot leave the cell until the piles are empty")
            self.hole = card
        else:
            cell = self.pile(move.target)
            if move.target not in self.cells:
                raise IllegalMoveError(f"{name} cannot move to another pile")
            if cell:
                raise IllegalMoveError(f"{name} cannot enter the cell: it holds a card")
            if self.cell_uses == self.rules.cell_uses:
                raise IllegalMoveError(f"{name} cannot enter the cell: it has been used up")
            self.cell_uses += 1
            cell.append(card)
        return source.pop()

    def board(self) -> Board:
        return replace(super().board(), hole=self.hole)
