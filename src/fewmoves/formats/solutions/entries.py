"""Cuts a file into its solutions, and finds the deal that each is marked with."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from fewmoves.cards.errors import quote
from fewmoves.formats.solutions import fc_solve, short
from fewmoves.formats.text import Passage, TextLine

GAVE_UP = re.compile(
    r"\W*+(?:unsolvable|unsolved|unknown|impossible|intractable|none|gave up|time ?out"
    r"|(?:no solution|couldn't solve|(?:I )?could not solve).*+)\W*+",
    re.I,
)

_DEAL = r"(?:ms|pysol)?\d{1,20}"
_COLON_LINE = re.compile(rf"""[\s,;"']*+({_DEAL})["']?\s*+:(.*)""", re.I)
_BARE_GAVE_UP = re.compile(rf"""[\s,;"']*+({_DEAL})[\s,;"']*+(couldn't solve)""", re.I)
_FIELD = re.compile(r"""[^\s,;"'][^,;\t"]*+""")
_NUMBER_FIELD = re.compile(rf"({_DEAL})(?:\.0+)?", re.I)
# A spreadsheet's #N/A is a damaged row, not a comment.
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]++[!?]?[,;\t]")
# FreeCell Pro ends its files without a line end, so joining them puts a header after a move.
_HEADER = re.compile(
    r"""(?:^[ \t,;"]*+(?:(?:freecell )?(?:game|deal) #?|#)|#(?=\d++ (?:Attempt:|NumFcs=)))"""
    rf"({_DEAL})(?![-/.,]?\w)([^\n#]*+)",
    re.I | re.MULTILINE,
)
_CELL_COUNT = re.compile(r"NumFcs ?= ?(\d{1,2})\b", re.I)
_PAIRS_ITEM = re.compile(r"playing deck:([^\n]*+)|(?:\[(?=\s*+\()|(?<=\d,)\[)[^\]]*+\]?", re.I)
# A longer line is taken for a whole solution, where that has to be guessed.
_LONGEST_WRAPPED_LINE = 40


class Entry(NamedTuple):
    body: Passage
    deal: str | None = None
    # The notation, where the shape of the entry tells it.
    format: str | None = None
    cells: int | None = None
    has_header: bool = False
    # Why this is no solution at all.
    fault: str | None = None


def split(file: Passage, notation: str, listed_deals: int | None) -> list[Entry]:
    """`notation` is "short" for any of two characters a move, which alone fit on a line."""
    # A line such as "17: I could not solve this game." makes a file look like fc-solve's.
    if notation in ("short", "fc-solve") and _has_numbered_lines(file):
        return list(_numbered_lines(file))
    if notation == "golf-pairs":
        return list(_lists_of_pairs(file)) or [Entry(file)]
    headed = _under_headers(file)
    if notation == "short" and listed_deals is not None and len(headed) < 2:
        bare = list(_bare_lines(file))
        # A lone header is a comment if a whole solution follows for each deal.
        is_whole = all(len(entry.body.text) > _LONGEST_WRAPPED_LINE for entry in bare)
        if not headed or (len(bare) == listed_deals and is_whole):
            return bare
    if notation == "fc-solve" and len(headed) < 2 and len(runs := _runs_of_fc_solve(file)) > 1:
        return runs
    return headed or [Entry(file)]


def _has_numbered_lines(file: Passage) -> bool:
    lines = list(islice(file.lines(), 300))
    labelled = [match[2].strip() for _, text in lines if (match := _COLON_LINE.fullmatch(text))]
    # One move after each number makes numbered steps, not numbered deals.
    if len(labelled) > 1 and all(len(rest) < 6 and short.is_move(rest) for rest in labelled):
        return False
    return any(_labelled(line) or _is_whole_row(line) for line in lines[:10])


def _is_whole_row(line: TextLine) -> bool:
    """Sure to be a deal and its solution, and not moves with commas between them."""
    entry = _row(line)
    if not entry or GAVE_UP.fullmatch(entry.body.text):
        return bool(entry)
    words = short.line_words(entry.body.text)
    if not words or not short.is_move(words[0]):
        return False
    return len(words) > 1 if entry.format else len(entry.body.text) > _LONGEST_WRAPPED_LINE


