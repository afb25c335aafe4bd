"""The command `verify`."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from fewmoves import _api
from fewmoves._cli import options as o
from fewmoves._cli import verdicts
from fewmoves._cli.output import Exit
from fewmoves._cli.solving import run_with_progress
from fewmoves._solutions import board_of, solutions_for
from fewmoves.cards.board import Board
from fewmoves.cards.boards import (
    board_from_text,
    deal_board,
)
from fewmoves.cards.constraints import resolve
from fewmoves.cards.errors import InputError
from fewmoves.cards.result import Result
from fewmoves.cards.rules import Rules, make_rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.cards.solutions.reading import read_solutions
from fewmoves.cards.solutions.written import Written
from fewmoves.cards.text import MOST_SOLUTION_BYTES, naming, read_text
from fewmoves.planner.limits import Limits
from fewmoves.verify.verdict import Conventions, judge


def verify(
    source: Annotated[
        str,
        Argument(
            metavar="BOARD",
            help="A board; or several deals (1-100); or, alone, a file of numbered solutions.",
        ),
    ],
    solution: Annotated[str | None, Argument(metavar="SOLUTION", help=o.SOLUTION_HELP)] = None,
    gap: Annotated[bool, Option("--gap", help="Also say how far above the optimum it is.")] = False,
    steps: Annotated[
        bool, Option("--steps", help="List the moves, with runs and autoplay written out.")
    ] = False,
    decks: Annotated[
        bool, Option("--decks", help="BOARD is a file of deck lines, one for each solution.")
    ] = False,
    as_json: o.Json = False,
    game: o.Game = "freecell",
    cells: o.Cells = None,
    suits: o.Suits = None,
    metric: o.MetricOption = "cards",
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    state_limit: o.StateLimit = None,
    jobs: o.Jobs = 1,
    never_in_cell: o.NeverInCell = None,
    home_before: o.HomeBefore = None,
    max_cell_moves: o.MaxCellMoves = None,
    board_format: o.BoardFormat = "auto",
    solution_format: o.SolutionFormat = "auto",
    autoplay: o.Autoplay = "auto",
    empty_column: o.EmptyColumn = "auto",
) -> None:
    """Replay anyone's solution, or a file of many."""
    o.require_one_standard_input(source, solution)
    rules = make_rules(game, cells=cells, suits=suits)
    conventions = Conventions(autoplay, empty_column)
    constraints = o.make_constraints(never_in_cell, home_before, max_cell_moves)
    Limits(time_limit, memory_limit, state_limit, jobs)
    is_list = decks or _names_several_deals(source)
    board = None
    if solution is not None and not is_list:
        board = o.load_board(source, game, cells, suits, board_format)
    text = read_text(solution or source, MOST_SOLUTION_BYTES)
    graded = []
    with naming(solution or source):
        if board:
            pairs = [(board, written) for written in solutions_for(board, text, solution_format)]
        else:
            pairs = list(_many(text, rules, solution_format, source if solution else None))
        for its_board, written in pairs:
            verdict = judge(
                its_board, written, metric, conventions, resolve(constraints, its_board)
            )
            graded.append(verdicts.Graded(its_board, verdict))
    solve = partial(
        _api.solve,
        metric=metric,
        constraints=constraints,
        time_limit_s=time_limit,
        memory_limit_mb=memory_limit,
        state_limit=state_limit,
        jobs=jobs,
    )
    is_interrupted = gap and not _add_optima(graded, solve)
    if len(graded) == 1 and not is_list:
        verdicts.print_one(graded[0], as_json, steps)
    else:
        verdicts.print_many(graded, as_json)
    if is_interrupted:
        raise typer.Exit(Exit.INTERRUPTED)
    # In a file of many, a deal that the solver gave up on is counted but is no fault.
    excused = ("won",) if len(graded) == 1 else ("won", "no_solution")
    raise typer.Exit(Exit.NOT_VALID * any(item.verdict.outcome not in excused for item in graded))


def _names_several_deals(source: str) -> bool:
    """A file's name and a number with thousands separators each name one board."""
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))


def _add_optima(graded: list[verdicts.Graded], solve: Callable[..., Result]) -> bool:
    """False if Ctrl-C cut it short."""
    for item in graded:
        start_from = item.verdict.moves if item.verdict.valid else None
        item.result = run_with_progress(partial(solve, item.board, start_from=start_from))
        if item.result.stop_reason == "interrupted":
            return False
    return True


def _many(text: str, rules: Rules, name: str, deals: str | None) -> Iterator[tuple[Board, Written]]:
    """Solutions with no deal number go with the listed deals, in order."""
    from fewmoves._batch.deal_lists import key_of_text, read_deal_list

    cards = len(deal_board(rules, DealNumber(1)).cards_in_play())
    found = list(read_solutions(text, rules, cards, name, one_a_line=deals is not None))
    if deals is None:
        yield from ((board_of(written, rules), written) for written in found)
        return
    listed = read_deal_list(deals, rules, keep_order=True)
    if all(written.deal is not None for written in found):
        chosen = [w for w in found if key_of_text(rules, str(w.deal)) in listed]
        if not chosen:
            raise InputError("none of its solutions is for one of these deals")
        yield from ((board_of(written, rules), written) for written in chosen)
        return
    if len(found) != len(listed):
        raise InputError(
            f"{len(found)} solutions for {len(listed)} deals; "
            "start each line with its deal's number and a colon"
        )
    for deal, written in zip(listed, found, strict=True):
        yield board_from_text(str(deal), rules), written
