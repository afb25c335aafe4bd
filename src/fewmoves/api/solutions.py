"""Judging one solution, and writing it."""

import os
from collections.abc import Sequence
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.files import FilePath, keeping_result, replacing_text
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.formats.solutions.writing import write_solution
from fewmoves.grading.pairing import the_solution_for
from fewmoves.grading.verdict import Verdict, judge
from fewmoves.verify.replay import find_fault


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
    """Replays a solution, and says whether it is legal and wins.

    Args:
        board: A board, or the number of a FreeCell deal.
        solution: Text in any known notation, a `Path` to such text, or a list of moves.
        metric: With "runs", the move of a run stays one move; with "cards" it is written out.
            With "player" the verdict's moves also leave out the automatic ones.
        format: The notation's name, if it is not to be recognised.
        autoplay: The rule by which foundation moves were left out: "none", "horne", "raymond" or
            "greedy". "auto" tries those that the notation's programs use.
        empty_column: How many cards go to an empty column where no count is written: "one",
            "longest" or "search". "auto" tries each.
        constraints: Side constraints that the solution must keep.

    Returns:
        The verdict. An illegal or unfinished solution is a verdict, and not an error.

    Raises:
        InputError: The solution cannot be read, or is for another board.
    """
    problem = as_problem(board, metric, constraints)
    conventions = Conventions(autoplay, empty_column)
    return judge(problem, the_solution_for(problem.board, solution, format), conventions)


def format_solution(
    board: Board | int,
    moves: Sequence[str],
    format: str = "steps",
    *,
    metric: Metric = "runs",
    autoplay: Autoplay | None = None,
) -> str:
    """Writes moves in a notation.

    Args:
        board: A board, or the number of a FreeCell deal.
        moves: Legal moves, spelt as in `Result.moves`. They need not win.
        format: "steps", "golf", "standard", "fc-solve" or "pddl".
        metric: With `autoplay`, that of the moves' `Result`. They matter only under autoplay. The
            standard notation then leaves automatic moves out, and so do "steps" and "golf" under
            the "player" metric.

    Returns:
        The text that `fewmoves solve --format` prints.

    Raises:
        InputError: A move is not legal, or the game has no such notation.
    """
    problem, plan = as_problem(board, metric, None, autoplay), parse_moves(moves)
    if (fault := find_fault(problem, plan)) and fault.move:
        raise InputError(str(fault))
    return write_solution(problem, plan, format)


def write_page(path: FilePath, board: Board | int, verdict: Verdict) -> None:
    """Writes one self-contained HTML page that plays a solution.

    Args:
        path: The file to write.
        board: A board, or the number of a FreeCell deal.
        verdict: What `verify_solution` returned for that board.

    Raises:
        OutputError: The file could not be written.
    """
    from fewmoves.page import replay_page

    with keeping_result(verdict), replacing_text(Path(path)) as file:
        file.write(replay_page(as_board(board), verdict))
