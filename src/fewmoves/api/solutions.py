"""Judging one solution, and writing the page that plays it."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from fewmoves.api.problems import BoardLike, as_board, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.files import keeping_result, replacing_text
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.grading.pairing import the_solution_for
from fewmoves.grading.verdict import Verdict, judge
from fewmoves.options import Solution, VerifyOptions
from fewmoves.paths import OutputPath


@checks_arguments
def verify_solution(
    board: BoardLike, solution: Solution, **options: Unpack[VerifyOptions]
) -> Verdict:
    """Replays a solution, and says whether it is legal and wins.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        solution: Text in any known notation, a `Path` to such text, or a list of moves.

    Returns:
        The verdict. An illegal or unfinished solution is a verdict, and not an error.

    Raises:
        InputError: The solution cannot be read, or is for another board.
    """
    problem = as_problem(board, options["metric"], options["constraints"])
    written = the_solution_for(problem.board, solution, options["format"])
    verdict = judge(problem, written, Conventions(options["autoplay"], options["empty_column"]))
    if verdict.error:
        raise verdict.error
    return verdict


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
    from fewmoves.page import page_of_verdict

    with keeping_result(verdict), replacing_text(Path(path)) as file:
        file.write(page_of_verdict(replace(verdict, _start=as_board(board))))
