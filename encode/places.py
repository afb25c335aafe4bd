"""Where the cards of a game of open columns start, and where each could go."""

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, suit_of
from fewmoves.cards.constraints import CheckedConstraints
from fewmoves.cards.placements import TO_CELL, TO_FLOOR, TO_HOME


class Places:
    def __init__(self, board: Board, constraints: CheckedConstraints) -> None:
        rules = board.rules
        self.cards = sorted(board.cards_in_play())
        # The cards under each card as dealt, the nearest last.
        self.under = {card: column[:i] for column in board.columns for i, card in enumerate(column)}
        self.start = {card: below[-1] if below else TO_FLOOR for card, below in self.under.items()}
        self.start |= dict.fromkeys(board.cards_in_cells(), TO_CELL)

        fits = rules.builds_on
        self.parents = {card: [p for p in self.cards if fits(card, p)] for card in self.cards}
        self.children = {card: [c for c in self.cards if fits(c, card)] for card in self.cards}
        self.targets = {card: list(self.parents[card]) for card in self.cards}
        for card, targets in self.targets.items():
            if rules.fills(card):
                targets.append(TO_FLOOR)
            if rules.cells and card not in constraints.never_in_cell:
                targets.append(TO_CELL)
        # A card that lies on one of these goes along with it. Only an unlimited run moves as one.
        self.moves_runs = rules.run_moves == "unlimited"
        self.carriers = {card: self.parents[card] if self.moves_runs else [] for card in self.cards}

    def movers(self, card: Card, below: Card) -> list[Card]:
        """Lists the cards whose detours could part a card from one that was dealt under it.

        They are the card itself, and those above `below` that could carry it in a run. Unless one
        of them makes a detour, the card stays over `below` until it goes home.
        """
        movers = [card]
        while (under := self.start[movers[-1]]) != below and under in self.carriers[movers[-1]]:
            movers.append(under)
        return movers

    def is_doomed(self, card: Card) -> bool:
        """Whether it was dealt over a lower card of its suit, and only its own detour can help."""
        lower = (b for b in self.under.get(card, ()) if b < card and suit_of(b) == suit_of(card))
        return any(self.movers(card, below) == [card] for below in lower)


def place_label(place: int) -> str:
    labels = {TO_FLOOR: "a floor", TO_CELL: "a cell", TO_HOME: "its foundation"}
    return labels.get(place) or card_name(place)
