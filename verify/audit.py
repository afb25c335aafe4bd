"""Re-proves a lower bound, or a loss, with the plain search in auditor/."""

from collections.abc import Callable

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.verify import _auditor

# A position, and its share of a hash set that has just doubled.
_BYTES_PER_POSITION = 100
_CACHE_BYTES = 64 << 20
_UNLIMITED = 1 << 30


def require_auditable(problem: Problem) -> None:
    if problem.board.rules.family != "freecell" or problem.metric != "cards":
        raise InputError("the auditor plays the FreeCell family under the cards metric only")
    if problem.constraints:
        raise InputError("the auditor knows no side constraints; use --certificate")


def audit(
    board: Board, lower_bound: int | None, may_go_on: Callable[[int], bool] = lambda _: True
) -> bool | None:
    """Whether no plan is shorter than `lower_bound`; for None, whether there is no plan at all.

    `may_go_on` gets the bytes in use. If it says no, the answer is None.
    """
    rules = board.rules
    can_win = _auditor.can_win(
        board.columns,
        [card for card in board.cells if card is not None],
        rules.cells,
        rules.ranks,
        rules.builds_in_suit,
        rules.kings_only,
        _UNLIMITED if lower_bound is None else lower_bound - 1 - len(board.cards_in_play()),
        lambda positions: may_go_on(positions * _BYTES_PER_POSITION + _CACHE_BYTES),
    )
    return None if can_win is None else not can_win
