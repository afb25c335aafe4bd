"""Makes a command's flags from the keywords of the function that it calls, and reads them back.

A flag's type and default come from the keyword's annotation, and its help from the docstring.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter
from typing import Any, Literal, get_args, get_origin, is_typeddict

from fewmoves import Constraints, InputError
from fewmoves.arguments import help_for, parameters_of, parts_of
from fewmoves.cli.output import as_flag
from fewmoves.formats.solutions.notations import NOTATIONS
from fewmoves.options import HintOptions, ReadingOptions, RulesOptions
from fewmoves.paths import PathRole

# A public function, or a group of options.py.
Source = Any

_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 0.001, "m": 60, "min": 60, "h": 3600, "d": 86400}
_MEGABYTES = {"": 1} | {
    letter + ending: 1024**power for power, letter in enumerate("mgt") for ending in ("", "b", "ib")
}


def _amount(units: Mapping[str, float], examples: str, text: str) -> float:
    match = re.fullmatch(r"\s*(inf(?:inity)?|nan|[-+\d._e]+)\s*([a-z]*)\s*", text.lower())
    try:
        if match:
            return float(match[1]) * units[match[2]]
    except (ValueError, KeyError):
        pass
    raise ArgumentTypeError(f"{text!r:.40} is not an amount such as {examples}")


def _share(text: str) -> float:
    try:
        return float(text[:-1] + "e-2") if text.endswith("%") else float(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r:.40} is not a share such as 0.95 or 95%") from None


# The flags that are typed otherwise than their keywords: a placeholder, a parser and more help.
_TYPED: Mapping[str, tuple[str, Callable[[str], object], str]] = {
    "time_limit_s": (
        "TIME",
        partial(_amount, _SECONDS, "90, 10m or 2h"),
        "Units work too: 10m, 2h or inf.",
    ),
    "memory_limit_mb": (
        "SIZE",
        partial(_amount, _MEGABYTES, "500, 500M or 2G"),
        "Units work too: 2G.",
    ),
    "below": ("N,N", str, "Write one that starts with a minus as --below=-1,0."),
    "min_solved": ("SHARE", _share, "A percentage works too."),
}
_PLACEHOLDERS = {"solver": "COMMAND", "scheduler": "ADDRESS", "autoplay": "RULE"}
_HEADINGS = (
    dict.fromkeys(HintOptions.__annotations__, "limits")
    | dict.fromkeys(["board_format", "solution_format", "empty_column"], "reading")
    | dict.fromkeys([*RulesOptions.__annotations__, "metric", "autoplay"], "rules")
)


def add(parser: ArgumentParser, source: Source, *skipped: str) -> None:
    """Adds a flag for each keyword that can be typed, unless the parser has it already."""
    for parameter in _keywords_of(source):
        name = _flag_name(parameter)
        if parameter.name in skipped or any(action.dest == name for action in parser._actions):
            continue
        if Constraints in parts_of(parameter.annotation):
            _add_constraints(parser)
            continue
        _group(parser, _HEADINGS.get(name)).add_argument(
            as_flag(name, None),
            dest=name,
            default=parameter.default,
            **_described(source, parameter),
        )


def add_argument(parser: ArgumentParser, function: Source, spelling: str, metavar: str) -> None:
    """Adds a positional parameter of the function. It is a flag if its spelling has dashes."""
    parameter = next(each for each in function.parameters if each.name == spelling.lstrip("-"))
    settings: dict[str, Any] = _described(function, parameter) | {"metavar": metavar}
    if spelling != parameter.name:
        settings["required"] = parameter.default is Parameter.empty
    parser.add_argument(spelling, **settings)


def _described(source: Source, parameter: Parameter) -> dict[str, Any]:
    """Returns how argparse is to parse the parameter, and its help."""
    parts = [*parts_of(parameter.annotation)]
    settings = _settings(_flag_name(parameter), parts)
    text = f"{help_for(source, parameter.name, parameter.annotation)} {settings.get('help', '')}"
    text = re.sub(r"`([a-z_]+)`", lambda found: as_flag(found[1], None), text)
    return settings | {"help": text.replace("%", "%%")}


def keywords(args: Namespace, source: Source) -> dict[str, Any]:
    """Returns the function's keywords, as far as the command has flags for them."""
    names = {parameter.name: _flag_name(parameter) for parameter in _keywords_of(source)}
    found = {keyword: getattr(args, name) for keyword, name in names.items() if name in args}
    return found | ({"constraints": _constraints(args)} if "constraints" in names else {})


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print JSON and nothing else.")


