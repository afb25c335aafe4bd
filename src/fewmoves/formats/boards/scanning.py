"""Sorts a board's lines into headers, titles and lines of cards, and refuses any other."""

import re
from collections.abc import Iterable
from itertools import pairwise

from fewmoves.cards.errors import InputError, quote
from fewmoves.formats import remarks
from fewmoves.formats.boards.headers import HEADER, Headers
from fewmoves.formats.boards.separators import unjoined_lines, unnested_lines
from fewmoves.formats.boards.sheet import Line, Place, Sheet, Word
from fewmoves.formats.boards.tokens import (
    GAP,
    LABEL,
    MAX_LINES,
    MAX_WORDS,
    WORD,
    card_names_in,
    scan_words,
    words_in,
)
from fewmoves.formats.card_names import Spelling, find_card, spelling_of
from fewmoves.formats.text import Passage, TextLine

_RULE = re.compile(r"[-=_\s|:+]*+")
# Some screens show an empty cell as its letter, and an empty foundation as its suit.
_EMPTY_PLACE = re.compile("[a-h♣♦♥♠]")
# The line of dashes that fc-solve draws over its columns.
_OVER_COLUMNS = re.compile(r" ?--(?:  --)++\s*+")


def scan(text: str, first_line: int, columns: int | None) -> Sheet:
    """Returns what a board's text holds.

    Args:
        text: The board.
        first_line: The number of its first line in its file.
        columns: How many the game has; None to take all the cards on a line as one list.
    """
    if (count := text.removesuffix("\n").count("\n") + 1) > MAX_LINES:
        raise InputError(f"a board has at most {MAX_LINES} lines, and this has {count}")
    lines = [_without_comment(line) for line in unnested_lines(Passage(text, first_line), columns)]
    spelling = spelling_of("\n".join(_without_heights(line.text) for line in lines))
    scanner = _Scanner(spelling)
    parts = unjoined_lines(lines, spelling, columns)
    for (number, line), (_, following) in pairwise([*parts, TextLine(0, "")]):
        scanner.take(line, Place(number if count > 1 else None), following)
    sheet = scanner.sheet
    if not sheet.has_header and not sheet.card_lines:
        first = text.strip().partition("\n")[0]
        raise InputError(f"no cards found; the text starts with {quote(first)}")
    _check_ruler(sheet)
    _sort_by_label(sheet)
    return sheet


def _without_comment(line: TextLine) -> TextLine:
    """Cuts off a comment, and leaves a lone `#` for a line that had nothing else."""
    kept = remarks.without_comment(line.text)
    # In "Game #617" and "Column #1:", it marks a number.
    label = LABEL.match(line.text)
    if kept == line.text or (label and "#" in label[0]):
        return line
    if remarks.is_comment(line.text) and not label:
        return line._replace(text="#")
    return (
        line if remarks.is_title(kept) and remarks.is_title(line.text) else line._replace(text=kept)
    )


def _without_heights(line: str) -> str:
    """Leaves out a line of foundations, where `H0` would be an empty one and not a card."""
    header = HEADER.match(line)
    return "" if header and header[1].lower().startswith(("found", "ho")) else line


def _check_ruler(sheet: Sheet) -> None:
    """Refuses a line of numbers that has other delimiters than the cards, and so is no ruler."""
    if sheet.ruler:
        delimiters = set(",;") & set(sheet.ruler.text)
        if sheet.card_lines and not delimiters <= set("".join(line.text for line in sheet.lines)):
            raise sheet.ruler.place.error(f"{quote(sheet.ruler.text)} is not part of a board")


def _sort_by_label(sheet: Sheet) -> None:
    """Puts lines that are numbered, as in `Column 3:`, in the order of their numbers."""
    lines = [line for line in sheet.lines if not line.is_blank]
    numbers = [int("".join(filter(str.isdigit, line.label)) or -1) for line in lines]
    if max(numbers, default=-1) < 0:
        return
    first = 0 if 0 in numbers else 1
    for line, number in zip(lines, numbers, strict=True):
        if not 0 <= number - first < len(lines) or numbers.count(number) > 1:
            raise line.place.error(
                f"the lines must be numbered {first} to {first + len(lines) - 1}"
            )
    sheet.lines = [line for _, line in sorted(zip(numbers, lines, strict=True))]


def take_titles(sheet: Sheet, lines: Iterable[TextLine], board: str) -> None:
    """Notes what the remarks around a board claim, and refuses any other line."""
    for number, text in lines:
        if not remarks.is_remark(text):
            raise InputError(f"{quote(text)} stands outside {board}", line=number)
        if not remarks.is_comment(text):
            _note_title(sheet, text)


