"""A file's lines as they arrive, however many there are."""

import io
import json
import os
import sys
from collections.abc import Iterator
from functools import partial

from fewmoves.cards.errors import InputError
from fewmoves.formats.text import source_name

MAX_LINE_LENGTH = 1 << 16


def stream_lines(path: str | os.PathLike[str]) -> Iterator[tuple[int, str]]:
    """Yields each line with its number. A line that is too long is cut just past the limit."""
    try:
        source = sys.stdin.fileno() if os.fspath(path) == "-" else path
        with open(source, "rb", closefd=source is path) as raw:
            encoding = json.detect_encoding(raw.peek(4)[:4])
            file = io.TextIOWrapper(raw, encoding, "replace")
            pieces = iter(partial(file.readline, MAX_LINE_LENGTH + 1), "")
            for number, line in enumerate(pieces, 1):
                yield number, line.removesuffix("\n")
                rest = line
                while len(rest) > MAX_LINE_LENGTH and not rest.endswith("\n"):
                    rest = next(pieces, "")
    except OSError as error:
        raise InputError(error.strerror or str(error), source=source_name(path)) from None
