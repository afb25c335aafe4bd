"""Judging one solution, and writing it."""

import os
from collections.abc import Sequence
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric
from fewmoves.files import FilePath, keeping, replacing
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.formats.solutions.writing import write_solution
from fewmoves.formats.text import text_of
from fewmoves.grading.pairing import the_solution_for
from fewmoves.grading.verdict import Verdict, judge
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


def format_solution(board: Board | int, moves: Sequence[str], format: str = "steps") -> str:
    """Legal moves, spelt as in `Result.moves`, in the notation of `fewmoves solve --format`."""
    board, plan = as_board(board), parse_moves(moves)
    if (fault := find_fault(Problem(board, "runs"), plan)) and fault.move:
        raise InputError(str(fault))
    return write_solution(board.rules, list(play_through(board, plan)), format)


def write_page(path: FilePath, board: Board | int, verdict: Verdict) -> None:
    """Writes one self-contained HTML page that plays the solution behind the verdict."""
    from fewmoves.page import replay_page

    with keeping(verdict), replacing(Path(path)) as file:
        file.write(replay_page(as_board(board), verdict).encode())
