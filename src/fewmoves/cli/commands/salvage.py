"""`fewmoves salvage`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.output import Exit, as_flags, print_json, say
from fewmoves.formats.words import plural
from fewmoves.paths import STORE, STORE_INPUT

_GAPS_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("damaged", type=STORE_INPUT, metavar="DAMAGED", help="The damaged store.")
    parser.add_argument(
        "--store", type=STORE, required=True, metavar="FILE", help="The store to copy the rows to."
    )
    flags.add_json(parser)
    parser.epilog = "The exit status is 1 if anything was left behind."


def run(args: Namespace) -> Exit:
    saved = fewmoves.salvage(args.damaged, args.store)
    if args.json:
        print_json(saved.to_dict())
    else:
        _print_salvage(saved, args.store)
    return Exit.DONE if saved.is_complete else Exit.NOT_VALID


def _print_salvage(saved: fewmoves.Salvaged, store: str) -> None:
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
