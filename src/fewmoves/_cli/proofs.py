"""The commands `check`, `encode` and `decode`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from fewmoves._certificates import read_and_check, unpack_certificate
from fewmoves._cli import options as o
from fewmoves._cli.output import Exit, draw, plural, print_json, say, title
from fewmoves._files import replacing
from fewmoves.cards.board import Board
from fewmoves.cards.boards import identify
from fewmoves.cards.constraints import resolve
from fewmoves.cards.errors import InputError
from fewmoves.cards.text import MOST_SOLUTION_BYTES, naming, read_text
from fewmoves.encode.recipe import why_not_encodable
from fewmoves.verify.replay import find_fault

MOST_HORIZON = 300

Horizon = Annotated[int, Option(metavar="H", help="The most moves that a plan may have.")]


def check(
    path: Annotated[Path, Argument(metavar="FILE", help="A certificate.")],
    unpack: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Write formula.cnf and proof.drat there, and check nothing."),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Check a certificate with no solver."""
    if unpack:
        unpack_certificate(path, unpack)
        files = [str(unpack / name) for name in ("formula.cnf", "proof.drat")]
        if as_json:
            print_json({"files": files})
        else:
            say(f"Wrote {' and '.join(files)}.")
        return
    outcome, board = read_and_check(path)
    if as_json:
        print_json(outcome.to_dict())
    elif board is None or not outcome.valid:
        say(f"Not valid: {outcome.reason}.", "bold red")
    else:
        say(title(identify(board)), "bold")
        draw(board)
        if outcome.constraints:
            say(f"Under the side constraints {outcome.constraints}:")
        if outcome.lower_bound is None:
            say("Valid: there is no solution.", "bold green")
        else:
            say(f"Valid: every solution has at least {outcome.lower_bound} moves.", "bold green")
        if outcome.upper_bound is not None:
            optimal = ", so it is optimal" * (outcome.status == "optimal")
            say(f"Its plan of {plural(outcome.upper_bound, 'move')} replays{optimal}.")
    raise typer.Exit(Exit.DONE if outcome.valid else Exit.NOT_VALID)


def encode(
    source: o.BoardArgument,
    horizon: Horizon,
    kind: Annotated[
        Literal["dimacs", "wcnf", "cpsat"],
        Option("--format", help="wcnf is for MaxSAT solvers; cpsat is a text protocol buffer."),
    ] = "dimacs",
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    game: o.Game = "freecell",
    cells: o.Cells = None,
    suits: o.Suits = None,
    metric: o.MetricOption = "cards",
    never_in_cell: o.NeverInCell = None,
    home_before: o.HomeBefore = None,
    max_cell_moves: o.MaxCellMoves = None,
    board_format: o.BoardFormat = "auto",
) -> None:
    """Write the formula that says: a plan of at most H moves exists."""
    from fewmoves.encode.export import export_lines

    board = o.load_board(source, game, cells, suits, board_format)
    _require_encodable(board, metric, horizon)
    conditions = resolve(o.make_constraints(never_in_cell, home_before, max_cell_moves), board)
    lines = export_lines(board, conditions, horizon, kind)
    if out is None:
        sys.stdout.writelines(lines)
        return
    with replacing(out) as file:
        file.writelines(line.encode() for line in lines)


def decode(
    source: o.BoardArgument,
    model: Annotated[str, Argument(metavar="MODEL", help="A SAT or MaxSAT solver's output, or -.")],
    horizon: Horizon,
    as_json: o.Json = False,
    game: o.Game = "freecell",
    cells: o.Cells = None,
    suits: o.Suits = None,
    never_in_cell: o.NeverInCell = None,
    home_before: o.HomeBefore = None,
    max_cell_moves: o.MaxCellMoves = None,
    board_format: o.BoardFormat = "auto",
) -> None:
    """Read an outside solver's model back as moves. Give the options that `encode` had."""
    from fewmoves.encode.export import decode_model

    o.require_one_standard_input(source, model)
    board = o.load_board(source, game, cells, suits, board_format)
    _require_encodable(board, "cards", horizon)
    conditions = resolve(o.make_constraints(never_in_cell, home_before, max_cell_moves), board)
    text = read_text(model, MOST_SOLUTION_BYTES)
    with naming(model):
        moves = decode_model(board, conditions, horizon, text)
    fault = find_fault(board, moves, "cards", conditions)
    words = [] if fault else [str(move) for move in moves]
    if as_json:
        print_json({"valid": not fault, "moves": words, "reason": fault and str(fault)})
    else:
        say(f"Not valid: {fault}." if fault else " ".join(words))
    raise typer.Exit(Exit.NOT_VALID if fault else Exit.DONE)


def _require_encodable(board: Board, metric: str, horizon: int) -> None:
    if reason := why_not_encodable(board, metric, "sat"):
        raise InputError(reason)
    if not 0 <= horizon <= MOST_HORIZON:
        raise InputError(f"the horizon must be 0 to {MOST_HORIZON}, not {horizon}")
