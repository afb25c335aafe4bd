"""The commands `solve` and `bound`."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import fewmoves
from fewmoves import InputError
from fewmoves.choices import OUTPUT_FORMATS, require_notation
from fewmoves.cli import options as o
from fewmoves.cli.each import LINE_FORMATS, print_each
from fewmoves.cli.output import Exit, even_if_cut_short, print_json
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import print_report, print_solution, record_of

Certificate = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Write a proof for `fewmoves check`: by SAT, or for any deal with --engine search.",
    ),
]


def solve(
    source: o.BoardArgument,
    *,
    engine: o.Engine = "auto",
    fast: o.Fast = False,
    audit: Annotated[
        bool, Option("--audit", help="Re-prove the result with the verifier's own search.")
    ] = False,
    start_from: Annotated[
        str | None, Option(metavar="SOLUTION", help="Take this file as the first upper bound.")
    ] = None,
    after: o.After = None,
    each: Annotated[
        bool, Option("--each", help="BOARD has a board on each line; print a line for each.")
    ] = False,
    certificate: Certificate = None,
    output_format: Annotated[
        str, Option("--format", help="How to write the moves: " + o.one_of(*OUTPUT_FORMATS))
    ] = "steps",
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
    jobs: o.Jobs = 1,
    side: o.ConstraintOptions,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Find a shortest solution and prove it shortest."""
    constraints = side.constraints()
    options: dict[str, Any] = limits.keywords() | {
        "metric": metric,
        "engine": engine,
        "fast": fast,
        "audit": audit,
        "constraints": constraints,
        "certificate": certificate,
        "jobs": jobs,
    }
    if each:
        if start_from or after or output_format not in LINE_FORMATS:
            raise InputError("--each writes golf or standard, and takes no --start-from or --after")
        line_format = "golf" if board_format == "auto" else board_format
        read = partial(fewmoves.parse_board, format=line_format, **rules.keywords())
        with closing(fewmoves.solve_lines(source, read, **options)) as answers:
            raise typer.Exit(print_each(answers, output_format, as_json))
    o.require_one_standard_input(source, start_from, after)
    board = o.position_after(rules.load_board(source, board_format), after, notation)
    require_notation(board.rules, output_format, metric)
    start = None
    if start_from is not None:
        start = fewmoves.verify_solution(
            board,
            o.FileName(start_from),
            metric=metric,
            constraints=constraints,
            **notation.keywords(),
        )
    run = partial(fewmoves.solve, board, start_from=start, **options)
    with even_if_cut_short(lambda: _with_progress(run)) as result:
        if as_json:
            print_json(record_of(board, result))
        else:
            print_solution(board, result, output_format, certificate)
    is_done = result.stop_reason in ("proved", "fast")
    raise typer.Exit(_exit_status(result, Exit.DONE if is_done else Exit.LIMIT))


def bound(
    source: o.BoardArgument,
    *,
    engine: o.Engine = "auto",
    after: o.After = None,
    certificate: Certificate = None,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
    jobs: o.Jobs = 1,
    side: o.ConstraintOptions,
    board_format: o.BoardFormat = "auto",
    notation: o.NotationOptions,
) -> None:
    """Raise a lower bound as far as the limits allow."""
    o.require_one_standard_input(source, after)
    board = o.position_after(rules.load_board(source, board_format), after, notation)
    run = partial(
        fewmoves.bound,
        board,
        metric=metric,
        engine=engine,
        constraints=side.constraints(),
        certificate=certificate,
        jobs=jobs,
        **limits.keywords(),
    )
    lattice = fewmoves.explain_bound(board, metric=metric)
    with even_if_cut_short(lambda: _with_progress(run)) as result:
        if as_json:
            print_json(
                record_of(board, result) | ({"lattice": lattice.to_dict()} if lattice else {})
            )
        else:
            print_report(
                board, result, "\n".join([*lattice.lines(), ""]) if lattice else "", certificate
            )
    lacks_certificate = certificate is not None and not result.certified
    raise typer.Exit(_exit_status(result, Exit.LIMIT if lacks_certificate else Exit.DONE))


def _with_progress(run: Callable[..., "fewmoves.Result"]) -> "fewmoves.Result":
    with live_bounds() as on_progress:
        return run(on_progress=on_progress)


def _exit_status(result: "fewmoves.Result", otherwise: Exit) -> Exit:
    return Exit.UNSOLVABLE if result.status == "unsolvable" else otherwise
