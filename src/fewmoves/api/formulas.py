"""Formulas for outside solvers, and their models read back."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from fewmoves.api.boards import as_problem
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric, check_choice
from fewmoves.choices import FormulaFormat
from fewmoves.encode import export
from fewmoves.encode.recipe import why_not_encodable
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.formats.models import read_model
from fewmoves.formats.text import text_of
from fewmoves.verify.replay import find_fault

MAX_HORIZON = 300


@dataclass(frozen=True)
class Decoded:
    """The plan in a model, if it passed the verifier, and else the reason why not."""

    valid: bool
    moves: tuple[str, ...] = ()
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves decode --json` prints."""
        return {"valid": self.valid, "moves": list(self.moves), "reason": self.reason}


def encode_formula(
    board: Board | int,
    horizon: int,
    *,
    format: FormulaFormat = "dimacs",
    metric: Metric = "cards",
    constraints: Constraints | None = None,
) -> Iterator[str]:
    """The lines of a formula that says: a plan of at most `horizon` moves exists."""
    problem = _encodable(as_problem(board, metric, constraints), horizon)
    check_choice("format", format, get_args(FormulaFormat))
    comments = [
        f"fewmoves, {problem.board.rules.game}: is there a plan of at most {horizon} moves?",
        *(f"  {line}" for line in board_to_text(problem.board).splitlines()),
    ]
    return export.export_lines(problem, horizon, format, comments)


def decode_model(
    board: Board | int,
    horizon: int,
    model: str | os.PathLike[str],
    *,
    constraints: Constraints | None = None,
) -> Decoded:
    """`model` is a solver's output for `encode_formula` with the same arguments, or its `Path`."""
    problem = _encodable(as_problem(board, "cards", constraints), horizon)
    with text_of(model) as text:
        plan = export.decode_model(problem, horizon, read_model(text))
    if fault := find_fault(problem, plan):
        return Decoded(valid=False, reason=str(fault))
    return Decoded(valid=True, moves=tuple(map(str, plan)))


def _encodable(problem: Problem, horizon: int) -> Problem:
    if reason := why_not_encodable(problem):
        raise InputError(reason)
    if not 0 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be 0 to {MAX_HORIZON}, not {horizon}")
    return problem
