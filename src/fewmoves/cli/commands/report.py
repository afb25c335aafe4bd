"""`fewmoves report`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, as_flags, print_table, say
from fewmoves.cli.results import print_rules_and_totals
from fewmoves.formats.words import SEES_FACE_DOWN, plural
from fewmoves.paths import STORE_INPUT

_MAX_LISTED = 20
_FINISHED = {
    "optimum": "proved optimal or unsolvable",
    "verdict": "won, or proved unsolvable",
    "good_plan": "a fast run came to its end",
}


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_argument(parser, fewmoves.report, "store", "FILE")
    parser.add_argument(
        "others", nargs="*", type=STORE_INPUT, metavar="FILE", help="Stores to compare with it."
    )
    flags.add(parser, fewmoves.report)
    parser.add_argument(
        "--compare", action="store_true", help="Compare the ablations within one store."
    )
    flags.add(parser, fewmoves.compare_stores)
    flags.add_json(parser)
    parser.epilog = (
        "The rules are needed only if a store holds several. In a comparison, --plots draws a "
        "cactus plot and scatter plots, and --csv has a row for each deal of each batch."
    )


def run(args: Namespace) -> Exit:
    if not (args.others or args.compare):
        flags.refuse_unused(args, "on one store", "label", "mixed", "measure")
        call_and_print(args, fewmoves.report, args.store, as_text=_print_report)
        return Exit.DONE
    flags.refuse_unused(args, "in a comparison", "golf", "table")
    stores = [args.store, *args.others]
    comparison = call_and_print(args, fewmoves.compare_stores, stores, as_text=_print_comparison)
    return Exit.NOT_VALID if comparison.contradictions else Exit.DONE


def _print_comparison(comparison: fewmoves.StoreComparison) -> None:
    table = comparison.table
    settings = table[0]["settings"].items()
    say(
        as_flags({k: v for k, v in settings if all(r["settings"].get(k) == v for r in table)}),
        "bold",
    )
    say(f"{plural(len(comparison.deals), 'deal')}. Finished means: {_FINISHED[comparison.goal]}.")
    # A column for each batch, since batches are few and their labels long.
    counts = ["optimal", "unsolvable", "solved", "unknown", "imported", "finished"]
    shown = [name for name in counts if name != "imported" or any(row[name] for row in table)]
    lines = [[name.capitalize(), *(f"{row[name]:,}" for row in table)] for name in shown]
    lines.append(["Finished by no other", *(f"{row['only']:,}" for row in table)])
    for cause in sorted({cause for row in table for cause in row["causes"]}):
        name = f"Stopped by: {cause.replace('_', ' ')}"
        lines.append([name, *(f"{row['causes'].get(cause, 0):,}" for row in table)])
    measures = [("CPU s", "seconds", 2), ("States", "states", 0), ("Conflicts", "conflicts", 0)]
    for name, key, digits in measures:
        if not any(row[key] for row in table):
            continue
        totals = ("-" if row[key] is None else f"{row[key]:,.{digits}f}" for row in table)
        lines.append([f"{name} on the {comparison.finished_by_all:,} that all finished", *totals])
    print_table(["", *(row["label"] for row in table)], lines)
    if any(row.get("sees_face_down") for row in table):
        say(f"{SEES_FACE_DOWN}.")
    for each in comparison.contradictions[:_MAX_LISTED]:
        say(f"CONTRADICTION: {each['reason']}.", "bold red")
    if (more := len(comparison.contradictions) - _MAX_LISTED) > 0:
        say(f"And {more:,} more, which --json lists.", "bold red")


def _print_report(totals: fewmoves.Totals) -> None:
    print_rules_and_totals(totals)
    for name in ("longest", "shortest"):
        listed = ", ".join(f"{record.deal} ({record.length})" for record in totals.extremes(name))
        say(f"{name.capitalize()}: {listed or 'none'}")
    # An imported row took no time here.
    if timed := [record for record in totals.extremes("hardest") if record.cpu_seconds]:
        hardest = (f"{r.deal} ({r.cpu_seconds:.1f} s, {r.status})" for r in timed)
        say(f"Hardest: {', '.join(hardest)}")
