"""Describes a game to the pages' scripts, which draw what they are told and know no rules."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, make_card
from fewmoves.cards.moves import (
    CELL_NAMES,
    COLUMN_NAMES,
    FOUNDATION_NAMES,
    HOME,
    STOCK,
    WASTE,
    Move,
)
from fewmoves.cards.problem import Problem
from fewmoves.formats.boards.piles import cards_at_home
from fewmoves.verify.replay import play_out

Piles = Mapping[str, Sequence[Card]]


def table_of(problem: Problem, plan: Iterable[Move]) -> dict[str, Any]:
    """Returns the cards, and where they lie after each of these legal moves.

    Spider has several of each card, so a card is known by its index in `faces`. The first of the
    `steps` is the start, and has every pile. Each other is a move of the player's, with the
    automatic ones that follow it, and has only the piles that change.
    """
    board = problem.board
    before = _piles_of(board)
    start = {**before}
    if board.rules.foundations != "suits":
        start[HOME] = cards_at_home(board) if board.hole is None else [board.hole]
    faces, indices = [card for pile in start.values() for card in pile], count()
    piles = {name: [next(indices) for _ in pile] for name, pile in start.items()}
    steps: list[dict[str, Any]] = [{"piles": {**piles}, "down": board.face_down, "moved": []}]
    for played in play_out(problem, plan):
        if not played.is_automatic:
            move = describe_move(board, played.move, played.in_words())
            steps.append(move | {"piles": {}, "moved": []})
        after = _piles_of(played.after)
        changed, moved = _follow_cards(piles, faces, before, after)
        steps[-1]["piles"] |= changed
        steps[-1]["moved"] += moved
        steps[-1]["down"] = played.after.face_down
        piles, before = piles | changed, after
    return {"faces": faces, "foundations": board.rules.foundations, "steps": steps}


def describe_move(board: Board, move: Move, text: str | None = None) -> dict[str, Any]:
    """Returns a move's spelling, its places, how many cards it takes, and the text."""
    cards = board.rules.cards_home_at_once() if move.target == HOME else move.cards
    places = {"source": move.source, "target": move.target}
    return {"move": move.spelt(board.rules), **places, "cards": cards, "text": text}


def _piles_of(board: Board) -> Piles:
    """Returns the piles whose cards the board lists, by their names in moves, buried card first."""
    piles: dict[str, Sequence[Card]] = dict(zip(COLUMN_NAMES, board.columns, strict=False))
    for name, card in zip(CELL_NAMES, board.cells, strict=False):
        piles[name] = () if card is None else (card,)
    if board.rules.stock != "none":
        piles[STOCK] = board.stock[::-1]
    if board.rules.stock == "waste":
        piles[WASTE] = board.waste
    if board.rules.foundations == "suits":
        for suit, height in enumerate(board.foundations):
            piles[FOUNDATION_NAMES[suit]] = [make_card(rank + 1, suit) for rank in range(height)]
    return piles


def _follow_cards(
    piles: Mapping[str, list[int]], faces: list[Card], before: Piles, after: Piles
) -> tuple[dict[str, list[int]], list[int]]:
    """Compares two positions. Returns the piles that differ, and the cards that have moved."""
    changed, moved = {}, []
    for name in after:
        if after[name] != before[name]:
            pairs = enumerate(zip(before[name], after[name], strict=False))
            shorter = min(len(before[name]), len(after[name]))
            staying = next((depth for depth, (old, new) in pairs if old != new), shorter)
            changed[name] = piles[name][:staying]
            moved += piles[name][staying:]
    in_hand = [*moved]
    for name, pile in changed.items():
        for face in after[name][len(pile) :]:
            pile.append(next(card for card in in_hand if faces[card] == face))
            in_hand.remove(pile[-1])
    # Cards that the board no longer lists have gone into the hole, or were removed as a run.
    if in_hand:
        changed[HOME] = piles[HOME] + in_hand
    return changed, moved
