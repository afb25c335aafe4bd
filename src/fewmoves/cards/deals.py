"""Dealing: from a deal's number to the order of its cards and its board, and back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, islice
from typing import TypeVar

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, make_card, rank_of, suit_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber, microsoft_number, shuffle, shuffle_one_deck

Item = TypeVar("Item")

# The card that starts the hole.
FIRST_IN_HOLE = make_card(1, 3)
# With two decks, the suits of the eight runs in the order of the unshuffled cards.
_RUN_SUITS = {1: [0] * 8, 2: [0, 0, 2, 2] * 2, 4: [0, 3, 2, 1] * 2}


def deck_of(rules: Rules, cards: Iterable[Card] = ()) -> list[Card]:
    """Returns all the cards of the game.

    Colour plays no part in a game of fewer suits, so any will do: it takes the commonest of
    `cards`, and PySolFC's if those are too few.
    """
    if rules.decks == 1:
        return [*range(4 * rules.ranks)]
    runs = _RUN_SUITS[rules.suits]
    commonest = [suit for suit, _ in Counter(map(suit_of, cards)).most_common()]
    suits = dict(zip(dict.fromkeys(runs), dict.fromkeys(commonest + runs), strict=False))
    return [make_card(rank, suits[run]) for run in runs for rank in range(1, rules.ranks + 1)]


# Grading asks for a deal several times, while some hundred others may be in hand.
@lru_cache(maxsize=512)
def deal_board(rules: Rules, deal: DealNumber) -> Board:
    if rules.decks == 1:
        order = shuffle_one_deck(deal.checked(), rules.ranks)
    else:
        order = shuffle(deal.checked(), deck_of(rules), deck_of(rules))
    if rules.layout == "kings_buried":
        # PySolFC deals these games from the other end of the deck.
        order = _with_kings_buried(rules, order[::-1])
    return lay_out(rules, order, str(deal))


def _with_kings_buried(rules: Rules, order: list[Card]) -> list[Card]:
    """Swaps each king with the first other card that is dealt to its column before it."""
    kings = [card for card in order if rank_of(card) == rules.ranks]
    for index in [*map(order.index, kings)]:
        under = range(index % rules.columns, index, rules.columns)
        deepest = next((other for other in under if order[other] not in kings), index)
        order[index], order[deepest] = order[deepest], order[index]
    return order


def lay_out(rules: Rules, order: Sequence[Card], name: str = "") -> Board:
    """Deals the cards in this order: to the columns, and the rest to the cells or the stock."""
    hole = FIRST_IN_HOLE if rules.foundations == "hole" else None
    aces, heights = [], [0, 0, 0, 0]
    if rules.aces_home:
        aces = [card for card in reversed(order) if rank_of(card) == 1][: rules.aces_home]
        heights = [int(make_card(1, suit) in aces) for suit in range(4)]
    if aces or hole is not None:
        order = [card for card in order if card != hole and card not in aces]
    targets, width = _dealing_columns(rules), rules.columns
    if len(targets) > len(order):
        raise InputError(
            f"{width} columns of {rules.game} take {len(targets)} cards, and a deck of "
            f"{rules.ranks} ranks has only {len(order)}: use fewer columns or more ranks"
        )
    if rules.layout in ("rows", "kings_buried"):
        columns = [list(order[first : len(targets) : width]) for first in range(width)]
    else:
        columns = [[] for _ in range(width)]
        for card, target in zip(order, targets, strict=False):
            if rules.layout == "due_cards_home" and rank_of(card) == heights[suit_of(card)] + 1:
                heights[suit_of(card)] += 1
            else:
                columns[target].append(card)
    rest = tuple(order[len(targets) :])
    held = dict(zip(_dealt_cells(rules), rest, strict=False))
    return Board(
        rules,
        tuple(map(tuple, columns)),
        tuple(map(held.get, range(rules.cells))),
        tuple(heights),
        hole=hole,
        stock=rest[len(held) :],
        face_down=tuple(max(0, len(c) - 1) for c in columns) if rules.stock != "none" else (),
        name=name,
    )


@cache
def _dealing_columns(rules: Rules) -> list[int]:
    """Lists the column that each card is dealt to, in order."""
    size, width = 4 * rules.ranks * rules.decks, rules.columns
    size -= len(rules.dealt_cells) + (rules.foundations == "hole") + rules.aces_home
    if rules.layout == "last_alone" and width > 1:
        return [*(index % (width - 1) for index in range(size - 1)), width - 1]
    if rules.layout == "staircase":
        steps = (range(max(width - row, min(3, width))) for row in range(1, size))
        return [*islice(chain(*steps), max(0, size - width)), *range(min(size, width))]
    if rules.layout == "triangle":
        # PySolFC deals the face-down rows and then the face-up one, each from the right.
        return [c for first in (*range(1, width), 0) for c in range(width - 1, first - 1, -1)]
    if rules.layout != "spider":
        return [index % width for index in range(size)]
    # Whole rows, up to half of the deck, stay in the stock.
    rows, extra = divmod(size - size // 2 // width * width, width)
    longer = [0, 3, 6, 9] if (width, extra) == (10, 4) else list(range(extra))
    return [*range(width)] * (rows - 1) + longer + [*range(width)]


def _dealt_cells(rules: Rules) -> Sequence[int]:
    """Returns the cells that take the last cards: the game's own, or the first if it has fewer."""
    cells = rules.dealt_cells
    if len(cells) > rules.cells:
        raise InputError(f"{rules.game} deals {len(cells)} cards to cells, so it needs as many")
    return cells if not cells or cells[-1] < rules.cells else range(len(cells))


def fresh_order(board: Board) -> list[Card] | None:
    """Returns the order in which the cards were dealt, or None if a move has been made."""
    piles = [iter(column) for column in board.columns]
    dealt = [next(piles[target], None) for target in _dealing_columns(board.rules)]
    aces = [make_card(1, suit) for suit in range(4) if board.foundations[suit]]
    others = (*board.cells, *board.stock, board.hole, *aces)
    order = [card for card in (*dealt, *others) if card is not None]
    try:
        is_whole = len(order) == len(deck_of(board.rules))
        return order if is_whole and lay_out(board.rules, order) == board else None
    except InputError:
        return None


def with_deal_name(board: Board) -> Board:
    """Names the board, if it has no name and is one of Microsoft's first million deals."""
    if board.name or board.rules.numbering != "microsoft" or board.rules.ranks != 13:
        return board
    order = fresh_order(board)
    number = order and microsoft_number(order)
    return replace(board, name=str(DealNumber(number))) if number else board


def deal_out(cards: Sequence[Item], columns: int) -> list[list[Item]]:
    """Deals the cards into columns, row by row."""
    return [list(cards[index::columns]) for index in range(columns)]
