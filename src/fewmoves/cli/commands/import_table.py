"""`fewmoves import`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit
from fewmoves.cli.results import print_rules_and_totals


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_argument(parser, fewmoves.import_table, "table", "TABLE")
    flags.add_argument(parser, fewmoves.import_table, "--store", "FILE")
    flags.add(parser, fewmoves.import_table)
    flags.add_json(parser)
    parser.epilog = (
        "The rules are needed only for a table that does not state them. "
        "Its bounds cannot be checked, so they are marked as imported."
    )


def run(args: Namespace) -> Exit:
    call_and_print(
        args, fewmoves.import_table, args.table, args.store, as_text=print_rules_and_totals
    )
    return Exit.DONE
