"""Turns a user's file into clean text, however it was saved."""

import codecs
import json
import lzma
import os
import re
import sys
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple

from fewmoves.cards.errors import InputError, errors_at, quote
from fewmoves.files import decompressed

MAX_BOARD_BYTES = 1 << 20
MAX_SOLUTION_BYTES = 64 << 20

# A string is the text itself, and a path is a file that holds it.
TextSource = str | os.PathLike[str]

_BLOCK_SIZE = 1 << 18
# Bytes that are not UTF-8 are kept, for `clean` to read as Windows-1252 where they matter.
_BAD_BYTES = "surrogateescape"

# Terminal colour codes, and characters with no width.
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
_LINE_BREAK = re.compile("\r\r\n|\r\n|\r|\x0b|\x0c|\x85|\u2028|\u2029")
# The escapes are the same marks, and the no-break space, as Windows-1252 saves them.
_TYPOGRAPHY = str.maketrans(
    "–—−‐“”‘’\udc96\udc97\udc93\udc94\udc91\udc92\udca0", "----\"\"''--\"\"'' "
)
# The characters that only ever stand between words.
SEPARATOR_CHARACTERS = """- \t\n,;|"'[]():=_.#*/"""
SEPARATORS = re.escape(SEPARATOR_CHARACTERS)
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
        """Yields the lines that hold more than spaces and separators, stripped."""
        for match, number in self.matches(_REST_OF_LINE):
            start = self.text.rfind("\n", 0, match.start()) + 1
            yield TextLine(number, self.text[start : match.end()].strip())

    def first_filled_line(self) -> int:
        """Returns the number of the first of its `lines`, or of its start if it has none."""
        return next(self.lines(), (self.first_line,))[0]

    def all_lines(self) -> Iterator[TextLine]:
        """Yields every line as it stands."""
        return map(TextLine, count(self.first_line), self.text.removesuffix("\n").split("\n"))

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Yields each match with the number of the line on which it starts."""
        number, position = self.first_line, 0
        for match in pattern.finditer(self.text):
            number += self.text.count("\n", position, match.start())
            position = match.start()
            yield match, number

    def part(self, start: int, end: int | None = None) -> "Passage":
        return Passage(self.text[start:end], self.first_line + self.text.count("\n", 0, start))

    def split(self, divider: re.Pattern[str]) -> Iterator["Passage"]:
        """Yields what lies before, between and after the dividers."""
        number, position = self.first_line, 0
        for match, line in self.matches(divider):
            yield Passage(self.text[position : match.start()], number)
            number, position = line + match[0].count("\n"), match.end()
        yield Passage(self.text[position:], number)


def source_name(path: str | os.PathLike[str]) -> str:
    name = os.fspath(path)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


def naming(source: TextSource) -> AbstractContextManager[None]:
    """Names the file as the source of any `InputError` from the block."""
    return errors_at(source=source_name(source))


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """Reads a file, or standard input for `-`. It may be compressed."""
    with naming(path):
        data = bytearray()
        for block in _blocks(path):
            data += block
            check_size(len(data), max_bytes)
        return decode(bytes(data))


def _blocks(path: str | os.PathLike[str]) -> Iterator[bytes]:
    try:
        source = sys.stdin.fileno() if os.fspath(path) == "-" else path
        with open(source, "rb", closefd=source is path) as file:
            # A terminal ends its input only once for each Ctrl-D, so nothing is read past the end.
            reader = decompressed(file) if file.peek(1) else None
            while reader and (block := reader.read(_BLOCK_SIZE)):
                yield block
                if len(block) < _BLOCK_SIZE:
                    return
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None
    except ValueError:
        raise InputError("not a usable file name") from None


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"the input is larger than the limit of {max_bytes >> 20} MB")


def stream_passages(source: TextSource) -> Iterator[Passage]:
    """Yields a text of any size in clean pieces of whole lines. A file may be compressed."""
    if isinstance(source, str):
        starts = range(0, len(source), _BLOCK_SIZE)
        yield from _whole_lines(source[start : start + _BLOCK_SIZE] for start in starts)
        return
    blocks = _blocks(source)
    first = next(blocks, b"")
    with _decoding(first) as encoding:
        yield from _whole_lines(codecs.iterdecode(chain([first], blocks), encoding, _BAD_BYTES))


def _whole_lines(pieces: Iterable[str]) -> Iterator[Passage]:
    number, rest = 1, ""
    for piece in pieces:
        # A carriage return near the end may be the start of a longer line break.
        end = piece.rfind("\n") + 1 or piece.rstrip("\r").rfind("\r") + 1
        if end:
            passage = Passage(clean(rest + piece[:end]), number)
            yield passage
            number, rest = number + passage.text.count("\n"), ""
        rest += piece[end:]
        with errors_at(line=number):
            check_size(len(rest), MAX_SOLUTION_BYTES)
    if rest:
        yield Passage(clean(rest), number)


def decode(data: bytes) -> str:
    """Returns the clean text of a file's bytes."""
    with _decoding(data) as encoding:
        return clean(data.decode(encoding, _BAD_BYTES))


@contextmanager
def _decoding(start: bytes) -> Iterator[str]:
    """Gives the encoding of a file that starts with these bytes, and words the block's errors."""
    if re.match(rb"\x80[\x02-\x05]|[UX].{1,4}PySol", start, re.DOTALL):
        raise InputError(
            "this is a Python pickle, such as a PySolFC saved game; "
            "use File > Export current layout in PySolFC instead"
        )
    try:
        yield json.detect_encoding(start)
    except UnicodeDecodeError as error:
        raise InputError(f"the file looks like {error.encoding.upper()} but is damaged") from None


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the JSON gives {quote(key)} twice")
    return record


JSON_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeated_keys)


@contextmanager
def json_errors(first_line: int = 1) -> Iterator[None]:
    """Turns the errors of JSON_DECODER into an `InputError` at the line of the fault."""
    try:
        yield
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"not valid JSON: {error.msg}", line=line) from None
    except InputError as error:
        error.line = first_line
        raise
    except (RecursionError, ValueError):
        reason = "the JSON is nested too deeply, or holds too long a number"
        raise InputError(reason, line=first_line) from None


def find_json(text: str) -> str | None:
    """Returns the JSON object in the text, without any title, comment or fence around it."""
    start = re.search(r'^[ \t]*\{\s*["}]', text, re.MULTILINE)
    if not start:
        return None
    end = text.rfind("}") + 1
    # Line numbers stay as they were.
    return "\n" * text.count("\n", 0, start.start()) + text[start.start() : end or None]


def clean(text: str) -> str:
    """Returns the text with plain line ends and punctuation, and without invisible characters."""
    text = _LINE_BREAK.sub("\n", _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)))
    if _CONTROL.search(text):
        raise InputError("this is a binary file, not text")
    if "<kpat-game" in text:
        raise InputError("this is KPat's saved game, which cannot be read; write out its columns")
    if text.isascii():
        return text
    # Each character on its own: normalising a run of accents takes quadratic time.
    return text.translate(
        {ord(c): unicodedata.normalize("NFKC", c).translate(_TYPOGRAPHY) for c in set(text)}
    )
