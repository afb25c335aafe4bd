"""The commands `show` and `replay`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import fewmoves
from fewmoves.choices import WRITE_FORMATS
from fewmoves.cli import options as o
from fewmoves.cli.output import Exit, draw, print_json, say
from fewmoves.formats.words import title


def show(
    source: o.BoardArgument,
    *,
    after: o.After = None,
    output_format: Annotated[
        str | None, Option("--format", help="Write it as " + o.one_of(*WRITE_FORMATS))
    ] = None,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Draw the board as understood, or write it in another format."""
    o.require_one_standard_input(source, after)
    board = o.position_after(rules.load_board(source, board_format), after, notation)
    if as_json:
        print_json(fewmoves.identify(board).to_dict())
    elif output_format:
        print(fewmoves.format_board(board, output_format), end="")
    else:
        say(title(fewmoves.identify(board)), "bold")
        draw(board)


def replay(
    source: o.BoardArgument,
    solution: Annotated[str, Argument(metavar="SOLUTION", help=o.SOLUTION_HELP)],
    *,
    html: Annotated[Path, Option(metavar="FILE", help="The page to write.")],
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Write a self-contained page that plays a solution."""
    o.require_one_standard_input(source, solution)
    board = rules.load_board(source, board_format)
    verdict = fewmoves.verify_solution(
        board, o.FileName(solution), metric=metric, **notation.keywords()
    )
    if as_json:
        print_json(verdict.to_dict())
    fewmoves.write_page(html, board, verdict)
    if not as_json:
        say(f"Wrote {html}." + ("" if verdict.valid else f" It stops early: {verdict.reason}."))
    raise typer.Exit(Exit.DONE if verdict.valid else Exit.NOT_VALID)
