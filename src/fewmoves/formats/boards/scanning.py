"""Sorts a board's lines into headers, remarks and lines of cards."""

import re
from itertools import islice, pairwise

from fewmoves.cards.card import SUITS
from fewmoves.cards.errors import InputError, quote
from fewmoves.formats.boards.sheet import Entry, Line, Sheet, Slots, Word
from fewmoves.formats.card_names import (
    GLYPHS,
    RANK_SPELLINGS,
    SUIT_SPELLINGS,
    USUAL_SPELLING,
    Spelling,
    find_card,
    parse_card,
    spelling_of,
)

MOST_LINES = 1000
MOST_WORDS = 200

_SUIT = f"[{''.join(SUIT_SPELLINGS)}]"
# A ">" closes a face-down card, or is a cursor.
_WORD = re.compile(r"""[^\s,;|"'\[\]>]+""")
_GAP = re.compile(r"[-_.*]+")
# Some screens show an empty cell as its letter, and an empty foundation as its suit.
_EMPTY_PLACE = re.compile("[a-h♣♦♥♠]")
_JOINED_CARD = re.compile(rf"(?:10|[1-9ATJQK]){_SUIT}|[{GLYPHS}]", re.I)
_HEIGHT = re.compile(rf"({_SUIT})-?(10|[0-9ATJQK])", re.I)

_HEADER = re.compile(
    r"""[\s"',;]*+(foundations?|founds?|home|hole|free\s?cells?|fc|cells|stock|talon)\b\s*+(:?)""",
    re.I,
)
_LABEL = re.compile(
    r"""[\s"',;]*+(?:playing deck|(?:col(?:umn)?|row|pile)?\s*+\d{0,2})\s*+[:)]""", re.I
)
_RULE = re.compile(r"[-=_\s|:]*+")
_LONE_COLON = re.compile(r"(?<=\s)(?=:(?:\s|$))")

# fc-solve draws its cells four to a line, over dashes, and the foundations to their right.
_DRAWN_FOUNDATIONS = re.compile(r"(?:[HCDS]-(?:10|[0-9ATJQK])(?:\s++|$)){4}$")
_UNDER_CELLS = re.compile(r"(?:--- ?){1,4}\s*+")
_OVER_COLUMNS = re.compile(r" ?--(?:  --)++\s*+")

_OUR_TITLE = re.compile(r"(?:Board|.{1,20} deal \d+) \(([a-z-]+), (\d\d?) (cell|suit)s?\)")
_OUR_REMOVED = re.compile(r"Removed +(\d) runs?")
_OUR_CELL_LETTER = re.compile(r"\b[a-l]:")


def scan(text: str) -> Sheet:
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > MOST_LINES:
        raise InputError(f"a board has at most {MOST_LINES} lines, and this has {len(lines)}")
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
    parts = _LONE_COLON.split(line, MOST_WORDS)
    if len(parts) < 5 or is_remark(line):
        parts = line.split(" / ", MOST_WORDS)
    if len(parts) > MOST_WORDS:
        raise InputError(f"{place}: too many columns on one line")
    return parts


def is_remark(text: str, spelling: Spelling = USUAL_SPELLING) -> bool:
    """A title or comment. Skipping a line of cards by mistake would show as missing cards."""
    if text.lstrip().startswith(("#", "//")):
        return True
    if _RULE.fullmatch(text) and re.search("[-=_]{3}", text):
        return True
    named = [word[0] for word in _words(text) if not _GAP.fullmatch(word[0])]
    cards = sum(bool(_card_names(word, spelling)) for word in named)
    return cards < 3 and 2 * cards < len(named)


def _words(text: str) -> list[re.Match[str]]:
    """As many as a line may have, and one more."""
    return list(islice(_WORD.finditer(text), MOST_WORDS + 1))


def _card_names(word: str, spelling: Spelling) -> list[str]:
    """One name, or several that were written with nothing between them."""
    name = word.lstrip("<")
    if find_card(name, spelling) is not None:
        return [name]
    parts = _JOINED_CARD.findall(name, 0, 3 * MOST_WORDS)
    return parts if "".join(parts) == name else []


