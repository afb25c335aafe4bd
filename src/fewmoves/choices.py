"""The values that options take. They stand apart from their code, which `--help` need not load."""

from typing import get_args

from fewmoves.cards.rules import Autoplay
from fewmoves.cards.rules import choose_autoplay as choose_autoplay

# The formats in which a board is read, each with the layout of its lines.
READ_FORMATS = {
    "auto": "auto",
    # For a list with a board on each line: "auto" without the warning about dealing order.
    "line": "auto",
    "columns": "columns",
    "fc-solve": "columns",
    "pysol": "columns",
    "rows": "rows",
    "golf": "deck",
    "solvitaire": "columns",
    "minimal-klondike": "columns",
    "pddl": "columns",
}
WRITE_FORMATS = (
    "fc-solve",
    "pysol",
    "rows",
    "golf",
    "solvitaire",
    "minimal-klondike",
    "drawing",
    "pddl",
    "pddl-domain",
)

AUTOPLAY_RULES: tuple[Autoplay, ...] = get_args(Autoplay)
# How many cards go to an empty column when the count is implied.
EMPTY_COLUMN_READINGS = ("one", "longest", "search")
