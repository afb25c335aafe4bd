"""Notations of two characters a move: Code Golf's, the standard one, and macroxue's.

Past the tenth, a column's number would run into its neighbour's. So a dash may part two columns,
and in a game that has more than ten, each move is a word of its own.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError, Remedy, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, HOME, Move, find_move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Rules
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.remarks import is_statement
from fewmoves.formats.solutions.klondike import has_draws
from fewmoves.formats.solutions.notations import NOTATIONS, SCOPES, load
from fewmoves.formats.solutions.solution import (
    ANY_CELL,
    IMPLIED,
    MAX_MOVES,
    STANDARD_CELLS,
    Written,
    check_length,
)
from fewmoves.formats.text import SEPARATORS, TextLine

_WORD = re.compile(rf"""[^{SEPARATORS}][^\s,;|"'\[\]():]*+(?::|\)(?!\S))?""")
_PLAIN_LINE = re.compile(r"[0-9A-Za-z ]*+")
# From 55 to 1,000 words of two characters. No title or statement has so many.
_LINE_OF_PAIRS = re.compile(r"[1-9].(?: [0-9A-Za-m][0-9A-Za-r]){54,999}+")
_COLUMN = "1[0-8]|[1-9]"
_TO = "(?: ?(?:-?>|→) ?|-)"
# An arrow, with its two columns if they make a whole move.
_ARROW = re.compile(
    rf"(?<![\w>→-])({_COLUMN}){_TO}({_COLUMN})(?=(?:[vVxX]\w\w?)?(?!\w|{_TO}\w))"
    rf"|(?<=\w){_TO}(?=\w)"
)
_DASHED = re.compile(rf"({_COLUMN})-({_COLUMN})(?!\d)")
STEP_NUMBER = re.compile(r"(\d{1,9})[.):]")
_LABEL = re.compile(r"\A\W*+(?:(?:solution|moves?)\s*+[:=]|(?:move|step) (?=\d++[:.]))", re.I)
# fc-solve's names of cells skip from g to k.
_SOURCE, _TARGET, _COUNT = "10|[1-9a-hk-m]", "10|[1-9a-hk-mr]", "[1-9a-d]"
_STANDARD = re.compile(f"({_SOURCE})({_TARGET})(?:v({_COUNT}))?", re.I | re.ASCII)
# The moves of the standard notation that have a dash, or a column past the tenth.
_WIDE = re.compile(
    rf"({_COLUMN}|[a-hk-m])(?:(?<=\d)-(?=\d)|(?<=\d)(?=\D)|(?<=\D))({_COLUMN}|[a-hk-mr])"
    f"(?:v({_COUNT}))?",
    re.I | re.ASCII,
)
_JOINED = re.compile(f"(?:(?:{_SOURCE})(?:{_TARGET})(?:v{_COUNT})?)++", re.I | re.ASCII)
_CELLS_TO_HOME = re.compile("[a-gk-m]h|(?:[a-d]h)++", re.I)
_PAIR = re.compile("..?")
_PLACE = re.compile(f"{_COLUMN}|[a-mr]", re.I | re.ASCII)
# In Simple Simon's removals, and nowhere else, fc-solve numbers the columns from 0.
_FIRST_REMOVAL = "0h"
_LINES_LOOKED_AHEAD = 20


class Words(NamedTuple):
    """The words that should be moves, and the number of each one's line."""

    texts: list[str]
    lines: list[int]

    def part(self, start: int, end: int | None = None) -> "Words":
        return Words(self.texts[start:end], self.lines[start:end])


def is_move(word: str) -> bool:
    """Whether the word is a move in one of these notations, or several with nothing between."""
    # A word of letters alone, such as "Face", is no pair of moves.
    is_joined = not word.isalpha() and _JOINED.fullmatch(word)
    if is_joined or _CELLS_TO_HOME.fullmatch(word) or word.lower() == _FIRST_REMOVAL:
        return True
    return len(word) < 9 and bool(find_move(word) or (not word.isalpha() and _WIDE.fullmatch(word)))


