"""Analysing a game, and hints."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from fewmoves.api.boards import as_problem
from fewmoves.api.solutions import verify_solution
from fewmoves.cards.board import Board
from fewmoves.cards.rules import Metric
from fewmoves.files import FilePath, keeping_result, replacing_text, require_writable
from fewmoves.grading.analysis import Analysis, analyze_game
from fewmoves.limits import Limits
from fewmoves.planner.analysis.hints import Hint, rate_moves
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import OnProgress
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy
from fewmoves.stopping import StopToken, interruptible


def analyze(
    board: Board | int,
    solution: str | Sequence[str] | os.PathLike[str],
    *,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    html: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """Finds what each move of a game cost, and where the game was lost.

    Args:
        board: A board, or the number of a FreeCell deal.
        solution: The game, which need not win. It is read as by `verify_solution`, with `metric`,
            `format`, `autoplay` and `empty_column`.
        html: A page to write, which plays the game beside its analysis.
        time_limit_s: As for `solve`, but for the whole analysis. So are `memory_limit_mb`,
            `state_limit` and `jobs`.
        on_progress: Gets the `Analysis` so far, about ten times a second.

    Returns:
        The analysis. After a limit its bounds still hold, and some costs are open.

    Raises:
        InputError: An argument is not valid, or the solution cannot be read.
        OutputError: The page could not be written.
        Interrupted: Ctrl-C stopped the work. It carries the `Analysis` so far.
    """
    problem = as_problem(board, metric, None)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    if html is not None:
        require_writable(Path(html))
    verdict = verify_solution(
        problem.board,
        solution,
        metric=metric,
        format=format,
        autoplay=autoplay,
        empty_column=empty_column,
    )

    def work(stop: StopToken) -> Analysis:
        analysis = analyze_game(problem, verdict, Budget(limits, stop), on_progress)
        if html is not None:
            from fewmoves.page import replay_page

            with keeping_result(analysis), replacing_text(Path(html)) as file:
                file.write(replay_page(problem.board, verdict, analysis))
        return analysis

    return interruptible(work)


def hint(
    board: Board | int,
    *,
    all: bool = False,
    metric: Metric = "cards",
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
        metric: As for `solve`. So are the limits, `jobs` and `on_progress`.

    Returns:
        The position's `Result`, with the move as `best` and the rated moves as `options`.

    Raises:
        InputError: An argument is not valid.
        Interrupted: Ctrl-C stopped the work. It carries the `Hint` so far.
    """
    problem = as_problem(board, metric, None)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)

    def work(stop: StopToken) -> Hint:
        budget = Budget(limits, stop)
        if all:
            return rate_moves(problem, budget, on_progress)
        return Hint(**vars(run_planner(problem, Strategy(), budget, on_progress).result))

    return interruptible(work)
