"""The command `verify`."""

import os
import re
from contextlib import nullcontext
from typing import Annotated

import typer
from typer import Argument, Option

import fewmoves
from fewmoves.cli import options as o
from fewmoves.cli import verdicts
from fewmoves.cli.output import Exit, even_if_cut_short
from fewmoves.cli.progress import live_bounds


def verify(
    source: Annotated[
        str,
        Argument(
            metavar="BOARD",
            help="A board; or several deals (1-100); or, alone, solutions that name their boards.",
        ),
    ],
    solution: Annotated[str | None, Argument(metavar="SOLUTION", help=o.SOLUTION_HELP)] = None,
    *,
    gap: Annotated[bool, Option("--gap", help="Also say how far above the optimum it is.")] = False,
    steps: Annotated[
        bool, Option("--steps", help="List the moves, with runs and autoplay written out.")
    ] = False,
    decks: Annotated[
        bool, Option("--decks", help="BOARD is a file of deck lines, one for each solution.")
    ] = False,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
    jobs: o.Jobs = 1,
    side: o.ConstraintOptions,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Replay anyone's solution, or a file of many."""
    o.require_one_standard_input(source, solution)
    is_list = decks or _names_several_deals(source)
    board = rules.load_board(source, board_format) if solution and not is_list else None

    def grade() -> fewmoves.Gradebook:
        with live_bounds() if gap else nullcontext() as on_progress:
            return fewmoves.grade(
                o.FileName(solution or source),
                board=board,
                deals=source if solution and is_list else None,
                gap=gap,
                metric=metric,
                constraints=side.constraints(),
                jobs=jobs,
                on_progress=on_progress,
                **rules.keywords(),
                **notation.keywords(),
                **limits.keywords(),
            )

    with even_if_cut_short(grade) as book:
        is_single = len(book.grades) == 1 and not book.missing
        if is_single and not is_list:
            verdicts.print_one(book.grades[0], as_json, steps)
        else:
            verdicts.print_many(book, as_json)
    is_valid = book.grades[0].verdict.valid if is_single else book.valid
    raise typer.Exit(Exit.DONE if is_valid else Exit.NOT_VALID)


def _names_several_deals(source: str) -> bool:
    """A file's name and a number with thousands separators each name one board."""
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))
