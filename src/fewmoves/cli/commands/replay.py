"""`fewmoves replay`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.paths import INPUT, OUTPUT


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    parser.add_argument("solution", type=INPUT, metavar="SOLUTION", help=options.SOLUTION_HELP)
    parser.add_argument("--html", type=OUTPUT, required=True, metavar="FILE", help="the page")
    options.add_json(parser)
    options.add_rules(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    board = options.load_board(args, args.solution)
    verdict = fewmoves.verify_solution(
        board, options.solution_from(args.solution), metric=args.metric, **options.notation(args)
    )
    if args.json:
        print_json(verdict.to_dict())
    fewmoves.write_page(args.html, board, verdict)
    if not args.json:
        ending = "" if verdict.valid else f" It stops early: {verdict.reason}."
        say(f"Wrote {args.html}.{ending}")
    return Exit.DONE if verdict.valid else Exit.NOT_VALID
