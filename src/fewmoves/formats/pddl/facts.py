"""What a task must say to be a given board, in our names."""

from collections.abc import Iterator
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, rank_of
from fewmoves.formats.pddl.names import card_at, card_object, number, suit_name

Fact = tuple[str, ...]


def counting_facts(board: Board) -> list[Fact]:
    rules = board.rules
    most = max(rules.ranks, rules.cells, rules.columns)
    return [("successor", number(value + 1), number(value)) for value in range(most)]


def card_facts(board: Board) -> Iterator[list[Fact]]:
    """For each card in play, and each that tops a foundation."""
    for suit, height in enumerate(board.foundations):
        for rank in range(height, board.rules.ranks + 1):
            name = card_at(rank, suit)
            yield [("value", name, number(rank)), ("suit", name, suit_name(suit))]


def rule_facts(board: Board, card: Card) -> list[Fact]:
    rules, name = board.rules, card_object(card)
    parents = [other for other in sorted(board.cards_in_play()) if rules.builds_on(card, other)]
    facts: list[Fact] = [("canstack", name, card_object(parent)) for parent in parents]
    return facts + [("king", name)] * (rules.kings_only and rank_of(card) == rules.ranks)


def column_facts(column: tuple[Card, ...]) -> list[Fact]:
    names = [card_object(card) for card in column]
    stacked = [("on", above, below) for below, above in pairwise(names)]
    return [("bottomcol", names[0]), *stacked, ("clear", names[-1])] if names else []


def free_cells(board: Board) -> int:
    return board.cells.count(None)


def empty_columns(board: Board) -> int:
    return board.columns.count(())


def space_facts(board: Board) -> list[Fact]:
    return [("cellspace", number(free_cells(board))), ("colspace", number(empty_columns(board)))]


def home_facts(heights: tuple[int, ...]) -> list[Fact]:
    return [("home", card_at(height, suit)) for suit, height in enumerate(heights)]


def all_facts(board: Board) -> list[Fact]:
    groups: list[list[Fact]] = [
        counting_facts(board),
        *card_facts(board),
        *(rule_facts(board, card) for card in board.cards_in_play()),
        *map(column_facts, board.columns),
        [("incell", card_object(card)) for card in board.cells if card is not None],
        space_facts(board),
        home_facts(board.foundations),
    ]
    return [fact for group in groups for fact in group]
