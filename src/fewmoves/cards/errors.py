"""The errors that the package raises on purpose."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Remedy(NamedTuple):
    """A setting that would mend an error. Python words it as a keyword, and the command as a flag.

    Attributes:
        setting: The setting's name, such as "cells" or "board_format".
        values: The values that would do. Empty if only the user can know the right one.
        condition: When the remedy applies, such as "if the lines are rows".
    """

    setting: str
    values: tuple[str | int, ...] = ()
    condition: str = ""


# Spells a setting and its value, or the setting alone if the value is None.
SettingSpeller = Callable[[str, str | int | None], str]


def as_keyword(setting: str, value: str | int | None) -> str:
    """Spells a setting as a keyword argument of the Python API."""
    keyword = "format" if setting.endswith("_format") else setting
    return f"{keyword}=" + ("..." if value is None else repr(value))


class InputError(ValueError):
    """Input that cannot be used. `str(error)` is one line with the place, the cause and the remedy.

    Attributes:
        reason: The cause alone.
        source: The file, or other input, that is at fault; None if there is only one.
        line: The number of the line at fault, from 1; None if no one line is.
        remedies: Settings of which any one would mend the error.
        result: The record of the work that had been done by then, or None.
    """

    result: Any = None

    def __init__(
        self,
        reason: str = "",
        *remedies: Remedy,
        source: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedies = remedies
        self.source = source
        self.line = line

    def __str__(self) -> str:
        return self.describe(as_keyword)

    def describe(self, spell: SettingSpeller) -> str:
        """Returns the message, with each setting spelt by `spell`."""
        place = [self.source] if self.source else []
        if self.line is not None:
            place.append(f"line {self.line}")
        message = f"{', '.join(place)}: {self.reason}" if place else self.reason
        if self.remedies:
            message += "; " + ", or ".join(_advice(remedy, spell) for remedy in self.remedies)
        return printable(message)


class InputWarning(InputError, UserWarning):
    """Input that was read in the usual way, though its author may have meant another."""


def _advice(remedy: Remedy, spell: SettingSpeller) -> str:
    choices = " or ".join(spell(remedy.setting, value) for value in remedy.values or [None])
    return f"{remedy.condition}, give {choices}" if remedy.condition else f"give {choices}"


class errors_at:
    """Gives a place to any `InputError` from the block.

    A `line` replaces the error's own, since the block then read that one line as a whole text.
    A `source` is only filled in, since the block may have opened another file.
    """

    # Readers enter several for each entry, and `contextmanager` would take four times as long.
    def __init__(self, *, source: str | None = None, line: int | None = None) -> None:
        self._source, self._line = source, line

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, InputError):
            error.source = error.source or self._source
            if self._line is not None:
                error.line = self._line


class InternalError(RuntimeError):
    """Two parts of the program contradict each other, so no result can be trusted."""


def check_choice(what: str, value: str, choices: tuple[str, ...]) -> str:
    """Returns the value, or raises an `InputError` that lists the choices."""
    if value not in choices:
        raise InputError(f"unknown {what} {quote(str(value))}; choose from {', '.join(choices)}")
    return value


def quote(text: str) -> str:
    """Returns a piece of the user's text in quotes, shortened and safe to print."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def printable(text: str) -> str:
    """Returns the text on one line, with any character that could steer a terminal escaped."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
