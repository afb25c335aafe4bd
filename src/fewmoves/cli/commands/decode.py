"""`fewmoves decode`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.paths import INPUT


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    parser.add_argument(
        "model", type=INPUT, metavar="MODEL", help="a SAT, MaxSAT or CP-SAT solver's output, or -"
    )
    options.add_formula(parser)
    options.add_json(parser)
    options.add_rules(parser, with_metric=False)
    options.add_constraints(parser)
    options.add_reading(parser, with_solutions=False)


def run(args: Namespace) -> Exit:
    board = options.load_board(args, args.model)
    decoded = fewmoves.decode_model(
        board,
        args.horizon,
        options.FileName(args.model),
        constraints=options.constraints(args),
        plain=args.plain,
    )
    if args.json:
        print_json(decoded.to_dict())
    elif decoded.valid:
        say(" ".join(decoded.moves))
    elif decoded.unsatisfiable:
        say(f"Unsatisfiable: {decoded.reason}. That is its word, and is not checked.")
    else:
        say(f"Not valid: {decoded.reason}.")
    return Exit.DONE if decoded.valid else Exit.NOT_VALID
