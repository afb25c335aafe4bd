"""Exit statuses, and printing: text, JSON, tables and boards."""

import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TextIO

from fewmoves import Board
from fewmoves.cards.drawing import drawing
from fewmoves.formats.terminal import printable_lines
from fewmoves.formats.words import title

if TYPE_CHECKING:
    from rich.console import Console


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
    """Returns a console without markup, so that users' text stays text."""
    # Rich is slow to load, and most output needs none of it.
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


@lru_cache(maxsize=1)
def _is_terminal(stream: TextIO) -> bool:
    """Asks the system only once, since a table may have a million lines."""
    return stream.isatty()


def wrapped(text: str, indent: str = "") -> str:
    """Breaks long lines between words, at the terminal's width. A pipe gets them whole."""
    if not _is_terminal(sys.stdout) or len(text) <= (width := shutil.get_terminal_size().columns):
        return text
    import textwrap

    wrapper = textwrap.TextWrapper(
        width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, text.split("\n")))


def say(text: str = "", style: str = "", *, wraps: bool = True) -> None:
    text = wrapped(printable_lines(text)) if wraps else printable_lines(text)
    if style and _is_terminal(sys.stdout):
        console().print(text, style=style)
    else:
        print(text)


def say_title(board: Board) -> None:
    """Prints the board's heading. It stays one line, so that a copy still states all the rules."""
    say(title(board), "bold", wraps=False)


def say_headed(lines: Sequence[str], style: str = "bold") -> None:
    """Prints sentences, of which the first is the headline and gets the style."""
    for number, line in enumerate(lines):
        say(line, "" if number else style)


def complain(message: str) -> None:
    """Prints a message on standard error."""
    print(f"fewmoves: {printable_lines(message)}", file=sys.stderr)


def as_flag(setting: str, value: str | int | None) -> str:
    """Spells a setting as an option of the command line."""
    flag = "--" + setting.removesuffix("_s").removesuffix("_mb").replace("_", "-")
    if value is False:
        return f"--no-{flag[2:]}"
    return flag if value is None or value is True else f"{flag} {value}"


def as_flags(settings: Mapping[str, str | int]) -> str:
    return " ".join(as_flag(*setting) for setting in settings.items())


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record))


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    """Prints the rows, if there are any. A first column of numbers is aligned to the right."""
    if not rows:
        return
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False, header_style="bold")
    if any(row[0].strip()[:1].isdigit() for row in rows):
        table.columns[0].justify = "right"
    for row in rows:
        table.add_row(*map(printable_lines, row))
    out = console()
    with out.capture() as capture:
        out.print(table, soft_wrap=False)
    print(*(line.rstrip() for line in capture.get().split("\n")), sep="\n")


def draw(board: Board) -> None:
    if not sys.stdout.isatty():
        print("".join(span.text for span in drawing(board)))
        return
    from rich.text import Text

    out = console()
    with_symbols = out.encoding.startswith("utf")
    out.print(Text.assemble(*drawing(board, with_symbols=with_symbols)))
