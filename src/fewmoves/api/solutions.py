"""Judging one solution, and writing the page that plays it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from fewmoves.api.problems import BoardLike, as_board, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.rules import Metric
from fewmoves.files import keeping_result, replacing_text
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.grading.pairing import the_solution_for
from fewmoves.grading.verdict import Verdict, judge
from fewmoves.paths import OutputPath

# Text in any notation, a list of moves, or a file.
Solution: TypeAlias = str | Sequence[str] | os.PathLike[str]


@checks_arguments
def verify_solution(
    board: BoardLike,
    solution: Solution,
    *,
    metric: Metric = "cards",
    format: str = "auto",
    autoplay: str = "auto",
    empty_column: str = "auto",
    constraints: Constraints | None = None,
) -> Verdict:
    """Replays a solution, and says whether it is legal and wins.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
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


@checks_arguments
def as_solution(solution: Solution) -> Solution:
    """Returns the solution as it is, once its type has been checked."""
    return solution


@checks_arguments
def write_page(path: OutputPath, board: BoardLike, verdict: Verdict) -> None:
    """Writes one self-contained HTML page that plays a solution.

    Args:
        path: The file to write.
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        verdict: What `verify_solution` returned for that board.

    Raises:
        OutputError: The file could not be written.
    """
    from fewmoves.page import replay_page

    with keeping_result(verdict), replacing_text(Path(path)) as file:
        file.write(replay_page(as_board(board), verdict))
