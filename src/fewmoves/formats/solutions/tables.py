"""Solutions whose file names its fields: a table with a header, or JSON records."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import find_move
from fewmoves.formats import remarks
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.remarks import GAVE_UP, SOLVED, UNSOLVABLE, Claim, Subject
from fewmoves.formats.solutions.entry import Entry
from fewmoves.formats.text import (
    JSON_DECODER,
    MAX_SOLUTION_BYTES,
    Passage,
    TextLine,
    check_size,
    json_errors,
)

_MOVES = {
    *("moves", "solution", "plan", "steps", "actions", "path", "sequence", "answer", "output"),
    *("move_list", "move_sequence", "solution_moves"),
}
_DEALS = re.compile(r"(?:ms_?)?(?:deal|game)(?:_?(?:number|num|no|nr|id))|(?:ms_?)?deal|board|deck")
# These name the deal only if no field does so plainly.
_LIKELY_DEALS = ("game", "number", "seed")
_LENGTH = re.compile(
    r"(?:(?:solution|plan|path)_?)?len(?:gth)?|(?:n|num|number_of|total)_?(?:moves|steps)"
    r"|(?:move|step)s?_?count|upper_bound"
)
_SIZES: dict[str, Subject] = {
    **dict.fromkeys(
        ("cells", "freecells", "free_cells", "num_cells", "n_cells", "numfcs"), "cells"
    ),
    "ranks": "ranks",
    "columns": "columns",
    "suits": "suits",
}
_OUTCOMES = ("status", "result", "outcome")
# What "no" means in each of these fields.
_FLAGS = {"solved": GAVE_UP, "won": GAVE_UP, "success": GAVE_UP, "solvable": UNSOLVABLE}
# As pandas, R and spreadsheets write them.
_BLANKS = ("", "-", "[]", "nan", "na", "<na>", "n/a", "none", "null")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,20})(?:[.,]0+)?")
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|mean|average):?", re.I)
_DELIMITERS = "\t;|,"
_JSON_START = re.compile(r"""^[ \t]*+(?:\{\s*+["}]|\[\s*+(?:\{|\[\s*+["\]]))""", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*+")


def whole_number(text: str) -> str | None:
    """Returns the digits of a whole number, which a spreadsheet may have saved as `87.0`."""
    match = _WHOLE_NUMBER.fullmatch(text)
    return match and match[1]


def is_blank(text: str) -> bool:
    return len(text) < 5 and text.lower() in _BLANKS


def fields_of(text: str, delimiter: str | None = None) -> list[str]:
    """Splits one line of a table. By default the delimiter is the first to appear."""
    delimiter = delimiter or _first_delimiter(text)
    if '"' not in text or len(text) > csv.field_size_limit():
        return [field.strip(" '\"") for field in text.split(delimiter)]
    [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    return [field.strip(" '") for field in fields]


def _first_delimiter(text: str) -> str:
    return min(_DELIMITERS, key=lambda mark: (text + _DELIMITERS).index(mark))


def _field_name(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.lower()))


def _names_deal(name: str) -> bool:
    return name in _LIKELY_DEALS or bool(_DEALS.fullmatch(name))


def find_header(lines: Sequence[TextLine]) -> TextLine | None:
    """Returns the line that names a table's columns, if only remarks stand above it."""
    data = [line for line in lines if not remarks.is_comment(line.text)]
    for line in lines:
        delimiter = _first_delimiter(line.text)
        names = [*map(_field_name, fields_of(line.text[:2000], delimiter))]
        below = next((other.text for other in data if other.number > line.number), "")
        has_moves, has_deal = not _MOVES.isdisjoint(names), any(map(_names_deal, names))
        is_as_wide = len(fields_of(below, delimiter)) == len(names)
        is_header = len([*filter(None, names)]) > 1 or (has_moves and is_as_wide and not names[0])
        if is_header and not any(name.isdigit() for name in names):
            is_plain = has_moves and has_deal and not remarks.is_comment(line.text)
            if is_plain or ((has_moves or has_deal) and is_as_wide):
                return line
        if line in data and not remarks.is_title(line.text):
            return None
    return None


def table_entries(passages: Iterable[Passage], header: TextLine) -> Iterator[Entry]:
    """Yields an entry for each row below the header."""
    delimiter = _first_delimiter(header.text)
    lines = (
        text + "\n" if number == header.number or _is_row(number, text, header) else "\n"
        for number, text in _all_lines(passages)
    )
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        stripped = ([field.strip(" '\t\n") for field in row] for row in rows)
        filled = (fields for fields in stripped if any(field.strip("-:=") for field in fields))
        heading = next(filled)
        names = _checked_names(heading, header.number)
        # Files that were joined repeat their header.
        for row in filled:
            if row != heading and not _is_summary(row):
                yield _row_entry(names, row, rows.line_num)
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}", line=rows.line_num) from None


