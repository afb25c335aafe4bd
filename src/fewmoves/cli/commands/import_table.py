"""`fewmoves import`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.output import Exit, as_flags, print_json, say
from fewmoves.cli.results import print_totals
from fewmoves.paths import INPUT, STORE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=INPUT, metavar="TABLE", help="What `report --table` wrote.")
    parser.add_argument(
        "--store", type=STORE, metavar="FILE", help="Without it, the table is only replayed."
    )
    flags.add(parser, fewmoves.import_table)
    flags.add_json(parser)
    parser.epilog = (
        "The rules are needed only for a table that does not state them. "
        "Its bounds cannot be checked, so they are marked as imported."
    )


def run(args: Namespace) -> Exit:
    keywords = flags.keywords(args, fewmoves.import_table)
    totals = fewmoves.import_table(args.table, args.store, **keywords)
    if args.json:
        print_json(totals.to_dict())
    else:
        say(as_flags(totals.variant.settings()), "bold")
        print_totals(totals)
    return Exit.DONE
