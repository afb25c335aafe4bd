"""Solving many boards in one process."""

import re
from collections.abc import Callable, Generator, Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

from fewmoves.api.boards import parse_board
from fewmoves.api.solving import solve
from fewmoves.batch.pool import Heed, in_order, without_blocking
from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError
from fewmoves.files import FilePath
from fewmoves.formats.lines import MAX_LINE_LENGTH, stream_lines
from fewmoves.formats.text import source_name
from fewmoves.limits import Limits, usable_cores
from fewmoves.planner.result import OnProgress, Result

# `#617` is a deal, and no comment.
_PASSED_OVER = re.compile(r"[\s,;\ufeff\x1a]*(?:(?:#(?!\d)|//).*)?")
_read_deck = partial(parse_board, format="golf")


def solve_many(boards: Iterable[Board | int], **options: Any) -> Generator[Result, None, None]:
    """Yields a `Result` for each board, in order, and draws the boards only as it needs them.

    It takes `solve`'s keywords. `jobs` boards, by default one a core, are solved at once and share
    the memory limit; the other limits hold for each.
    """
    jobs, solve_one = solver_for_each_job(**options)
    # In a tuple, since `in_order` takes None to mean that no item has come yet.
    return in_order(lambda item, heed: solve_one(item[0], heed), zip(boards), jobs)


def solve_lines(
    path: FilePath, read: Callable[[str], Board] = _read_deck, **options: Any
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    """As `solve_many`, for a file with a board on each line, or `-` for standard input.

    By default a line is a deck in dealing order, or a deal's number. Each answer comes as soon as
    it is known. A bad line yields its error, in its place. Blank lines and comments are skipped.
    """
    jobs, solve_one = solver_for_each_job(**options)

    def answer(line: tuple[int, str], heed: Heed) -> tuple[Board, Result] | InputError:
        number, text = line
        try:
            if len(text) > MAX_LINE_LENGTH:
                raise InputError(f"a line has at most {MAX_LINE_LENGTH} characters")
            board = read(text)
            return board, solve_one(board, heed)
        except InputError as error:
            reason = re.sub(r"\bline 1(, |: )", "", str(error))
            return InputError(f"{source_name(path)}, line {number}: {reason}")

    lines = (line for line in stream_lines(path) if not _PASSED_OVER.fullmatch(line[1]))
    return in_order(answer, without_blocking(lines), jobs)


def solver_for_each_job(
    *,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> tuple[int, Callable[..., Result]]:
    """The number of jobs, and `solve` for one of them, which takes a board and a `Heed`."""
    limits = Limits(
        time_limit_s, memory_limit_mb, state_limit, usable_cores() if jobs is None else jobs
    )
    if options.get("certificate") is not None:
        raise InputError("a certificate is for one board; give them one at a time")
    options |= asdict(limits.for_each_job())

    def solve_one(board: Board | int, heed: Heed, **more: Any) -> Result:
        def report(result: Result) -> None:
            heed(result)
            if on_progress:
                on_progress(result)

        return solve(board, on_progress=report, **options, **more)

    return limits.jobs, solve_one
