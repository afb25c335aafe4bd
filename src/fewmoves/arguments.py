"""The decorator of the public functions: it spells out their options, and checks each argument."""

import functools
import inspect
import numbers
import operator
import os
import re
import textwrap
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from inspect import Parameter
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    ParamSpec,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from fewmoves.cards.errors import InputError
from fewmoves.options import Option
from fewmoves.paths import COMMAND, INPUT, PathArgument, PathRole, check_paths

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

_IN_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "True or False",
    "str": "a string",
    "PathLike": "a Path",
    "Sequence": "a list of strings",
    "Iterable": "an iterable",
    "Callable": "a function",
}

# An entry of a docstring's `Args` or `Attributes`.
_DOCSTRING_ENTRY = re.compile(r"^ {4}(\w+): (.*(?:\n {8}.+)*)", re.M)


class UnknownKeywordError(InputError, TypeError):
    """A function was given a keyword that it does not have."""


def checks_arguments(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Makes a function raise `InputError` for an argument of the wrong type, or an unsafe path.

    NumPy's numbers become Python's, and any iterable of strings does for a sequence of them. If the
    function takes a group of options.py, it gets every option of the group, and those appear in its
    signature and its docstring.
    """
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    groups = [p.annotation for p in signature.parameters.values() if p.kind == p.VAR_KEYWORD]
    shared = [parameter for group in groups for parameter in parameters_of(*get_args(group))]
    parts = {parameter.name: [*parts_of(parameter.annotation)] for parameter in (*own, *shared)}
    defaults = {parameter.name: parameter.default for parameter in shared}
    positional = [p.name for p in own if p.kind == p.POSITIONAL_OR_KEYWORD]

    @functools.wraps(function)
    def checked(*args: Any, **keywords: Any) -> Returned:
        if unknown := keywords.keys() - parts.keys():
            raise UnknownKeywordError(f"`{function.__name__}` has no keyword `{min(unknown)}`")
        first = {
            n: _checked(n, value, parts[n]) for n, value in zip(positional, args, strict=False)
        }
        named = {name: _checked(name, value, parts[name]) for name, value in keywords.items()}
        check_paths(_paths(first | named, parts))
        return function(*first.values(), *args[len(first) :], **(defaults | named))

    bare = [
        parameter.replace(annotation=_bare(parameter.annotation)) for parameter in (*own, *shared)
    ]
    checked.__dict__ |= {"__signature__": signature.replace(parameters=bare)}
    checked.__dict__ |= {"parameters": [*own, *shared]}
    if shared and function.__doc__:
        checked.__doc__ = _with_options(inspect.cleandoc(function.__doc__), shared)
    return checked


@functools.cache
def parameters_of(group: type) -> list[Parameter]:
    """Returns a group of options as keyword parameters."""
    return [
        Parameter(name, Parameter.KEYWORD_ONLY, default=_option_of(hint).default, annotation=hint)
        for name, hint in group.__annotations__.items()
    ]


def help_for(source: object, name: str, hint: Any = None) -> str:
    """Describes a keyword or field on one line, from its `Option`, or the source's docstring."""
    shared = next((part.help for part in parts_of(hint) if isinstance(part, Option)), None)
    text = shared or dict(_DOCSTRING_ENTRY.findall(inspect.getdoc(source) or "")).get(name, "")
    return " ".join(text.split())


def _option_of(hint: Any) -> Option:
    return next(part for part in parts_of(hint) if isinstance(part, Option))


def parts_of(hint: Any) -> Iterator[Any]:
    """Yields each type of a union, and each value with which one is annotated."""
    if get_origin(hint) in (Union, types.UnionType, Annotated):
        for member in get_args(hint):
            yield from parts_of(member)
    else:
        yield hint


def _types_in(parts: Iterable[Any]) -> list[Any]:
    return [part for part in parts if not isinstance(part, Option | PathRole)]


def _bare(hint: Any) -> Any:
    """Returns the type alone, as `help()` should show it."""
    return Union[*_types_in(parts_of(hint))]


def _with_options(docstring: str, options: list[Parameter]) -> str:
    """Adds the options to the end of the docstring's `Args`."""
    entries = "".join(f"\n{_entry(p.name, _option_of(p.annotation).help)}" for p in options)
    blocks = docstring.split("\n\n")
    return "\n\n".join(block + entries if block.startswith("Args:") else block for block in blocks)


@functools.cache
def _entry(name: str, text: str) -> str:
    return textwrap.fill(f"{name}: {text}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8)


def _paths(values: Mapping[str, Any], parts: Mapping[str, list[Any]]) -> Iterator[PathArgument]:
    """Yields the arguments that may name files. A `Path` with no other role is an input."""
    for name, value in values.items():
        if COMMAND in parts[name] and isinstance(value, list):
            yield from (PathArgument(f"`{name}`", word, INPUT) for word in value)
        if isinstance(value, str | os.PathLike):
            role = next((part for part in parts[name] if isinstance(part, PathRole)), None)
            if role or not isinstance(value, str):
                yield PathArgument(f"`{name}`", value, role or INPUT)


def _checked(name: str, value: Any, parts: list[Any]) -> Any:
    members = _types_in(parts)
    # A name in quotes is of a class that is slow to load, so only its name is compared.
    late = [member.__forward_arg__ for member in members if isinstance(member, ForwardRef)]
    if type(value).__name__ in late:
        return value
    members = [member for member in members if not isinstance(member, ForwardRef)]
    kinds = [str if get_origin(one) is Literal else get_origin(one) or one for one in members]
    is_flag = isinstance(value, bool) or type(value).__name__ in ("bool", "bool_")
    # Where None is allowed, it leaves the choice open. It is no False.
    is_unset_flag = value is None and types.NoneType not in kinds
    if bool in kinds and (is_flag or is_unset_flag or isinstance(value, numbers.Integral)):
        return bool(value)
    if isinstance(value, numbers.Integral) and not is_flag and (int in kinds or float in kinds):
        return operator.index(value)
    if isinstance(value, numbers.Real) and not is_flag and float in kinds:
        return float(value)
    is_text = isinstance(value, str | bytes | bytearray)
    if Sequence in kinds and isinstance(value, Iterable) and not is_text:
        items = list(value)
        if all(isinstance(item, str) for item in items):
            return list(map(str, items))
    elif is_text:
        # Text is iterable too, but "23" is not the deals 2 and 3.
        if isinstance(value, str) and str in kinds:
            return value
    elif not is_flag and isinstance(value, tuple(kinds)):
        return value
    names = dict.fromkeys([kind.__name__ for kind in kinds if kind is not types.NoneType] + late)
    wanted = " or ".join(_IN_WORDS.get(kind, f"a {kind}") for kind in names)
    raise InputError(f"`{name}` must be {wanted}, not {value!r:.40}")
