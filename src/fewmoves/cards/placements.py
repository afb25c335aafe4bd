"""Converts between moves, which name columns and cells, and the engines' placements of cards.

It serves games of one deck, in which a card is unique.
"""

from collections.abc import Iterable

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move

# Places that are not cards, numbered as in the kernel.
TO_FLOOR, TO_CELL, TO_HOME = 52, 53, 54


def _piles(board: Board) -> dict[str, list[Card]]:
    piles = {name: list(column) for name, column in zip(COLUMN_NAMES, board.columns, strict=False)}
    for name, held in zip(CELL_NAMES, board.cells, strict=False):
        piles[name] = [] if held is None else [held]
    return piles | {HOME: []}


def _shift(piles: dict[str, list[Card]], move: Move) -> list[Card]:
    moved = piles[move.source][-move.cards :]
    del piles[move.source][-move.cards :]
    piles[move.target] += moved
    return moved


def spell_moves(board: Board, placements: Iterable[tuple[Card, int]]) -> list[Move]:
    """Turns placements into moves, unchecked. A card takes those on top of it along."""
    piles = _piles(board)
    places = {card: name for name, pile in piles.items() for card in pile}
    moves = []
    for card, destination in placements:
        if destination in (TO_FLOOR, TO_CELL):
            choices = COLUMN_NAMES if destination == TO_FLOOR else CELL_NAMES
            target = next((name for name in choices if piles.get(name) == []), "1")
        else:
            target = places.get(destination, HOME)
        source = piles[places[card]]
        moves.append(Move(places[card], target, len(source) - source.index(card)))
        places.update(dict.fromkeys(_shift(piles, moves[-1]), target))
    return moves


def placements_of(board: Board, moves: Iterable[Move]) -> list[tuple[Card, int]]:
    """Returns the card and the place of each move of a legal plan."""
    piles = _piles(board)
    placements = []
    for move in moves:
        if move.target in COLUMN_NAMES:
            destination = [TO_FLOOR, *piles[move.target]][-1]
        else:
            destination = TO_HOME if move.target == HOME else TO_CELL
        placements.append((_shift(piles, move)[0], destination))
    return placements
