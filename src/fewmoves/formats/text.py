"""Turns a user's file into clean text, however it was saved."""

import codecs
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from fewmoves.cards.errors import InputError

MOST_BOARD_BYTES = 1 << 20
MOST_SOLUTION_BYTES = 64 << 20

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Terminal colour codes, and characters with no width.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
_LINE_BREAK = re.compile("\r\r\n|\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_TYPOGRAPHY = str.maketrans("–—−‐“”‘’", "----\"\"''")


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


def read_text(path: str | os.PathLike[str], most_bytes: int) -> str:
    """Reads a file, or standard input for `-`."""
    name = source_name(path)
    try:
        if os.fspath(path) == "-":
            data = sys.stdin.buffer.read(most_bytes + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except ValueError:
        raise InputError(f"{name}: not a usable file name") from None
    if len(data) > most_bytes:
        raise InputError(f"{name}: the file is larger than the limit of {most_bytes >> 20} MB")
    with naming(path):
        return decode(data)


@contextmanager
def text_of(source: str | os.PathLike[str]) -> Iterator[str]:
    """A string is the text itself, and a path is a file that holds it."""
    if isinstance(source, str):
        yield source
        return
    text = read_text(source, MOST_SOLUTION_BYTES)
    with naming(source):
        yield text


def decode(data: bytes) -> str:
    if re.match(rb"\x80[\x02-\x05]|[UX].{1,4}PySol", data, re.DOTALL):
        raise InputError(
            "this is a Python pickle, such as a PySolFC saved game; "
            "use File > Export current layout in PySolFC instead"
        )
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and len(data) >= 4:
        # UTF-16 with no mark shows as a zero in every other byte.
        for offset, name in ((1, "utf-16-le"), (0, "utf-16-be")):
            if data[offset::2].count(0) > len(data) // 4:
                encoding = name
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InputError(f"the file looks like {encoding.upper()} but is damaged") from None
        text = data.decode("cp1252", errors="replace")
    return clean(text)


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
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
