"""What a task must say to be a given board, in our names."""

from collections.abc import Iterator
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, rank_of
from fewmoves.formats.pddl.names import card_at, card_object, has_typed_numbers, number, suit_name

Fact = tuple[str, ...]


def counting_facts(board: Board) -> list[Fact]:
    rules = board.rules
    if has_typed_numbers(board):
        sizes = {"": rules.ranks, "cell": rules.cells, "col": rules.columns}
    else:
        sizes = {"": max(rules.ranks, rules.cells, rules.columns)}
    return [
        (f"{kind}successor", number(value + 1, kind), number(value, kind))
        for kind, size in sizes.items()
        for value in range(size)
    ]


def card_facts(board: Board) -> Iterator[list[Fact]]:
    """Yields the rank and suit of each card in play, and of each that tops a foundation."""
    has_suit = "hassuit" if has_typed_numbers(board) else "suit"
    for suit, height in enumerate(board.foundations):
        for rank in range(height, board.rules.ranks + 1):
            name = card_at(rank, suit)
            yield [("value", name, number(rank)), (has_suit, name, suit_name(suit))]


def rule_facts(board: Board, card: Card) -> list[Fact]:
    """Returns where the card may be put."""
    rules, name = board.rules, card_object(card)
    parents = [other for other in sorted(board.cards_in_play()) if rules.builds_on(card, other)]
    if not may_be_stacked(board, card):
        parents = []
    facts: list[Fact] = [("canstack", name, card_object(parent)) for parent in parents]
    is_king = rules.fill == "kings" and rank_of(card) == rules.ranks
    return [*facts, ("king", name)] if is_king else facts


def may_be_stacked(board: Board, card: Card) -> bool:
    """Whether the board's task lets the card go on another. The generator's tasks stack no ace.

    No shortest plan is lost by that: the ace could go home instead, and is no card's parent.
    """
    return rank_of(card) > 1 or not has_typed_numbers(board)


def column_facts(column: tuple[Card, ...]) -> list[Fact]:
    names = [card_object(card) for card in column]
    stacked = [("on", above, below) for below, above in pairwise(names)]
    return [("bottomcol", names[0]), *stacked, ("clear", names[-1])] if names else []


def free_cells(board: Board) -> int:
    return board.cells.count(None)


def empty_columns(board: Board) -> int:
    return board.columns.count(())


def space_facts(board: Board) -> list[Fact]:
    counts = {"cell": free_cells(board), "col": empty_columns(board)}
    is_typed = has_typed_numbers(board)
    return [(f"{kind}space", number(n, kind if is_typed else "")) for kind, n in counts.items()]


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
