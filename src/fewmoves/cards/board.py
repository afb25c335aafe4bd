"""A position of any game."""

from dataclasses import dataclass, field
from typing import Any

from fewmoves.cards.card import SUITS, Card, card_name, card_names
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import find_move, spell_plan
from fewmoves.cards.position import Position
from fewmoves.cards.rules import Autoplay, Metric, Rules, autoplay_for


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
    # For each suit, the cards that are home, or the whole runs that were removed.
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    # The top card of the hole, in games that have one.
    hole: Card | None = None
    # Next card first.
    stock: tuple[Card, ...] = ()
    # For each column, how many cards lie face down; empty in games with none.
    face_down: tuple[int, ...] = ()
    # Buried card first, so the last may be played.
    waste: tuple[Card, ...] = ()
    name: str = field(default="", compare=False)
    # From a PDDL task: our name and the task's for each object, since its plans must use those.
    pddl_names: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    def cards_in_cells(self) -> list[Card]:
        return [card for card in self.cells if card is not None]

    def cards_in_play(self) -> list[Card]:
        piles = (*self.columns, self.cards_in_cells(), self.stock, self.waste)
        return [card for pile in piles for card in pile]

    def count_in_play(self) -> int:
        in_cells = len(self.cells) - self.cells.count(None)
        return sum(map(len, self.columns)) + in_cells + len(self.stock) + len(self.waste)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves show --json` prints."""
        record = {
            "game": self.rules.game,
            "name": self.name or None,
            "columns": [card_names(column) for column in self.columns],
            "cells": [None if card is None else card_name(card) for card in self.cells],
            "foundations": dict(zip(SUITS, self.foundations, strict=True)),
        }
        extras = self.rules.changes_of_play()
        if self.hole is not None:
            extras["hole"] = card_name(self.hole)
            if self.rules.ranks < 13:
                # The cards in the hole are not listed, so the others do not show the deck's size.
                extras["ranks"] = self.rules.ranks
        if self.face_down:
            extras |= {"stock": card_names(self.stock), "face_down": list(self.face_down)}
        if self.rules.stock == "waste":
            extras["waste"] = card_names(self.waste)
        return record | extras

    def legal_moves(
        self, *, metric: Metric = "cards", autoplay: Autoplay | None = None
    ) -> list[str]:
        """Lists the legal moves, spelt as in `Result.moves`. A won board has none.

        Args:
            metric: With "runs" or "player", a run of cards may move as one.
            autoplay: As for `solve`. The rule's moves come before any other. Under "player" they
                are taken as made, so the moves are those of the board that they leave.
        """
        position = Position(self, autoplay_for(self.rules, metric, autoplay))
        if metric == "player":
            position.make_automatic_moves()
        moves = position.waiting_moves() or position.legal_moves(metric)
        return list(spell_plan(moves, self.rules))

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
        found = find_move(move) if isinstance(move, str) else None
        if found is None:
            raise InputError(f"{quote(str(move))} is not a move, such as 1A, A3, 6F or 13x4")
        position = Position(self, rule := autoplay_for(self.rules, metric, autoplay))
        if metric == "player":
            position.make_automatic_moves()
        if found in (position.waiting_moves() or position.legal_moves(metric, found.source)):
            position.make(found)
            if metric == "player":
                position.make_automatic_moves()
            return position.board()
        if waiting := (position := Position(self, rule)).waiting_moves():
            card = card_name(position.make(waiting[0])[0])
            raise InputError(
                f"{found} is not a legal move: {rule} autoplay sends {card} home first"
            )
        if found in position.legal_moves("runs"):
            raise InputError(f"{found} moves a run, which needs metric='runs'")
        raise InputError(f"{found} is not a legal move in this position")

    def __repr__(self) -> str:
        from fewmoves.cards.drawing import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from fewmoves.cards.drawing import as_html

        return as_html(self)
