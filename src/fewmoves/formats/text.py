"""Turns a user's file into clean text, however it was saved."""

import json
import lzma
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from fewmoves.cards.errors import InputError
from fewmoves.files import decompressed

MAX_BOARD_BYTES = 1 << 20
MAX_SOLUTION_BYTES = 64 << 20

# Terminal colour codes, and characters with no width.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
_LINE_BREAK = re.compile("\r\r\n|\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# The escapes are the same marks, and the no-break space, as Windows-1252 saves them.
_TYPOGRAPHY = str.maketrans(
    "–—−‐“”‘’\udc96\udc97\udc93\udc94\udc91\udc92\udca0", "----\"\"''--\"\"'' "
)
# The characters that only ever stand between words.
SEPARATORS = r"""-\s,;|"'\[\]():=_.#*/"""
_REST_OF_LINE = re.compile(f"[^{SEPARATORS}].*")


class TextLine(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Passage:
    """A piece of a file, which knows where in the file it starts."""

    text: str
    first_line: int = 1

    def lines(self) -> Iterator[TextLine]:
        """Those that hold more than spaces and separators, stripped."""
        for match, number in self.matches(_REST_OF_LINE):
            start = self.text.rfind("\n", 0, match.start()) + 1
            yield TextLine(number, self.text[start : match.end()].strip())

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Each with the number of the line on which it starts."""
        number, position = self.first_line, 0
        for match in pattern.finditer(self.text):
            number += self.text.count("\n", position, match.start())
            position = match.start()
            yield match, number

    def part(self, start: int, end: int | None = None) -> "Passage":
        return Passage(self.text[start:end], self.first_line + self.text.count("\n", 0, start))

    def split(self, divider: re.Pattern[str]) -> Iterator["Passage"]:
        """What lies before, between and after the dividers."""
        number, position = self.first_line, 0
        for match, line in self.matches(divider):
            yield Passage(self.text[position : match.start()], number)
            number, position = line + match[0].count("\n"), match.end()
        yield Passage(self.text[position:], number)


def source_name(path: str | os.PathLike[str]) -> str:
    name = os.fspath(path)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Puts the file's name before any complaint about its content."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source_name(path)}: {error}") from None


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """Reads a file, or standard input for `-`. It may be compressed."""
    with naming(path):
        try:
            source = sys.stdin.fileno() if os.fspath(path) == "-" else path
            with open(source, "rb", closefd=source is path) as file:
                data, content = bytearray(), decompressed(file)
                # One read of `max_bytes` would reserve that much memory, however small the file.
                while piece := content.read(1 << 20):
                    data += piece
                    check_size(len(data), max_bytes)
        except InputError:
            raise
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(getattr(error, "strerror", None) or str(error)) from None
        except ValueError:
            raise InputError("not a usable file name") from None
        return decode(bytes(data))


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"the input is larger than the limit of {max_bytes >> 20} MB")


@contextmanager
def text_of(source: str | os.PathLike[str]) -> Iterator[str]:
    """A string is the text itself, and a path is a file that holds it."""
    if isinstance(source, str):
        yield source
        return
    text = read_text(source, MAX_SOLUTION_BYTES)
    with naming(source):
        yield text


def decode(data: bytes) -> str:
    if re.match(rb"\x80[\x02-\x05]|[UX].{1,4}PySol", data, re.DOTALL):
        raise InputError(
            "this is a Python pickle, such as a PySolFC saved game; "
            "use File > Export current layout in PySolFC instead"
        )
    try:
        return clean(data.decode(json.detect_encoding(data), "surrogateescape"))
    except UnicodeDecodeError as error:
        raise InputError(f"the file looks like {error.encoding.upper()} but is damaged") from None


def find_json(text: str) -> str | None:
    """The JSON object in the text, without any title, comment or Markdown fence around it."""
    start = re.search(r'^[ \t]*\{\s*["}]', text, re.MULTILINE)
    if not start:
        return None
    end = text.rfind("}") + 1
    # Line numbers stay as they were.
    return "\n" * text.count("\n", 0, start.start()) + text[start.start() : end or None]


def clean(text: str) -> str:
    text = _LINE_BREAK.sub("\n", _INVISIBLE.sub("", text))
    if _CONTROL.search(text):
        raise InputError("this is a binary file, not text")
    if text.isascii():
        return text
    # Each character on its own: normalising a run of accents takes quadratic time.
    return text.translate(
        {ord(c): unicodedata.normalize("NFKC", c).translate(_TYPOGRAPHY) for c in set(text)}
    )
