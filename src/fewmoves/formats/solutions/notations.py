"""The notations of solutions: the problems that each takes, its reader and its writer.

The table names its functions, as `module:function` in this folder, and imports each on first use.
So a command that only writes moves, or prints its help, loads no reader.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.errors import Remedy, check_choice
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric


class Notation(NamedTuple):
    """One way to write a solution down.

    Attributes:
        kinds: The problems that it takes.
        reader: Makes a `Written` of an entry's `Body` and its board.
        writer: Makes the text of a list of `Played` and its rules. None if we only read it.
        is_short: A move is one short word, so a solution fits on a line. The reader then takes
            `Words`, and the notation is recognised by their letters.
        fits_a_line: A solution does so too, though the reader takes a `Body`.
        text_test: Recognises the notation by the whole text. These are tried first, in order.
        line_test: Recognises it by one line.
        reasons: Why it takes no other problems, by trait.
        automatic_moves: Whether the writer lists the moves that autoplay makes.
    """

    kinds: list[scopes.Kind]
    reader: str
    writer: str | None = None
    is_short: bool = False
    fits_a_line: bool = False
    text_test: str | None = None
    line_test: str | None = None
    reasons: Mapping[str, str] = {}
    automatic_moves: Literal["always", "never", "if counted"] = "always"


NOTATIONS: Mapping[str, Notation] = {
    "steps": Notation(
        scopes.EVERY_GAME,
        "spelled_out:read_steps",
        "writing:write_steps",
        line_test="spelled_out:STEP.fullmatch",
        automatic_moves="if counted",
    ),
    "golf": Notation(
        scopes.EVERY_GAME,
        "short:read_golf",
        "writing:write_golf",
        is_short=True,
        automatic_moves="if counted",
    ),
    # It is for typing into a program, which makes the automatic moves itself.
    "standard": Notation(
        scopes.OPEN_GAMES + scopes.SIMON_GAMES,
        "short:read_standard",
        "writing:write_standard",
        is_short=True,
        automatic_moves="never",
    ),
    "macroxue": Notation(scopes.OPEN_GAMES, "short:read_macroxue", is_short=True),
    "pirorikinn39": Notation(scopes.OPEN_GAMES, "short:read_pirorikinn39", is_short=True),
    "dbm": Notation(scopes.OPEN_GAMES, "fc_solve:read_dbm", text_test="fc_solve:is_dbm"),
    "fc-solve": Notation(
        scopes.OPEN_GAMES + scopes.HOLE_GAMES + scopes.SIMON_GAMES,
        "fc_solve:read",
        "writing:write_fc_solve",
        text_test="fc_solve:is_fc_solve",
    ),
    "golf-pairs": Notation(
        scopes.NARROW_GAMES,
        "golf_pairs:read",
        text_test="golf_pairs:OPENING.search",
        reasons={"columns": "its numbers from 8 on are cells and foundations"},
    ),
    "pddl": Notation(
        scopes.PDDL_GAMES,
        "pddl_plans:read_plan",
        "pddl_plans:write_plan",
        line_test="pddl_plans:actions_in",
        reasons=scopes.WHY_NOT_PDDL,
    ),
    "patsolve": Notation(
        scopes.OPEN_GAMES, "spelled_out:read_patsolve", line_test="spelled_out:PATSOLVE.fullmatch"
    ),
    "hart": Notation(
        scopes.NARROW_GAMES,
        "spelled_out:read_hart",
        line_test="spelled_out:HART.fullmatch",
        reasons={"columns": "it has one character for a place"},
    ),
    "cards": Notation(scopes.HOLE_GAMES, "spelled_out:read_cards"),
    "minimal-klondike": Notation(
        scopes.KLONDIKE_GAMES,
        "klondike:read_minimal",
        "klondike:write_minimal",
        fits_a_line=True,
        text_test="klondike:MINIMAL_RESULT.search",
    ),
    "klondike-solver": Notation(
        scopes.KLONDIKE_GAMES,
        "klondike:read_solver",
        "klondike:write_solver",
        fits_a_line=True,
        text_test="klondike:is_solver_output",
    ),
}
SCOPES = {
    name: scopes.Scope(f"the {name} notation", *notation.kinds, **notation.reasons)
    for name, notation in NOTATIONS.items()
}
OUTPUT_FORMATS = tuple(name for name, notation in NOTATIONS.items() if notation.writer)


@cache
def load(function: str) -> Callable[..., Any]:
    """Imports a function that the table names."""
    module, name = function.split(":")
    found: Callable[..., Any] = attrgetter(name)(import_module(f"{__package__}.{module}"))
    return found


def require_writer(name: str, board: Board, metric: Metric = "cards") -> str:
    """Returns the notation's writer, or says why it cannot write this board's moves."""
    writer = NOTATIONS[check_choice("format", name, OUTPUT_FORMATS)].writer
    problem = Problem(board, metric)
    others = tuple(other for other in OUTPUT_FORMATS if SCOPES[other].takes(problem))
    SCOPES[name].require(problem, Remedy("format", others))
    assert writer
    return writer
