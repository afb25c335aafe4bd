"""Files with a solution on each line: tables with a header or without, and `17: 6a 6b`."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fewmoves.cards.errors import InputError, quote
from fewmoves.formats import remarks
from fewmoves.formats.remarks import DEAL, GAVE_UP, TextClaim
from fewmoves.formats.solutions import records, short
from fewmoves.formats.solutions.entry import Entry
from fewmoves.formats.solutions.records import DEAL_FIELD, LIKELY_DEAL_FIELDS, MOVES_FIELDS
from fewmoves.formats.text import MAX_SOLUTION_BYTES, Passage, TextLine, check_size

_DELIMITERS = "\t;|,"
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|mean|average):?", re.I)
# A field this long is a whole solution, and not one of several moves that commas separate.
_LONG_FIELD = 40

_DECK = r"(?:(?:10|[2-9ATJQK])[CDHS] ){11,103}(?:10|[2-9ATJQK])[CDHS]"
_LABELLED = re.compile(rf"""[\s,;"']*+({_DECK}|{DEAL})["']?\s*+:(.*)""", re.I)
# pirorikinn39's solver writes no separator between a deal's number and these words.
_UNSOLVED_ROW = re.compile(rf"""[\s,;"']*+({DEAL})[\s,;"']*+(couldn't solve)\W*+""", re.I)
_DEAL_NUMBER = re.compile(rf"({DEAL})(?:\.0+)?", re.I)
_JOINED_MACROXUE = re.compile(r"(?:[1-8a-d][1-8hr])++")


def _fields_of(text: str, delimiter: str | None = None) -> list[str]:
    """Splits one line of a table. By default the delimiter is the first to appear."""
    delimiter = delimiter or _first_delimiter(text)
    if '"' not in text or len(text) > csv.field_size_limit():
        return [field.strip(" '\"") for field in text.split(delimiter)]
    [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    return [field.strip(" '") for field in fields]


def _first_delimiter(text: str) -> str:
    return min(_DELIMITERS, key=lambda mark: (text + _DELIMITERS).index(mark))


def _holds_solution(field: str) -> bool:
    return len(field) > _LONG_FIELD and short.has_moves(field)


def find_header(lines: Sequence[TextLine]) -> TextLine | None:
    """Returns the line that names a table's columns, if only remarks stand above it."""
    data = [line for line in lines if not remarks.is_comment(line.text)]
    for line in lines:
        below = next((other.text for other in data if other.number > line.number), "")
        if _is_header(line.text, below):
            return line
        if line in data and not remarks.is_title(line.text):
            break
    return None


def _is_header(text: str, below: str) -> bool:
    """Whether the line names the moves and the deal, or else has a name for each field below."""
    delimiter = _first_delimiter(text)
    names = [*map(records.field_name, _fields_of(text[:2000], delimiter))]
    if len(names) < 2 or any(name.isdigit() for name in names):
        return False
    has_moves = not MOVES_FIELDS.isdisjoint(names)
    has_deal = any(name in LIKELY_DEAL_FIELDS or DEAL_FIELD.fullmatch(name) for name in names)
    if has_moves and has_deal and not remarks.is_comment(text):
        return True
    row = _fields_of(below, delimiter)
    if len(row) != len(names) or sum(map(bool, row)) < 2:
        return False
    is_above_moves = remarks.is_title(text) and all(names[1:]) and any(map(_holds_solution, row))
    # A spreadsheet pads a title with empty fields.
    return is_above_moves or ((has_moves or has_deal) and sum(map(bool, names)) > 1)


def table_entries(passages: Iterable[Passage], header: TextLine) -> Iterator[Entry]:
    """Yields an entry for each row below the header."""

    def is_in_table(number: int, text: str) -> bool:
        return number == header.number or (number > header.number and not remarks.is_comment(text))

    # Other lines are blanked and not dropped, so that the reader's count of lines stays true.
    lines = (line for passage in passages for line in passage.all_lines())
    texts = (f"{line.text}\n" if is_in_table(*line) else "\n" for line in lines)
    rows = csv.reader(texts, delimiter=_first_delimiter(header.text), skipinitialspace=True)
    stripped = ([field.strip(" '\t\n") for field in row] for row in rows)
    filled = (row for row in stripped if any(field.strip("-:=") for field in row))
    try:
        heading, names = next(filled), None
        for row in filled:
            # Files that were joined repeat their header.
            if row != heading and not _is_summary(row):
                names = names or _column_names(heading, row, header.number)
                yield _row_entry(names, row, rows.line_num)
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}", line=rows.line_num) from None


def _is_summary(fields: list[str]) -> bool:
    """Whether the row is one of totals or means, such as people add below a table."""
    first, *rest = filter(None, fields)
    return bool(_SUMMARY.fullmatch(first)) and all(re.fullmatch(r"[-\d.,]++", f) for f in rest)


def _column_names(heading: list[str], first_row: list[str], line: int) -> list[str]:
    """Returns the names. If none is a known name for the moves, the first row shows their place."""
    names = [records.field_name(field) or f"#{index}" for index, field in enumerate(heading)]
    if MOVES_FIELDS.isdisjoint(names):
        found = [i for i, field in enumerate(first_row[: len(names)]) if _holds_solution(field)]
        if len(found) != 1:
            raise InputError("the header names no column of moves; call it 'moves'", line=line)
        names[found[0]] = "moves"
    if doubled := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"the header has two columns named {quote(doubled[0])}", line=line)
    return names


