"""Analysing one game, or many."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Unpack

from fewmoves.analysis.games import Analysis, analyze_game
from fewmoves.analysis.waste import WasteReport
from fewmoves.api.grading import pair_solutions, work_on_each
from fewmoves.api.problems import BoardLike, Deals, as_board
from fewmoves.arguments import checks_arguments
from fewmoves.files import keeping_result, replacing_text
from fewmoves.grading.grader import Grader
from fewmoves.grading.pairing import Pair, the_solution_for
from fewmoves.grading.verdict import game_of
from fewmoves.options import AnalyzeManyOptions, AnalyzeOptions, Solution
from fewmoves.planner.budget import Budget
from fewmoves.stopping import StopToken, interruptible


@checks_arguments
def analyze(
    board: BoardLike,
    solution: Solution,
    *,
    on_progress: Callable[[Analysis], None] | None = None,
    **options: Unpack[AnalyzeOptions],
) -> Analysis:
    """Finds what each move of a game cost, and where the game was lost.

    The limits hold for the whole analysis, and the page of `html` shows it.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        solution: The game, which need not win. It is read as by `verify_solution`.
        on_progress: Gets the `Analysis` so far, about ten times a second.

    Returns:
        The analysis. After a limit its bounds still hold, and some costs are open.

    Raises:
        InputError: An argument is not valid, or the solution cannot be read.
        OutputError: The page could not be written.
        Interrupted: Ctrl-C stopped the work. It carries the `Analysis` so far.
    """
    grader, board, html = Grader.of(options), as_board(board), options["html"]
    pair = board, the_solution_for(board, solution, options["format"])

    def work(stop: StopToken) -> Analysis:
        analysis = _analyze_pair(grader, pair, Budget(grader.request.limits, stop), on_progress)
        if html is not None:
            from fewmoves.page import page_of_verdict

            is_whole = len(analysis.steps) == len(analysis.verdict.moves)
            with keeping_result(analysis), replacing_text(Path(html)) as file:
                file.write(page_of_verdict(analysis.verdict, analysis if is_whole else None))
        return analysis

    return interruptible(work)


@checks_arguments
def analyze_many(
    solutions: str | os.PathLike[str],
    *,
    deals: Deals | None = None,
    on_analysis: Callable[[Analysis], None] | None = None,
    **options: Unpack[AnalyzeManyOptions],
) -> WasteReport:
    """Analyses many games, and sums their waste by kind of move.

    Args:
        solutions: As for `grade`. So is `deals`.
        on_analysis: Gets each game's `Analysis`, in order, as soon as it is known.

    Returns:
        The sums, and a row for each game.

    Raises:
        InputError: An argument is not valid, or no solution can be read.
        Interrupted: Ctrl-C stopped the work. It carries the `WasteReport` so far.
    """
    grader, pairing = Grader.of(options), pair_solutions(solutions, None, deals, options)

    def work(stop: StopToken) -> WasteReport:
        report, limits = WasteReport(), grader.request.limits
        for analysis in work_on_each(partial(_analyze_pair, grader), pairing, limits, stop):
            report.add(analysis)
            if on_analysis:
                stop.catching_interrupts(on_analysis, analysis)
        report.missing = pairing.missing
        return report

    return interruptible(work)


def _analyze_pair(
    grader: Grader,
    pair: Pair,
    budget: Budget,
    on_progress: Callable[[Analysis], None] | None = None,
) -> Analysis:
    problem, verdict = grader.judge(*pair, budget)
    return analyze_game(game_of(problem, verdict, grader.conventions), verdict, budget, on_progress)
