"""Notations of two characters a move: Code Golf's, the standard one, and macroxue's."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, HOME, Move, find_move
from fewmoves.cards.rules import Rules
from fewmoves.formats.solutions.written import ANY_CELL, AUTOPLAY_RULES, IMPLIED, Written

# fc-solve skips from g to k.
STANDARD_CELLS = "abcdefgklm"

Line = tuple[int, str]

_SEPARATORS = re.compile(r"""[\s,;|"'\[\]()]+""")
_ARROW = re.compile(r"(?<=\w) ?(?:-?>|→) ?(?=\w)|(?<=\w)-(?=\w)")
_STEP_NUMBER = re.compile(r"(?<!\S)\d+[.)](?!\S)")
_LABEL = re.compile(r"^\W*(?:solution|moves?)\s*:", re.I)
_STANDARD = re.compile(r"(10|[1-9a-hk-m])(10|[1-9a-hk-mr])(?:v([1-9a-d]))?")
_PAIR = re.compile(r"\(\s*(\d{1,2})\s*,\s*(\d{1,2})\s*\)")
_PAIR_PLACES = [*"12345678ABCD", *[HOME] * 4]


@lru_cache(maxsize=4096)
def _standard_moves(word: str, has_many_cells: bool) -> tuple[Move, ...] | None:
    places = {"h": HOME, "r": ANY_CELL} | dict(zip(STANDARD_CELLS, CELL_NAMES, strict=True))
    if not has_many_cells:
        places["f"] = HOME
    moves, end, word = [], 0, word.lower()
    while end < len(word):
        match = _STANDARD.match(word, end)
        if not match:
            return None
        source, target = (places.get(name, name) for name in match.group(1, 2))
        is_implied = source in COLUMN_INDEX and target in COLUMN_INDEX
        count = int(match[3], 16) if match[3] else IMPLIED if is_implied else 1
        moves.append(Move(source, target, count))
        end = match.end()
    return tuple(moves)


def _is_move(word: str) -> bool:
    # A word of letters alone, such as "Face", is no pair of moves.
    is_joined = bool(re.search(r"\d", word) and _standard_moves(word, True))
    return find_move(word) is not None or is_joined or bool(re.fullmatch("(?i)[a-gk-m]h", word))


def words_of(lines: Iterable[Line]) -> list[Line]:
    """The words that should be moves, each with its line. Titles and comments are left out."""
    words: list[Line] = []
    for number, text in lines:
        text = _LABEL.sub("", re.split("#|//", text)[0])
        parts = [w for w in _SEPARATORS.split(_ARROW.sub("", _STEP_NUMBER.sub("", text))) if w]
        if parts and not _is_move(parts[0]):
            is_prose = len(parts[0]) > 2 and not re.search(r"\d", parts[0][:3])
            if is_prose and sum(map(_is_move, parts)) <= max(1, len(parts) // 2):
                continue
        words += [(number, part) for part in parts]
    return words


def _refuse(word: Line, index: int, example: str) -> InputError:
    return InputError(
        f"line {word[0]}, move {index + 1}: {quote(word[1])} is not a move such as {example}"
    )


def read_golf(words: list[Line], name: str = "golf") -> Written:
    moves: list[Move] = []
    for word in words:
        move = find_move(word[1])
        joined = [move] if move else [*map(find_move, re.findall("..?", word[1]))]
        if None in joined or (not move and len(word[1]) < 8):
            raise _refuse(word, len(moves), "18, 3A or 4F")
        moves += [move for move in joined if move]
    return Written(name, moves)


def standard_moves(words: list[Line], rules: Rules) -> list[Move]:
    moves: list[Move] = []
    for word in words:
        found = _standard_moves(word[1], rules.cells > 5)
        if found is None:
            raise _refuse(word, len(moves), "18, 3a, 4h or 27v4")
        moves += found
    return moves


def spellings(words: list[Line]) -> list[str]:
    return [match[0] for _, word in words for match in _STANDARD.finditer(word.lower())]


def empty_column_readings(words: list[Line], likeliest: tuple[str, ...]) -> tuple[str, ...]:
    """A writer who gives any count leaves it out only for one card."""
    has_counts = any("v" in text.lower() for _, text in words)
    return ("one",) if has_counts else (*likeliest, "search")


def read_standard(words: list[Line], rules: Rules, cards_in_play: int) -> Written:
    moves = standard_moves(words, rules)
    if sum(move.target == HOME for move in moves) >= cards_in_play:
        return Written(
            "standard", moves, ("none",), empty_column_readings(words, ("one", "longest"))
        )
    return Written(
        "standard", moves, AUTOPLAY_RULES, empty_column_readings(words, ("longest", "one"))
    )


def read_single_cards(words: list[Line], rules: Rules) -> Written:
    moves = standard_moves(words, rules)
    return Written(
        "pirorikinn39", [move if move.cards else move._replace(cards=1) for move in moves]
    )


def read_macroxue(words: list[Line], rules: Rules, cards_in_play: int) -> Written:
    moves = standard_moves(words, rules)
    homes = sum(move.target == HOME for move in moves)
    autoplay = "greedy" if not homes else "none" if homes == cards_in_play else "horne"
    return Written("macroxue", moves, (autoplay,), ("longest",))


def read_pairs(text: str, line: int) -> Written:
    """The list of index pairs that follows the length in `(85,[(0,8),(0,13),...])`."""
    body = text.partition("[")[2].partition("]")[0]
    moves: list[Move] = []
    if rest := _PAIR.sub("", body).strip(", \n\t"):
        raise InputError(f"line {line}: {quote(rest)} is not a pair such as (0,8)")
    for source, target in _PAIR.findall(body):
        if max(int(source), int(target)) >= len(_PAIR_PLACES):
            raise InputError(f"line {line}, move {len(moves) + 1}: places run from 0 to 15")
        moves.append(Move(_PAIR_PLACES[int(source)], _PAIR_PLACES[int(target)]))
    return Written("golf-pairs", moves)


def guess_format(words: list[Line], rules: Rules) -> str:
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
