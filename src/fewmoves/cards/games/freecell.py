"""FreeCell, Baker's Game, Seahaven Towers and Eight Off."""

from collections.abc import Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.rows import deal_out, dealing_order
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber, shuffle_one_deck

USES_PYSOL_NUMBERS = False

# The cells that take a deal's last cards.
DEALT_CELLS = {"seahaven": (1, 2), "eight-off": (0, 2, 4, 6)}


def _dealt_cells(rules: Rules) -> Sequence[int]:
    cells = DEALT_CELLS.get(rules.game, ())
    if len(cells) > rules.cells:
        raise InputError(f"{rules.game} deals {len(cells)} cards to cells, so it needs as many")
    return cells if not cells or cells[-1] < rules.cells else range(len(cells))


def shuffle(rules: Rules, deal: DealNumber) -> list[Card]:
    return shuffle_one_deck(deal, rules.ranks)


def lay_out(rules: Rules, order: Sequence[Card]) -> Board:
    cells = _dealt_cells(rules)
    in_columns = len(order) - len(cells)
    held = dict(zip(cells, order[in_columns:], strict=True))
    columns = deal_out(order[:in_columns], rules.columns)
    return Board(rules, tuple(map(tuple, columns)), tuple(map(held.get, range(rules.cells))))


def order_of(board: Board) -> list[Card]:
    return dealing_order(board.columns) + [c for c in board.cells if c is not None]


def fixed_moves(board: Board) -> int:
    return len(board.cards_in_play())
