"""The facts of which users' clauses speak, as they stand in the verifier's replay of a plan."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.moves import Move
from fewmoves.verify.replay import play_through

Kind = Literal["home", "in_cell", "on_floor", "on", "moves", "won", "cells_in_use", "empty_columns"]


class Fact(NamedTuple):
    """A statement about the position after `time` moves, or for "moves" about that move."""

    kind: Kind
    time: int
    # The card; or for a count, the number that it reaches.
    subject: int = 0
    below: Card = 0


def true_facts(board: Board, plan: Sequence[Move]) -> set[Fact]:
    """Returns every fact that holds in a legal plan, up to its last move."""
    facts = set(_facts_of(board, 0))
    for time, played in enumerate(play_through(board, plan), 1):
        assert played.card is not None
        facts.update([Fact("moves", time, played.card), *_facts_of(played.after, time)])
    return facts


def _facts_of(board: Board, time: int) -> Iterator[Fact]:
    in_play = set(board.cards_in_play())
    if not in_play:
        yield Fact("won", time)
    for card in set(range(4 * board.rules.ranks)) - in_play:
        yield Fact("home", time, card)
    yield from (Fact("in_cell", time, card) for card in board.cards_in_cells())
    yield from (Fact("cells_in_use", time, k) for k in range(len(board.cards_in_cells()) + 1))
    empty_columns = sum(not column for column in board.columns)
    yield from (Fact("empty_columns", time, k) for k in range(empty_columns + 1))
    for column in board.columns:
        for height, card in enumerate(column):
            yield (
                Fact("on", time, card, column[height - 1])
                if height
                else Fact("on_floor", time, card)
            )


def values_in(facts: set[Fact], literals: Mapping[Fact, int]) -> set[int]:
    """Returns the literals that are true, given the literal that stands for each fact."""
    return {literal if fact in facts else -literal for fact, literal in literals.items()}


def broken_clauses(clauses: Iterable[Sequence[int]], true: set[int]) -> list[Sequence[int]]:
    return [clause for clause in clauses if true.isdisjoint(clause)]
