"""Converts between moves, which name columns and cells, and the engines' placements of cards.

It serves games of one deck, in which a card is unique.
"""

from collections.abc import Iterable

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, COLUMN_NAMES, HOME, Move
from fewmoves.cards.position import Position

# Places that are not cards, numbered as in the kernel.
TO_FLOOR, TO_CELL, TO_HOME = 52, 53, 54


def spell_moves(board: Board, placements: Iterable[tuple[Card, int]]) -> list[Move]:
    """Turns placements into moves, unchecked. A card takes those on top of it along."""
    position, moves = Position(board), []
    columns, cells = COLUMN_NAMES[: len(board.columns)], CELL_NAMES[: len(board.cells)]
    places = {card: name for name in (*columns, *cells) for card in position.pile(name)}
    for card, destination in placements:
        if destination in (TO_FLOOR, TO_CELL):
            choices = columns if destination == TO_FLOOR else cells
            target = next((name for name in choices if not position.pile(name)), "1")
        else:
            target = places.get(destination, HOME)
        source = position.pile(places[card])
        if card not in source:
            # The placements are a guess that has gone wrong, and the verifier will say so.
            break
        moves.append(Move(places[card], target, len(source) - source.index(card)))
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
