"""The published table of Microsoft deals. Only grading reads it, and never a solver."""

import lzma
from functools import cache
from pathlib import Path

from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, InternalError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem, status_of
from fewmoves.cards.rules import make_rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.planner.result import Result
from fewmoves.verify.replay import find_fault

LAST_PUBLISHED = 32_768


def published(number: int) -> Result:
    """The table's result for a Microsoft deal. Its plan is replayed, and its bound is our claim."""
    result = look_up(number)
    board = deal_board(make_rules(), DealNumber(number))
    if result.moves and (fault := find_fault(Problem(board), parse_moves(result.moves))):
        raise InternalError(f"the table's plan for deal {number} fails: {fault}")
    return result


def look_up(number: int) -> Result:
    if type(number) is not int or not 1 <= number <= LAST_PUBLISHED:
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
        metric="cards",
        proved_by="table",
        stop_reason="proved",
        seconds=0.0,
        states=0,
    )


@cache
def _lines() -> list[str]:
    """The header, and then the deals in order."""
    packed = Path(__file__).with_name(f"microsoft-{LAST_PUBLISHED}.tsv.xz").read_bytes()
    return lzma.decompress(packed).decode().split("\n")
