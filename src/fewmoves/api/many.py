"""Solving many boards at once, on threads."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from fewmoves.api.boards import parse_board
from fewmoves.api.problems import BoardLike, Deals, as_deal_list
from fewmoves.api.solving import answer
from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError, errors_at
from fewmoves.cards.rules import make_rules
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.lines import MAX_LINE_LENGTH, stream_lines
from fewmoves.formats.text import source_name
from fewmoves.options import RulesOptions, SolveManyOptions
from fewmoves.planner.parallel import run_on_threads, without_blocking
from fewmoves.planner.result import Result
from fewmoves.request import Request
from fewmoves.stopping import StopToken

# `#617` is a deal, and not a comment.
_BLANK_OR_COMMENT = re.compile(r"[\s,;\ufeff\x1a]*(?:(?:#(?!\d)|//).*)?")
_read_deck = partial(parse_board, format="line")


@checks_arguments
def deal_many(deals: Deals, **options: Unpack[RulesOptions]) -> Iterator[Board]:
    """Deals many boards, each only when it is needed.

    Args:
        deals: Deal numbers; or text such as "1-100" or "1,5,10-20"; or a file with a deck or a
            number on each line.

    Returns:
        An iterator of the boards, in order.

    Raises:
        InputError: The deals or the rules are not valid.
    """
    rules = make_rules(**options)
    keys = read_deal_list(as_deal_list(deals), rules, keep_order=True)
    return (board_from_text(str(key), rules) for key in keys)


@checks_arguments
def solve_many(
    boards: Deals | Iterable[BoardLike], **options: Unpack[SolveManyOptions]
) -> Generator[Result, None, None]:
    """Solves many boards on threads, and draws them only as it needs them.

    The boards that are solved at once share the memory limit. The other limits hold for each.

    Args:
        boards: Boards, or numbers of FreeCell deals; or text such as "1-100"; or the `Path` of a
            file with a deck or a number on each line.

    Returns:
        An iterator of a `Result` for each board, in order. Closing it stops the work.

    Raises:
        InputError: An option is not valid; or, in its turn, a board is not.
    """
    solve_one, jobs = _solver_for_each_job(options)
    if isinstance(boards, str | os.PathLike):
        boards = deal_many(boards)
    return run_on_threads(solve_one, boards, jobs)


@checks_arguments
def solve_lines(
    path: FilePath, read: Callable[[str], Board] = _read_deck, **options: Unpack[SolveManyOptions]
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    """Solves a board on each line of a file, and gives each answer as soon as it is known.

    Args:
        path: The file, or "-" for standard input. Blank lines and comments are skipped.
        read: Makes a board of a line. By default a line is a deck in dealing order, or a number.

    Returns:
        An iterator of each line's board and `Result`, in order. A bad line gives its `InputError`.

    Raises:
        InputError: An option is not valid, or the file cannot be read.
    """
    solve_one, jobs = _solver_for_each_job(options)

    def answer_line(line: tuple[int, str], stop: StopToken) -> tuple[Board, Result] | InputError:
        number, text = line
        try:
            with errors_at(source=source_name(path), line=number):
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(f"a line has at most {MAX_LINE_LENGTH} characters")
                board = read(text)
                return board, solve_one(board, stop)
        except InputError as error:
            return error

    lines = (line for line in stream_lines(path) if not _BLANK_OR_COMMENT.fullmatch(line[1]))
    return run_on_threads(answer_line, without_blocking(lines), jobs)


def _solver_for_each_job(
    options: SolveManyOptions,
) -> tuple[Callable[[BoardLike, StopToken], Result], int]:
    """Returns the function that solves one of the boards, and how many are solved at once."""
    request = Request.of(options)
    each = replace(request, limits=request.limits.for_each_job())
    return partial(answer, each, options), request.limits.jobs