def _all_lines(passages: Iterable[Passage]) -> Iterator[tuple[int, str]]:
    for passage in passages:
        yield from enumerate(passage.text.removesuffix("\n").split("\n"), passage.first_line)


def _is_row(number: int, text: str, header: TextLine) -> bool:
    return number > header.number and not (text and remarks.is_comment(text))


def _is_summary(fields: list[str]) -> bool:
    """Whether the row is one of totals or means, such as people add below a table."""
    first, *rest = filter(None, fields)
    return bool(_SUMMARY.fullmatch(first)) and all(re.fullmatch(r"[-\d.,]++", f) for f in rest)


def _checked_names(fields: list[str], line: int) -> list[str]:
    names = [*map(_field_name, fields)]
    if _MOVES.isdisjoint(names):
        raise InputError("the header names no column of moves; call it 'moves'", line=line)
    for name in names:
        if (name in _MOVES or _names_deal(name)) and names.count(name) > 1:
            raise InputError(f"the header has two columns named {quote(name)}", line=line)
    return names


def _row_entry(names: list[str], fields: list[str], line: int) -> Entry:
    if any(fields[len(names) :]):
        return Entry.refused(f"{len(fields)} fields, but the header names {len(names)}", line)
    record = dict(zip(names, fields, strict=False))
    entry = _entry(record, line)
    if entry.deal is None and not entry.error:
        if any(name not in _LIKELY_DEALS and _names_deal(name) for name in names):
            return Entry.refused("the row does not give its deal", line)
        number = whole_number(fields[0])
        if number and not any(claim.value == number for claim in entry.claims):
            entry.claims.append(Claim("row", number, line))
    # Only the last fields may be left out, and those cannot be the moves of a solved deal.
    if _MOVES.isdisjoint(record) and not any(c.subject == "outcome" for c in entry.claims):
        return entry._replace(error=InputError("the row ends before its moves", line=line))
    return entry


def _entry(record: dict[str, str], line: int) -> Entry:
    """Returns the entry of a row or a JSON object. Fields of other names are statistics."""
    record = {name: text for name, text in record.items() if not is_blank(text)}
    claims = [*_deal_claims(record, line), *_other_claims(record, line)]
    moves = []
    for name in record.keys() & _MOVES:
        if (count := whole_number(record[name])) is not None:
            claims.append(Claim("length", count, line))
        else:
            moves.append(record[name])
    for subject, value, _ in claims:
        # Even the smallest deck has four cards.
        if (
            subject == "deal"
            and not is_deal_number(value)
            and len(re.findall("(?i)[cdhs♣♦♥♠]", value)) < 4
        ):
            return Entry.refused(f"{quote(value)} is not a deal's number, or its cards", line)
    entry = Entry(Passage("".join(moves[:1]), line), claims, is_one_line=True)
    if len(moves) > 1:
        return entry._replace(error=InputError("two fields hold moves", line=line))
    # An unknown word might claim a win, or a loss.
    status = next((record[name] for name in _OUTCOMES if name in record), None)
    if status and not moves and not any(claim.subject == "outcome" for claim in claims):
        reason = f"the entry has no moves, and its status {quote(status)} is not understood"
        return entry._replace(error=InputError(reason, line=line))
    return entry


def _deal_claims(record: dict[str, str], line: int) -> Iterator[Claim]:
    texts = [text for name, text in record.items() if _DEALS.fullmatch(name)]
    numbers = (whole_number(record.get(name, "")) or record.get(name, "") for name in _LIKELY_DEALS)
    for text in texts or [*filter(is_deal_number, numbers)][:1]:
        named = [] if text[0].isdigit() else [*remarks.claims_in(TextLine(line, text[:200]))]
        yield from named or [Claim("deal", whole_number(text) or text, line)]


def _other_claims(record: dict[str, str], line: int) -> Iterator[Claim]:
    for name, text in record.items():
        number = whole_number(text)
        if name in _SIZES and number is not None:
            yield Claim(_SIZES[name], number, line)
        elif _LENGTH.fullmatch(name) and number is not None:
            yield Claim("length", number, line)
        elif name in ("game", "variant") and not is_deal_number(number or text):
            yield Claim("game", "-".join(re.findall(r"\w+", text.lower().replace("'", ""))), line)
        elif name in _OUTCOMES and (outcome := remarks.outcome_in(text.replace("_", " "))):
            yield Claim("outcome", outcome, line)
        elif name in _FLAGS and text.lower() in ("false", "no", "0"):
            yield Claim("outcome", _FLAGS[name], line)
        elif _FLAGS.get(name) == GAVE_UP and text.lower() in ("true", "yes", "1"):
            yield Claim("outcome", SOLVED, line)


