"""Checks the arguments of the public functions against their annotations."""

import functools
import inspect
import numbers
import operator
import os
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from fewmoves.cards.errors import InputError
from fewmoves.paths import INPUT, PathArgument, PathRole, check_paths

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


def checks_arguments(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Makes a function raise `InputError` for an argument of the wrong type, or for an unsafe path.

    NumPy's numbers become Python's, and any iterable of strings does for a sequence of them.
    """

    @functools.wraps(function)
    def checked(*args: Any, **keywords: Any) -> Returned:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        hints = inspect.get_annotations(function)
        positional = [_checked(*pair, hints) for pair in zip(names, args, strict=False)]
        named = {name: _checked(name, value, hints) for name, value in keywords.items()}
        check_paths(_paths(dict(zip(names, positional, strict=False)) | named, hints))
        return function(*positional, *args[len(names) :], **named)

    return checked


def _parts(hint: Any) -> Iterator[Any]:
    """Yields each type of a union, and each value with which one is annotated."""
    if get_origin(hint) in (Union, types.UnionType, Annotated):
        for member in get_args(hint):
            yield from _parts(member)
    else:
        yield hint


def _paths(values: dict[str, Any], hints: dict[str, Any]) -> Iterator[PathArgument]:
    """Yields the arguments that may name files. A `Path` with no other role is an input."""
    for name, value in values.items():
        if isinstance(value, str | os.PathLike):
            role = next((p for p in _parts(hints.get(name)) if isinstance(p, PathRole)), None)
            if role or not isinstance(value, str):
                yield PathArgument(f"`{name}`", value, role or INPUT)


def _checked(name: str, value: Any, hints: dict[str, Any]) -> Any:
    hint = hints.get(name, Any)
    # A hint in quotes names a class that is slow to load, and the function checks that one itself.
    if hint is Any or isinstance(hint, str):
        return value
    members = [member for member in _parts(hint) if not isinstance(member, PathRole)]
    kinds = [str if get_origin(one) is Literal else get_origin(one) or one for one in members]
    is_flag = isinstance(value, bool) or type(value).__name__ in ("bool", "bool_")
    if bool in kinds and (is_flag or value is None or isinstance(value, numbers.Integral)):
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
    names = dict.fromkeys(kind.__name__ for kind in kinds if kind is not types.NoneType)
    wanted = " or ".join(_IN_WORDS.get(kind, f"a {kind}") for kind in names)
    raise InputError(f"`{name}` must be {wanted}, not {value!r:.40}")