class _Scanner:
    def __init__(self, spelling: Spelling) -> None:
        self.sheet = Sheet()
        self._spelling = spelling
        # That of the headers, which shows how far the whole text is indented.
        self._margin = 0
        self._has_lines = self._has_cards = False

    def take(self, text: str, place: str, following: str) -> None:
        sheet = self.sheet
        if len(sheet.lines) >= MOST_LINES:
            raise InputError(f"{place}: a board has at most {MOST_LINES} columns or rows")
        is_taken = (
            self._take_header(text, place)
            or self._take_our_caption(text, place)
            or self._take_drawn_cells(text, place, following)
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
            return Line(place, self._scan(body, place), body, label[0].lower(), label.end())
        if not self._has_lines and self._is_top_row(text):
            text = _WORD.sub(lambda word: "-" if _EMPTY_PLACE.fullmatch(word[0]) else word[0], text)
        if is_remark(text, self._spelling):
            return None
        return Line(place, self._scan(text, place), text, margin=self._margin)

    def _is_top_row(self, text: str) -> bool:
        names = [word[0] for word in _words(text)]
        places = [name for name in names if _EMPTY_PLACE.fullmatch(name)]
        cards = [name for name in names if find_card(name, self._spelling) is not None]
        return bool(places and cards) and len(places) + len(cards) == len(names) <= MOST_WORDS

    def _scan(self, text: str, place: str) -> list[Word]:
        words: list[Word] = []
        count = 0
        for word in _words(text):
            if _GAP.fullmatch(word[0]):
                words.append(Word(None, *word.span()))
                continue
            # Our drawing of Spider has its face-down cards in lower case.
            is_face_down = "<" in word[0] or (self.sheet.removed is not None and word[0].islower())
            start = word.start() + ("<" in word[0])
            for name in _card_names(word[0], self._spelling) or [word[0]]:
                count += 1
                where = f"{place}, card {count}"
                entry = Entry(parse_card(name, where, self._spelling), where, is_face_down)
                words.append(Word(entry, start, start + len(name)))
                start += len(name)
        if len(words) > MOST_WORDS:
            raise InputError(f"{place}: too many cards on one line")
        return words

    def _entries(self, text: str, place: str) -> list[Entry]:
        return [word.entry for word in self._scan(text, place) if word.entry]

    def _take_header(self, text: str, place: str) -> bool:
        header = _HEADER.match(text)
        if not header:
            return False
        sheet, name = self.sheet, header[1].lower()
        rest, letters = _OUR_CELL_LETTER.subn("", text[header.end() :])
        # Titles such as "FreeCell: deal 617" and "Home game" open with the same words.
        if (name.startswith("free") or not header[2]) and not self._is_content(rest, header):
            return False
        if name in ("stock", "talon"):
            is_repeated = sheet.stock is not None
            sheet.stock = self._entries(rest, place)
        elif name.startswith(("found", "ho")):
            is_repeated = sheet.has_foundations
            self._take_foundations(rest, place)
        else:
            is_repeated = sheet.cells is not None
            sheet.cells, sheet.cells_place = self._cells(rest, place), place
            sheet.is_pysol = name == "fc"
            if letters:
                sheet.cell_count = len(sheet.cells)
        if is_repeated:
            raise InputError(f"{place}: a second {quote(name)} line; give one board at a time")
        self._margin = len(text) - len(text.lstrip(" "))
        return True

    def _is_content(self, rest: str, header: re.Match[str]) -> bool:
        words = _words(rest)
        if not words:
            return bool(header[2])
        return not is_remark(rest, self._spelling) or all(_HEIGHT.fullmatch(w[0]) for w in words)

    def _take_foundations(self, text: str, place: str) -> None:
        names = [word[0] for word in _words(text) if not _GAP.fullmatch(word[0])]
        if names and all(find_card(name, self._spelling) is not None for name in names):
            self.sheet.home = self._entries(text, place)
            return
        self.sheet.heights = heights = {}
        for name in names:
            match = _HEIGHT.fullmatch(name.upper())
            if not match:
                raise InputError(f"{place}: {quote(name)} is not a foundation such as H-5 or S-T")
            suit = SUIT_SPELLINGS[match[1]]
            if suit in heights:
                raise InputError(f"{place}: the foundation of {SUITS[suit]} is given twice")
            heights[suit] = RANK_SPELLINGS.get(match[2], 0)

    def _cells(self, text: str, place: str) -> Slots:
        """An empty cell is a mark, an empty field, or four spaces as fc-solve prints it."""
        text = text.lstrip(",;\t")
        words = self._scan(text, place)
        if not all(word.entry for word in words):
            return [word.entry for word in words]
        delimiter = max(",;\t", key=text.count)
        if delimiter in text:
            indexes = [text.count(delimiter, 0, word.start) for word in words]
        else:
            indexes = [word.end // 4 - 1 for word in words if word.end % 4 == 0]
        by_index = dict(zip(indexes, words, strict=False))
        if len(by_index) < len(words) or max(indexes, default=0) > MOST_WORDS:
            return [word.entry for word in words]
        last = max(indexes, default=-1)
        return [by_index[i].entry if i in by_index else None for i in range(last + 1)]

    def _take_our_caption(self, text: str, place: str) -> bool:
        sheet = self.sheet
        if title := _OUR_TITLE.fullmatch(text.strip()):
            sheet.game = title[1]
            sheet.cell_count = int(title[2]) if title[3] == "cell" else None
        elif removed := _OUR_REMOVED.fullmatch(text.strip()):
            sheet.removed = int(removed[1])
        elif (
            sheet.removed is not None
            and sheet.stock
            and not sheet.ruler
            and text.startswith(" " * 9)
        ):
            sheet.stock += self._entries(text, place)
        else:
            return False
        return True

    def _take_drawn_cells(self, text: str, place: str, following: str) -> bool:
        sheet = self.sheet
        if self._has_cards:
            return False
        foundations = _DRAWN_FOUNDATIONS.search(text)
        if foundations and not sheet.has_foundations:
            self._take_foundations(foundations[0], place)
            text = text[: foundations.start()]
            if sheet.cells is not None or is_remark(text, self._spelling):
                return True
        elif not (sheet.cells is not None and _UNDER_CELLS.fullmatch(following)):
            return False
        earlier = sheet.cells or []
        sheet.cells, sheet.cells_place = earlier + self._cells(" " + text, place), place
        if _UNDER_CELLS.fullmatch(following):
            sheet.cells += [None] * (len(earlier) + following.count("---") - len(sheet.cells))
        return True

    def _take_ruler(self, text: str, place: str) -> bool:
        words = _words(text)
        is_numbered = len(words) > 1 and all(w[0] == str(n) for n, w in enumerate(words, 1))
        if not is_numbered and (self._has_cards or not _OVER_COLUMNS.fullmatch(text)):
            return False
        self.sheet.ruler = Line(place, [Word(None, *word.span()) for word in words], text)
        return True
