"""`fewmoves decode`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, say
from fewmoves.paths import INPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    parser.add_argument(
        "model", type=INPUT, metavar="MODEL", help="A SAT, MaxSAT or CP-SAT solver's output, or -."
    )
    flags.add_argument(parser, fewmoves.write_formula, "--horizon", "H")
    flags.add(parser, fewmoves.decode_model)
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args, args.model)
    model = inputs.FileName(args.model)
    decoded = call_and_print(
        args, fewmoves.decode_model, board, args.horizon, model, as_text=_print
    )
    return Exit.DONE if decoded.valid else Exit.NOT_VALID


def _print(decoded: fewmoves.Decoded) -> None:
    if decoded.valid:
        say(" ".join(decoded.moves))
    elif decoded.unsatisfiable:
        say(f"Unsatisfiable: {decoded.reason}. That is its word, and is not checked.")
    else:
        say(f"Not valid: {decoded.reason}.")
