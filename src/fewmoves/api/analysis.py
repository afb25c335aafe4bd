"""Analysing one game, or many."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from fewmoves.api.grading import pair_solutions, peek_at, work_on_each
from fewmoves.api.problems import BoardLike, Deals, as_problem, given_sizes
from fewmoves.arguments import checks_arguments
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.files import keeping_result, replacing_text
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.grading.analysis import Analysis, analyze_game
from fewmoves.grading.grader import judge_within
from fewmoves.grading.pairing import Pair, the_solution_for
from fewmoves.grading.verdict import game_of
from fewmoves.grading.waste import WasteReport
from fewmoves.limits import Limits
from fewmoves.paths import OutputPath
from fewmoves.planner.budget import Budget
from fewmoves.stopping import StopToken, interruptible


@checks_arguments
def analyze(
    board: BoardLike,
    solution: str | Sequence[str] | os.PathLike[str],
    *,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    html: OutputPath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """Finds what each move of a game cost, and where the game was lost.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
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
    conventions = Conventions(autoplay, empty_column)
    written = the_solution_for(problem.board, solution, format)

    def work(stop: StopToken) -> Analysis:
        budget = Budget(limits, stop)
        verdict = judge_within(problem, written, conventions, budget)
        analysis = analyze_game(
            game_of(problem, verdict, conventions), verdict, budget, on_progress
        )
        if html is not None:
            from fewmoves.page import replay_page

            is_whole = len(analysis.steps) == len(verdict.moves)
            with keeping_result(analysis), replacing_text(Path(html)) as file:
                file.write(replay_page(problem.board, verdict, analysis if is_whole else None))
        return analysis

    return interruptible(work)


@checks_arguments
def analyze_many(
    solutions: str | os.PathLike[str],
    *,
    deals: Deals | None = None,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_analysis: Callable[[Analysis], None] | None = None,
) -> WasteReport:
    """Analyses many games, and sums their waste by kind of move.

    Args:
        solutions: As for `grade`.
        on_analysis: Gets each game's `Analysis`, in order, as soon as it is known. The other
            keywords are those of `grade`.

    Returns:
        The sums, and a row for each game.

    Raises:
        InputError: An argument is not valid, or no solution can be read.
        Interrupted: Ctrl-C stopped the work. It carries the `WasteReport` so far.
    """
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    conventions = Conventions(autoplay, empty_column)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    given = given_sizes(cells=cells, ranks=ranks, columns=columns)
    pairing = pair_solutions(solutions, None, deals, rules, format, given)
    pairs, is_single = peek_at(pairing.pairs)

    def analyze_one(pair: Pair, budget: Budget) -> Analysis:
        problem = Problem(pair[0], metric)
        verdict = judge_within(problem, pair[1], conventions, budget)
        return analyze_game(game_of(problem, verdict, conventions), verdict, budget, None)

    def work(stop: StopToken) -> WasteReport:
        report = WasteReport()
        for analysis in work_on_each(analyze_one, pairs, is_single, limits, stop):
            report.add(analysis)
            if on_analysis:
                stop.catching_interrupts(on_analysis, analysis)
        report.missing = pairing.missing
        return report

    return interruptible(work)
