"""Hinting at the next move."""

from fewmoves.api.problems import BoardLike, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.limits import Limits
from fewmoves.planner.analysis.hints import Hint, best_move, rate_moves
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import OnProgress
from fewmoves.stopping import StopToken, interruptible


@checks_arguments
def hint(
    board: BoardLike,
    *,
    all: bool = False,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Hint:
    """Finds the best next move.

    Args:
        board: A position, or the number of a FreeCell deal.
        all: Rate every legal move too, within the same limits.
        metric: As for `solve`. So are `autoplay`, the limits, `jobs` and `on_progress`.

    Returns:
        The position's `Result`, with the move as `best` and the rated moves as `options`.

    Raises:
        InputError: An argument is not valid.
        Interrupted: Ctrl-C stopped the work. It carries the `Hint` so far.
    """
    problem = as_problem(board, metric, None, autoplay)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)

    def work(stop: StopToken) -> Hint:
        find_hint = rate_moves if all else best_move
        return find_hint(problem, Budget(limits, stop), on_progress)

    return interruptible(work)
