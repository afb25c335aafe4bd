"""`fewmoves show`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.choices import WRITE_FORMATS
from fewmoves.cli import options
from fewmoves.cli.output import Exit, draw, print_json, say
from fewmoves.formats.words import title


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    options.add_after(parser)
    parser.add_argument(
        "--format", metavar="NAME", help="write it as " + options.one_of(*WRITE_FORMATS)
    )
    options.add_json(parser)
    options.add_rules(parser, with_metric=False)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    if args.after is None:
        options.refuse_unused(args, "without --after", "autoplay")
    if args.json:
        options.refuse_unused(args, "with --json", "format")
    board = options.load_board(args)
    if args.json:
        print_json(fewmoves.identify(board).to_dict())
    elif args.format:
        print(fewmoves.format_board(board, args.format), end="")
    else:
        say(title(fewmoves.identify(board)), "bold")
        draw(board)
    return Exit.DONE
