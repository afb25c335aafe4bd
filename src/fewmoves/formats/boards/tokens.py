"""The words of one line of a board: its label, its cards, and marks for gaps."""

import re
from itertools import islice

from fewmoves.formats.boards.sheet import Place, Token, Word
from fewmoves.formats.card_names import (
    GLYPHS,
    SUIT_SPELLINGS,
    Spelling,
    find_card,
    not_a_card,
)

MAX_LINES = 1000
MAX_WORDS = 200

# What may open a line of cards, as in ":" or "Cascade 3:", and the names for a column in it.
LABEL = re.compile(
    r"""[\s"',;]*+(?:playing deck|(?:col(?:umn)?|row|pile|cascade|tableau|stack)?"""
    r"""\s*+#?\d{0,2})["']?\s*+(?:[:)]|(?<=\d)\.)""",
    re.I,
)
COLUMN_WORD = re.compile("col|pile|cascade|tableau|stack", re.I)

SUIT = f"[{''.join(SUIT_SPELLINGS)}]"
_UNCLOSED = re.compile("<[^<>]*+(?!>)")
_BRACKETS = re.compile(r"\[[^\[\]]*+\]")
# A ">" closes face-down cards, or is a cursor.
WORD = re.compile(r"""[^\s,;|"'\[\]>]+""")
GAP = re.compile(r"[-_.*]+")
_JOINED_CARD = re.compile(rf"(?:10|[1-9ATJQK]){SUIT}|[{GLYPHS}]", re.I)


def words_in(text: str) -> list[re.Match[str]]:
    """Returns as many words as a line may have, and one more."""
    return list(islice(WORD.finditer(text), MAX_WORDS + 1))


def card_names_in(word: str, spelling: Spelling) -> list[str]:
    """Returns the word as one card's name, or as several with nothing between them, or as none."""
    name = word.lstrip("<")
    if find_card(name, spelling) is not None:
        return [name]
    parts = _JOINED_CARD.findall(name, 0, 3 * MAX_WORDS)
    return parts if "".join(parts) == name else []


def scan_words(
    text: str, place: Place, spelling: Spelling, *, is_drawing: bool = False
) -> list[Word]:
    """Returns a line's cards and gaps. Any other word is an error."""
    if _UNCLOSED.search(text):
        raise place.error("a '<' is not closed; write face-down cards as in <7H> or <7H 2C>")
    words: list[Word] = []
    count = 0
    brackets = [pair.span() for pair in islice(_BRACKETS.finditer(text), MAX_WORDS)]
    for word in words_in(text):
        if GAP.fullmatch(word[0]):
            words.append(Word(None, *word.span()))
            continue
        is_enclosed = text.rfind("<", 0, word.end()) > text.rfind(">", 0, word.end())
        # Our drawing has its face-down cards in lower case.
        is_face_down = is_enclosed or (is_drawing and word[0].islower())
        is_in_brackets = any(left < word.start() < right for left, right in brackets)
        start = word.start() + ("<" in word[0])
        for name in card_names_in(word[0], spelling) or [word[0]]:
            count += 1
            card, where = find_card(name, spelling), Place(place.line, f"card {count}")
            if card is None:
                raise where.error(not_a_card(name))
            token = Token(card, where, is_face_down, is_in_brackets, name != name.upper())
            words.append(Word(token, start, start + len(name)))
            start += len(name)
    if len(words) > MAX_WORDS:
        raise place.error("too many cards on one line")
    return words
