"""`fewmoves salvage`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.formats.words import plural


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("damaged", type=Path, metavar="DAMAGED", help="the damaged store")
    parser.add_argument(
        "--store", type=Path, required=True, metavar="FILE", help="the store to copy the rows to"
    )
    options.add_json(parser)


def run(args: Namespace) -> Exit:
    saved = fewmoves.salvage(args.damaged, args.store)
    if args.json:
        print_json({"saved": saved})
    else:
        say(f"Saved {plural(saved, 'row')} to {args.store}. A batch on it takes up the rest.")
    return Exit.DONE
