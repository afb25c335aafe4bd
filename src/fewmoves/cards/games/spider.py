"""Spider with one, two or four suits."""

from collections import Counter
from collections.abc import Iterable, Sequence

from fewmoves.cards import shuffles
from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, make_card, suit_of
from fewmoves.cards.rules import Rules

USES_PYSOL_NUMBERS = True

# The suits of the eight runs, in the order of the unshuffled deck.
_RUN_SUITS = {1: [0] * 8, 2: [0, 0, 2, 2] * 2, 4: [0, 3, 2, 1] * 2}


def deck_of(rules: Rules, cards: Iterable[Card] = ()) -> list[Card]:
    """Returns the deck in the commonest suits of these cards, and in PySolFC's if they are too few.

    Colour plays no part in Spider, so any one suit or any two make a deck.
    """
    runs = _RUN_SUITS[rules.suits]
    commonest = [suit for suit, _ in Counter(map(suit_of, cards)).most_common()]
    suits = dict(zip(dict.fromkeys(runs), dict.fromkeys(commonest + runs), strict=False))
    return [make_card(rank, suits[run]) for run in runs for rank in range(1, rules.ranks + 1)]


def _dealing_columns(rules: Rules) -> list[int]:
    """Lists each card's column. Whole rows, up to half of the deck, stay in the stock."""
    size, width = 8 * rules.ranks, rules.columns
    rows, extra = divmod(size - size // 2 // width * width, width)
    longer = [0, 3, 6, 9] if (width, extra) == (10, 4) else list(range(extra))
    return [*range(width)] * (rows - 1) + longer + [*range(width)]


def shuffle(rules: Rules, deal: shuffles.DealNumber) -> list[Card]:
    return shuffles.shuffle(deal, deck_of(rules), deck_of(rules))


def lay_out(rules: Rules, order: Sequence[Card]) -> Board:
    targets = _dealing_columns(rules)
    columns = tuple(
        tuple(card for card, target in zip(order, targets, strict=False) if target == index)
        for index in range(rules.columns)
    )
    hidden = tuple(max(0, len(column) - 1) for column in columns)
    return Board(rules, columns, stock=tuple(order[len(targets) :]), face_down=hidden)


def order_of(board: Board) -> list[Card]:
    piles = [iter(column) for column in board.columns]
    return [next(piles[index], 0) for index in _dealing_columns(board.rules)] + list(board.stock)


def fixed_moves(board: Board) -> int:
    return len(board.cards_in_play()) // board.rules.ranks + len(board.stock) // board.rules.columns
