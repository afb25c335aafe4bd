"""Notations of two characters a move: Code Golf's, the standard one, and macroxue's."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, HOME, Move, find_move, parse_moves
from fewmoves.cards.rules import Rules
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.solutions.written import ANY_CELL, IMPLIED, MAX_MOVES, Written, check_length
from fewmoves.formats.text import SEPARATORS, TextLine

# fc-solve skips from g to k.
STANDARD_CELLS = "abcdefgklm"

_WORD = re.compile(rf"""[^{SEPARATORS}][^\s,;|"'\[\]()]*+""")
_COMMENT = re.compile("#|//")
_ARROW = re.compile(r"(?<=\w) ?(?:-?>|→) ?(?=\w)|(?<=\w)-(?=\w)")
_STEP_NUMBER = re.compile(r"(?<!\S)\d++(?:[.)](?!\S)|:)")
_LABEL = re.compile(r"\A\W*+(?:solution|moves?)\s*+:", re.I)
_SOURCE, _TARGET, _COUNT = "10|[1-9a-hk-m]", "10|[1-9a-hk-mr]", "[1-9a-d]"
_STANDARD = re.compile(f"({_SOURCE})({_TARGET})(?:v({_COUNT}))?", re.I | re.ASCII)
_JOINED = re.compile(f"(?:(?:{_SOURCE})(?:{_TARGET})(?:v{_COUNT})?)++", re.I | re.ASCII)
_CELL_TO_HOME = re.compile("[a-gk-m]h", re.I)
# So many words tell prose from moves.
_SAMPLE = 100


@lru_cache(maxsize=4096)
def _standard_move(spelling: str, has_many_cells: bool) -> Move:
    places = {"h": HOME, "r": ANY_CELL} | dict(zip(STANDARD_CELLS, CELL_NAMES, strict=True))
    if not has_many_cells:
        places["f"] = HOME
    [(source, target, count)] = _STANDARD.findall(spelling.lower())
    source, target = places.get(source, source), places.get(target, target)
    is_implied = source in COLUMN_INDEX and target in COLUMN_INDEX
    return Move(source, target, int(count, 16) if count else IMPLIED if is_implied else 1)


def find_standard(word: str, rules: Rules) -> Move | None:
    return _standard_move(word, rules.cells > 5) if _STANDARD.fullmatch(word) else None


def is_move(word: str) -> bool:
    # A word of letters alone, such as "Face", is no pair of moves.
    is_joined = not word.isalpha() and _JOINED.fullmatch(word)
    return bool(is_joined or _CELL_TO_HOME.fullmatch(word) or find_move(word))


def line_words(text: str) -> list[str]:
    """The words that should be moves; none if the line is a title or a comment."""
    text = _LABEL.sub("", _COMMENT.split(text, 1)[0])
    found = _WORD.finditer(_ARROW.sub("", _STEP_NUMBER.sub("", text)))
    words = [word[0] for word in islice(found, MAX_MOVES + 1)]
    if words and len(words[0]) > 2 and not re.search(r"\d", words[0][:3]):
        sample = words[:_SAMPLE]
        if not is_move(words[0]) and sum(map(is_move, sample)) <= max(1, len(sample) // 2):
            return []
    return words


def words_of(lines: Iterable[TextLine]) -> list[TextLine]:
    """Each with the number of its line."""
    words: list[TextLine] = []
    for number, text in lines:
        found = line_words(text)
        check_length(len(words) + len(found))
        words += [TextLine(number, word) for word in found]
    return words


def _refuse(word: TextLine, index: int, example: str) -> InputError:
    return InputError(
        f"line {word.number}, move {index + 1}: {quote(word.text)} is not a move such as {example}"
    )


def read(words: list[TextLine], rules: Rules, cards_in_play: int, name: str) -> Written:
    name = _guess_format(words, rules) if name == "auto" else name
    if name == "golf":
        return _read_golf(words)
    if rules.family != "freecell":
        raise InputError(f"{rules.game} has no {name} notation")
    written = replace(read_standard(words, rules), format=name)
    homes = sum(move.target == HOME for move in written.moves)
    if name == "pirorikinn39":
        return replace(written, moves=[m._replace(cards=m.cards or 1) for m in written.moves])
    if name == "macroxue":
        autoplay = "greedy" if not homes else "none" if homes == cards_in_play else "horne"
        return replace(written, autoplay=(autoplay,), empty_column=("longest",))
    if homes >= cards_in_play:
        return replace(written, empty_column=empty_column_readings(words, "one", "longest"))
    readings = empty_column_readings(words, "longest", "one")
    return replace(written, autoplay=AUTOPLAY_RULES, empty_column=readings)


def _read_golf(words: list[TextLine]) -> Written:
    spellings: list[str] = []
    for word in words:
        is_joined = len(word.text) >= 8
        parts = re.findall("..?", word.text) if is_joined else [word.text]
        if not all(map(find_move, parts)):
            raise _refuse(word, len(spellings), "18, 3A or 4F")
        spellings += parts
    return Written("golf", parse_moves(spellings), spellings=spellings)


def read_standard(words: list[TextLine], rules: Rules) -> Written:
    """With no conventions yet."""
    spellings: list[str] = []
    for word in words:
        if not _JOINED.fullmatch(word.text):
            raise _refuse(word, len(spellings), "18, 3a, 4h or 27v4")
        spellings += [match[0] for match in _STANDARD.finditer(word.text)]
        check_length(len(spellings))
    moves = [_standard_move(spelling, rules.cells > 5) for spelling in spellings]
    return Written("standard", moves, spellings=spellings)


def empty_column_readings(words: list[TextLine], *likeliest: str) -> tuple[str, ...]:
    """A writer who gives any count leaves it out only for one card."""
    has_counts = any("v" in text.lower() for _, text in words)
    return ("one",) if has_counts else (*likeliest, "search")


def _guess_format(words: list[TextLine], rules: Rules) -> str:
    letters = set("".join(text for _, text in words))
    folded = {letter.lower() for letter in letters}
    if rules.family != "freecell":
        return "golf"
    if "r" in folded:
        return "macroxue"
    if folded & {"h", "v"}:
        return "standard"
    is_golf = "F" in letters or "x" in folded or ("f" in letters and rules.cells <= 5)
    return "golf" if is_golf else "standard"
