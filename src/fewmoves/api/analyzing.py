"""Analysing a game, and hints."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from fewmoves.api.boards import as_problem
from fewmoves.api.interrupted import Interrupted
from fewmoves.api.solutions import verify_solution
from fewmoves.cards.board import Board
from fewmoves.cards.rules import Metric
from fewmoves.files import FilePath, keeping, replacing, require_writable
from fewmoves.grading.analysis import Analysis, analyze_game
from fewmoves.grading.hints import Hint, rate_moves
from fewmoves.grading.survey import Survey
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy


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
    """What each move cost, and where the game was lost. The limits hold for the whole analysis.

    The solution is read as `verify_solution` reads it, and need not win. `html` names a page to
    write, which plays the game beside its analysis.
    """
    problem = as_problem(board, metric, None)
    survey = Survey(Limits(time_limit_s, memory_limit_mb, state_limit, jobs))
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
    analysis = analyze_game(problem, verdict, survey, on_progress)
    if html is not None:
        from fewmoves.page import replay_page

        with keeping(analysis), replacing(Path(html)) as file:
            file.write(replay_page(problem.board, verdict, analysis).encode())
    if analysis.stop_reason == "interrupted":
        raise Interrupted(analysis)
    return analysis


def hint(
    board: Board | int,
    *,
    all: bool = False,
    metric: Metric = "cards",
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: Callable[[Result], None] | None = None,
) -> Hint:
    """The best next move. With `all`, every legal move is rated, within the same limits."""
    problem = as_problem(board, metric, None)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    if all:
        found = rate_moves(problem, Survey(limits), on_progress)
    else:
        found = Hint(**vars(run_planner(problem, Strategy(), Budget(limits), on_progress).result))
    if found.stop_reason == "interrupted":
        raise Interrupted(found)
    return found
