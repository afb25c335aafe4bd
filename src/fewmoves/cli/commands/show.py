"""`fewmoves show`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.choices import WRITE_FORMATS
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, draw, print_json, say_title


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    inputs.add_after(parser)
    parser.add_argument(
        "--format", metavar="NAME", help=f"Write it as one of: {', '.join(WRITE_FORMATS)}."
    )
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    if args.after is None:
        flags.refuse_unused(args, "without --after", "autoplay")
    if args.json:
        flags.refuse_unused(args, "with --json", "format")
    board = inputs.load_board(args)
    if args.json:
        print_json(fewmoves.identify(board).to_dict())
    elif args.format:
        print(fewmoves.format_board(board, args.format), end="")
    else:
        say_title(fewmoves.identify(board))
        draw(board)
    return Exit.DONE
