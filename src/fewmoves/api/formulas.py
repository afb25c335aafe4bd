"""For users' own solvers and studies: formulas, their models read back, and distances."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Unpack, get_args

from fewmoves.api.problems import BoardLike, as_board, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards import scopes
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.drawing import changes_in_words
from fewmoves.cards.errors import InputError, check_choice, errors_at
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric
from fewmoves.encode import export
from fewmoves.encode.dimacs import is_cp_sat_response, read_cp_sat_response, read_model
from fewmoves.encode.games import families_of
from fewmoves.files import COMPRESSIONS, replacing_text
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.formats.text import read_text, source_name
from fewmoves.formats.words import plural
from fewmoves.limits import Limits, Meter
from fewmoves.options import (
    ConstraintsOption,
    EncodeOptions,
    FormulaFormat,
    FormulaOptions,
    MemoryOption,
)
from fewmoves.paths import OutputPath
from fewmoves.planner.distances import Distances
from fewmoves.planner.model import Model
from fewmoves.planner.reductions import check_families, reduction_names
from fewmoves.verify.replay import find_fault

MAX_HORIZON = 300
_MAX_ANSWER_BYTES = 256 << 20
_PLAIN_NOTE = (
    "The plain model: each plan is one model, so any clause over the named variables may be added.",
    "A fact at time t holds after t moves. One with no variable is false, except for the facts of",
    "the board at time 0, and for the cards that are home on it.",
)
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


@checks_arguments
def encode_formula(
    board: BoardLike,
    horizon: int,
    *,
    format: FormulaFormat = "dimacs",
    **options: Unpack[EncodeOptions],
) -> Iterator[str]:
    """Makes the formula that says: a plan of at most `horizon` moves exists.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        horizon: The most moves that a plan may have, from 0 to 300.
        format: "dimacs"; "wcnf" or "wcnf-2022" for MaxSAT; or "cpsat", a text protocol buffer.

    Returns:
        The formula's lines, each with its line break.

    Raises:
        InputError: An argument is not valid, or the problem has no formula.
    """
    plain = options["plain"]
    problem = encodable(board, horizon, options["metric"], options["constraints"], plain)
    without = families_left_out(problem, options)
    check_choice("format", format, get_args(FormulaFormat))
    # Only the drawing can show every arrangement of face-down cards.
    layout = "drawing" if problem.board.face_down else "fc-solve"
    rules = problem.board.rules
    draw = [f"draw {rules.draw}"] if rules.stock == "waste" else []
    game = ", ".join(dict.fromkeys([rules.game, *draw, *changes_in_words(rules)]))
    comments = [
        f"fewmoves, {game}: is there a plan of at most {horizon} moves?",
        *(f"  {line}" for line in board_to_text(problem.board, layout).splitlines()),
        *(_PLAIN_NOTE if plain else _normal_form_note(problem)),
        *([f"Written without {', '.join(sorted(without))}."] if without else []),
    ]
    mark = "#" if format == "cpsat" else "c"
    if plain:
        lines = Model(problem, horizon).lines(format)
    else:
        lines = export.export_lines(problem, horizon, format, without)
    return chain((f"{mark} {comment}\n" for comment in comments), lines)


def _normal_form_note(problem: Problem) -> Iterator[str]:
    if families_of(problem):
        yield "Only plans in a normal form satisfy this formula, so no clause may be added to it."
    if scopes.PLAIN_MODEL.takes(problem):
        yield "For that, export the plain model."


@checks_arguments
def build_model(board: BoardLike, horizon: int, **options: Unpack[ConstraintsOption]) -> Model:
    """Makes the plain model, to which any clause over its literals can be added.

    Args:
        board: A board of an open game, or the number of a FreeCell deal.
        horizon: The most moves that a plan may have, from 0 to 300.

    Returns:
        The model, with its `clauses` and a literal for each fact about each time.

    Raises:
        InputError: An argument is not valid, or the game has no plain model.
    """
    return Model(encodable(board, horizon, "cards", options["constraints"], True), horizon)


@checks_arguments
def distances(board: BoardLike, **options: Unpack[MemoryOption]) -> Distances:
    """Finds the exact distance to a win from every position that a small deck can reach.

    Args:
        board: A board of an open game. Four or five ranks are about the most that fit.

    Returns:
        A mapping from each position, as a `Board`, to its fewest single-card moves, or to None.

    Raises:
        InputError: The positions do not fit in memory, or the game is of another family.
    """
    return Distances(as_board(board), Meter(Limits(**options)))


@checks_arguments
def write_formula(
    path: OutputPath,
    board: BoardLike,
    horizon: int,
    *,
    format: FormulaFormat | None = None,
    **options: Unpack[EncodeOptions],
) -> None:
    """Writes the formula of `encode_formula` to a file.

    Args:
        path: The file. If its name ends in .xz, .gz or .bz2, it is compressed.
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        horizon: The most moves that a plan may have.
        format: "dimacs"; "wcnf" or "wcnf-2022" for MaxSAT; or "cpsat", a text protocol buffer. By
            default "wcnf" for a .wcnf file, "cpsat" for .pbtxt, .pb.txt, .textproto or .txtpb, and
            else "dimacs".

    Raises:
        InputError: As for `encode_formula`; `OutputError` if the file cannot be written.
    """
    name = Path(Path(path).name.lower().replace(".pb.txt", ".pbtxt"))
    suffix = Path(name.stem).suffix if name.suffix in COMPRESSIONS else name.suffix
    format = format or _FORMAT_OF_SUFFIX.get(suffix, "dimacs")
    lines = encode_formula(board, horizon, format=format, **options)
    with replacing_text(Path(path)) as file:
        file.writelines(lines)


@checks_arguments
def decode_model(
    board: BoardLike,
    horizon: int,
    model: str | os.PathLike[str],
    **options: Unpack[FormulaOptions],
) -> Decoded:
    """Reads a SAT, MaxSAT or CP-SAT solver's answer to the formula of `encode_formula`.

    Args:
        board: The board that the formula was made for. So too `horizon` and the options.
        model: The solver's output, or the `Path` of a file that holds it.

    Returns:
        The plan, replayed by the verifier; or the solver's word that there is none.

    Raises:
        InputError: The output holds no answer, or a model of another formula.
    """
    plain = options["plain"]
    problem = encodable(board, horizon, "cards", options["constraints"], plain)
    without = families_left_out(problem, options)
    text = model if isinstance(model, str) else read_text(model, _MAX_ANSWER_BYTES)
    is_cp_sat = is_cp_sat_response(text)
    with errors_at(source=None if isinstance(model, str) else source_name(model)):
        true_literals = read_cp_sat_response(text) if is_cp_sat else read_model(text)
        if true_literals is None:
            reason = f"the solver says that no plan has {plural(horizon, 'move')} or fewer"
            return Decoded(valid=False, reason=reason, unsatisfiable=True)
        if plain:
            return Decoded(valid=True, moves=Model(problem, horizon).decode(true_literals))
        plan = export.decode_model(problem, horizon, without, true_literals, is_cp_sat=is_cp_sat)
    if fault := find_fault(problem, plan):
        return Decoded(valid=False, reason=str(fault))
    return Decoded(valid=True, moves=tuple(move.spelt(problem.board.rules) for move in plan))


def families_left_out(problem: Problem, options: FormulaOptions) -> frozenset[str]:
    """Checks the option `without`, and returns its names."""
    without = reduction_names(options["without"])
    if without and options["plain"]:
        raise InputError("the plain model has no reductions to switch off")
    check_families(problem, without)
    return without


def encodable(
    board: BoardLike, horizon: int, metric: Metric, constraints: Constraints | None, is_plain: bool
) -> Problem:
    """Returns the problem, unless it has no such formula."""
    problem = as_problem(board, metric, constraints)
    (scopes.PLAIN_MODEL if is_plain else scopes.SOLVERS).require(problem)
    if not 0 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be 0 to {MAX_HORIZON}, not {horizon!r}")
    return problem
