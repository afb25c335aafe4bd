"""`fewmoves batch`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves import BatchTotals
from fewmoves.cli import flags
from fewmoves.cli.output import Exit, even_if_cut_short, print_json, say
from fewmoves.cli.progress import batch_bar
from fewmoves.cli.results import LIFTING_THE_DEFAULT, print_totals
from fewmoves.formats.words import plural
from fewmoves.paths import INPUT, STORE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "deals", type=INPUT, metavar="DEALS", help="1-32768, or 1,5,10-20, or a file of deck lines."
    )
    parser.add_argument(
        "--store",
        type=STORE,
        required=True,
        metavar="FILE",
        help="The SQLite file of results, on a local disk.",
    )
    flags.add(parser, fewmoves.run_batch)
    flags.add_json(parser)
    parser.epilog = "The limits hold for each deal. --audit covers stored and imported bounds too."


def run(args: Namespace) -> Exit:
    def run_batch() -> BatchTotals:
        with batch_bar() as on_progress:
            keywords = flags.keywords(args, fewmoves.run_batch)
            return fewmoves.run_batch(args.deals, args.store, on_progress=on_progress, **keywords)

    with even_if_cut_short(run_batch) as totals:
        if args.json:
            print_json(totals.to_dict())
        else:
            _print_batch(totals)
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
