"""The shapes of requests and replies. They follow from the Python functions and their records."""

from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

import fewmoves
from fewmoves.arguments import help_for, parameters_of, parts_of
from fewmoves.choices import READ_FORMATS
from fewmoves.options import CountingOptions, RulesOptions
from fewmoves.paths import PathRole

# The only keywords that a request can give. A new option stays out of reach until it is listed,
# and none that names a file, a command or a function may be.
ALLOWED = frozenset(
    {
        *("game", "cells", "suits", "ranks", "columns", "build", "fill", "run_moves"),
        *("aces_home", "draw", "take_back", "metric", "autoplay", "constraints"),
        *("time_limit_s", "memory_limit_mb", "state_limit", "jobs"),
        *("engine", "without", "fast", "audit", "start_from", "fewest_cells", "all"),
        *("format", "empty_column", "gap", "max_gap"),
    }
)
MAX_MOVES = 2000

Moves = Annotated[list[str], Field(max_length=MAX_MOVES)]
_STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
# These differ from Python's, where there may be no limit.
_HELP = {
    "time_limit_s": "The time limit, in seconds. The server's own is the default and the most.",
    "memory_limit_mb": "The memory limit, in MB. The server's own is the default and the most.",
    "jobs": "The cores to use, up to the server's limit, which is the default.",
    "start_from": "A winning solution, as the first upper bound: its text, or a list of moves.",
}


class SideConstraints(BaseModel):
    """Side constraints on a solution, in an open game. Cards are named as in "KS"."""

    model_config = _STRICT
    never_in_cell: Annotated[list[str], Field(max_length=52)] = []
    home_before: Annotated[list[list[str]], Field(max_length=100)] = []
    max_cell_moves: int | None = None


class Body(BaseModel):
    """What every request has: the position that it is about."""

    model_config = _STRICT
    board: int | str | dict[str, Any] = Field(
        description="A deal's number, a board's text, or the object that `show --json` prints.",
        examples=[617],
    )
    board_format: str = Field("auto", description=f"For text: {', '.join(READ_FORMATS)}.")
    after: Moves = Field(
        [], description="Start from the position after these moves, spelt as in a reply's `moves`."
    )


class RemedyReply(BaseModel):
    """A key that would mend a request."""

    key: str
    values: list[str | int | bool] = Field(description="Empty if only the user can know the value.")
    condition: str = Field(description='When it applies, such as "if the lines are rows"; or "".')


class Refusal(BaseModel):
    """Why a request was refused."""

    error: str
    cause: str = Field("", description="With `remedies`: the error without its advice.")
    remedies: list[RemedyReply] = Field([], description="Any one of these would do.")


class PositionReply(BaseModel):
    """A position, as the server has understood it."""

    board: dict[str, Any] = Field(description="What `show --json` prints.")
    rules: dict[str, Any] = Field(
        description="As keys of a request: the game, and the rules that are not its own. The "
        "board's text may have set some."
    )
    title: str = Field(description="The name of the first board, and its rules.")
    legal_moves: list[str]
    is_won: bool
    warnings: list[str] = Field(description="Other ways in which the text could have been meant.")
    table: dict[str, Any] = Field(description="For the page. It may change in any release.")


def _request(name: str, source: Any, **own_fields: Any) -> type[Body]:
    """Makes the body for a function or a group: its allowed keywords, and those of the rules."""
    own = source.parameters if hasattr(source, "parameters") else parameters_of(source)
    fields: dict[str, Any] = {
        each.name: (json_type(each), Field(each.default, description=_help(source, each)))
        for each in (*parameters_of(RulesOptions), *own)
        if each.name in ALLOWED
    }
    return create_model(name, __base__=Body, **own_fields, **fields)


def _help(source: object, parameter: Parameter) -> str:
    return _HELP.get(parameter.name) or help_for(source, parameter.name, parameter.annotation)


def json_type(parameter: Parameter) -> Any:
    """Returns those of a keyword's types that JSON has. A `Path` is not among them."""
    types: list[Any] = []
    for part in parts_of(parameter.annotation):
        if isinstance(part, PathRole) or get_origin(part) is Callable:
            raise TypeError(f"no request may give `{parameter.name}`")
        if part in (str, int, float, bool, type(None)) or get_origin(part) is Literal:
            types.append(part)
        elif get_origin(part) is Sequence and get_args(part) == (str,):
            types.append(Moves)
        elif part is fewmoves.Constraints:
            types.append(SideConstraints)
    return Union[*types]


def _reply(record: type, keys: str) -> type[BaseModel]:
    """Describes the chief keys of a record's JSON, from its fields and properties."""
    fields: dict[str, Any] = {}
    for key in keys.split():
        if getter := getattr(getattr(record, key, None), "fget", None):
            fields[key] = get_type_hints(getter)["return"], Field(description=getter.__doc__)
        else:
            text = next(filter(None, (help_for(each, key) for each in record.__mro__)), None)
            fields[key] = get_type_hints(record)[key], Field(description=text)
    summary = "What `--json` prints. The manual's page of commands lists the other keys."
    return create_model(
        record.__name__, __config__=ConfigDict(extra="allow"), __doc__=summary, **fields
    )


SolveBody = _request("SolveRequest", fewmoves.solve)
DecideBody = _request("DecideRequest", fewmoves.decide)
HintBody = _request("HintRequest", fewmoves.hint)
VerifyBody = _request(
    "VerifyRequest",
    fewmoves.grade,
    solution=(
        str | Moves,
        Field(description="Text in any known notation, or its moves or lines.", examples=["1A 1F"]),
    ),
)
PositionBody = _request("PositionRequest", CountingOptions)

_RESULT_KEYS = "status lower_bound upper_bound moves metric autoplay proved_by stop_reason seconds"
ResultReply = _reply(fewmoves.Result, _RESULT_KEYS)
HintReply = _reply(fewmoves.Hint, f"{_RESULT_KEYS} best is_proved_best guess")
VerdictReply = _reply(fewmoves.Verdict, "valid failed_move reason moves_written")