def _row_entry(names: list[str], row: list[str], line: int) -> Entry:
    if any(row[len(names) :]):
        return Entry.refused(f"{len(row)} fields, but the header names {len(names)}", line)
    entry = records.record_entry(dict(zip(names, row, strict=False)), line)
    if not entry.deal and not entry.error and any(map(DEAL_FIELD.fullmatch, names)):
        return Entry.refused("the row does not give its deal", line)
    return entry


def has_deal_on_each_line(lines: Sequence[TextLine]) -> bool:
    """Whether some line at the top is surely a deal and its solution, and not numbered moves."""
    data = [line for line in lines if not remarks.is_comment(line.text)]
    labelled = [match[2].strip() for _, text in data if (match := _LABELLED.fullmatch(text))]
    if len(labelled) > 1 and all(map(short.is_one_move, labelled)):
        return False
    return any(map(_is_deal_and_solution, (line.text for line in data[:10])))


def _is_deal_and_solution(text: str) -> bool:
    if label := _LABELLED.fullmatch(text) or _UNSOLVED_ROW.fullmatch(text):
        rest = remarks.without_comment(label[2]).strip(' \t,;"')
        return not rest or short.has_moves(rest) or remarks.reports_no_solution(rest)
    deal, *fields = [field for field in _fields_of(text) if field] or [""]
    if not fields or not _DEAL_NUMBER.fullmatch(deal):
        return False
    has_length = len(fields) > 1 and records.whole_number(fields[0]) and " " in fields[1]
    return any(map(remarks.reports_no_solution, fields)) or any(
        _holds_solution(field) or (has_length and " " in field and short.has_moves(field))
        for field in fields[:20]
    )


def numbered_entries(lines: Iterable[TextLine]) -> Iterator[Entry]:
    """Yields an entry for each line. If a colon ends it, its moves follow on the lines below."""
    opened: Entry | None = None
    below: list[str] = []
    last = size = 0
    for line in lines:
        if opened and not _LABELLED.fullmatch(line.text):
            # Each line keeps its number.
            below.append("\n" * (line.number - last) + line.text)
            last, size = line.number, size + len(below[-1])
            check_size(size, MAX_SOLUTION_BYTES)
            continue
        if opened:
            yield _continued(opened, below)
            opened = None
        reason = f"{quote(line.text)} is not a deal number and its moves"
        entry = numbered_entry(line) or Entry.refused(reason, line.number)
        if line.text.endswith(":") and not entry.error:
            opened, below, last, size = entry, [], line.number, 0
        else:
            yield entry
    if opened:
        yield _continued(opened, below)


def _continued(entry: Entry, below: list[str]) -> Entry:
    passage = Passage("".join(below), entry.passage.first_line)
    return entry._replace(passage=passage, is_one_line=False)


def numbered_entry(line: TextLine) -> Entry | None:
    """Returns the entry of a line such as `17: 6a 6b` or `17,87,6a 6b`, if it is one."""
    number, text = line
    if unsolved := _UNSOLVED_ROW.fullmatch(text):
        claims = [TextClaim("deal", unsolved[1], number), TextClaim("outcome", GAVE_UP, number)]
        return Entry(Passage("", number), claims, "pirorikinn39", is_one_line=True)
    if not (label := _LABELLED.fullmatch(text)):
        return _row_without_header(line)
    claims, moves = [TextClaim("deal", label[1], number)], label[2].strip(' \t,;"')
    name = "macroxue" if _JOINED_MACROXUE.fullmatch(moves) else None
    return one_line_entry(TextLine(number, moves), claims, name)


def one_line_entry(line: TextLine, claims: list[TextClaim], name: str | None = None) -> Entry:
    """Returns the entry of a line that holds a whole solution, which a lone number cannot be."""
    number, text = line
    if len(text) <= 4 and re.fullmatch("-?[0-9]{1,3}", text):
        text, claims = "", [*claims, TextClaim("length", text, number)]
    return Entry(Passage(text, number), claims, name, is_one_line=True)


def _row_without_header(line: TextLine) -> Entry | None:
    """Returns the entry of a row that has a deal, perhaps a length, the moves, and statistics."""
    number, text = line.number, remarks.without_comment(line.text)
    deal, *fields = [*filter(None, _fields_of(text))] or [""]
    fields = [field for field in fields if not records.is_blank(field)]
    match = _DEAL_NUMBER.fullmatch(deal)
    if not match or not re.search("[,;|\t]", text):
        return None
    claims, moves, statistics = [TextClaim("deal", match[1], number)], "", 0
    for field in fields:
        count = records.whole_number(field)
        if count is not None and not moves and not any(c.subject == "outcome" for c in claims):
            claims.append(TextClaim("length", count, number))
        elif re.fullmatch(r"-?[\d.,]++(?:e-?\d++)?", field):
            statistics += 1
        elif remarks.is_title(field) and not short.is_all_moves(field):
            claims += remarks.claims_in(TextLine(number, field))
        elif moves:
            return _unclear_row(claims[0])
        else:
            moves = field
    lengths = sum(claim.subject == "length" for claim in claims)
    # With its deal's field empty, the row's first number would be the length.
    has_lost_deal = text[0] in ",;" and not lengths and match[1] == str(len(moves.split()))
    if has_lost_deal or len({claim.value for claim in claims if claim.subject == "length"}) > 1:
        return _unclear_row(claims[0])
    if not moves and len(claims) == 1 and len(fields) > statistics:
        return _unclear_row(claims[0])
    is_pirorikinn39 = lengths and statistics > 1 and moves.islower() and "v" not in moves
    name = "pirorikinn39" if is_pirorikinn39 else None
    return Entry(Passage(moves, number), claims, name, is_one_line=True)


def _unclear_row(deal: TextClaim) -> Entry:
    reason = "the row is not a deal, its length and its moves; name the columns in a header"
    return Entry.refused(reason, deal.line)
