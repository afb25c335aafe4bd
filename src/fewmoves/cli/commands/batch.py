"""`fewmoves batch`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves import BatchTotals
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, say
from fewmoves.cli.progress import batch_bar
from fewmoves.cli.results import LIFTING_THE_DEFAULT, print_totals
from fewmoves.formats.words import plural


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_argument(parser, fewmoves.run_batch, "deals", "DEALS")
    flags.add_argument(parser, fewmoves.run_batch, "--store", "FILE")
    flags.add(parser, fewmoves.run_batch)
    flags.add_json(parser)
    parser.epilog = "The limits hold for each deal. --audit covers stored and imported bounds too."


def run(args: Namespace) -> Exit:
    call_and_print(
        args, fewmoves.run_batch, args.deals, args.store, as_text=_print_batch, progress=batch_bar()
    )
    return Exit.DONE


def _print_batch(totals: BatchTotals) -> None:
    print_totals(totals)
    if totals.default_time_limit_s and totals.causes["time_limit"]:
        say(f"Each deal had the default time limit of {totals.default_time_limit_s:g} s.")
        say(LIFTING_THE_DEFAULT)
    if totals.skipped:
        say(f"Skipped {plural(totals.skipped, 'deal')}: settled, or tried with limits as large.")
    if totals.deals < totals.asked or totals.causes["interrupted"]:
        say("Stopped early. Run the same command again to go on.")
