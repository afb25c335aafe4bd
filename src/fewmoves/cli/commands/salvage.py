"""`fewmoves salvage`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, as_flags, say
from fewmoves.formats.words import plural

_GAPS_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_argument(parser, fewmoves.salvage, "damaged", "DAMAGED")
    flags.add_argument(parser, fewmoves.salvage, "--store", "FILE")
    flags.add_json(parser)
    parser.epilog = "The exit status is 1 if anything was left behind."


def run(args: Namespace) -> Exit:
    as_text = partial(_print_salvage, args.store)
    saved = call_and_print(args, fewmoves.salvage, args.damaged, args.store, as_text=as_text)
    return Exit.DONE if saved.is_complete else Exit.NOT_VALID


def _print_salvage(store: str, saved: fewmoves.Salvaged) -> None:
    say(f"Saved {plural(saved, 'row')} to {store}.", "bold")
    for part in saved.by_rules:
        gaps = [str(low) if low == high else f"{low}-{high}" for low, high in part["gaps"]]
        listed = ", ".join(gaps[:_GAPS_LISTED]) + (" and more" if gaps[_GAPS_LISTED:] else "")
        missing = f"; none for deals {listed}" if gaps and not saved.is_complete else ""
        say(f"{as_flags(part['rules'])}: {plural(part['saved'], 'row')}{missing}")
    if saved.lost_pages:
        say(f"Left behind: {plural(saved.lost_pages, 'unreadable page')}, with any rows there.")
    if saved.refused_rows:
        say(f"Left behind: {plural(saved.refused_rows, 'row')} with damaged content.")
    if saved.repeated_rows:
        say(f"Left behind: the rows that copies of {plural(saved.repeated_rows, 'row')} replaced.")
    if saved.is_complete:
        say("Nothing was left behind.")
    else:
        say("Run each batch again on the new store, to take up the rest.")
