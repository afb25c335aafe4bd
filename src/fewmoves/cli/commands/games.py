"""`fewmoves games`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.output import Exit, print_json, print_table, say

_OPTIONS = ("columns", "cells", "build", "fill")
# What to say of each other rule, by its value. FreeCell's own go without saying.
_NOTES: Mapping[str, Mapping[object, str]] = {
    "decks": {2: "two decks"},
    "foundations": {"hole": "cards go to one hole", "runs": "whole runs are removed"},
    "stock": {"rows": "a stock deals rows", "waste": "a stock is drawn onto a waste"},
    "take_back": {True: "cards may come back from home"},
    "run_moves": {"unlimited": "runs need no room", "in_suit": "runs move in suit"},
    "cell_uses": {1: "the cell is used once"},
    "cell_plays_last": {True: "its card is played last"},
    "aces_home": {count: f"{count} aces start home" for count in range(1, 5)},
    "layout": {
        "kings_buried": "kings are buried",
        "due_cards_home": "others go home as they are dealt",
        "last_alone": "the last card lies alone",
        "staircase": "the columns get shorter to the right",
        "triangle": "only the last card of each column is dealt face up",
    },
}


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    games = fewmoves.games()
    if args.json:
        print_json(games)
        return Exit.DONE
    rows = [
        [game, *(str(rules[name]) for name in _OPTIONS), _notes(rules)]
        for game, rules in games.items()
    ]
    print_table(["--game", *(f"--{name}" for name in _OPTIONS), "Other rules"], rows)
    say("`fewmoves solve --help` explains the options, which change a game's rules.")
    return Exit.DONE


def _notes(rules: Mapping[str, Any]) -> str:
    notes = [words[rules[name]] for name, words in _NOTES.items() if rules[name] in words]
    if cells := rules["dealt_cells"]:
        notes.insert(0, f"{len(cells)} cards start in cells")
    return "; ".join(notes)
