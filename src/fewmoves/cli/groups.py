"""Lets a command take a group of options as one parameter, so that each is declared once."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from functools import wraps
from typing import Any


@dataclass(frozen=True)
class Group:
    """Each field of a subclass is an option, and is named after the API's keyword for it."""

    def keywords(self) -> dict[str, Any]:
        return asdict(self)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of each group in its place, and gathers their values again."""
    groups: dict[str, type[Group]] = {}
    shown: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        kind = parameter.annotation
        if isinstance(kind, type) and issubclass(kind, Group):
            groups[parameter.name] = kind
            shown += inspect.signature(kind).parameters.values()
        else:
            shown.append(parameter)

    @wraps(command)
    def gathering(**values: Any) -> None:
        gathered = {
            name: kind(**{field.name: values.pop(field.name) for field in fields(kind)})
            for name, kind in groups.items()
        }
        command(**values, **gathered)

    signature = inspect.Signature([item.replace(kind=item.KEYWORD_ONLY) for item in shown])
    gathering.__dict__["__signature__"] = signature
    gathering.__annotations__ = {item.name: item.annotation for item in shown}
    return gathering
