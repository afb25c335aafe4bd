"""A position of any game."""

from typing import Any

from fewmoves.cards.card import SUITS, card_name, card_names
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.cards.state import BoardState


class Board(BoardState):
    """A position of any game. It never changes, and can be hashed.

    Make one with `deal`, `parse_board` or `read_board`. Its public parts are `name`, `to_dict()`,
    `legal_moves()` and `play()`.
    """

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves show --json` prints."""
        record = {
            "game": self.rules.game,
            "name": self.name or None,
            "columns": [card_names(column) for column in self.columns],
            "cells": [None if card is None else card_name(card) for card in self.cells],
            "foundations": dict(zip(SUITS, self.foundations, strict=True)),
        }
        extras: dict[str, Any] = {}
        if self.hole is not None:
            extras["hole"] = card_name(self.hole)
        if self.face_down:
            extras |= {"stock": card_names(self.stock), "face_down": list(self.face_down)}
        return record | extras

    # These import what they need when called, so that checking a certificate does not load it.

    def legal_moves(
        self, *, metric: Metric = "cards", autoplay: Autoplay | None = None
    ) -> list[str]:
        """Lists the legal moves, spelt as in `Result.moves`.

        Args:
            metric: With "runs" or "player", a run of cards may move as one.
            autoplay: As for `solve`. The rule's moves come before any other. Under "player" they
                are taken as made, so the moves are those of the board that they leave.
        """
        from fewmoves.cards.play import legal_moves

        return [str(move) for move in legal_moves(self, metric, autoplay)]

    def play(
        self, move: str, *, metric: Metric = "cards", autoplay: Autoplay | None = None
    ) -> "Board":
        """Returns the board after a move.

        Under the "player" metric, autoplay sends its cards home before the move and after it.

        Args:
            move: One of `legal_moves`, such as "1A".
            metric: As for `legal_moves`. So is `autoplay`.

        Raises:
            InputError: The move is not legal.
        """
        from fewmoves.cards.play import play

        return play(self, move, metric, autoplay)

    def __repr__(self) -> str:
        from fewmoves.cards.drawing import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from fewmoves.cards.drawing import as_html

        return as_html(self)
