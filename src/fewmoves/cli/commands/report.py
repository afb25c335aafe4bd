"""`fewmoves report`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.output import Exit, as_flags, even_if_cut_short, print_json, say
from fewmoves.cli.results import print_totals
from fewmoves.paths import STORE_INPUT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "store", type=STORE_INPUT, metavar="FILE", help="A store that `batch` made."
    )
    flags.add(parser, fewmoves.report)
    flags.add_json(parser)
    parser.epilog = "The rules are needed only if the store holds several."


def run(args: Namespace) -> Exit:
    report = partial(fewmoves.report, args.store, **flags.keywords(args, fewmoves.report))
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
