"""`fewmoves report`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, as_flags, even_if_cut_short, print_json, say
from fewmoves.cli.results import print_totals
from fewmoves.paths import OUTPUT, PLOTS, STORE_INPUT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("store", type=STORE_INPUT, metavar="FILE", help="a store that `batch` made")
    parser.add_argument("--plots", type=PLOTS, metavar="FOLDER", help="draw plots there")
    parser.add_argument("--csv", type=OUTPUT, metavar="FILE", help="export every record")
    parser.add_argument("--golf", type=OUTPUT, metavar="FILE", help="export Code Golf lines")
    parser.add_argument(
        "--table", type=OUTPUT, metavar="FILE", help="export the table; .xz compresses it"
    )
    options.add_json(parser)
    options.add_rules(parser, with_autoplay=True)
    parser.set_defaults(game=None, metric=None)
    parser.epilog = "The rules are needed only if the store holds several."


def run(args: Namespace) -> Exit:
    report = partial(
        fewmoves.report,
        args.store,
        plots=args.plots,
        csv=args.csv,
        golf=args.golf,
        table=args.table,
        **options.counting(args),
        **options.rules(args),
    )
    with even_if_cut_short(report) as totals:
        if args.json:
            print_json(totals.to_dict())
        else:
            _print_report(totals)
    return Exit.DONE


def _print_report(totals: fewmoves.Totals) -> None:
    say(as_flags(totals.variant.settings()), "bold")
    print_totals(totals)
    for name in ("longest", "shortest"):
        listed = ", ".join(f"{record.deal} ({record.length})" for record in totals.extremes(name))
        say(f"{name.capitalize()}: {listed or 'none'}")
    # An imported row took no time here.
    if timed := [record for record in totals.extremes("hardest") if record.cpu_seconds]:
        hardest = (f"{r.deal} ({r.cpu_seconds:.1f} s, {r.status})" for r in timed)
        say(f"Hardest: {', '.join(hardest)}")
