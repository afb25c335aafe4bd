"""Formulas for outside solvers, and their models read back."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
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
from fewmoves.files import COMPRESSIONS, FilePath, replacing_text
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.formats.models import read_model
from fewmoves.formats.text import text_of
from fewmoves.formats.words import plural
from fewmoves.verify.replay import find_fault

MAX_HORIZON = 300
_FORMAT_OF_SUFFIX: Mapping[str, FormulaFormat] = {
    ".wcnf": "wcnf",
    ".pbtxt": "cpsat",
    ".textproto": "cpsat",
    ".txtpb": "cpsat",
}


@dataclass(frozen=True)
class Decoded:
    """What an outside solver's answer says.

    Attributes:
        valid: Whether it holds a plan that passed the verifier.
        moves: That plan.
        reason: Why there is no such plan, if there is none.
        unsatisfiable: Whether the solver says that no plan fits the horizon. That is not checked.
    """

    valid: bool
    moves: tuple[str, ...] = ()
    reason: str | None = None
    unsatisfiable: bool = False

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves decode --json` prints."""
        return asdict(self) | {"moves": list(self.moves)}


def encode_formula(
    board: Board | int,
    horizon: int,
    *,
    format: FormulaFormat = "dimacs",
    metric: Metric = "cards",
    constraints: Constraints | None = None,
) -> Iterator[str]:
    """Makes the formula that says: a plan of at most `horizon` moves exists.

    Args:
        board: A board, or the number of a FreeCell deal.
        horizon: The most moves that a plan may have, from 0 to 300.
        format: "dimacs"; "wcnf" or "wcnf-2022" for MaxSAT; or "cpsat", a text protocol buffer.
        metric: How moves are counted. The FreeCell family's formula has only "cards".
        constraints: Side constraints that the plan must keep.

    Returns:
        The formula's lines, each with its line break.

    Raises:
        InputError: An argument is not valid, or the problem has no formula.
    """
    problem = _encodable(as_problem(board, metric, constraints), horizon)
    check_choice("format", format, get_args(FormulaFormat))
    comments = [
        f"fewmoves, {problem.board.rules.game}: is there a plan of at most {horizon} moves?",
        *(f"  {line}" for line in board_to_text(problem.board).splitlines()),
    ]
    return export.export_lines(problem, horizon, format, comments)


def write_formula(
    path: FilePath,
    board: Board | int,
    horizon: int,
    *,
    format: FormulaFormat | None = None,
    metric: Metric = "cards",
    constraints: Constraints | None = None,
) -> None:
    """Writes the formula of `encode_formula` to a file.

    Args:
        path: The file. If its name ends in .xz, .gz or .bz2, it is compressed.
        board: A board, or the number of a FreeCell deal.
        horizon: The most moves that a plan may have.
        format: As for `encode_formula`. By default "wcnf" for a .wcnf file, "cpsat" for .pbtxt,
            .pb.txt, .textproto or .txtpb, and else "dimacs".
        metric: As for `encode_formula`. So is `constraints`.

    Raises:
        InputError: As for `encode_formula`; `OutputError` if the file cannot be written.
    """
    name = Path(Path(path).name.lower().replace(".pb.txt", ".pbtxt"))
    suffix = Path(name.stem).suffix if name.suffix in COMPRESSIONS else name.suffix
    format = format or _FORMAT_OF_SUFFIX.get(suffix, "dimacs")
    lines = encode_formula(board, horizon, format=format, metric=metric, constraints=constraints)
    with replacing_text(Path(path)) as file:
        file.writelines(lines)


def decode_model(
    board: Board | int,
    horizon: int,
    model: str | os.PathLike[str],
    *,
    constraints: Constraints | None = None,
) -> Decoded:
    """Reads a SAT or MaxSAT solver's answer to the formula of `encode_formula`.

    Args:
        board: The board that the formula was made for. So too `horizon` and `constraints`.
        model: The solver's output, or the `Path` of a file that holds it.

    Returns:
        The plan, replayed by the verifier; or the solver's word that there is none.

    Raises:
        InputError: The output holds no answer, or a model of another formula.
    """
    problem = _encodable(as_problem(board, "cards", constraints), horizon)
    with text_of(model) as text:
        true_literals = read_model(text)
        if true_literals is None:
            reason = f"the solver says that no plan has {plural(horizon, 'move')} or fewer"
            return Decoded(valid=False, reason=reason, unsatisfiable=True)
        plan = export.decode_model(problem, horizon, true_literals)
    if fault := find_fault(problem, plan):
        return Decoded(valid=False, reason=str(fault))
    return Decoded(valid=True, moves=tuple(map(str, plan)))


def _encodable(problem: Problem, horizon: int) -> Problem:
    if reason := why_not_encodable(problem):
        raise InputError(reason)
    if not 0 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be 0 to {MAX_HORIZON}, not {horizon}")
    return problem
