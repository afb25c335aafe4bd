"""Grading a whole solver."""

import os
from collections.abc import Callable
from contextlib import closing
from itertools import takewhile
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.files import (
    FilePath,
    keeping_result,
    replacing_text,
    require_distinct,
    require_writable,
)
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.formats.text import MAX_SOLUTION_BYTES, naming, read_text
from fewmoves.grading.comparison import read_lengths
from fewmoves.grading.gaps import GapSolver
from fewmoves.grading.grades import Grade, Gradebook
from fewmoves.grading.pairing import (
    Pairing,
    is_pattern,
    pair_with_board,
    pair_with_deals,
    pair_with_files,
)
from fewmoves.grading.sheets import csv_text
from fewmoves.grading.verdict import judge
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.parallel import run_on_threads
from fewmoves.planner.result import OnProgress
from fewmoves.stopping import StopToken, interruptible


def grade(
    solutions: str | os.PathLike[str],
    *,
    board: Board | int | None = None,
    deals: str | None = None,
    gap: bool = False,
    table: bool = False,
    max_gap: int | None = None,
    against: FilePath | None = None,
    csv: FilePath | None = None,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    constraints: Constraints | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
    on_graded: Callable[[int, int], None] | None = None,
) -> Gradebook:
    """Replays many solutions, and grades them against the optimum.

    Args:
        solutions: Their text, the `Path` of a file, or a pattern of files such as `out/{}.sol`.
        board: The board that they are all for.
        deals: Or their deals, such as "1-100" or the name of a file of deck lines. With neither,
            each solution names its own deal.
        gap: Solve each board too, and the position that an unfinished game has reached.
        table: Take the optima of Microsoft's deals from the published table. It implies `gap`.
        max_gap: The most moves by which a solution may exceed the optimum. It implies `gap`.
        against: A file with an earlier run's `to_dict()` as JSON, to compare with.
        csv: A file to write a row for each deal to.
        game: As for `deal`. So are `cells`, `suits`, `ranks` and `columns`.
        metric: As for `verify_solution`. So are `format`, `autoplay`, `empty_column` and
            `constraints`.
        jobs: How many boards are solved at once. They share the memory limit, and the other
            limits, as for `solve`, hold for each.
        on_progress: Gets the `Result` so far, if there is only one board.
        on_graded: If there are several, gets how many are done and how many there are.

    Returns:
        A `Grade` for each solution, with the totals.

    Raises:
        InputError: An argument is not valid, or no solution can be read.
        OutputError: The CSV file could not be written.
        Interrupted: Ctrl-C stopped the work. It carries the `Gradebook` so far.
    """
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    conventions = Conventions(autoplay, empty_column)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    if max_gap is not None and (type(max_gap) is not int or max_gap < 0):
        raise InputError(f"the greatest gap must be a whole number from 0, not {max_gap!r}")
    earlier = None
    if against is not None:
        text = read_text(against, MAX_SOLUTION_BYTES)
        with naming(against):
            earlier = read_lengths(text, metric)
    if csv is not None:
        require_writable(Path(csv))
        require_distinct(Path(csv), solutions, against)

    listed = None if deals is None else read_deal_list(deals, rules, keep_order=True)
    if listed is not None and is_pattern(solutions):
        pairing = pair_with_files(listed, os.fspath(solutions), format)
    elif board is not None:
        pairing = Pairing(pair_with_board(as_board(board), solutions, format))
    else:
        pairing = pair_with_deals(rules, listed, solutions, format, cells_given=cells is not None)
    grades = []
    for start, written in pairing.pairs:
        # An unreadable entry may have no board, and so none of the cards that constraints name.
        problem = as_problem(start, metric, None if written.unreadable else constraints)
        grades.append(Grade(start, judge(problem, written, conventions)))

    def work(stop: StopToken) -> Gradebook:
        if gap or table or max_gap is not None:
            solver = GapSolver(metric, constraints, uses_table=table)
            _add_optima(grades, solver, limits, stop, on_progress, on_graded)
        book = Gradebook(tuple(grades), pairing.missing, pairing.missing_deals, max_gap, earlier)
        if csv is not None:
            with keeping_result(book), replacing_text(Path(csv)) as file:
                file.write(csv_text(book))
        return book

    return interruptible(work)


def _add_optima(
    grades: list[Grade],
    solver: GapSolver,
    limits: Limits,
    stop: StopToken,
    on_progress: OnProgress | None,
    on_graded: Callable[[int, int], None] | None,
) -> None:
    """Solves each grade's board. One board gets every job, and several get a job each."""
    if len(grades) == 1:
        grades[0] = solver.with_optimum(grades[0], Budget(limits, stop), on_progress)
        return
    limits_of_each = limits.for_each_job()

    def work(item: Grade, token: StopToken) -> Grade:
        return solver.with_optimum(item, Budget(limits_of_each, token))

    waiting = takewhile(lambda _: not stop.is_set(), list(grades))
    with closing(run_on_threads(work, waiting, limits.jobs, stop)) as graded:
        for index, item in enumerate(graded):
            grades[index] = item
            if on_graded:
                on_graded(index + 1, len(grades))