def is_line_of_pairs(text: str) -> bool:
    """A quick test for what most programs write: one long line such as `1A 26 3F`, and no more."""
    return bool(_LINE_OF_PAIRS.fullmatch(text)) and is_move(text[:2])


def split_line(text: str, most: int = MAX_MOVES) -> list[str]:
    """Returns a line's words, and at most one more than `most`. Step numbers keep their marks."""
    if _PLAIN_LINE.fullmatch(text):
        return text.split(maxsplit=most + 1)[: most + 1]
    found = _WORD.finditer(_ARROW.sub(_without_arrow, _LABEL.sub("", text)))
    words = [word[0] for word, _ in zip(found, range(most + 1), strict=False)]
    # A closing bracket makes a step number only if none was opened.
    return [word.removesuffix(")") for word in words] if "(" in text else words


def _without_arrow(match: re.Match[str]) -> str:
    return f"{match[1]}-{match[2]}" if match[1] else ""


def has_moves(text: str) -> bool:
    """Whether the line opens like moves of these notations. `words_of` checks the rest."""
    words = split_line(text, 2)
    if words and STEP_NUMBER.fullmatch(words[0]):
        words.pop(0)
    if not words or is_statement(text):
        return False
    if is_move(words[0]) or (len(words) > 1 and all(map(_PLACE.fullmatch, words[:2]))):
        return True
    # A count or a mistyped move gets a better error from the reader of words.
    is_near = bool(re.fullmatch(r"\d\w{0,19}", words[0])) and all(map(is_move, words[1:2]))
    return is_near or has_draws(text)


def is_one_move(text: str) -> bool:
    """Whether the text is a single move, as in `3a`, `3 a` or `3->a`."""
    words = split_line(text, 2)
    word = _paired(*words) if len(words) == 2 and _are_spaced_pairs(words, text) else "".join(words)
    return len(word) < 9 and bool(find_move(word) or _match_standard(word))


def _paired(source: str, target: str) -> str:
    return f"{source}-{target}" if (source + target).isdigit() else source + target


def _match_standard(word: str) -> re.Match[str] | None:
    return _STANDARD.fullmatch(word) or _WIDE.fullmatch(word)


def is_all_moves(text: str) -> bool:
    """Whether the first words of the line are moves, and nothing else."""
    words = split_line(text, 8)
    return bool(words) and all(map(is_move, words))


def words_of(lines: Iterable[TextLine]) -> Words:
    """Splits lines into words. Step numbers are checked and dropped, and `3 a` becomes `3a`."""
    words = Words([], [])
    steps = 0
    lines = list(lines)
    # A line such as `13 10` does not show by itself whether it is one move, so look ahead.
    is_any_spaced = any(
        len(found := split_line(text, 2)) == 2 and _are_spaced_pairs(found, text)
        for _, text in lines[:_LINES_LOOKED_AHEAD]
    )
    spaced: bool | None = None
    for number, text in lines:
        found = split_line(text)
        if not _PLAIN_LINE.fullmatch(text):
            found, steps = _without_step_numbers(found, len(words.texts), steps, number)
        # A lone number may be a count of moves, however the moves are written.
        if len(found) > 1 or (found and not found[0].isdigit()):
            is_spaced = _are_spaced_pairs(
                found, text, is_expected=is_any_spaced if spaced is None else spaced
            )
            if spaced not in (None, is_spaced):
                raise InputError(f"{quote(text)} is not spelt like the moves above", line=number)
            spaced = is_spaced
            if spaced:
                found = [*map(_paired, found[::2], found[1::2])]
        check_length(len(words.texts) + len(found))
        words.texts.extend(found)
        words.lines.extend([number] * len(found))
    return words


def _without_step_numbers(
    found: list[str], done: int, steps: int, line: int
) -> tuple[list[str], int]:
    """A step number counts the moves, or the step numbers, from 0 or 1. A count may precede."""
    words: list[str] = []
    for word in found:
        if not (step := STEP_NUMBER.fullmatch(word)):
            words.append(word)
            continue
        moves = done + len(words)
        if int(step[1]) not in (moves - 1, moves, moves + 1, steps, steps + 1):
            raise InputError(f"the step number {quote(word)} is out of turn", line=line)
        steps += 1
    return words, steps


