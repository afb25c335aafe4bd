"""Finds out which notation a text is in, and how many solutions it holds."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import DEAL, HOME, Move, parse_moves
from fewmoves.cards.rules import Rules, check_choice
from fewmoves.formats.solutions import fc_solve, short
from fewmoves.formats.solutions.short import Line
from fewmoves.formats.solutions.written import FORMATS, MOST_MOVES, Written
from fewmoves.formats.text import clean, find_json

_DEAL = r"""["']?((?:ms|pysol)?\d{1,20})["']?"""
_COLON_LINE = re.compile(rf"{_DEAL}\s*:(.*)", re.I)
_FIELD_END = r"""(?:\.0+)?[\s"']*[,;\t][\s,;"']*"""
_CSV_LINE = re.compile(
    rf"""[\s,;]*{_DEAL}{_FIELD_END}\d+{_FIELD_END}(\w\w(?: +\w\w)+) *(?:["',;\t].*)?"""
)
_GAVE_UP_LINE = re.compile(rf"{_DEAL}[\s,;]*couldn't solve.*", re.I)
_PAIRS = re.compile(r"\[\s*\(\s*\d+\s*,")
_PAIRS_ITEM = re.compile(r"playing deck:([^\n]*)|\[[^\]]*\]?", re.I)
_PLACE = r"(?:column (\d{1,2})|cell ([a-l])|the foundation|the hole)"
_STEP = re.compile(rf"\s*\d+\. +(?:(deal)|\S+(?: and (\d\d?) more)?: {_PLACE} to {_PLACE})", re.I)


def read_solutions(
    text: str, rules: Rules, cards_in_play: int, name: str = "auto", *, one_a_line: bool = False
) -> Iterator[Written]:
    """Yields one solution, or one for each line of a file of many."""
    check_choice("solution format", name, ("auto", *FORMATS))
    text = clean(text)
    if not text.strip():
        raise InputError("the solution is empty")
    for written in _read(text, rules, cards_in_play, name, one_a_line):
        if len(written.moves) > MOST_MOVES:
            raise InputError(f"a solution has at most {MOST_MOVES} moves")
        yield written


def _read(text: str, rules: Rules, cards: int, name: str, one_a_line: bool) -> Iterator[Written]:
    lines = list(enumerate(text.split("\n"), 1))
    if name in ("auto", "golf") and (record := find_json(text)):
        yield _read_json(record)
    elif name == "fc-solve" or (name == "auto" and fc_solve.is_fc_solve(text)):
        yield fc_solve.read(lines, rules)
    elif name == "golf-pairs" or (name == "auto" and _PAIRS.search(text)):
        yield from _read_pairs(text)
    elif name == "steps" or (name == "auto" and any(_STEP.match(line) for _, line in lines[:200])):
        yield _read_steps(lines)
    else:
        yield from _read_short(
            [(n, line.strip()) for n, line in lines], rules, cards, name, one_a_line
        )


def _read_short(
    lines: list[Line], rules: Rules, cards: int, name: str, one_a_line: bool
) -> Iterator[Written]:
    lines = [line for line in lines if line[1]]
    labelled = [match for _, text in lines[:300] if (match := _COLON_LINE.fullmatch(text))]
    if len(labelled) > 1 and all(
        len(match[2].split()) == 1 and len(match[2]) < 7 for match in labelled
    ):
        # Numbered steps, not numbered deals.
        lines = [(number, text.rpartition(":")[2]) for number, text in lines]
    patterns = (_COLON_LINE, _CSV_LINE, _GAVE_UP_LINE)
    if one_a_line or any(p.fullmatch(text) for _, text in lines[:10] for p in patterns):
        count = 0
        for line in lines:
            if written := _read_line(line, rules, cards, name, one_a_line):
                count += 1
                yield written
        if not count:
            raise InputError(f"no solutions found; the text starts with {quote(lines[0][1])}")
        return
    notes: tuple[str, ...] = ()
    if len(lines) > 1 and re.fullmatch("[0-9]", lines[0][1]):
        if int(lines[0][1]) != rules.cells:
            notes = (
                f"the first line says {lines[0][1]} cells; --cells would hold the moves to it",
            )
        lines = lines[1:]
    words = short.words_of(lines)
    if not words:
        raise InputError(f"no moves found; the text starts with {quote(lines[0][1])}")
    yield replace(_read_words(words, rules, cards, name), notes=notes)


def _read_line(
    line: Line, rules: Rules, cards: int, name: str, may_be_bare: bool
) -> Written | None:
    number, text = line
    if match := _GAVE_UP_LINE.fullmatch(text):
        return Written("pirorikinn39", [], deal=match[1], gave_up=True)
    if match := _CSV_LINE.fullmatch(text):
        words = [(number, word) for word in match[2].split()]
        name = "pirorikinn39" if name == "auto" and "F" not in match[2] else name
    elif match := _COLON_LINE.fullmatch(text):
        words = short.words_of([(number, match[2])])
        if not match[2].strip(' \t,;"'):
            return Written("macroxue" if name == "auto" else name, [], deal=match[1], gave_up=True)
        if name == "auto" and len(words) == 1 and words[0][1].islower():
            name = "macroxue"
    else:
        # A spreadsheet's #N/A is a damaged row, not a comment.
        words = short.words_of([(number, re.sub(r"^#(?=[A-Z/0]+[!?]?[,;\t])", "0 ", text))])
        if words and not may_be_bare:
            raise InputError(f"line {number}: {quote(text)} is not a deal number and its moves")
        if not words:
            return None
    return replace(_read_words(words, rules, cards, name), deal=match[1] if match else None)


def _read_words(words: list[Line], rules: Rules, cards: int, name: str) -> Written:
    name = short.guess_format(words, rules) if name == "auto" else name
    if name == "golf":
        return short.read_golf(words)
    return replace(_read_standard(words, rules, cards, name), spellings=short.spellings(words))


def _read_standard(words: list[Line], rules: Rules, cards: int, name: str) -> Written:
    if rules.family != "freecell":
        raise InputError(f"{rules.game} has no {name} notation")
    if name == "pirorikinn39":
        return short.read_single_cards(words, rules)
    read = short.read_macroxue if name == "macroxue" else short.read_standard
    return read(words, rules, cards)


def _read_pairs(text: str) -> Iterator[Written]:
    deck, line, end, count = None, 1, 0, 0
    for match in _PAIRS_ITEM.finditer(text):
        line, end = line + text.count("\n", end, match.start()), match.start()
        if match[1] is not None:
            deck = match[1]
        else:
            yield replace(short.read_pairs(match[0], line), deal=deck)
            deck, count = None, count + 1
    if not count:
        raise InputError("no list of pairs found, such as [(0,8),(0,13)]")


def _read_json(text: str) -> Written:
    """What `solve --json` prints."""
    try:
        moves = json.loads(text).get("moves")
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(moves, list):
        raise InputError('the JSON has no list named "moves"')
    return Written("golf", parse_moves(map(str, moves)))


def _read_steps(lines: list[Line]) -> Written:
    """What `solve` prints."""
    moves = []
    for number, text in lines:
        if match := _STEP.match(text):
            source, target = ((match[i] or match[i + 1] or HOME).upper() for i in (3, 5))
            moves.append(DEAL if match[1] else Move(source, target, 1 + int(match[2] or 0)))
        elif re.match(r"\s*\d+\. ", text):
            raise InputError(f"line {number}: {quote(text.strip())} is not a step")
    return Written("steps", moves)
