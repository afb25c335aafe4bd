"""The lines of a board that give its cells, foundations, stock and waste."""

import re

from fewmoves.cards.card import SUITS
from fewmoves.cards.errors import quote
from fewmoves.formats.boards.sheet import Place, Sheet, Slots, Token
from fewmoves.formats.boards.tokens import GAP, MAX_WORDS, SUIT, card_names_in, scan_words, words_in
from fewmoves.formats.card_names import (
    NEEDS_EVERY_CARD,
    RANK_SPELLINGS,
    SUIT_SPELLINGS,
    Spelling,
    find_card,
)

HEADER = re.compile(
    r"""[\s"',;]*+(foundations?|founds?|home|hole|free\s?cells?|fc|cells|stock|talon|waste)\b\s*+(:?)""",
    re.I,
)
_HEIGHT = re.compile(rf"(?P<suit>{SUIT})-?(?P<rank>10|[0-9ATJQK])", re.I)
_HEIGHT_FIRST = re.compile(rf"(?P<rank>1[0-3]|[0-9ATJQK])-?(?P<suit>{SUIT})", re.I)

# fc-solve draws its cells four to a line, over dashes, and the foundations to their right.
_DRAWN_FOUNDATIONS = re.compile(r"(?:[HCDS]-(?:10|[0-9ATJQK])(?:\s++|$)){4}$")
_UNDER_CELLS = re.compile(r"(?:--- ?){1,4}\s*+")

_OUR_REMOVED = re.compile(rf"Removed +(\d) runs?(?: \(all of ({SUIT}(?: {SUIT})?)\))?")
_OUR_FOUNDATIONS = re.compile(r"\s*+(?:Foundations(?:  \S\S){4}|Hole {9}\S\S) *+")
# Klondike-Solver's talon is the waste, top card first, and then the stock between arrows.
_WASTE_AND_STOCK = re.compile(r"([^=]*+)==>([^<]*+)<==\W*+")
_ONLY_A_COUNT = re.compile(r"[\s,;(]*+\d++(?: cards?)?[\s,;)]*+")
_OUR_CELL_LETTER = re.compile(r"\b[a-l]:")


def _height(name: str) -> tuple[int, int] | None:
    """Returns the suit and the height of a foundation such as `H-5`, `5H` or the empty `0H`."""
    match = _HEIGHT.fullmatch(name.upper()) or _HEIGHT_FIRST.fullmatch(name.upper())
    return match and (SUIT_SPELLINGS[match["suit"]], RANK_SPELLINGS.get(match["rank"], 0))