def _are_spaced_pairs(words: list[str], text: str, *, is_expected: bool = False) -> bool:
    """Whether the line is `3 a`, or `3 a, 3 h`: a source and a target, with a space between."""
    if len(words) % 2 or not all(map(_PLACE.fullmatch, words)):
        return False
    # `11 12` is two moves, unless other lines are spaced.
    if min(map(len, words)) > 1 and not is_expected:
        return False
    groups = re.findall(r"\w[\w ]*+", text)
    return len(words) == 2 or all(len(group.split()) == 2 for group in groups)


def count_solutions(words: Words, cards: int) -> int:
    """Returns how many lines send so many cards home that each would be a whole solution."""
    homes = (line for text, line in zip(*words, strict=True) if text[-1] in "hHfF")
    return sum(count >= cards for count in Counter(homes).values())


def read(words: Words, board: Board, name: str) -> Written:
    """Reads the words as moves of the named notation, or of the one that their letters suggest."""
    name = _guess_format(words, board) if name == "auto" else name
    written: Written = load(NOTATIONS[name].reader)(words, board)
    return written


def read_standard(words: Words, board: Board) -> Written:
    """Reads the standard notation. If some card is never written home, autoplay took it."""
    written = standard_moves("standard", words, board.rules)
    if board.rules.foundations == "runs" or written.moves_home() >= len(board.cards_in_play()):
        return replace(written, empty_column=empty_column_readings(words, "one", "longest"))
    readings = empty_column_readings(words, "longest", "one")
    return replace(written, autoplay=AUTOPLAY_RULES, empty_column=readings)


def read_macroxue(words: Words, board: Board) -> Written:
    """Reads the output of macroxue's solver. Its foundation moves show its autoplay rule."""
    written = standard_moves("macroxue", words, board.rules)
    homes, cards = written.moves_home(), len(board.cards_in_play())
    autoplay = "greedy" if not homes else "none" if homes == cards else "horne"
    return replace(written, autoplay=(autoplay,), empty_column=("longest",))


def read_pirorikinn39(words: Words, board: Board) -> Written:
    """Reads standard moves that each take one card."""
    written = standard_moves("pirorikinn39", words, board.rules)
    return replace(written, moves=[move._replace(cards=move.cards or 1) for move in written.moves])


def read_golf(words: Words, board: Board) -> Written:
    """Reads our own spelling of moves."""
    example = "S, W3, 13x2, 4F or FH3" if board.rules.kind == "klondike" else "18, 3A or 4F"
    spellings, moves = _single_moves(words, board.rules, find_move, _PAIR, example)
    # Under the player metric we leave the automatic moves out, and a line cannot say so. Only a
    # solution with a run may be such a line: the Code Golf challenge wants every move written.
    has_run = "x" in "".join(spellings).lower() and any(move.cards > 1 for move in moves)
    # The challenge has four cells, so with the letters of more, a line with no F may be one too.
    lacks_home = board.rules.cells > 5 and all(move.target != HOME for move in moves)
    return Written("golf", moves, may_omit_autoplay=has_run or lacks_home, spellings=spellings)


def standard_moves(name: str, words: Words, rules: Rules) -> Written:
    """Reads moves of the standard notation, with no conventions yet."""
    cells, is_of_runs = rules.cells, rules.foundations == "runs"

    def find(word: str) -> Move | None:
        if is_of_runs and word.lower() == _FIRST_REMOVAL:
            return Move("0", HOME)
        return find_standard(word, cells)

    spellings, moves = _single_moves(words, rules, find, _STANDARD, "18, 3a, 4h or 27v4")
    letters = "".join(spellings).lower()
    if cells <= 5 and "f" in letters and "h" in letters:
        line = next(n for text, n in zip(*words, strict=True) if "f" in text.lower())
        raise InputError(
            f"the moves use a sixth cell, f, but the game has {cells}", Remedy("cells"), line=line
        )
    firsts = (0,) if name == "fc-solve" else (1, 0)
    return replace(like_fc_solve(name, moves), removals_from=firsts, spellings=spellings)


