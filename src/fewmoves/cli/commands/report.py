"""`fewmoves report`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, say
from fewmoves.cli.results import print_rules_and_totals


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_argument(parser, fewmoves.report, "store", "FILE")
    flags.add(parser, fewmoves.report)
    flags.add_json(parser)
    parser.epilog = "The rules are needed only if the store holds several."


def run(args: Namespace) -> Exit:
    call_and_print(args, fewmoves.report, args.store, as_text=_print_report)
    return Exit.DONE


def _print_report(totals: fewmoves.Totals) -> None:
    print_rules_and_totals(totals)
    for name in ("longest", "shortest"):
        listed = ", ".join(f"{record.deal} ({record.length})" for record in totals.extremes(name))
        say(f"{name.capitalize()}: {listed or 'none'}")
    # An imported row took no time here.
    if timed := [record for record in totals.extremes("hardest") if record.cpu_seconds]:
        hardest = (f"{r.deal} ({r.cpu_seconds:.1f} s, {r.status})" for r in timed)
        say(f"Hardest: {', '.join(hardest)}")
