"""Cuts a file into its entries, holding one at a time.

The top of the file decides its layout, and stated structure comes first: JSON, then a table's
header, then a deal's number on each line, then headers or a solver's own opening lines.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from fewmoves.cards.errors import InputError, errors_at, quote
from fewmoves.formats import remarks
from fewmoves.formats.deal_numbers import DIGIT_DECK
from fewmoves.formats.remarks import DEAL, NAMED_DEAL, TextClaim
from fewmoves.formats.solutions import fc_solve, klondike, short, tables
from fewmoves.formats.solutions.entry import UNKNOWN_NOTATION, Body, Entry
from fewmoves.formats.solutions.json_entries import is_json, json_entries
from fewmoves.formats.solutions.positions import closing_board_start
from fewmoves.formats.solutions.reading import notation_of
from fewmoves.formats.text import (
    MAX_SOLUTION_BYTES,
    Passage,
    TextLine,
    TextSource,
    check_size,
    stream_passages,
)

# So many lines at the top decide the layout.
_SAMPLE_LINES = 200

_DIVIDER = re.compile(
    rf"""^(?!;[ ])[ \t,;"]*+
    (?!$)  # Skips blank lines at once, which is much faster.
    (?:
        \#(?P<number>{DEAL})(?![-/.,]?\w)
        | (?:deal:[ ]*+)?(?P<digits>{DIGIT_DECK})
        | (?P<title>
            # A comment is a header only if it says nothing else.
            (?:(?:\#++|//)[ ]*+(?=(?:deal|game)[ :\#]++\d++[: ]*+$))?
            [-=*\[ ]*+(?:[a-z']++:?[ ]){{0,4}}?{NAMED_DEAL}(?![ ]after[ ]\d))
        | playing[ ]deck:(?P<deck>.*)
        | (?P<report>{klondike.SOLVER_RESULT.pattern.replace(" ", "[ ]")})
        | (?P<banner>{fc_solve.BANNER})
        | (?P<opening>(?-i:{fc_solve.OPENING}))
        | (?P<result>{fc_solve.RESULT.replace(" ", "[ ]")}
            | (?:solution:[ ]*+)?(?:\(\d++,[ ]?)?\[[ ]?(?:\(|\]\)))
    )""",
    re.I | re.MULTILINE | re.VERBOSE,
)
# The kinds of divider that name a deal.
_HEADERS = ("number", "digits", "title")
# FreeCell Pro ends its files without a line end, so joining them puts a header after a move.
_HEADER_AFTER_MOVE = re.compile(r"#(?<=[\w ]#)(?P<number>\d{1,20}+)(?= Attempt:| NumFcs=)")


class EmptyTextError(InputError):
    """The text holds nothing but white space."""


def split_entries(source: TextSource, notation: str, *, by_line: bool = False) -> Iterator[Entry]:
    """Yields the entries of a text or a file, at least one.

    Args:
        source: The text, or the path of its file.
        notation: The name of the solutions' notation, or "auto".
        by_line: Whether a file with no other structure has a solution on each line.

    Raises:
        InputError: The file cannot be read, has no entry, or opens with what is not understood.
    """
    passages = stream_passages(source)
    top: list[Passage] = []
    while len(top) < 2 and (passage := next(passages, None)):
        top.append(passage)
    sample = Passage("".join(passage.text for passage in top))
    lines = _top_lines(sample)
    if not sample.text.strip() and len(top) < 2:
        raise EmptyTextError("the solution is empty")
    if not lines:
        raise InputError("no moves found")
    entries = _entries(chain(top, passages), sample, lines, notation, by_line)
    first = next(entries, None)
    if first is None:
        reason = f"no moves found; the text starts with {quote(lines[0].text)}"
        raise InputError(reason, line=lines[0].number)
    yield first
    yield from entries


def _top_lines(sample: Passage) -> list[TextLine]:
    """Returns the first lines. Of opening comments only the last is kept, as it may be a header."""
    lines = sample.lines()
    last_comment: list[TextLine] = []
    for line in lines:
        if not remarks.is_comment(line.text):
            return [*last_comment, line, *islice(lines, _SAMPLE_LINES)]
        last_comment = [line]
    return last_comment


def _entries(
    passages: Iterator[Passage],
    sample: Passage,
    lines: list[TextLine],
    notation: str,
    by_line: bool,
) -> Iterator[Entry]:
    if is_json(sample):
        return _under_titles(json_entries(passages), lines)
    if header := tables.find_header(lines[:20]):
        return _under_titles(tables.table_entries(passages, header), lines)
    # A line such as "17: I could not solve this game." makes a file look like fc-solve's.
    is_short = notation_of(sample, notation) in ("short", "fc-solve")
    all_lines = (line for passage in passages for line in passage.lines())
    # Below a deal's header, numbers before the lines count the steps.
    divider = _DIVIDER.match(lines[0].text)
    has_header = divider is not None and divider.lastgroup in _HEADERS
    if is_short and not has_header and tables.has_deal_on_each_line(lines):
        return _under_titles(tables.numbered_entries(_below_titles(all_lines)), lines)
    if by_line and is_short and not _DIVIDER.search(sample.text):
        entries = (tables.one_line_entry(line, []) for line in _below_titles(all_lines))
        return _under_titles(entries, lines)
    return _sections(passages)


def _under_titles(entries: Iterator[Entry], lines: Sequence[TextLine]) -> Iterator[Entry]:
    """Adds to each entry what the file's titles say of the rules."""
    data = (line for line in lines if not remarks.is_comment(line.text))
    titles = takewhile(lambda line: _is_file_title(line.text), data)
    shared = _rule_claims(claim for line in titles for claim in remarks.claims_in(line))
    for entry in entries:
        entry.claims.extend(shared)
        yield entry


def _rule_claims(claims: Iterable[TextClaim]) -> list[TextClaim]:
    subjects = ("cells used", "few passes", *remarks.RULES)
    return [claim for claim in claims if claim.subject in subjects]


def _is_file_title(text: str) -> bool:
    """Whether the line is a title, and not an entry such as `unsolvable` or `3: gave up`."""
    is_json_value = text.startswith(("{", "["))
    if is_json_value or remarks.reports_no_solution(text) or short.is_all_moves(text):
        return False
    return remarks.is_remark(text) and not tables.numbered_entry(TextLine(0, text))


def _below_titles(lines: Iterable[TextLine]) -> Iterator[TextLine]:
    """Yields the lines of a file of one-line entries, without titles, comments and statistics."""
    titles = 0
    for line in lines:
        if remarks.is_comment(line.text):
            # A win that autoplay makes unaided is written as just this comment.
            if remarks.HOME_FIRST_NOTE.fullmatch(line.text):
                yield line
            continue
        if titles < remarks.MAX_TITLE_LINES and _is_file_title(line.text):
            titles += 1
            continue
        titles = remarks.MAX_TITLE_LINES
        if not (remarks.is_statistic(line.text) and _is_file_title(line.text)):
            yield line


def _sections(passages: Iterable[Passage]) -> Iterator[Entry]:
    """Starts an entry at each header, and at each further run of a solver."""
    shared: list[TextClaim] = []
    section, are_boards_first = _Section(1), False
    for divider, passage in _divided(passages):
        kind = divider and divider.lastgroup
        if divider and kind in _HEADERS:
            name = remarks.deal_of(divider) if kind == "title" else divider[kind]
            deal = TextClaim("deal", name, passage.first_line)
            is_preamble = section.deal is None and not section.seen
            may_hold_board = is_preamble or are_boards_first or section.is_for(deal)
            board = section.take_closing_board(closing_board_start) if may_hold_board else None
            if is_preamble:
                shared = _rule_claims(_preamble_claims(section.passage()))
                are_boards_first = board is not None
            elif not section.is_for(deal) or any(section.passage().lines()):
                yield section.entry(shared)
            section = _Section((board or passage).first_line, deal)
            section.add(board.text if board else "", None)
            # Words before the deal may claim something too, as in "Baker's Game #617".
            section.claims += remarks.claims_in(TextLine(deal.line, divider[0]))
            passage = Passage(passage.text[len(divider[0]) :], passage.first_line)
        elif kind and section.ends_before(kind):
            # Klondike-Solver reports below its board, and above its moves.
            is_report = kind == "report"
            board = section.take_closing_board(klondike.last_board_start) if is_report else None
            yield section.entry(shared)
            section = _Section((board or passage).first_line)
            section.add(board.text if board else "", None)
        if divider and kind == "deck":
            section.claims.append(
                TextClaim("deal", divider["deck"].strip(' ,;"'), passage.first_line)
            )
        section.add(passage.text, kind)
    yield section.entry(shared)


def _divided(passages: Iterable[Passage]) -> Iterator[tuple[re.Match[str] | None, Passage]]:
    """Yields the text in pieces, each with the divider that opens it, if one does."""
    for passage in passages:
        dividers = [*_DIVIDER.finditer(passage.text), *_HEADER_AFTER_MOVE.finditer(passage.text)]
        # A header at the start of an indented line is found by both patterns.
        by_end = {divider.end(): divider for divider in reversed(dividers)}
        opener, start, line = None, 0, passage.first_line
        for divider in sorted(by_end.values(), key=re.Match.start):
            text = passage.text[start : divider.start()]
            yield opener, Passage(text, line)
            opener, start, line = divider, divider.start(), line + text.count("\n")
        yield opener, Passage(passage.text[start:], line)


def _preamble_claims(preamble: Passage) -> list[TextClaim]:
    """Returns the claims of the lines above the first header, which must all be remarks."""
    body = Body(preamble)
    for line in body.move_lines(short.has_moves, UNKNOWN_NOTATION):
        reason = f"{quote(line.text)} stands above the first header, so its deal is unknown"
        raise InputError(reason, line=line.number)
    return body.claims


class _Section:
    """The text of an entry, while it is collected."""

    def __init__(self, line: int, deal: TextClaim | None = None) -> None:
        self.deal = deal
        self.claims = [deal] if deal else []
        # The kinds of divider within it.
        self.seen: set[str] = set()
        self._line = line
        self._texts: list[str] = []
        self._size = 0

    def add(self, text: str, kind: str | None) -> None:
        self._texts.append(text)
        self._size += len(text)
        with errors_at(line=self._line):
            check_size(self._size, MAX_SOLUTION_BYTES)
        if kind in ("deck", "banner", "opening", "result", "report"):
            self.seen.add(kind)

    def ends_before(self, kind: str) -> bool:
        """Whether a divider of this kind belongs to the solver's next run."""
        return kind in self.seen or "result" in self.seen

    def is_for(self, deal: TextClaim) -> bool:
        """Whether its header names the same deal."""
        return self.deal is not None and self.deal.value.lstrip("ms") == deal.value.lstrip("ms")

    def take_closing_board(self, find_start: Callable[[str], int | None]) -> Passage | None:
        """Removes and returns the board with which it ends, for the header that follows."""
        passage = self.passage()
        if (start := find_start(passage.text)) is None:
            return None
        self._texts = [passage.text[:start]]
        return passage.part(start)

    def passage(self) -> Passage:
        return Passage("".join(self._texts), self._line)

    def entry(self, shared: list[TextClaim]) -> Entry:
        passage = self.passage()
        # The deal and the rules must be known before any card or move is read.
        titles = remarks.claims_in_titles(passage)
        claims = [claim for claim in titles if claim.subject not in ("length", "outcome")]
        return Entry(passage, [*self.claims, *shared, *claims])
