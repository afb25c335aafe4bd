"""Sorts a board's lines into headers, remarks and lines of cards."""

import re
from itertools import pairwise

from fewmoves.cards.errors import InputError, quote
from fewmoves.formats.boards.headers import Headers
from fewmoves.formats.boards.sheet import Line, Sheet, Word
from fewmoves.formats.boards.tokens import MAX_WORDS, WORD, is_remark, scan_words, words_in
from fewmoves.formats.card_names import Spelling, find_card, spelling_of

MAX_LINES = 1000

_LABEL = re.compile(
    r"""[\s"',;]*+(?:playing deck|(?:col(?:umn)?|row|pile)?\s*+\d{0,2})\s*+[:)]""", re.I
)
_LONE_COLON = re.compile(r"(?<=\s)(?=:(?:\s|$))")
# Some screens show an empty cell as its letter, and an empty foundation as its suit.
_EMPTY_PLACE = re.compile("[a-h♣♦♥♠]")
# fc-solve's ruler.
_OVER_COLUMNS = re.compile(r" ?--(?:  --)++\s*+")


def scan(text: str) -> Sheet:
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        raise InputError(f"a board has at most {MAX_LINES} lines, and this has {len(lines)}")
    scanner = _Scanner(spelling_of(text))
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        for part in _unjoined(line, f"line {number}"):
            scanner.take(part, f"line {number}", following)
    sheet = scanner.sheet
    if not sheet.has_header and not sheet.card_lines:
        first = next(line for line in lines if line.strip())
        raise InputError(f"no cards found; the text starts with {quote(first.strip())}")
    return sheet


def _unjoined(line: str, place: str) -> list[str]:
    """Lines that were joined by slashes, or that lost their ends but kept their colons."""
    parts = _LONE_COLON.split(line, MAX_WORDS)
    if len(parts) < 5 or is_remark(line):
        parts = line.split(" / ", MAX_WORDS)
    if len(parts) > MAX_WORDS:
        raise InputError(f"{place}: too many columns on one line")
    return parts


class _Scanner:
    def __init__(self, spelling: Spelling) -> None:
        self.sheet = Sheet()
        self._spelling = spelling
        self._headers = Headers(self.sheet, spelling)
        # That of the headers, which shows how far the whole text is indented.
        self._margin = 0
        self._has_lines = self._has_cards = False

    def take(self, text: str, place: str, following: str) -> None:
        sheet = self.sheet
        if len(sheet.lines) >= MAX_LINES:
            raise InputError(f"{place}: a board has at most {MAX_LINES} columns or rows")
        if is_named := self._headers.take_named(text, place):
            self._margin = len(text) - len(text.lstrip(" "))
        is_taken = (
            is_named
            or self._headers.take_caption(text, place)
            or (not self._has_cards and self._headers.take_drawn(text, place, following))
            or self._take_ruler(text, place)
        )
        line = None if is_taken else self._line(text, place)
        if line:
            sheet.lines.append(line)
            self._has_lines |= not line.is_blank
            self._has_cards |= bool(line.entries)
        elif not self._has_lines:
            # Blank lines above a title or a header are no columns.
            sheet.lines.clear()

    def _line(self, text: str, place: str) -> Line | None:
        if label := _LABEL.match(text):
            body = " " * label.end() + text[label.end() :]
            return Line(
                place, scan_words(body, place, self._spelling), body, label[0].lower(), label.end()
            )
        if not self._has_lines and self._is_top_row(text):
            text = WORD.sub(lambda word: "-" if _EMPTY_PLACE.fullmatch(word[0]) else word[0], text)
        if is_remark(text, self._spelling):
            return None
        words = scan_words(text, place, self._spelling, is_drawing=self.sheet.removed is not None)
        return Line(place, words, text, margin=self._margin)

    def _is_top_row(self, text: str) -> bool:
        names = [word[0] for word in words_in(text)]
        places = [name for name in names if _EMPTY_PLACE.fullmatch(name)]
        cards = [name for name in names if find_card(name, self._spelling) is not None]
        return bool(places and cards) and len(places) + len(cards) == len(names) <= MAX_WORDS

    def _take_ruler(self, text: str, place: str) -> bool:
        words = words_in(text)
        is_numbered = len(words) > 1 and all(w[0] == str(n) for n, w in enumerate(words, 1))
        if not is_numbered and (self._has_cards or not _OVER_COLUMNS.fullmatch(text)):
            return False
        self.sheet.ruler = Line(place, [Word(None, *word.span()) for word in words], text)
        return True
