"""What is left to do when a solution stops before the game is won."""

from fewmoves.cards.board import Board
from fewmoves.cards.card import card_name, card_names
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.moves import CELL_INDEX, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.grading.verdict import Verdict


def what_remains(problem: Problem, verdict: Verdict) -> tuple[Board, Constraints]:
    """The position reached, and the side constraints that still bind."""
    position, before = verdict.position, problem.constraints
    cell_moves = sum(move.target in CELL_INDEX for move in parse_moves(verdict.moves))
    in_play, cap = set(position.cards_in_play()), before.max_cell_moves
    return position, Constraints(
        card_names(before.never_in_cell & in_play),
        [(card_name(a), card_name(b)) for a, b in before.home_before if a in in_play],
        None if cap is None else cap - cell_moves,
    )
