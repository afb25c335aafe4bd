"""`fewmoves replay`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.options import ReadingOptions
from fewmoves.paths import INPUT, OUTPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    parser.add_argument("solution", type=INPUT, metavar="SOLUTION", help=inputs.SOLUTION_HELP)
    parser.add_argument("--html", type=OUTPUT, required=True, metavar="FILE", help="The page.")
    flags.add(parser, ReadingOptions)
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args, args.solution)
    solution = inputs.solution_from(args.solution)
    verdict = fewmoves.verify_solution(board, solution, **inputs.notation(args))
    if args.json:
        print_json(verdict.to_dict())
    fewmoves.write_page(args.html, board, verdict)
    if not args.json:
        ending = "" if verdict.valid else f" It stops early: {verdict.reason}."
        say(f"Wrote {args.html}.{ending}")
    return Exit.DONE if verdict.valid else Exit.NOT_VALID
