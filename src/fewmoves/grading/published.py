"""The published table of Microsoft deals. Only grading reads it, and never a solver."""

import lzma
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board, fresh_order
from fewmoves.cards.errors import InputError, InternalError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem, status_of
from fewmoves.cards.rules import make_rules
from fewmoves.cards.shuffles import DealNumber, microsoft_number
from fewmoves.planner.fewest_cells import Decision
from fewmoves.planner.result import Result
from fewmoves.verify.replay import find_fault

LAST_PUBLISHED = 32_768
_FREECELL = make_rules()


@checks_arguments
def published(number: int) -> Decision:
    """Looks a Microsoft deal up in the published table.

    Args:
        number: The deal, from 1 to 32,768.

    Returns:
        Its `Result`, with `proved_by` "table", and its `fewest_cells`. The plan is replayed, but
        the bound and the number of cells are not proved again.

    Raises:
        InputError: The table has no such deal.
    """
    result = _look_up(number)
    if result.moves and (fault := find_fault(Problem(_deal(number)), parse_moves(result.moves))):
        raise InternalError(f"the table's plan for deal {number} fails: {fault}")
    cells = int(_lines("-cells")[number].split("\t")[1])
    return Decision(**vars(result), cells_needed=(cells, cells))


def optimum_for(problem: Problem, plan: Sequence[Move] | None) -> Result | None:
    """Returns the table's result, if it has this very problem. A verified plan must not beat it."""
    is_plain = problem == Problem(problem.board) and problem.board.rules == _FREECELL
    number = _number_of(problem.board) if is_plain else None
    if number is None:
        return None
    result = _look_up(number)
    if plan is not None and len(plan) < (result.lower_bound or math.inf):
        raise InternalError(f"a plan of {len(plan)} moves refutes the table on deal {number}")
    return result


def _look_up(number: int) -> Result:
    if not 1 <= number <= LAST_PUBLISHED:
        raise InputError(f"the table has deals 1 to {LAST_PUBLISHED}, and not {number!r}")
    deal, status, bound, _, plan, *_ = _lines()[number].split("\t")
    assert int(deal) == number
    lower_bound, moves = int(bound) if bound else None, tuple(plan.split())
    length = len(moves) or None
    return Result(
        status=status_of(lower_bound, length, status == "unsolvable"),
        lower_bound=lower_bound,
        upper_bound=length,
        moves=moves,
        board=_deal(number),
        metric="cards",
        proved_by="table",
        stop_reason="proved",
        seconds=0.0,
        states=0,
    )


def _number_of(board: Board) -> int | None:
    """Finds the board's number: from its name if it has one, since tracing takes milliseconds."""
    last_word = board.name.rpartition(" ")[2]
    if last_word.isdecimal():
        number = int(last_word)
        return number if 1 <= number <= LAST_PUBLISHED and _deal(number) == board else None
    order = fresh_order(board)
    return microsoft_number(order, LAST_PUBLISHED) if order else None


def _deal(number: int) -> Board:
    return deal_board(_FREECELL, DealNumber(number))


@cache
def _lines(table: str = "") -> list[str]:
    """Returns a table's header, and then its rows in order of deal."""
    packed = Path(__file__).with_name(f"microsoft-{LAST_PUBLISHED}{table}.tsv.xz").read_bytes()
    return lzma.decompress(packed).decode().split("\n")
