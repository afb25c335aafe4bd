"""The lines of a board that give its cells, foundations and stock."""

import re

from fewmoves.cards.card import SUITS
from fewmoves.cards.errors import InputError, quote
from fewmoves.formats.boards.sheet import Entry, Sheet, Slots
from fewmoves.formats.boards.tokens import GAP, MAX_WORDS, SUIT, is_remark, scan_words, words_in
from fewmoves.formats.card_names import RANK_SPELLINGS, SUIT_SPELLINGS, Spelling, find_card

_HEADER = re.compile(
    r"""[\s"',;]*+(foundations?|founds?|home|hole|free\s?cells?|fc|cells|stock|talon)\b\s*+(:?)""",
    re.I,
)
_HEIGHT = re.compile(rf"({SUIT})-?(10|[0-9ATJQK])", re.I)

# fc-solve draws its cells four to a line, over dashes, and the foundations to their right.
_DRAWN_FOUNDATIONS = re.compile(r"(?:[HCDS]-(?:10|[0-9ATJQK])(?:\s++|$)){4}$")
_UNDER_CELLS = re.compile(r"(?:--- ?){1,4}\s*+")

_OUR_TITLE = re.compile(
    r"(?:Board|.{1,20} deal \d+(?: after \d+ moves?)?) "
    r"\(([a-z-]+), (\d\d?) (cell|suit)s?(?:, \d\d? (?:rank|column)s?){0,2}\)"
)
_OUR_REMOVED = re.compile(r"Removed +(\d) runs?")
_OUR_CELL_LETTER = re.compile(r"\b[a-l]:")


class Headers:
    """Each `take` method puts a line of its kind on the sheet, and says whether it was one."""

    def __init__(self, sheet: Sheet, spelling: Spelling) -> None:
        self._sheet = sheet
        self._spelling = spelling

    def take_named(self, text: str, place: str) -> bool:
        """As in `Freecells: 3D - 6C`."""
        header = _HEADER.match(text)
        if not header:
            return False
        sheet, name = self._sheet, header[1].lower()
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
        return True

    def take_caption(self, text: str, place: str) -> bool:
        """The rest of what stands above the rows in our own drawing."""
        sheet = self._sheet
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

    def take_drawn(self, text: str, place: str, following: str) -> bool:
        """fc-solve's cells and foundations, which have no name before them."""
        sheet = self._sheet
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

    def _entries(self, text: str, place: str) -> list[Entry]:
        return [word.entry for word in scan_words(text, place, self._spelling) if word.entry]

    def _is_content(self, rest: str, header: re.Match[str]) -> bool:
        words = words_in(rest)
        if not words:
            return bool(header[2])
        return not is_remark(rest, self._spelling) or all(_HEIGHT.fullmatch(w[0]) for w in words)

    def _take_foundations(self, text: str, place: str) -> None:
        names = [word[0] for word in words_in(text) if not GAP.fullmatch(word[0])]
        if names and all(find_card(name, self._spelling) is not None for name in names):
            self._sheet.home = self._entries(text, place)
            return
        self._sheet.heights = heights = {}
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
        words = scan_words(text, place, self._spelling)
        if not all(word.entry for word in words):
            return [word.entry for word in words]
        delimiter = max(",;\t", key=text.count)
        if delimiter in text:
            indexes = [text.count(delimiter, 0, word.start) for word in words]
        else:
            indexes = [word.end // 4 - 1 for word in words if word.end % 4 == 0]
        by_index = dict(zip(indexes, words, strict=False))
        if len(by_index) < len(words) or max(indexes, default=0) > MAX_WORDS:
            return [word.entry for word in words]
        last = max(indexes, default=-1)
        return [by_index[i].entry if i in by_index else None for i in range(last + 1)]
