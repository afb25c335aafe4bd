"""Writing a solution in a notation."""

from collections.abc import Sequence

from fewmoves.api.problems import BoardLike, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.formats.solutions.writing import write_solution
from fewmoves.verify.replay import find_fault


@checks_arguments
def format_solution(
    board: BoardLike,
    moves: Sequence[str],
    format: str = "steps",
    *,
    metric: Metric = "runs",
    autoplay: Autoplay | None = None,
) -> str:
    """Writes moves in a notation.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        moves: Legal moves, spelt as in `Result.moves`. They need not win.
        format: "steps", "golf", "standard", "fc-solve", "pddl", "minimal-klondike" or
            "klondike-solver".
        metric: With `autoplay`, that of the moves' `Result`. They matter only under autoplay. The
            standard notation then leaves automatic moves out, and so do "steps" and "golf" under
            the "player" metric.

    Returns:
        The text that `fewmoves solve --format` prints. If it leaves automatic moves out, and its
        first move needs some to have been made, it opens with a comment that says so.

    Raises:
        InputError: A move is not legal, or the game has no such notation.
    """
    problem, plan = as_problem(board, metric, None, autoplay), parse_moves(moves)
    if (fault := find_fault(problem, plan)) and fault.move:
        raise InputError(str(fault))
    return write_solution(problem, plan, format)
