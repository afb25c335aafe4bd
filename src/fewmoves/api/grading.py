"""Grading a whole solver."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.api.interrupted import Interrupted
from fewmoves.api.many import solver_for_each_job
from fewmoves.api.solving import solve
from fewmoves.batch.pool import Heed, in_order
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.files import FilePath, keeping, replacing, require_writable
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.formats.text import MAX_SOLUTION_BYTES, naming, read_text, text_of
from fewmoves.grading.comparison import read_lengths
from fewmoves.grading.grades import Grade, Gradebook
from fewmoves.grading.pairing import (
    Pairing,
    is_pattern,
    pair_with_board,
    pair_with_deals,
    pair_with_files,
)
from fewmoves.grading.published import optimum_for
from fewmoves.grading.sheets import csv_text
from fewmoves.grading.unfinished import what_remains
from fewmoves.grading.verdict import judge
from fewmoves.limits import Limits
from fewmoves.planner.result import OnProgress, Result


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
    """Replays each solution in a text, in the file at a `Path`, or in files such as `out/{}.sol`.

    They are for `board`; or for `deals`, such as "1-100" or the name of a file of deck lines; or
    else each names its own deal. With `gap`, which `table` and `max_gap` imply, each board is
    solved too, and so is the position that an unfinished game has reached. `on_progress` follows a
    single board. Of several, `on_graded` gets how many are done, and how many there are.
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
        _require_new_content(Path(csv), solutions, against)

    listed = None if deals is None else read_deal_list(deals, rules, keep_order=True)
    if listed is not None and is_pattern(solutions):
        pairing = pair_with_files(listed, os.fspath(solutions), format)
    else:
        with text_of(solutions) as text:
            if board is not None:
                pairing = Pairing(pair_with_board(as_board(board), text, format))
            else:
                pairing = pair_with_deals(
                    rules, listed, text, format, cells_given=cells is not None
                )
    grades = []
    for start, written in pairing.pairs:
        # An unreadable entry may have no board, and so none of the cards that constraints name.
        problem = as_problem(start, metric, None if written.unreadable else constraints)
        grades.append(Grade(start, judge(problem, written, conventions)))

    def book() -> Gradebook:
        return Gradebook(tuple(grades), pairing.missing, pairing.missing_deals, max_gap, earlier)

    try:
        if gap or table or max_gap is not None:
            optimum = partial(_with_optimum, metric=metric, constraints=constraints, table=table)
            _add_optima(grades, optimum, limits, on_progress, on_graded)
    except KeyboardInterrupt:
        raise Interrupted(book()) from None
    finally:
        if csv is not None:
            _write_csv(Path(csv), book())
    return book()


def _require_new_content(path: Path, *inputs: FilePath | None) -> None:
    require_writable(path)
    for source in filter(None, inputs):
        if os.path.isfile(source) and path.exists() and path.samefile(source):
            raise InputError(f"{path}: the CSV file would overwrite an input")


def _write_csv(path: Path, book: Gradebook) -> None:
    with keeping(book), replacing(path) as file:
        file.write(csv_text(book).encode())


Solver = Callable[..., Result]


def _add_optima(
    grades: list[Grade],
    optimum: Callable[[Grade, Solver], Grade],
    limits: Limits,
    on_progress: OnProgress | None,
    on_graded: Callable[[int, int], None] | None,
) -> None:
    """One board gets every job. Several get a job each."""
    if len(grades) == 1:
        try:
            grades[0] = optimum(
                grades[0], partial(solve, on_progress=on_progress, **asdict(limits))
            )
        except Interrupted as interruption:
            grades[0] = interruption.result
            raise
        return
    jobs, solve_one = solver_for_each_job(**asdict(limits))

    def work(item: Grade, heed: Heed) -> Grade:
        return optimum(item, partial(solve_one, heed=heed))

    with closing(in_order(work, list(grades), jobs)) as graded:
        for index, item in enumerate(graded):
            grades[index] = item
            if on_graded:
                on_graded(index + 1, len(grades))


def _with_optimum(
    item: Grade, solver: Solver, *, metric: Metric, constraints: Constraints | None, table: bool
) -> Grade:
    verdict = item.verdict
    if verdict.outcome == "unreadable":
        return item
    problem = as_problem(item.board, metric, constraints)
    plan = verdict.moves if verdict.valid else None
    try:
        result = optimum_for(problem, plan) if table else None
        result = result or solver(
            item.board, metric=metric, constraints=constraints, start_from=plan
        )
    except Interrupted as interruption:
        raise Interrupted(replace(item, result=interruption.result)) from None
    item = replace(item, result=result)
    if verdict.outcome != "unfinished":
        return item
    position, left = what_remains(problem, verdict)
    try:
        return replace(item, position_result=solver(position, metric=metric, constraints=left))
    except Interrupted as interruption:
        raise Interrupted(replace(item, position_result=interruption.result)) from None
