"""The command `verify`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import fewmoves
from fewmoves.cli import options as o
from fewmoves.cli import verdicts
from fewmoves.cli.groups import Group
from fewmoves.cli.output import Exit, even_if_cut_short
from fewmoves.cli.progress import grading_progress

_GRADING = "Grading"


@dataclass(frozen=True)
class GradingOptions(Group):
    gap: Annotated[
        bool,
        Option("--gap", help="Also say how far above the optimum it is.", rich_help_panel=_GRADING),
    ] = False
    table: Annotated[
        bool,
        Option(
            "--table",
            help="Take Microsoft deals' optima from the published table.",
            rich_help_panel=_GRADING,
        ),
    ] = False
    max_gap: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Fail if a gap is wider, or a winnable deal has no solution.",
            rich_help_panel=_GRADING,
        ),
    ] = None
    against: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Compare with an earlier --json output.", rich_help_panel=_GRADING
        ),
    ] = None
    csv: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a row for each deal.", rich_help_panel=_GRADING),
    ] = None


def verify(
    source: Annotated[
        str,
        Argument(
            metavar="BOARD",
            help="A board; or several deals (1-100); or, alone, solutions that name their boards.",
        ),
    ],
    solution: Annotated[
        str | None,
        Argument(
            metavar="SOLUTION", help=f"{o.SOLUTION_HELP} 'out/{{}}.sol' is a file for each deal."
        ),
    ] = None,
    *,
    grading: GradingOptions,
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
    is_pattern = "{" in (solution or "") and not os.path.exists(solution or "")
    is_list = decks or is_pattern or _names_several_deals(source)
    board = rules.load_board(source, board_format) if solution and not is_list else None

    def grade() -> fewmoves.Gradebook:
        with grading_progress() as (on_progress, on_graded):
            return fewmoves.grade(
                o.FileName(solution or source),
                board=board,
                deals=source if solution and is_list else None,
                metric=metric,
                constraints=side.constraints(),
                jobs=jobs,
                on_progress=on_progress,
                on_graded=on_graded,
                **grading.keywords(),
                **rules.keywords(),
                **notation.keywords(),
                **limits.keywords(),
            )

    with even_if_cut_short(grade) as book:
        is_single = len(book.grades) == 1 and not book.missing
        if is_single and not is_list:
            verdicts.print_one(book, as_json, steps)
        else:
            verdicts.print_many(book, as_json)
    if book.max_gap is not None:
        statuses = {True: Exit.DONE, False: Exit.NOT_VALID, None: Exit.LIMIT}
        raise typer.Exit(statuses[book.is_within_max_gap])
    is_valid = book.grades[0].verdict.valid if is_single else book.valid
    raise typer.Exit(Exit.DONE if is_valid else Exit.NOT_VALID)


def _names_several_deals(source: str) -> bool:
    """A file's name and a number with thousands separators each name one board."""
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))
