"""Black Hole and Worm Hole in the kernel."""

from collections.abc import Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.card import rank_of
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel

RELAXATION = "relaxation"
HAS_BOUNDED_PLAY = True
CAN_SETTLE_WHOLE_DEALS = True
HAS_SEARCH_SERIES = False
HAS_DECISION_SEARCH = False
FIRST_WIDTH = 100
FAST_WIDTH = 0
SEARCH_SHARE = 30.0
MAX_GAP_FOR_SWEEPS = 0


def game(problem: Problem, without: frozenset[str]) -> _kernel.Game:
    board, rules = problem.board, problem.board.rules
    assert board.hole is not None
    held = [rank_of(card) - 1 for card in board.cells if card is not None]
    uses = rules.cells * _kernel.NO_COST_LIMIT if rules.cell_uses is None else rules.cell_uses
    return _kernel.hole(
        piles=[[rank_of(card) - 1 for card in pile] for pile in board.columns],
        hole=rank_of(board.hole) - 1,
        cell=held,
        uses_left=uses - len(held),
        cell_plays_last=rules.cell_plays_last,
        ranks=rules.ranks,
        without=sorted(without),
    )


def moves(board: Board, plan: Sequence[tuple[int, int]]) -> list[Move]:
    cell = CELL_NAMES[0]
    return [
        Move(cell if pile < 0 else COLUMN_NAMES[pile], cell if fills_cell else HOME)
        for pile, fills_cell in plan
    ]
