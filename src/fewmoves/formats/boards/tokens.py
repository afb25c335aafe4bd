"""The words of one line of a board: cards, marks for gaps, or prose."""

import re
from itertools import islice

from fewmoves.cards.errors import InputError
from fewmoves.formats.boards.sheet import Entry, Word
from fewmoves.formats.card_names import (
    GLYPHS,
    SUIT_SPELLINGS,
    USUAL_SPELLING,
    Spelling,
    find_card,
    parse_card,
)

MAX_WORDS = 200

SUIT = f"[{''.join(SUIT_SPELLINGS)}]"
# A ">" closes a face-down card, or is a cursor.
WORD = re.compile(r"""[^\s,;|"'\[\]>]+""")
GAP = re.compile(r"[-_.*]+")
_JOINED_CARD = re.compile(rf"(?:10|[1-9ATJQK]){SUIT}|[{GLYPHS}]", re.I)
_RULE = re.compile(r"[-=_\s|:]*+")


def is_remark(text: str, spelling: Spelling = USUAL_SPELLING) -> bool:
    """A title or comment. Skipping a line of cards by mistake would show as missing cards."""
    if text.lstrip().startswith(("#", "//")):
        return True
    if _RULE.fullmatch(text) and re.search("[-=_]{3}", text):
        return True
    named = [word[0] for word in words_in(text) if not GAP.fullmatch(word[0])]
    cards = sum(bool(_card_names(word, spelling)) for word in named)
    return cards < 3 and 2 * cards < len(named)


def words_in(text: str) -> list[re.Match[str]]:
    """As many as a line may have, and one more."""
    return list(islice(WORD.finditer(text), MAX_WORDS + 1))


def _card_names(word: str, spelling: Spelling) -> list[str]:
    """One name, or several that were written with nothing between them."""
    name = word.lstrip("<")
    if find_card(name, spelling) is not None:
        return [name]
    parts = _JOINED_CARD.findall(name, 0, 3 * MAX_WORDS)
    return parts if "".join(parts) == name else []


def scan_words(
    text: str, place: str, spelling: Spelling, *, is_drawing: bool = False
) -> list[Word]:
    words: list[Word] = []
    count = 0
    for word in words_in(text):
        if GAP.fullmatch(word[0]):
            words.append(Word(None, *word.span()))
            continue
        # Our drawing of Spider has its face-down cards in lower case.
        is_face_down = "<" in word[0] or (is_drawing and word[0].islower())
        start = word.start() + ("<" in word[0])
        for name in _card_names(word[0], spelling) or [word[0]]:
            count += 1
            where = f"{place}, card {count}"
            entry = Entry(parse_card(name, where, spelling), where, is_face_down)
            words.append(Word(entry, start, start + len(name)))
            start += len(name)
    if len(words) > MAX_WORDS:
        raise InputError(f"{place}: too many cards on one line")
    return words
