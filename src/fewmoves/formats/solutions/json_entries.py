"""Solutions as JSON: one object, a list of them, or a value on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import COLUMN_NAMES, find_move
from fewmoves.cards.rules import Rules
from fewmoves.formats import remarks
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.remarks import GAVE_UP, TextClaim
from fewmoves.formats.solutions.entry import Entry
from fewmoves.formats.solutions.records import DEAL_FIELD, MOVES_FIELDS, field_name, record_entry
from fewmoves.formats.text import JSON_DECODER, MAX_SOLUTION_BYTES, Passage, check_size, json_errors

_JSON_START = re.compile(r"""^[ \t]*+(?:\{\s*+["}]|\[\s*+(?:\{|\[\s*+["\]]))""", re.MULTILINE)
_START_OF_VALUE = re.compile(r"[^\s,]")
_SHARED_KEYS = ("rules", *remarks.RULES)
_BOARD_KEYS = ("columns", "cells", "foundations", "hole", "stock", "waste", "face_down")


def is_json(sample: Passage) -> bool:
    """Whether a JSON object, or a list of lists or objects, comes before any other data."""
    start = _JSON_START.search(sample.text)
    if start is None:
        return False
    return all(remarks.is_remark(line.text) for line in sample.part(0, start.start()).lines())


def json_entries(passages: Iterable[Passage]) -> Iterator[Entry]:
    """Yields an entry for each record of one JSON value, or of several that follow each other."""
    for value, line in _values(passages):
        if isinstance(value, InputError):
            yield Entry(Passage("", line), [], error=value)
        else:
            yield from (_entry(record, line) for record in _records(value))


def _records(value: Any) -> list[Any]:
    """Returns the solutions in a value: itself, a list of them, or an object that holds them."""
    if isinstance(value, list):
        return value if value and all(map(_is_solution, value)) else [value]
    if not isinstance(value, dict) or not MOVES_FIELDS.isdisjoint(map(field_name, value)):
        return [value]
    if value and all(map(is_deal_number, value)):
        return [
            {"deal_number": deal} | (item if isinstance(item, dict) else {"moves": item})
            for deal, item in value.items()
        ]
    lists = [key for key, item in value.items() if isinstance(item, list) and key != "history"]
    if len(lists) == 1 and {*map(type, value[lists[0]])} == {dict}:
        # What stands beside the list holds for all of its records.
        shared = {key: item for key, item in value.items() if key in _SHARED_KEYS}
        return [shared | item for item in value[lists[0]]]
    return [value]


def _is_solution(item: Any) -> bool:
    """Whether an item of a list is a whole solution, and not one move such as `["3", "a"]`."""
    if isinstance(item, list):
        return not (item and all(len(str(part)) == 1 and part != "S" for part in item))
    return isinstance(item, dict)


def _values(passages: Iterable[Passage]) -> Iterator[tuple[Any, int]]:
    """Yields each value, or its error, with its line. Only a value of many lines is held whole."""
    lines = (line for passage in passages for line in passage.all_lines())
    is_first = True
    for number, text in lines:
        if remarks.is_comment(text) or (is_first and text.lstrip()[0] not in "[{"):
            continue
        try:
            with json_errors(number):
                value = JSON_DECODER.decode(text.rstrip(", \t"))
        except InputError as error:
            if is_first:
                yield from _values_of_many_lines(chain([text], (t for _, t in lines)), number)
                return
            value = error
        is_first = False
        yield value, number


def _values_of_many_lines(lines: Iterable[str], first_line: int) -> Iterator[tuple[Any, int]]:
    kept, size = [], 0
    for text in lines:
        size += len(text) + 1
        check_size(size, MAX_SOLUTION_BYTES)
        kept.append("" if text.lstrip().startswith(("#", "//", "```")) else text)
    whole, position, line = "\n".join(kept), 0, first_line
    while start := _START_OF_VALUE.search(whole, position):
        line += whole.count("\n", position, start.start())
        with json_errors(first_line):
            value, position = JSON_DECODER.raw_decode(whole, start.start())
        yield value, line
        line += whole.count("\n", start.start(), position)


def _entry(value: Any, line: int) -> Entry:
    given = {"moves": value} if isinstance(value, list) else value
    if not isinstance(given, dict):
        return Entry.refused("expected a JSON object, or a list of moves", line)
    fields = {field_name(name): item for name, item in given.items()}
    if fields.keys() == {"error"}:
        # What `solve` prints for a line that it could not read.
        return Entry(Passage("", line), [TextClaim("outcome", GAVE_UP, line)], is_one_line=True)
    if isinstance(fields.get("rules"), dict):
        fields = fields["rules"] | fields
    if isinstance(fields.get("columns"), list):
        fields["deck"] = {key: fields.pop(key) for key in _BOARD_KEYS if key in fields}
    entry = record_entry({name: _as_text(name, item) for name, item in fields.items()}, line)
    lists = (fields[name] for name in fields.keys() & MOVES_FIELDS)
    moves = [move for item in lists if isinstance(item, list) for move in item]
    if any(isinstance(move, list | dict) for move in moves):
        return entry._replace(error=InputError("each move must be a string", line=line))
    # Moves that are spelt just as we spell them imply nothing more.
    return entry._replace(format="golf") if moves and _are_spelt_as_ours(moves) else entry


def _are_spelt_as_ours(words: list[Any]) -> bool:
    moves = [move for word in words if (move := find_move(str(word)[:9]))]
    is_wide = any(place in COLUMN_NAMES[10:] for move in moves for place in move[:2])
    rules = Rules(columns=len(COLUMN_NAMES)) if is_wide else None
    return [move.spelt(rules) for move in moves] == words


def _as_text(name: str, value: Any) -> str:
    """Returns a value as a table would hold it. Of lists and objects, only a few are read."""
    if not isinstance(value, list | dict):
        return str(value).strip()
    if name in MOVES_FIELDS and isinstance(value, list) and value:
        words = [*map(str, value)]
        # The last comma keeps a lone move, such as 12, from passing for a count.
        return "\n".join(words) if any(" " in word for word in words) else ", ".join(words) + ","
    is_read = name in MOVES_FIELDS or name == "constraints" or DEAL_FIELD.fullmatch(name)
    return json.dumps(value) if value and is_read else ""