def add_verbose(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--verbose", action="store_true", help="Log the planner's turns on standard error."
    )


def refuse_unused(args: Namespace, reason: str, *names: str) -> None:
    """Refuses any of these options that was given. `reason` says why it would have no effect."""
    for name in names:
        if getattr(args, name, None) not in (None, False, "auto"):
            raise InputError(f"{as_flag(name, None)} has no effect {reason}")


def _keywords_of(source: Source) -> list[Parameter]:
    """Returns the keywords that can be flags: all but the callbacks."""
    parameters = parameters_of(source) if is_typeddict(source) else source.parameters
    return [
        parameter
        for parameter in parameters
        if parameter.kind == Parameter.KEYWORD_ONLY
        and not any(get_origin(part) is Callable for part in parts_of(parameter.annotation))
    ]


def _flag_name(parameter: Parameter) -> str:
    """Names a keyword's flag. That of the moves' `format` must differ from the output's."""
    is_of_moves = parameter.annotation is ReadingOptions.__annotations__["format"]
    return "solution_format" if is_of_moves else parameter.name


def _settings(name: str, parts: list[Any]) -> dict[str, Any]:
    """Returns what argparse needs to parse a value of these types."""
    if name in _TYPED:
        return dict(zip(("metavar", "type", "help"), _TYPED[name], strict=True))
    if name == "solution_format":
        return {"metavar": "NAME", "help": f"One of: {', '.join(NOTATIONS)}."}
    if name in ("without", "label"):
        return {"action": "append", "metavar": "NAME", "help": "Repeatable."}
    if bool in parts:
        # A rule that is left out is the game's own, so it needs a flag for each answer.
        return {"action": BooleanOptionalAction if name == "take_back" else "store_true"}
    if int in parts or float in parts:
        return {"type": int, "metavar": "N"} if int in parts else {"type": float, "metavar": "X"}
    if role := next((part for part in parts if isinstance(part, PathRole)), None):
        placeholder = "FILE" if role.contents is None else "FOLDER"
        return {"type": role, "metavar": _PLACEHOLDERS.get(name, placeholder)}
    if get_origin(parts[0]) is Literal and name not in _PLACEHOLDERS:
        return {"choices": get_args(parts[0])}
    return {"metavar": _PLACEHOLDERS.get(name, "NAME")}


def _group(parser: ArgumentParser, heading: str | None) -> Any:
    """Returns the part of the help under this heading."""
    groups = (group for group in parser._action_groups if group.title == heading)
    return parser if heading is None else next(groups, None) or parser.add_argument_group(heading)


def _add_constraints(parser: ArgumentParser) -> None:
    if any(action.dest == "never_in_cell" for action in parser._actions):
        return
    group = parser.add_argument_group("side constraints")
    group.add_argument(
        "--never-in-cell", action="append", metavar="CARD", help="This card may never enter a cell."
    )
    group.add_argument(
        "--home-before", action="append", metavar="CARD,CARD", help="The first must go home first."
    )
    group.add_argument("--max-cell-moves", type=int, metavar="N", help="A cap on moves into cells.")


def _constraints(args: Namespace) -> Constraints:
    def card_names(text: str) -> list[str]:
        return re.findall(r"[^\s,:<]+", text)

    pairs = []
    for text in (pair for given in args.home_before or [] for pair in given.split("/")):
        if len(cards := card_names(text)) != 2:
            raise InputError(f"--home-before takes two cards, as in AS,2H, not {text!r:.40}")
        pairs.append((cards[0], cards[1]))
    return Constraints(card_names(" ".join(args.never_in_cell or [])), pairs, args.max_cell_moves)
