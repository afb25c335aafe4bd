"""The commands `show` and `replay`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fewmoves._cli import options as o
from fewmoves._cli.output import Exit, draw, print_json, say, title
from fewmoves._files import replacing
from fewmoves._solutions import judge_one
from fewmoves.cards.boards import (
    WRITE_FORMATS,
    board_to_text,
    identify,
)
from fewmoves.cards.constraints import NO_CONDITIONS
from fewmoves.cards.text import MOST_SOLUTION_BYTES, naming, read_text
from fewmoves.verify.verdict import Conventions


def show(
    source: o.BoardArgument,
    notation: Annotated[
        str | None, Option("--format", help="Write it as " + ", ".join(WRITE_FORMATS) + ".")
    ] = None,
    as_json: o.Json = False,
    game: o.Game = "freecell",
    cells: o.Cells = None,
    suits: o.Suits = None,
    board_format: o.BoardFormat = "auto",
) -> None:
    """Draw the board as understood, or write it in another format."""
    board = o.load_board(source, game, cells, suits, board_format)
    if as_json:
        print_json(identify(board).to_dict())
    elif notation:
        print(board_to_text(board, notation), end="")
    else:
        say(title(identify(board)), "bold")
        draw(board)


def replay(
    source: o.BoardArgument,
    solution: Annotated[str, Argument(metavar="SOLUTION", help=o.SOLUTION_HELP)],
    html: Annotated[Path, Option(metavar="FILE", help="The page to write.")],
    as_json: o.Json = False,
    game: o.Game = "freecell",
    cells: o.Cells = None,
    suits: o.Suits = None,
    metric: o.MetricOption = "cards",
    board_format: o.BoardFormat = "auto",
    solution_format: o.SolutionFormat = "auto",
    autoplay: o.Autoplay = "auto",
    empty_column: o.EmptyColumn = "auto",
) -> None:
    """Write a self-contained page that plays a solution."""
    from fewmoves._page import replay_page

    o.require_one_standard_input(source, solution)
    board = o.load_board(source, game, cells, suits, board_format)
    text = read_text(solution, MOST_SOLUTION_BYTES)
    conventions = Conventions(autoplay, empty_column)
    with naming(solution):
        verdict = judge_one(board, text, solution_format, metric, conventions, NO_CONDITIONS)
    with replacing(html) as file:
        file.write(replay_page(board, verdict, title(identify(board))).encode())
    if as_json:
        print_json(verdict.to_dict())
    else:
        say(f"Wrote {html}." + ("" if verdict.valid else f" It stops early: {verdict.reason}."))
    raise typer.Exit(Exit.DONE if verdict.valid else Exit.NOT_VALID)