def _numbered_lines(file: Passage) -> Iterator[Entry]:
    """The moves of a deal whose number and colon stand alone may follow on further lines."""
    groups: list[tuple[Entry, list[TextLine]]] = []
    is_open = False
    for line in file.lines():
        entry = _labelled(line) or (None if is_open else _row(line))
        if entry:
            groups.append((entry, []))
            is_open = line.text.endswith(":")
        elif is_open and _has_moves(line.text):
            groups[-1][1].append(line)
        elif _has_moves(line.text):
            fault = f"line {line.number}: {quote(line.text)} is not a deal number and its moves"
            groups.append((Entry(Passage(line.text, line.number), fault=fault), []))
    for entry, lines in groups:
        yield entry._replace(body=_joined(lines)) if lines else entry


def _joined(lines: list[TextLine]) -> Passage:
    """Each line keeps its number."""
    rest = ("\n" * (line.number - above.number) + line.text for above, line in pairwise(lines))
    return Passage(lines[0].text + "".join(rest), lines[0].number)


def _labelled(line: TextLine) -> Entry | None:
    """As in `17: 6a 6b`."""
    if match := _BARE_GAVE_UP.match(line.text):
        return Entry(Passage("", line.number), match[1], "pirorikinn39")
    if match := _COLON_LINE.fullmatch(line.text):
        moves = match[2].strip(' \t,;"')
        is_joined = moves.islower() and moves.isalnum() and not GAVE_UP.fullmatch(moves)
        return Entry(Passage(match[2], line.number), match[1], "macroxue" if is_joined else None)
    return None


def _row(line: TextLine) -> Entry | None:
    """A deal, perhaps a length, and the moves. Empty fields and later ones do not count."""
    fields = [match[0].strip(" '") for match in islice(_FIELD.finditer(line.text), 3)]
    deal, length, *_ = [*map(_NUMBER_FIELD.fullmatch, fields), None, None]
    if not deal or not any(delimiter in line.text for delimiter in ",;\t"):
        return None
    moves = [*fields, "", ""][2 if length else 1]
    if _NUMBER_FIELD.fullmatch(moves):
        # The moves' field is empty, and this is a statistic after it.
        moves = ""
    if not length and line.text[0] in ",;" and deal[1] == str(len(moves.split())):
        # The deal's field is empty, and this is the length.
        return None
    name = "pirorikinn39" if length and moves and "F" not in moves else None
    return Entry(Passage(moves, line.number), deal[1], name)


def _bare_lines(file: Passage) -> Iterator[Entry]:
    for number, text in file.lines():
        if GAVE_UP.fullmatch(text) or _has_moves(text):
            yield Entry(Passage(text, number))


def _has_moves(text: str) -> bool:
    return bool(short.line_words(text) or _SPREADSHEET_ERROR.match(text))


def _under_headers(file: Passage) -> list[Entry]:
    """If moves come before the first header, the headers are only comments."""
    bodies = file.split(_HEADER)
    preamble = next(bodies)
    if len(preamble.text) == len(file.text) or any(
        words and short.is_move(words[0])
        for words in (short.line_words(line.text) for line in preamble.lines())
    ):
        return []
    entries = []
    for header, body in zip(_HEADER.finditer(file.text), bodies, strict=True):
        words = short.line_words(header[2].lstrip(":"))
        if len(words) > 1 and all(map(short.is_move, words)):
            body = Passage(" ".join(words) + body.text, body.first_line)
        cells = _CELL_COUNT.search(header[2])
        entries.append(Entry(body, header[1], None, cells and int(cells[1]), has_header=True))
    return entries


def _runs_of_fc_solve(file: Passage) -> list[Entry]:
    bodies = islice(file.split(fc_solve.OPENING), 1, None)
    return [
        Entry(Passage(opening[0] + body.text, body.first_line))
        for opening, body in zip(fc_solve.OPENING.finditer(file.text), bodies, strict=True)
    ]


def _lists_of_pairs(file: Passage) -> Iterator[Entry]:
    deck = None
    for match, number in file.matches(_PAIRS_ITEM):
        if match[1] is None:
            yield Entry(Passage(match[0], number), deck, "golf-pairs")
        deck = match[1]
