"""Exit statuses, JSON, and boards in colour."""

import json
import sys
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from fewmoves import Board
from fewmoves.formats.boards.drawing import drawing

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
    """Without markup, so that users' text stays text. Rich is loaded only when it is needed."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str = "", style: str = "") -> None:
    if style and sys.stdout.isatty():
        console().print(text, style=style)
    else:
        print(text)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record))


def draw(board: Board) -> None:
    from rich.text import Text

    out = console()
    with_symbols = out.is_terminal and out.encoding.startswith("utf")
    out.print(Text.assemble(*drawing(board, with_symbols=with_symbols)))
