"""Exit statuses, JSON, and boards in colour."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

from fewmoves import Board, Interrupted
from fewmoves.files import OutputError
from fewmoves.formats.boards.drawing import drawing
from fewmoves.formats.terminal import printable_lines

if TYPE_CHECKING:
    from rich.console import Console

Record = TypeVar("Record")


class Exit(IntEnum):
    DONE = 0
    NOT_VALID = 1
    BAD_INPUT = 2
    UNSOLVABLE = 3
    LIMIT = 4
    INTERNAL_ERROR = 70
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def console(*, stderr: bool = False) -> "Console":
    """Without markup, so that users' text stays text. Rich is loaded only when it is needed."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str = "", style: str = "") -> None:
    text = printable_lines(text)
    if style and sys.stdout.isatty():
        console().print(text, style=style)
    else:
        print(text)


def tell(message: str) -> None:
    """A complaint, on standard error."""
    print(f"fewmoves: {printable_lines(message)}", file=sys.stderr)


def as_flag(setting: str, value: str | int | None) -> str:
    """Spells a setting as an option of the command line."""
    flag = "--" + setting.removesuffix("_s").removesuffix("_mb").replace("_", "-")
    return flag if value is None else f"{flag} {value}"


@contextmanager
def even_if_cut_short(call: Callable[[], Record]) -> Iterator[Record]:
    """Gives the call's record to print. If Ctrl-C or a failed file cut the call short, it gives the
    record so far, and that cause ends the command afterwards."""
    try:
        record = call()
    except (Interrupted, OutputError) as cause:
        if cause.result is not None:
            yield cause.result
        raise
    yield record


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record))


def draw(board: Board) -> None:
    from rich.text import Text

    out = console()
    with_symbols = out.is_terminal and out.encoding.startswith("utf")
    out.print(Text.assemble(*drawing(board, with_symbols=with_symbols)))
