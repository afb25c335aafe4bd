"""`solve --each`: a board on each line in, and a result on each line out."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import fewmoves
from fewmoves import InputError
from fewmoves.cli.output import Exit, print_json, tell
from fewmoves.cli.results import record_of

if TYPE_CHECKING:
    from fewmoves import Board, Result

LINE_FORMATS = ("steps", "golf", "standard")


def print_each(
    answers: Iterable[tuple[Board, Result] | InputError], notation: str, as_json: bool
) -> Exit:
    has_errors = has_stops = False
    for answer in answers:
        if isinstance(answer, InputError):
            has_errors = True
            tell(str(answer))
            print_json({"error": str(answer)}) if as_json else print("error")
        else:
            has_stops |= answer[1].stop_reason not in ("proved", "fast")
            print_json(record_of(*answer)) if as_json else print(_line(*answer, notation))
        sys.stdout.flush()
    return Exit.BAD_INPUT if has_errors else Exit.LIMIT if has_stops else Exit.DONE


def _line(board: Board, result: Result, notation: str) -> str:
    if result.upper_bound is None:
        return result.status
    if notation == "standard":
        return " ".join(fewmoves.format_solution(board, result.moves, notation).split())
    return " ".join(result.moves)
