"""The output of fc-solve in each of its modes, and of black-hole-solve."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, pairwise

from fewmoves.cards.card import Card, card_name
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.rules import Rules
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.positions import Piles, piles_of, positions_in, read_position
from fewmoves.formats.solutions.written import Written
from fewmoves.formats.text import Passage, TextLine

_BANNER = re.compile(r"(?:-=){3,}+-?|Solved!")
_GAVE_UP = ("I could not solve", "Iterations count exceeded", "Unsolved!", "Intractable!")
# Each run of the solver prints one of the two first.
OPENING = re.compile("|".join([_BANNER.pattern, *_GAVE_UP]))
_CLOSING = ("This game is solv", "Total number of states", "This scan generated")
_SENTENCE = re.compile(
    r"move (a|\d{1,2}) cards? from (stack|freecell) (\d{1,2}) "
    r"to (?:(stack|freecell) (\d{1,2})|the foundations)\.?",
    re.I,
)
_ANY_SENTENCE = re.compile(r"move (?:a|\d++) cards? from")
_DIVIDER = re.compile(r"^[ \t]*+(?:=====(?:\s*+=)*+|move[ :].*)", re.I | re.MULTILINE)


def is_fc_solve(text: str) -> bool:
    has_phrase = "-=-=-=" in text or "Solved!" in text or _mentions(text, (*_GAVE_UP, *_CLOSING))
    return has_phrase or bool(_ANY_SENTENCE.search(text.lower()))


def _mentions(text: str, phrases: Iterable[str]) -> bool:
    """Many times faster than a pattern that ignores case."""
    lowered = text.lower()
    return any(phrase.lower() in lowered for phrase in phrases)


def read(output: Passage, rules: Rules) -> Written:
    banner = _BANNER.search(output.text)
    if not banner and _mentions(output.text, _GAVE_UP):
        return Written("fc-solve", [], gave_up=True)
    body = output.part(banner.end() if banner else 0)
    if closing := re.search("|".join(_CLOSING), body.text, re.I):
        body = body.part(0, closing.start())
    positions = positions_in(body.split(_DIVIDER) if rules.family == "freecell" else ())
    first = next(positions, None)
    lines = [line for line in body.lines() if line.text[:5].lower() in ("move ", "move:")]
    if sentences := [line for line in lines if line.text[4] == " "]:
        spellings = [" ".join(line.text.split()) for line in sentences]
        written = Written("fc-solve", [*map(_sentence, sentences)], spellings=spellings)
    elif first:
        stated = short.read_standard(short.words_of(lines), rules)
        written = _from_positions((piles_of(p, rules) for p in chain([first], positions)), stated)
    else:
        words = short.words_of(body.lines())
        readings = short.empty_column_readings(words, "one")
        written = replace(short.read_standard(words, rules), empty_column=readings)
    start = read_position(first, rules) if first else None
    return replace(written, format="fc-solve", start=start)


def _sentence(line: TextLine) -> Move:
    match = _SENTENCE.fullmatch(" ".join(line.text.split(maxsplit=12)))
    if not match or match[1] in ("0", "00"):
        raise InputError(f"line {line.number}: {quote(line.text)} is not one of fc-solve's moves")

    def place(kind: str | None, index: str) -> str:
        if kind is None:
            return HOME
        names = COLUMN_NAMES if kind.lower() == "stack" else list(CELL_NAMES)
        if int(index) >= len(names):
            raise InputError(f"line {line.number}: no game has a {kind} {index}")
        return names[int(index)]

    count = int(match[1]) if match[1].isdigit() else 1
    return Move(place(match[2], match[3]), place(match[4], match[5]), count)


def _from_positions(positions: Iterable[Piles], stated: Written) -> Written:
    """Positions give the moves, or the counts that short moves leave out."""
    seen: list[Move] = []
    broken = None
    for before, after in pairwise(positions):
        move = _difference(before, after)
        if move is None:
            broken = "the next position does not follow from this one by one move"
            break
        seen.append(move)
    if not stated.moves:
        return replace(stated, moves=seen, broken=broken)
    agreed = [
        b if a[:2] == b[:2] and not a.cards else a for a, b in zip(stated.moves, seen, strict=False)
    ]
    return replace(stated, moves=[*agreed, *stated.moves[len(agreed) :]])


def _difference(before: Piles, after: Piles) -> Move | None:
    changed = [name for name in before if before[name] != after[name]]
    changed.sort(key=lambda name: len(after[name]) - len(before[name]))
    if len(changed) not in (1, 2):
        return None
    source, target = (*changed, HOME)[:2]
    moved = before[source][len(after[source]) :]
    has_arrived = len(moved) == 1 if target == HOME else after[target] == before[target] + moved
    if moved and has_arrived and before[source] == after[source] + moved:
        return Move(source, target, len(moved))
    return None


def sentence(move: Move, card: Card | None, is_hole: bool) -> str:
    """One move, as `fc-solve -m` or black-hole-solve prints it."""

    def place(name: str) -> str:
        if name == HOME:
            return "the foundations"
        return f"stack {int(name) - 1}" if name.isdigit() else f"freecell {CELL_NAMES.index(name)}"

    cards = f"{move.cards} cards" if (move.source + move.target).isdigit() else "a card"
    text = f"Move {cards} from {place(move.source)} to {place(move.target)}"
    if is_hole and card is not None:
        text += f"\n\nInfo: Card moved is {card_name(card)}"
    return text