class Headers:
    """Each `take` method puts a line of its kind on the sheet, and says whether it was one."""

    def __init__(self, sheet: Sheet, spelling: Spelling) -> None:
        self._sheet = sheet
        self._spelling = spelling

    def take_named(self, text: str, place: Place) -> bool:
        """Takes a line such as `Freecells: 3D - 6C`."""
        header = HEADER.match(text)
        if not header:
            return False
        sheet, name = self._sheet, header[1].lower()
        rest, letters = _OUR_CELL_LETTER.subn("", text[header.end() :])
        # Titles such as "FreeCell: deal 617" and "Home game" open with the same words.
        may_be_title = name.endswith(("cell", "cells")) or not header[2]
        if may_be_title and not self._is_content(rest, header):
            return False
        if name in ("stock", "talon", "waste") and _ONLY_A_COUNT.fullmatch(rest):
            raise place.error(f"the {name} is only counted, and {NEEDS_EVERY_CARD}")
        if name == "talon" and (both := _WASTE_AND_STOCK.fullmatch(rest)):
            is_repeated = sheet.has_stock
            sheet.waste = self._tokens(both[1], place)[::-1]
            sheet.stock = self._tokens(both[2], place)
        elif name in ("stock", "talon"):
            is_repeated = sheet.stock is not None
            sheet.stock = self._tokens(rest, place)
        elif name == "waste":
            is_repeated = sheet.waste is not None
            sheet.waste = self._tokens(rest, place)
        elif name.startswith(("found", "ho")):
            is_repeated = sheet.has_foundations
            sheet.is_drawing = bool(_OUR_FOUNDATIONS.fullmatch(text))
            self._take_foundations(rest, place)
        else:
            is_repeated = sheet.cells is not None
            sheet.cells, sheet.cells_place = self._cells(rest, place), place
            sheet.is_pysol = name == "fc"
            if letters:
                sheet.cell_count = len(sheet.cells)
        if is_repeated:
            raise place.error(f"a second {quote(name)} line; give one board at a time")
        return True

    def take_caption(self, text: str, place: Place) -> bool:
        """Takes Spider's removed runs, or more of the stock or the waste, from our own drawing."""
        sheet = self._sheet
        pile = sheet.waste or sheet.stock
        if removed := _OUR_REMOVED.fullmatch(text.strip()):
            sheet.removed, sheet.is_drawing = int(removed[1]), True
            sheet.finished_suits = [SUIT_SPELLINGS[suit] for suit in (removed[2] or "").split()]
        elif (
            sheet.is_drawing and pile and not sheet.ruler and text.lstrip("\t").startswith(" " * 9)
        ):
            pile += self._tokens(text, place)
        else:
            return False
        return True

    def take_drawn(self, text: str, place: Place, following: str) -> bool:
        """Takes fc-solve's cells and foundations, which have no name before them."""
        sheet = self._sheet
        foundations = _DRAWN_FOUNDATIONS.search(text)
        if foundations and not sheet.has_foundations:
            self._take_foundations(foundations[0], place)
            text = text[: foundations.start()]
            if sheet.cells is not None and not words_in(text):
                return True
        elif not (sheet.cells is not None and _UNDER_CELLS.fullmatch(following)):
            return False
        earlier = sheet.cells or []
        sheet.cells, sheet.cells_place = earlier + self._cells(" " + text, place), place
        if _UNDER_CELLS.fullmatch(following):
            sheet.cells += [None] * (len(earlier) + following.count("---") - len(sheet.cells))
        return True

    def _tokens(self, text: str, place: Place) -> list[Token]:
        return [word.token for word in scan_words(text, place, self._spelling) if word.token]

    def _is_content(self, rest: str, header: re.Match[str]) -> bool:
        words = words_in(rest)
        if not words:
            return bool(header[2])
        first = words[0][0]
        is_data = GAP.fullmatch(first) or _height(first)
        return bool(is_data or card_names_in(first, self._spelling))

    def _take_foundations(self, text: str, place: Place) -> None:
        names = [word[0] for word in words_in(text) if not GAP.fullmatch(word[0])]
        if names and all(find_card(name, self._spelling) is not None for name in names):
            self._sheet.home = self._tokens(text, place)
            return
        self._sheet.heights = heights = {}
        for name in names:
            if not (found := _height(name)):
                raise place.error(f"{quote(name)} is not a foundation such as H-5 or S-T")
            suit, height = found
            if suit in heights:
                raise place.error(f"the foundation of {SUITS[suit]} is given twice")
            heights[suit] = height

    def _cells(self, text: str, place: Place) -> Slots:
        """Returns the cells. An empty one is a mark, an empty field, or fc-solve's four spaces."""
        text = text.lstrip(",;\t")
        words = scan_words(text, place, self._spelling)
        if not all(word.token for word in words):
            return [word.token for word in words]
        delimiter = max(",;\t", key=text.count)
        if delimiter in text:
            indexes = [text.count(delimiter, 0, word.start) for word in words]
        else:
            indexes = [word.end // 4 - 1 for word in words if word.end % 4 == 0]
        by_index = dict(zip(indexes, words, strict=False))
        if len(by_index) < len(words) or max(indexes, default=0) > MAX_WORDS:
            return [word.token for word in words]
        last = max(indexes, default=-1)
        return [by_index[i].token if i in by_index else None for i in range(last + 1)]
