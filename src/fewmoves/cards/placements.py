"""Converts between moves, which name columns and cells, and the engines' placements of cards.

It serves games of one deck, in which a card is unique.
"""

from collections.abc import Iterable

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, suit_of
from fewmoves.cards.moves import (
    CELL_NAMES,
    COLUMN_INDEX,
    COLUMN_NAMES,
    DEAL,
    FOUNDATION_NAMES,
    HOME,
    WASTE,
    Move,
)
from fewmoves.cards.position import Position

# Places that are not cards, numbered as in the kernel.
TO_FLOOR, TO_CELL, TO_HOME = 52, 53, 54


def spell_moves(board: Board, placements: Iterable[tuple[Card, int]]) -> list[Move]:
    """Turns placements into moves, unchecked. A card takes those on top of it along.

    A card of Klondike's stock or waste gets the fewest draws that bring it up.
    """
    position, moves = Position(board), []
    columns, cells = COLUMN_NAMES[: len(board.columns)], CELL_NAMES[: len(board.cells)]
    places = {card: name for name in (*columns, *cells) for card in position.pile(name)}
    talon = dict.fromkeys((*board.waste, *board.stock), WASTE)
    places |= talon
    for card, destination in placements:
        if destination in (TO_FLOOR, TO_CELL):
            choices = columns if destination == TO_FLOOR else cells
            target = next((name for name in choices if not position.pile(name)), "1")
        else:
            target = places.get(destination, HOME)
        if (place := places.get(card, HOME)) == HOME:
            place = FOUNDATION_NAMES[suit_of(card)]
        # Two passes bring up every card that any number does.
        for _ in range(2 * len(talon) * (place == WASTE)):
            if card in position.pile(WASTE)[-1:]:
                break
            moves.append(DEAL)
            position.make(DEAL)
        source = position.pile(place)
        if card not in source:
            # The placements are a guess that has gone wrong, and the verifier will say so.
            break
        moves.append(Move(place, target, len(source) - source.index(card)))
        for moved in position.make(moves[-1]):
            places[moved] = target
    return moves


def placements_of(board: Board, moves: Iterable[Move]) -> list[tuple[Card, int]]:
    """Returns the card and the place of each move of a legal plan."""
    position, placements = Position(board), []
    for move in moves:
        if move.target in COLUMN_INDEX:
            destination = [TO_FLOOR, *position.pile(move.target)][-1]
        else:
            destination = TO_HOME if move.target == HOME else TO_CELL
        placements.append((position.make(move)[0], destination))
    return placements
