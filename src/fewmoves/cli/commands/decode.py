"""`fewmoves decode`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.paths import INPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    parser.add_argument(
        "model", type=INPUT, metavar="MODEL", help="A SAT, MaxSAT or CP-SAT solver's output, or -."
    )
    parser.add_argument(
        "--horizon",
        type=int,
        required=True,
        metavar="H",
        help="The most moves that a plan may have.",
    )
    flags.add(parser, fewmoves.decode_model)
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args, args.model)
    keywords = flags.keywords(args, fewmoves.decode_model)
    decoded = fewmoves.decode_model(board, args.horizon, inputs.FileName(args.model), **keywords)
    if args.json:
        print_json(decoded.to_dict())
    elif decoded.valid:
        say(" ".join(decoded.moves))
    elif decoded.unsatisfiable:
        say(f"Unsatisfiable: {decoded.reason}. That is its word, and is not checked.")
    else:
        say(f"Not valid: {decoded.reason}.")
    return Exit.DONE if decoded.valid else Exit.NOT_VALID
