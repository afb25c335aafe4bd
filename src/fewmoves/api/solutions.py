"""Judging, grading and writing solutions."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.api.interrupted import Interrupted
from fewmoves.api.solving import solve
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.files import FilePath, replacing
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.solutions.writing import write_solution
from fewmoves.formats.solutions.written import Written
from fewmoves.formats.text import text_of
from fewmoves.grading.conventions import Conventions
from fewmoves.grading.grades import Grade, Gradebook
from fewmoves.grading.pairing import Pairing, pair_with_board, pair_with_deals, the_solution_for
from fewmoves.grading.unfinished import what_remains
from fewmoves.grading.verdict import Verdict, judge
from fewmoves.limits import Limits
from fewmoves.planner.result import OnProgress, Result
from fewmoves.verify.replay import find_fault, play_through


def verify_solution(
    board: Board | int,
    solution: str | Sequence[str] | os.PathLike[str],
    *,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    constraints: Constraints | None = None,
) -> Verdict:
    """Replays a solution: text in any known notation, a `Path` to such text, or a list of moves."""
    problem = as_problem(board, metric, constraints)
    conventions = Conventions(autoplay, empty_column)
    if not isinstance(solution, os.PathLike):
        return judge(problem, the_solution_for(problem.board, solution, format), conventions)
    with text_of(solution) as text:
        return judge(problem, the_solution_for(problem.board, text, format), conventions)


def grade(
    solutions: str | os.PathLike[str],
    *,
    board: Board | int | None = None,
    deals: str | None = None,
    gap: bool = False,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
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
) -> Gradebook:
    """Replays each solution in a text, or in the file at a `Path`.

    They are for `board`; or for `deals`, such as "1-100" or the name of a file of deck lines; or
    else each names its own deal. With `gap` each board is solved too, and so is the position that
    an unfinished game has reached, each within the limits.
    """
    rules = make_rules(game, cells=cells, suits=suits)
    conventions = Conventions(autoplay, empty_column)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    listed = None if deals is None else read_deal_list(deals, rules, keep_order=True)
    with text_of(solutions) as text:
        if board is None:
            pairing = pair_with_deals(rules, listed, text, format, cells_given=cells is not None)
        else:
            pairing = Pairing(pair_with_board(as_board(board), text, format))
    grades = [
        Grade(start, judge(_problem_for(start, written, metric, constraints), written, conventions))
        for start, written in pairing.pairs
    ]
    solved = partial(solve, metric=metric, on_progress=on_progress, **asdict(limits))

    def gradebook() -> Gradebook:
        return Gradebook(tuple(grades), pairing.missing, pairing.missing_deals)

    for index in range(len(grades) if gap else 0):
        try:
            grades[index] = _with_optimum(grades[index], constraints, solved)
        except Interrupted as interruption:
            grades[index] = interruption.result
            raise Interrupted(gradebook()) from None
    return gradebook()


def _problem_for(
    board: Board, written: Written, metric: Metric, constraints: Constraints | None
) -> Problem:
    """An unreadable entry may have no board, and so none of the cards that constraints name."""
    return as_problem(board, metric, None if written.unreadable else constraints)


def _with_optimum(
    item: Grade, constraints: Constraints | None, solved: Callable[..., Result]
) -> Grade:
    verdict = item.verdict
    if verdict.outcome == "unreadable":
        return item
    try:
        start = verdict.moves if verdict.valid else None
        result = solved(item.board, constraints=constraints, start_from=start)
    except Interrupted as interruption:
        raise Interrupted(replace(item, result=interruption.result)) from None
    item = replace(item, result=result)
    if verdict.outcome != "unfinished":
        return item
    position, left = what_remains(as_problem(item.board, "runs", constraints), verdict)
    try:
        return replace(item, position_result=solved(position, constraints=left))
    except Interrupted as interruption:
        raise Interrupted(replace(item, position_result=interruption.result)) from None


def format_solution(board: Board | int, moves: Sequence[str], format: str = "steps") -> str:
    """Legal moves, spelt as in `Result.moves`, in the notation of `fewmoves solve --format`."""
    board, plan = as_board(board), parse_moves(moves)
    if (fault := find_fault(Problem(board, "runs"), plan)) and fault.move:
        raise InputError(str(fault))
    return write_solution(board.rules, list(play_through(board, plan)), format)


def write_page(path: FilePath, board: Board | int, verdict: Verdict) -> None:
    """Writes one self-contained HTML page that plays the solution behind the verdict."""
    from fewmoves.page import replay_page

    with replacing(Path(path)) as file:
        file.write(replay_page(as_board(board), verdict).encode())
