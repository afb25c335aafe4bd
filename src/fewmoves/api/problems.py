"""Dealing a board, and turning the kinds of value that stand for boards into problems."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, TypeAlias, Unpack

from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints, check_constraints
from fewmoves.cards.deals import deal_board, with_deal_name
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GAMES, Metric, Rules, choose_autoplay, make_rules
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_numbers import find_deal, is_deal_number
from fewmoves.options import RulesOptions
from fewmoves.paths import InputPath

# A board, the number of a FreeCell deal, or a file that holds a FreeCell board.
BoardLike: TypeAlias = Board | int | str | os.PathLike[str]
# Deal numbers; text such as "1-100"; or a file with a deck or a number on each line.
Deals: TypeAlias = InputPath | Iterable[int | str]

# Microsoft's later versions of FreeCell have this many deals.
_LAST_RANDOM_DEAL = 1_000_000


@checks_arguments
def games() -> dict[str, dict[str, Any]]:
    """Lists the games.

    Returns:
        Each game's rules, by its name, as `fewmoves games --json` prints them.
    """
    return {
        game: asdict(rules) | {"dealt_cells": list(rules.dealt_cells)}
        for game, rules in GAMES.items()
    }


@checks_arguments
def deal(number: int | str, **options: Unpack[RulesOptions]) -> Board:
    """Deals a board by its number.

    Args:
        number: The deal's number. "ms617" and "pysol617" also name the numbering, which is
            otherwise the game's own: Microsoft's for FreeCell, and PySolFC's for most others.
            "random" picks one of the first million.

    Returns:
        The board before any move.

    Raises:
        InputError: The number or the rules are not valid.
    """
    rules = make_rules(**options)
    if number == "random":
        number = 1 + int.from_bytes(os.urandom(8)) % _LAST_RANDOM_DEAL
    found = find_deal(rules, str(number))
    if found is None:
        raise InputError(f"{quote(str(number))} is not a deal number")
    return deal_board(rules, found)


@checks_arguments
def identify(board: BoardLike) -> Board:
    """Finds which of Microsoft's first million deals a board is.

    Args:
        board: Any board.

    Returns:
        The board, with that deal as its `name`. A board that is no such deal, or has a name
        already, is returned as it is.
    """
    return with_deal_name(as_board(board))


@checks_arguments
def as_board(board: BoardLike) -> Board:
    """Returns the board itself, or the FreeCell board that the number or the file stands for."""
    if isinstance(board, os.PathLike):
        # Only a board that is read pays for loading the readers.
        from fewmoves.formats.boards.reading import board_from_file

        return board_from_file(board, make_rules())
    return board if isinstance(board, Board) else deal(board)


def as_problem(
    board: BoardLike,
    metric: Metric,
    constraints: Constraints | None,
    autoplay: str | None = "none",
) -> Problem:
    """Checks the keywords that state a problem. An autoplay of None is the metric's own."""
    board = as_board(board)
    checked = check_constraints(constraints, board, parse_card)
    return Problem(board, metric, checked, choose_autoplay(autoplay, metric))


def rules_of(options: Mapping[str, Any]) -> tuple[Rules, dict[str, Any]]:
    """Returns the rules, and the options of theirs that the user gave. No text may change those."""
    named = {name: options[name] for name in RulesOptions.__annotations__}
    given = {name: value for name, value in named.items() if value is not None}
    rules = make_rules(**given)
    return rules, {name: getattr(rules, name) for name in given}


def as_deal_list(deals: Deals) -> str:
    """Returns the deals as the command line takes them: as a list, or the name of a file."""
    if isinstance(deals, os.PathLike):
        # A file named 1-5 is no range.
        name = os.fspath(deals)
        return name if name == "-" else os.path.join(os.curdir, name)
    if isinstance(deals, str):
        return deals
    numbers = [str(item) for item in deals]
    if wrong := next((number for number in numbers if not is_deal_number(number)), None):
        raise InputError(f"`deals` must hold deal numbers, not {quote(wrong)}")
    if not numbers:
        raise InputError("`deals` is empty")
    return ",".join(numbers)
