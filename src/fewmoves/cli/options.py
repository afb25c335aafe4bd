"""The arguments and options that several commands share."""

import os
import re
from dataclasses import dataclass, replace
from typing import Annotated

from typer import Argument, Option

import fewmoves
from fewmoves import Board, Constraints, InputError
from fewmoves.choices import (
    AUTOPLAY_RULES,
    EMPTY_COLUMN_READINGS,
    GAMES,
    READ_FORMATS,
    SOLUTION_FORMATS,
    EngineName,
    Metric,
)
from fewmoves.cli.groups import Group
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.words import plural

_RULES, _LIMITS, _READING, _SIDE = "Rules", "Limits", "Reading", "Side constraints"


def one_of(*names: str) -> str:
    return ", ".join(names[:-1]) + f" or {names[-1]}."


SOLUTION_HELP = "A file in any known notation, or - for standard input."

Engine = Annotated[EngineName, Option(help="What proves the lower bound.")]
Fast = Annotated[bool, Option("--fast", help="Stop at a good solution, proved or not.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Jobs = Annotated[int, Option(metavar="N", help="Cores to use.", rich_help_panel=_LIMITS)]
MetricOption = Annotated[
    Metric, Option(help="With runs, a legal run moves as one.", rich_help_panel=_RULES)
]
BoardArgument = Annotated[
    str,
    Argument(
        metavar="BOARD", help="A deal number (617, pysol32001), a file, or - for standard input."
    ),
]
After = Annotated[
    str | None,
    Option(
        metavar="MOVES",
        help="Start from the position after these moves: a file, - or the moves themselves.",
    ),
]
BoardFormat = Annotated[str, Option(help=one_of(*READ_FORMATS), rich_help_panel=_READING)]


@dataclass(frozen=True)
class SizeOptions(Group):
    cells: Annotated[int | None, Option(help="Free cells, 0 to 10.", rich_help_panel=_RULES)] = None
    suits: Annotated[
        int | None, Option(help="Spider's suits: 1, 2 or 4.", rich_help_panel=_RULES)
    ] = None
    ranks: Annotated[
        int | None, Option(help="A smaller deck, with ranks up to this.", rich_help_panel=_RULES)
    ] = None
    columns: Annotated[
        int | None, Option(help="Another number of columns.", rich_help_panel=_RULES)
    ] = None


@dataclass(frozen=True)
class RulesOptions(SizeOptions):
    game: Annotated[str, Option(help=one_of(*GAMES), rich_help_panel=_RULES)] = "freecell"

    def load_board(self, source: str, board_format: str) -> Board:
        # A bare number is always a deal; a file of that name is ./617.
        is_file = source[:1].isalpha() and os.path.exists(source)
        if is_deal_number(source) and not is_file:
            return fewmoves.deal(source, **self.keywords())
        return fewmoves.read_board(source, format=board_format, **self.keywords())


@dataclass(frozen=True)
class LimitOptions(Group):
    time_limit_s: Annotated[
        float | None, Option("--time-limit", metavar="SECONDS", rich_help_panel=_LIMITS)
    ] = None
    memory_limit_mb: Annotated[
        float | None,
        Option(
            "--memory-limit",
            metavar="MB",
            help="By default, half of the free memory.",
            rich_help_panel=_LIMITS,
        ),
    ] = None


@dataclass(frozen=True)
class SearchLimitOptions(LimitOptions):
    state_limit: Annotated[
        int | None,
        Option(metavar="N", help="States that the searches may expand.", rich_help_panel=_LIMITS),
    ] = None


@dataclass(frozen=True)
class NotationOptions(Group):
    format: Annotated[
        str,
        Option(
            "--solution-format", help=one_of("auto", *SOLUTION_FORMATS), rich_help_panel=_READING
        ),
    ] = "auto"
    autoplay: Annotated[
        str,
        Option(
            help="The foundation moves that are left out: " + one_of("auto", *AUTOPLAY_RULES),
            rich_help_panel=_READING,
        ),
    ] = "auto"
    empty_column: Annotated[
        str,
        Option(
            help="How many cards go to an empty column: " + one_of("auto", *EMPTY_COLUMN_READINGS),
            rich_help_panel=_READING,
        ),
    ] = "auto"


@dataclass(frozen=True)
class ConstraintOptions(Group):
    never_in_cell: Annotated[
        list[str] | None,
        Option(metavar="CARD", help="This card may never enter a cell.", rich_help_panel=_SIDE),
    ] = None
    home_before: Annotated[
        list[str] | None,
        Option(metavar="CARD,CARD", help="The first must go home first.", rich_help_panel=_SIDE),
    ] = None
    max_cell_moves: Annotated[
        int | None, Option(metavar="N", help="A cap on moves into cells.", rich_help_panel=_SIDE)
    ] = None

    def constraints(self) -> Constraints:
        pairs = []
        for text in self.home_before or []:
            if len(cards := _card_names(text)) != 2:
                raise InputError(f"--home-before takes two cards, as in AS,2H, not {text!r:.40}")
            pairs.append((cards[0], cards[1]))
        barred = _card_names(" ".join(self.never_in_cell or []))
        return Constraints(barred, pairs, self.max_cell_moves)


def _card_names(text: str) -> list[str]:
    return re.findall(r"[^\s,:<]+", text)


@dataclass(frozen=True)
class FileName:
    """A path as it was typed. `Path` would turn the file `./-` into `-`, standard input."""

    typed: str

    def __fspath__(self) -> str:
        return self.typed


def position_after(board: Board, moves: str | None, notation: NotationOptions) -> Board:
    """The board that `--after` asks for."""
    if moves is None or not moves.strip():
        return board
    try:
        verdict = _read_moves(board, moves, notation)
    except InputError as error:
        raise InputError(f"--after: {error}") from None
    if verdict.outcome not in ("won", "unfinished"):
        raise InputError(f"--after: {verdict.reason}")
    name = board.name and f"{board.name} after {plural(verdict.moves_written, 'move')}"
    for move in verdict.moves:
        board = board.play(move, metric="runs")
    return replace(board, name=name)


def _read_moves(board: Board, moves: str, notation: NotationOptions) -> "fewmoves.Verdict":
    def read(solution: str | list[str] | FileName) -> "fewmoves.Verdict":
        return fewmoves.verify_solution(board, solution, metric="runs", **notation.keywords())

    # No notation has a slash or an extension, so such a word is a file even if it is missing.
    if moves == "-" or os.path.exists(moves) or re.fullmatch(r"\S*(/|\.[a-z])\S*", moves):
        return read(FileName(moves))
    # Moves that are spelt as a hint spells them imply nothing more, if they are legal so.
    literal = None if "\n" in moves else read(moves.split())
    return literal if literal and literal.outcome != "illegal" else read(moves)


def require_one_standard_input(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")
