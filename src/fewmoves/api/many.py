"""Solving many boards at once, on threads."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from fewmoves.api.boards import parse_board
from fewmoves.api.problems import BoardLike, Deals, as_deal_list
from fewmoves.api.solving import GivenSolution, Request, make_strategy
from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError, errors_at
from fewmoves.cards.rules import Autoplay, Metric, make_rules
from fewmoves.choices import EngineName
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.lines import MAX_LINE_LENGTH, stream_lines
from fewmoves.formats.text import source_name
from fewmoves.limits import Limits, usable_cores
from fewmoves.planner.parallel import run_on_threads, without_blocking
from fewmoves.planner.result import OnProgress, Result
from fewmoves.stopping import StopToken

if TYPE_CHECKING:
    from fewmoves.planner.model import Require

# `#617` is a deal, and not a comment.
_BLANK_OR_COMMENT = re.compile(r"[\s,;\ufeff\x1a]*(?:(?:#(?!\d)|//).*)?")
_read_deck = partial(parse_board, format="line")


@checks_arguments
def deal_many(
    deals: Deals,
    *,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
) -> Iterator[Board]:
    """Deals many boards, each only when it is needed.

    Args:
        deals: Deal numbers; or text such as "1-100" or "1,5,10-20"; or a file with a deck or a
            number on each line.
        game: As for `deal`. So are `cells`, `suits`, `ranks` and `columns`.

    Returns:
        An iterator of the boards, in order.

    Raises:
        InputError: The deals or the rules are not valid.
    """
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    keys = read_deal_list(as_deal_list(deals), rules, keep_order=True)
    return (board_from_text(str(key), rules) for key in keys)


@checks_arguments
def solve_many(
    boards: Deals | Iterable[BoardLike], **options: Any
) -> Generator[Result, None, None]:
    """Solves many boards on threads, and draws them only as it needs them.

    Args:
        boards: Boards, or numbers of FreeCell deals; or text such as "1-100"; or the `Path` of a
            file with a deck or a number on each line.
        **options: The keywords of `solve`, except `certificate`. `jobs` boards, by default one a
            core, are solved at once and share the memory limit. The other limits hold for each.

    Returns:
        An iterator of a `Result` for each board, in order. Closing it stops the work.

    Raises:
        InputError: An option is not valid; or, in its turn, a board is not.
    """
    request, jobs = _request_for_each_job(**options)
    if isinstance(boards, str | os.PathLike):
        boards = deal_many(boards)
    return run_on_threads(request.run, boards, jobs)


@checks_arguments
def solve_lines(
    path: FilePath, read: Callable[[str], Board] = _read_deck, **options: Any
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    """Solves a board on each line of a file, and gives each answer as soon as it is known.

    Args:
        path: The file, or "-" for standard input. Blank lines and comments are skipped.
        read: Makes a board of a line. By default a line is a deck in dealing order, or a number.
        **options: As for `solve_many`.

    Returns:
        An iterator of each line's board and `Result`, in order. A bad line gives its `InputError`.

    Raises:
        InputError: An option is not valid, or the file cannot be read.
    """
    request, jobs = _request_for_each_job(**options)

    def answer(line: tuple[int, str], stop: StopToken) -> tuple[Board, Result] | InputError:
        number, text = line
        try:
            with errors_at(source=source_name(path), line=number):
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(f"a line has at most {MAX_LINE_LENGTH} characters")
                board = read(text)
                return board, request.run(board, stop)
        except InputError as error:
            return error

    lines = (line for line in stream_lines(path) if not _BLANK_OR_COMMENT.fullmatch(line[1]))
    return run_on_threads(answer, without_blocking(lines), jobs)


@checks_arguments
def _request_for_each_job(
    *,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    engine: EngineName = "auto",
    fast: bool = False,
    audit: bool = False,
    start_from: GivenSolution = None,
    constraints: Constraints | None = None,
    require: "Require | None" = None,
    solver: str | Sequence[str] | None = None,
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[Request, int]:
    """Returns the request for each of the boards that are solved at once, and their number."""
    if certificate is not None:
        raise InputError("a certificate is for one board; give them one at a time")
    strategy = make_strategy("good_plan" if fast else "optimum", engine, audit, require, solver)
    jobs = usable_cores() if jobs is None else jobs
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs).for_each_job()
    return Request(
        strategy, limits, metric, autoplay, constraints, start_from, None, on_progress
    ), jobs
