"""Options that several commands share."""

import os
import re
from typing import Annotated

from typer import Argument, Option

from fewmoves import _api
from fewmoves.cards.board import Board
from fewmoves.cards.boards import READ_FORMATS, find_deal
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import GAMES, Metric, make_rules
from fewmoves.cards.solutions.written import AUTOPLAY_RULES, EMPTY_COLUMN_READINGS, FORMATS
from fewmoves.planner.strategy import EngineName

_RULES, _LIMITS, _READING, _SIDE = "Rules", "Limits", "Reading", "Side constraints"


def _one_of(*names: str) -> str:
    return ", ".join(names[:-1]) + f" or {names[-1]}."


SOLUTION_HELP = "A file in any known notation, or - for standard input."

BoardArgument = Annotated[
    str,
    Argument(
        metavar="BOARD", help="A deal number (617, pysol32001), a file, or - for standard input."
    ),
]
Game = Annotated[str, Option(help=_one_of(*GAMES), rich_help_panel=_RULES)]
Cells = Annotated[int | None, Option(help="Free cells, 0 to 10.", rich_help_panel=_RULES)]
Suits = Annotated[int | None, Option(help="Spider's suits: 1, 2 or 4.", rich_help_panel=_RULES)]
MetricOption = Annotated[
    Metric, Option(help="With runs, a legal run moves as one.", rich_help_panel=_RULES)
]
Engine = Annotated[EngineName, Option(help="What proves the lower bound.")]
Fast = Annotated[bool, Option("--fast", help="Stop at a good solution, with no proof.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", rich_help_panel=_LIMITS)]
MemoryLimit = Annotated[
    float | None,
    Option(metavar="MB", help="By default, half of the free memory.", rich_help_panel=_LIMITS),
]
StateLimit = Annotated[
    int | None,
    Option(metavar="N", help="States that the searches may expand.", rich_help_panel=_LIMITS),
]
Jobs = Annotated[int, Option(metavar="N", help="Cores to use.", rich_help_panel=_LIMITS)]
BoardFormat = Annotated[str, Option(help=_one_of(*READ_FORMATS), rich_help_panel=_READING)]
SolutionFormat = Annotated[str, Option(help=_one_of("auto", *FORMATS), rich_help_panel=_READING)]
Autoplay = Annotated[
    str,
    Option(
        help="The foundation moves that are left out: " + _one_of("auto", *AUTOPLAY_RULES),
        rich_help_panel=_READING,
    ),
]
EmptyColumn = Annotated[
    str,
    Option(
        help="How many cards go to an empty column: " + _one_of("auto", *EMPTY_COLUMN_READINGS),
        rich_help_panel=_READING,
    ),
]
NeverInCell = Annotated[
    list[str] | None,
    Option(metavar="CARD", help="This card may never enter a cell.", rich_help_panel=_SIDE),
]
HomeBefore = Annotated[
    list[str] | None,
    Option(metavar="CARD,CARD", help="The first must go home first.", rich_help_panel=_SIDE),
]
MaxCellMoves = Annotated[
    int | None, Option(metavar="N", help="A cap on moves into cells.", rich_help_panel=_SIDE)
]


def load_board(
    source: str, game: str, cells: int | None, suits: int | None, board_format: str
) -> Board:
    # A bare number is always a deal; a file of that name is ./617.
    is_file = source[:1].isalpha() and os.path.exists(source)
    if not is_file and find_deal(make_rules(game), source):
        return _api.deal(source, game=game, cells=cells, suits=suits)
    return _api.read_board(source, format=board_format, game=game, cells=cells, suits=suits)


def make_constraints(
    never_in_cell: list[str] | None, home_before: list[str] | None, max_cell_moves: int | None
) -> Constraints:
    def cards(text: str) -> list[str]:
        return re.findall(r"[^\s,:<]+", text)

    pairs = []
    for text in home_before or []:
        if len(cards(text)) != 2:
            raise InputError(f"--home-before takes two cards, as in AS,2H, not {quote(text)}")
        pairs.append((cards(text)[0], cards(text)[1]))
    return Constraints(cards(" ".join(never_in_cell or [])), pairs, max_cell_moves)


def require_one_standard_input(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")