def _note_title(sheet: Sheet, title: str) -> None:
    note_claims(sheet, remarks.claims_in(TextLine(0, title)))


def note_claims(sheet: Sheet, claims: Iterable[remarks.TextClaim]) -> None:
    """Puts what a text says of its game on the sheet, and refuses two values of one rule."""
    for subject, value, _ in claims:
        if subject == "game":
            sheet.game = value
        elif subject in ("cells", "cells used"):
            sheet.cell_count = int(value)
        elif subject == "few passes":
            sheet.few_passes = value
        elif subject == "possible draw":
            sheet.possible_draw = value
        elif subject == "earlier deal":
            sheet.follows_moves = True
        elif subject in ("ranks", "columns", *remarks.RULES_OF_PLAY):
            earlier = sheet.other_rules.setdefault(subject, value)
            if earlier != value:
                raise InputError(f"the board gives {subject} both as {earlier} and as {value}")


class _Scanner:
    """Puts lines on a sheet, from the top down."""

    def __init__(self, spelling: Spelling) -> None:
        self.sheet = Sheet()
        self._spelling = spelling
        self._headers = Headers(self.sheet, spelling)
        # The indent of the headers, which is taken for that of the whole text.
        self._margin = 0
        self._titles = 0
        self._has_lines = self._has_cards = False

    def take(self, text: str, place: Place, following: str) -> None:
        sheet = self.sheet
        if is_named := self._headers.take_named(text, place):
            self._margin = len(text) - len(text.lstrip(" "))
        is_taken = (
            is_named
            or text == "#"
            or self._headers.take_caption(text, place)
            or (not self._has_cards and self._headers.take_drawn(text, place, following))
            or self._take_ruler(text, place)
            or (_RULE.fullmatch(text) and re.search("[-=_]{3}", text))
            or self._take_title(text, place)
            or self._is_solution_of_deck(text)
        )
        if not is_taken:
            line = self._line(text, place)
            sheet.lines.append(line)
            self._has_lines |= not line.is_blank
            self._has_cards |= bool(line.tokens)
        elif not self._has_lines:
            # Blank lines above a title or a header are no columns.
            sheet.lines.clear()

    def _take_title(self, text: str, place: Place) -> bool:
        label = LABEL.match(text)
        # "Tableau:" is a heading, but "Cascade:" is an empty column.
        is_heading = text.strip().lower() == "tableau:" and not self._has_lines
        names = [word[0] for word in words_in(text) if not GAP.fullmatch(word[0])]
        are_cards = all(card_names_in(name, self._spelling) for name in names)
        if not is_heading and (label or are_cards or not remarks.is_title(text)):
            return False
        self._titles += 1
        if self._has_cards or self._titles > remarks.MAX_TITLE_LINES:
            raise place.error(
                f"{quote(text.strip())} is not part of a board; start a comment with #"
            )
        _note_title(self.sheet, text)
        return True

    def _is_solution_of_deck(self, text: str) -> bool:
        """Whether this is the line that a Code Golf answer prints below its `Playing Deck:`."""
        is_below_deck = any("deck" in line.label for line in self.sheet.lines)
        return is_below_deck and text.startswith("Solution: (")

    def _line(self, text: str, place: Place) -> Line:
        if label := LABEL.match(text):
            body = " " * label.end() + remarks.without_comment(text[label.end() :])
            words = scan_words(body, place, self._spelling)
            return Line(place, words, body, label[0].lower(), label.end())
        if not self._has_lines and self._is_top_row(text):
            text = WORD.sub(lambda word: "-" if _EMPTY_PLACE.fullmatch(word[0]) else word[0], text)
        words = scan_words(text, place, self._spelling, is_drawing=self.sheet.is_drawing)
        return Line(place, words, text, margin=self._margin)

    def _is_top_row(self, text: str) -> bool:
        names = [word[0] for word in words_in(text)]
        places = [name for name in names if _EMPTY_PLACE.fullmatch(name)]
        cards = [name for name in names if find_card(name, self._spelling) is not None]
        return bool(places and cards) and len(places) + len(cards) == len(names) <= MAX_WORDS

    def _take_ruler(self, text: str, place: Place) -> bool:
        words = words_in(text)
        is_numbered = len(words) > 1 and all(w[0] == str(n) for n, w in enumerate(words, 1))
        if not is_numbered and (self._has_cards or not _OVER_COLUMNS.fullmatch(text)):
            return False
        if self.sheet.ruler and len(self.sheet.ruler.words) != len(words):
            raise place.error("these numbers of the columns differ from those above")
        self.sheet.ruler = Line(place, [Word(None, *word.span()) for word in words], text)
        return True
