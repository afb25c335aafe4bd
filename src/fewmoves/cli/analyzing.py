"""The commands `analyze` and `hint`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import fewmoves
from fewmoves.cli import options as o
from fewmoves.cli.analyses import print_analysis, print_hint, progress_line
from fewmoves.cli.output import Exit, console, even_if_cut_short, print_json, say
from fewmoves.cli.progress import live_bounds


def analyze(
    source: o.BoardArgument,
    solution: Annotated[str, Argument(metavar="SOLUTION", help=o.SOLUTION_HELP)],
    *,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a page that plays the analysis.")
    ] = None,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
    jobs: o.Jobs = 1,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Show which moves of a solution were wasted, and where a game was lost."""
    o.require_one_standard_input(source, solution)
    board = rules.load_board(source, board_format)

    def run() -> "fewmoves.Analysis":
        with _live_count() as on_progress:
            return fewmoves.analyze(
                board,
                o.FileName(solution),
                metric=metric,
                html=html,
                jobs=jobs,
                on_progress=on_progress,
                **notation.keywords(),
                **limits.keywords(),
            )

    with even_if_cut_short(run) as analysis:
        if as_json:
            print_json(analysis.to_dict())
        else:
            print_analysis(analysis)
    if html and not as_json:
        say(f"Wrote {html}.")
    _exit(analysis.stop_reason, Exit.DONE if analysis.verdict.valid else Exit.NOT_VALID)


def hint(
    source: o.BoardArgument,
    *,
    after: o.After = None,
    rates_all: Annotated[bool, Option("--all", help="Rate every legal move.")] = False,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
    jobs: o.Jobs = 1,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Name the best next move."""
    o.require_one_standard_input(source, after)
    board = o.position_after(rules.load_board(source, board_format), after, notation)

    def run() -> "fewmoves.Hint":
        with live_bounds() as on_progress:
            return fewmoves.hint(
                board,
                all=rates_all,
                metric=metric,
                jobs=jobs,
                on_progress=on_progress,
                **limits.keywords(),
            )

    about = {"board": board.name or None, "game": board.rules.game, "cells": board.rules.cells}
    with even_if_cut_short(run) as found:
        if as_json:
            print_json(found.to_dict() | about)
        else:
            print_hint(board, found)
    _exit(found.stop_reason, Exit.UNSOLVABLE if found.status == "unsolvable" else Exit.DONE)


@contextmanager
def _live_count() -> Iterator["Callable[[fewmoves.Analysis], None] | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    with console(stderr=True).status("starting") as status:
        yield lambda analysis: status.update(progress_line(analysis))


def _exit(stop_reason: str | None, finding: Exit) -> None:
    """What was found out matters more than a limit that left other things open."""
    raise typer.Exit(finding or (Exit.DONE if stop_reason == "proved" else Exit.LIMIT))