def is_json(sample: Passage) -> bool:
    """Whether a JSON object, or a list of lists or objects, comes before any other data."""
    start = _JSON_START.search(sample.text)
    if start is None:
        return False
    return all(remarks.is_remark(line.text) for line in sample.part(0, start.start()).lines())


def json_entries(passages: Iterable[Passage]) -> Iterator[Entry]:
    """Yields an entry for each record of one JSON value, or of several that follow each other."""
    for value, line in _json_values(passages):
        if isinstance(value, InputError):
            yield Entry(Passage("", line), [], error=value)
            continue
        if isinstance(value, dict) and value and all(map(is_deal_number, value)):
            value = [
                item | {"deal_number": deal}
                if isinstance(item, dict)
                else {"deal": deal, "moves": item}
                for deal, item in value.items()
            ]
        is_many = (
            isinstance(value, list) and value and all(isinstance(v, list | dict) for v in value)
        )
        yield from (_json_entry(item, line) for item in (value if is_many else [value]))


def _json_values(passages: Iterable[Passage]) -> Iterator[tuple[Any, int]]:
    """Yields each value, or its error, with its line. Only a value of many lines is held whole."""
    lines = _all_lines(passages)
    is_first = True
    for number, text in lines:
        if not text or remarks.is_comment(text) or (is_first and text.lstrip()[0] not in "[{"):
            continue
        try:
            yield _parse_json(text.rstrip(", \t"), number), number
        except InputError as error:
            if not is_first:
                yield error, number
                continue
            yield from _values_of_many_lines(chain([text], (rest for _, rest in lines)), number)
        is_first = False


def _values_of_many_lines(lines: Iterable[str], first_line: int) -> Iterator[tuple[Any, int]]:
    kept, size = [], 0
    for text in lines:
        size += len(text) + 1
        check_size(size, MAX_SOLUTION_BYTES)
        kept.append("" if text.lstrip().startswith(("#", "//", "```")) else text)
    whole, position, line = "\n".join(kept).rstrip(), 0, first_line
    while position < len(whole):
        with json_errors(first_line):
            value, end = JSON_DECODER.raw_decode(whole, _skip_between(whole, position))
        yield value, line
        end = _skip_between(whole, end)
        position, line = end, line + whole.count("\n", position, end)


def _skip_between(text: str, position: int) -> int:
    between = _BETWEEN_VALUES.match(text, position)
    return between.end() if between else position


def _parse_json(text: str, line: int) -> Any:
    with json_errors(line):
        return JSON_DECODER.decode(text)


def _json_entry(value: Any, line: int) -> Entry:
    fields = {"moves": value} if isinstance(value, list) else value
    if not isinstance(fields, dict):
        return Entry.refused("expected a JSON object, or a list of moves", line)
    fields = {_field_name(name): item for name, item in fields.items()}
    if fields.keys() == {"error"}:
        # What `solve` prints for a line that it could not read.
        return Entry(Passage("", line), [Claim("outcome", GAVE_UP, line)], is_one_line=True)
    record = {name: _json_text(name, item) for name, item in fields.items()}
    entry = _entry(record, line)
    lists = [fields[name] for name in fields.keys() & _MOVES if isinstance(fields[name], list)]
    if any(isinstance(move, list | dict) for moves in lists for move in moves):
        return entry._replace(error=InputError("each move must be a string", line=line))
    if _MOVES.isdisjoint(fields) and not any(c.subject == "outcome" for c in entry.claims):
        return entry._replace(error=InputError('the JSON has no list named "moves"', line=line))
    if lists and all(isinstance(m, str) and str(find_move(m[:9])) == m for m in lists[0]):
        return entry._replace(format="golf")
    return entry


def _json_text(name: str, value: Any) -> str:
    """Returns a value as a table would hold it. Only moves and boards are made of parts."""
    if not isinstance(value, list | dict):
        return str(value).strip()
    if name in _MOVES and isinstance(value, list) and value:
        words = [*map(str, value)]
        # The last comma keeps a lone move, such as 12, from passing for a count.
        return "\n".join(words) if any(" " in word for word in words) else ", ".join(words) + ","
    return json.dumps(value) if value and (name in _MOVES or _DEALS.fullmatch(name)) else ""
