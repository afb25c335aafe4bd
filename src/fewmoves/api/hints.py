"""Hinting at the next move."""

from typing import Unpack

from fewmoves.analysis.hints import Hint, hint_of, rate_moves
from fewmoves.api.problems import BoardLike, as_board
from fewmoves.api.solving import run_with_options
from fewmoves.arguments import checks_arguments
from fewmoves.options import HintOptions
from fewmoves.planner.budget import Budget
from fewmoves.request import Request
from fewmoves.stopping import StopToken, interruptible


@checks_arguments
def hint(board: BoardLike, *, all: bool = False, **options: Unpack[HintOptions]) -> Hint:
    """Finds the best next move.

    Args:
        board: A position, or the number of a FreeCell deal.
        all: Rate every legal move too, within the same limits.

    Returns:
        The position's `Result`, with the move as `best` and the rated moves as `options`.

    Raises:
        InputError: An argument is not valid.
        Interrupted: Ctrl-C stopped the work. It carries the `Hint` so far.
    """
    request = Request.of(options)
    problem = request.problem(as_board(board))

    def work(stop: StopToken) -> Hint:
        budget = Budget(request.limits, stop)
        if all:
            return rate_moves(problem, budget, options["on_progress"])
        return hint_of(run_with_options(problem, request.strategy, budget, options))

    return interruptible(work)
