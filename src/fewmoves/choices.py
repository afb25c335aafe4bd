"""The values that options take. They stand apart from their code, which `--help` need not load."""

from typing import get_args

from fewmoves.cards.errors import InputError, Remedy, check_choice
from fewmoves.cards.rules import Autoplay, Rules
from fewmoves.cards.rules import choose_autoplay as choose_autoplay

# The layout of its lines that each format of a board implies.
READ_FORMATS = {
    "auto": "auto",
    # For one of many lines: as "auto", with no warning that a plain deck is in dealing order.
    "line": "auto",
    "columns": "columns",
    "fc-solve": "columns",
    "pysol": "columns",
    "rows": "rows",
    "golf": "deck",
    "solvitaire": "columns",
    "pddl": "columns",
}
WRITE_FORMATS = (
    "fc-solve",
    "pysol",
    "rows",
    "golf",
    "solvitaire",
    "drawing",
    "pddl",
    "pddl-domain",
)

SOLUTION_FORMATS = (
    *("golf", "golf-pairs", "standard", "fc-solve", "macroxue", "pirorikinn39", "steps"),
    *("patsolve", "hart", "dbm", "pddl", "cards"),
)
OUTPUT_FORMATS = ("steps", "golf", "standard", "fc-solve", "pddl")
AUTOPLAY_RULES: tuple[Autoplay, ...] = get_args(Autoplay)
# How many cards go to an empty column when the count is implied.
EMPTY_COLUMN_READINGS = ("one", "longest", "search")


def require_notation(rules: Rules, name: str, metric: str = "cards") -> None:
    if name == "pddl" and metric != "cards":
        raise InputError("a PDDL plan moves one card at a time", Remedy("metric", ("cards",)))
    check_choice("format", name, OUTPUT_FORMATS)
    is_general = name in ("steps", "golf") or (name == "fc-solve" and rules.foundations == "hole")
    if not is_general and rules.foundations != "suits":
        raise InputError(
            f"{rules.game} has no {name} notation", Remedy("format", ("steps", "golf"))
        )
