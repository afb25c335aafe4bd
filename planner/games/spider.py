"""Spider in the kernel."""

from collections.abc import Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.moves import COLUMN_NAMES, DEAL, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel

RELAXATION = "relaxation"
HAS_BOUNDED_PLAY = False
CAN_SETTLE_WHOLE_DEALS = False
HAS_SEARCH_SERIES = False
HAS_DECISION_SEARCH = False
FIRST_WIDTH = 300
FAST_WIDTH = 1200
# The exact search can settle only endgames, and soon fills the memory on a whole deal.
SEARCH_SHARE = 0.05
MAX_GAP_FOR_SWEEPS = 0

_STOCK, _REMOVED = 10, 11


def game(problem: Problem, without: frozenset[str]) -> _kernel.Game:
    board = problem.board
    return _kernel.spider(
        columns=board.columns,
        face_down=board.face_down,
        stock=board.stock,
        ranks=board.rules.ranks,
        without=sorted(without),
    )


def moves(board: Board, plan: Sequence[tuple[int, int]]) -> list[Move]:
    return [_move(source, *divmod(rest, 16)) for source, rest in plan]


def _move(source: int, cards: int, target: int) -> Move:
    if source == _STOCK:
        return DEAL
    if target == _REMOVED:
        return Move(COLUMN_NAMES[source], HOME)
    return Move(COLUMN_NAMES[source], COLUMN_NAMES[target], cards)