def like_fc_solve(name: str, moves: Sequence[Move]) -> Written:
    """Returns moves of fc-solve's sentences or positions, or of the standard notation."""
    return Written(name, moves, has_false_sequences=True, marks_omitted_counts=True)


def _single_moves(
    words: Words,
    rules: Rules,
    find: Callable[[str], Move | None],
    pattern: re.Pattern[str],
    example: str,
) -> tuple[list[str], list[Move]]:
    """Returns the spellings and the moves. A word may hold several with nothing between them."""
    is_wide = rules.columns > 10
    letters = "".join(words.texts)
    if not is_wide and "-" in letters:
        words = words._replace(texts=[*map(partial(_without_dash, rules), *words)])
    # `find` remembers its words, so it must not be given long ones.
    if len(letters) < 1000 or max(map(len, words.texts)) < 9:
        moves = [*filter(None, map(find, words.texts))]
        if len(moves) == len(words.texts):
            return words.texts, moves
    spellings: list[str] = []
    for word, line in zip(*words, strict=True):
        check_length(len(word) // 5)
        if len(word) < 9 and find(word):
            spellings.append(word)
            continue
        if is_wide:
            reason = (
                f"{quote(word)} (move {len(spellings) + 1}) is not one move; with more than ten "
                "columns, write a dash between two columns, as in 1-12, and a space between moves"
            )
            raise InputError(reason, line=line)
        parts = [match[0] for match in pattern.finditer(word)]
        # Among other words, 1644 is a number and not two moves.
        is_number = word.isdigit() and len(words.texts) > 1 and len(word) < 20
        if is_number or (word.isalpha() and not is_move(word)):
            parts = []
        if "".join(parts) != word or not all(map(find, parts)):
            reason = f"{quote(word)} (move {len(spellings) + 1}) is not a move such as {example}"
            raise InputError(reason, line=line)
        spellings += parts
        check_length(len(spellings))
    return spellings, [*filter(None, map(find, spellings))]


def _without_dash(rules: Rules, word: str, line: int) -> str:
    """Returns a move of a game of up to ten columns, as it is usually spelt."""
    if not (match := _DASHED.match(word)):
        return word
    if (column := max(map(int, match.groups()))) > 10:
        reason = f"{quote(word)} names column {column}, but {rules.game} has {rules.columns}"
        raise InputError(reason, Remedy("game"), Remedy("columns"), line=line)
    return word.replace("-", "")


@lru_cache(maxsize=4096)
def find_standard(word: str, cells: int) -> Move | None:
    """Returns the move that a word of the standard notation spells, if it spells one."""
    if not (match := _match_standard(word.lower())):
        return None
    places = {"h": HOME, "r": ANY_CELL} | dict(zip(STANDARD_CELLS, CELL_NAMES, strict=True))
    if cells <= 5:
        places["f"] = HOME
    source, target, count = match.groups()
    source, target = places.get(source, source), places.get(target, target)
    is_implied = source in COLUMN_INDEX and target in COLUMN_INDEX
    return Move(source, target, int(count, 16) if count else IMPLIED if is_implied else 1)


def empty_column_readings(words: Words, *likeliest: str) -> tuple[str, ...]:
    """Returns the readings to try. A writer who gives any count leaves it out only for one card."""
    return ("one",) if "v" in "".join(words.texts).lower() else (*likeliest, "search")


def _guess_format(words: Words, board: Board) -> str:
    letters = "".join(words.texts)
    folded = letters.lower()
    if not SCOPES["standard"].takes(Problem(board)):
        return "golf"
    if "r" in folded and SCOPES["macroxue"].takes(Problem(board)):
        return "macroxue"
    if "h" in folded or "v" in folded:
        return "standard"
    is_golf = "F" in letters or "x" in folded or ("f" in letters and board.rules.cells <= 5)
    # From the sixth cell on the two have other letters, and ours are written in upper case.
    ours = CELL_NAMES[5 : board.rules.cells]
    has_our_cell = "f" not in letters and any(cell in letters for cell in ours)
    return "golf" if is_golf or has_our_cell else "standard"
