"""`fewmoves import`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, as_flags, print_json, say
from fewmoves.cli.results import print_totals
from fewmoves.paths import INPUT, STORE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=INPUT, metavar="TABLE", help="what `report --table` wrote")
    parser.add_argument(
        "--store", type=STORE, metavar="FILE", help="without it, the table is only replayed"
    )
    options.add_json(parser)
    options.add_rules(parser, with_autoplay=True)
    parser.set_defaults(game=None, metric=None)
    parser.epilog = (
        "The rules are needed only for a table that does not state them. "
        "Its bounds cannot be checked, so they are marked as imported."
    )


def run(args: Namespace) -> Exit:
    totals = fewmoves.import_table(
        args.table, args.store, **options.counting(args), **options.rules(args)
    )
    if args.json:
        print_json(totals.to_dict())
    else:
        say(as_flags(totals.variant.settings()), "bold")
        print_totals(totals)
    return Exit.DONE
