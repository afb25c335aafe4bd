"""The move rules of Spider. A run's move, a deal from the stock and a removal each count one."""

from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.moves import HOME, STOCK, Move
from fewmoves.cards.rules import Metric
from fewmoves.verify.referee import IllegalMoveError, Referee


class SpiderReferee(Referee):
    def __init__(self, board: Board, metric: Metric) -> None:
        super().__init__(board, metric)
        self.stock = list(board.stock)
        self.face_down = dict(zip(self.columns, board.face_down, strict=True))

    def play(self, move: Move) -> Card | None:
        if move.source == STOCK:
            self._deal()
            return None
        if move.target == HOME:
            move = move._replace(cards=self.rules.ranks)
        source = self.source(move)
        run = source[-move.cards :]
        name = card_name(run[0])
        if move.cards > self.run_length(move.source):
            raise IllegalMoveError(
                f"the {move.cards} cards from {name} on are not a face-up run of one suit"
            )
        if move.target == HOME:
            self.foundations[suit_of(run[0])] += 1
        else:
            target = self.pile(move.target)
            if target is source:
                raise IllegalMoveError(f"{name} is already in column {move.target}")
            if target and rank_of(target[-1]) != rank_of(run[0]) + 1:
                raise IllegalMoveError(
                    f"{name} cannot go on {card_name(target[-1])}: it must be one rank lower"
                )
            target += run
        del source[-move.cards :]
        self.face_down[move.source] = min(self.face_down[move.source], max(0, len(source) - 1))
        return run[0]

    def run_length(self, place: str) -> int:
        face_up = self.pile(place)[self.face_down[place] :]
        length = min(len(face_up), 1)
        while length < len(face_up):
            card, below = face_up[-length], face_up[-length - 1]
            if suit_of(card) != suit_of(below) or rank_of(card) + 1 != rank_of(below):
                break
            length += 1
        return length

    def _deal(self) -> None:
        if not self.stock:
            raise IllegalMoveError("the stock is empty")
        for name, column in self.columns.items():
            if not column:
                raise IllegalMoveError(f"the stock cannot be dealt while column {name} is empty")
        for column in self.columns.values():
            column.append(self.stock.pop(0))

    def cards_left(self) -> int:
        return super().cards_left() + len(self.stock)

    def board(self) -> Board:
        hidden = tuple(self.face_down.values())
        return replace(super().board(), stock=tuple(self.stock), face_down=hidden)
