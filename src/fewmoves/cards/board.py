"""A position of any game."""

from dataclasses import dataclass, field
from typing import Any

from fewmoves.cards.card import SUITS, Card, card_name, card_names
from fewmoves.cards.rules import Metric, Rules


@dataclass(frozen=True, repr=False)
class Board:
    """A position of any game. It never changes, and can be hashed.

    Make one with `deal`, `parse_board` or `read_board`. Its public parts are `name`, `to_dict()`,
    `legal_moves()` and `play()`.
    """

    rules: Rules
    # Buried card first.
    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...] = ()
    # For each suit, the cards that are home; in Spider, the runs that were removed.
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    # The top card of the hole, in games that have one.
    hole: Card | None = None
    # Next card first.
    stock: tuple[Card, ...] = ()
    # For each column, how many cards lie face down; empty in games with none.
    face_down: tuple[int, ...] = ()
    name: str = field(default="", compare=False)
    # From a PDDL task: our name and the task's for each object, since its plans must use those.
    pddl_names: tuple[tuple[str, str], ...] = field(default=(), compare=False)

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

    def cards_in_play(self) -> list[Card]:
        held = [card for card in self.cells if card is not None]
        return [card for column in self.columns for card in column] + held + list(self.stock)

    # These import what they need when called, so that checking a certificate does not load it.

    def legal_moves(self, *, metric: Metric = "cards") -> list[str]:
        """Lists the legal moves, spelt as in `Result.moves`.

        Args:
            metric: With "runs" or "player", a run of cards may move as one.
        """
        from fewmoves.cards.play import legal_moves

        return [str(move) for move in legal_moves(self, metric)]

    def play(self, move: str, *, metric: Metric = "cards") -> "Board":
        """Returns the board after a move.

        Args:
            move: One of `legal_moves`, such as "1A".
            metric: As for `legal_moves`.

        Raises:
            InputError: The move is not legal.
        """
        from fewmoves.cards.play import play

        return play(self, move, metric)

    def __repr__(self) -> str:
        from fewmoves.cards.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from fewmoves.cards.display import as_html

        return as_html(self)
