"""Notations that name the card that moves: patsolve's, Shirl Hart's, and the dbm solver's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from fewmoves.cards.card import Card, card_name, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move, place_name
from fewmoves.cards.rules import Rules
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.card_names import find_card, parse_card
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.positions import Piles, piles_of, positions_in, read_position
from fewmoves.formats.solutions.written import (
    ANY_CELL,
    ANY_COLUMN,
    ANYWHERE,
    IMPLIED,
    LISTED,
    Written,
)
from fewmoves.formats.text import Passage, TextLine

_CARD = "(?:10|[1-9ATJQK])[CDHS♣♦♥♠]"
_CARDS = f"{_CARD}(?:-{_CARD})?"

_BAR = r"""[ "]*+\|[ "]*+"""

PATSOLVE = re.compile(
    rf"(?:\d++[.:)]\s*+)?(({_CARD})\s++(?:out|to\s++(temp|empty pile|{_CARD})))\W*+", re.I
)
# The step, the move, the cards that move, where they land, and the cards that then go home.
HART = re.compile(
    rf"\W*+\d++{_BAR}(\w\w){_BAR}({_CARDS}){_BAR}(?:[efh]|{_CARD})"
    rf"(?:{_BAR}((?:{_CARDS}[;, ]*+){{0,52}}))?\W*+",
    re.I,
)
DBM = re.compile(
    r"^[ \t]*+(Column|Freecell) (\d{1,2}) -> (Column|Freecell|Foundation) (\d{1,2})[ \t]*+$",
    re.MULTILINE,
)
_ARROW_LINE = re.compile(r"^[ \t]*+(?:Column|Freecell) .*", re.MULTILINE)


class _Step(NamedTuple):
    move: Move
    card: Card
    spelling: str
    homes: frozenset[Card] = frozenset()


def _written(name: str, steps: list[_Step], autoplay: tuple[str, ...]) -> Written:
    return Written(
        name,
        [step.move for step in steps],
        autoplay,
        spellings=[step.spelling for step in steps],
        cards=[step.card for step in steps],
        homes=[step.homes for step in steps],
    )


def _matches(
    lines: Iterable[TextLine], pattern: re.Pattern[str], example: str
) -> Iterator[tuple[re.Match[str], str]]:
    """Titles and statistics are skipped, but a damaged move is not."""
    for number, text in lines:
        if match := pattern.fullmatch(text.partition(" #")[0]):
            yield match, f"line {number}"
        elif _is_damaged(text):
            raise InputError(f"line {number}: {quote(text)} is not a move such as {example}")


def _is_damaged(text: str) -> bool:
    words = text.lower().split(maxsplit=3)
    has_verb = words[1:2] in (["out"], ["to"]) and len(words[0]) <= 3
    is_row = text.count("|") > 2 and re.search(rf"\b{_CARD}\b", text)
    is_comment = words[0] in ("#", "//")
    return not is_comment and bool(has_verb or is_row or find_card(words[0]) is not None)


def read_patsolve(lines: Iterable[TextLine], cards_in_play: int) -> Written:
    targets = {None: HOME, "temp": ANY_CELL, "empty pile": ANY_COLUMN}
    steps = []
    for match, place in _matches(lines, PATSOLVE, "AC out, 6D to temp or 9H to TS"):
        onto = match[3] and match[3].lower()
        target = targets.get(onto) or card_name(parse_card(onto, place))
        spelling = " ".join(match[1].split())
        steps.append(_Step(Move(ANYWHERE, target, IMPLIED), parse_card(match[2], place), spelling))
    is_complete = sum(step.move.target == HOME for step in steps) >= cards_in_play
    return _written("patsolve", steps, ("none",) if is_complete else AUTOPLAY_RULES)


def read_hart(lines: Iterable[TextLine], rules: Rules) -> Written:
    steps = []
    for match, place in _matches(lines, HART, "6|18|9C-8D|TD|AH-2H"):
        move = short.find_standard(match[1], rules)
        if move is None:
            raise InputError(f"{place}: {quote(match[1])} is not a move such as 18, 3a or 4h")
        homes = frozenset(
            card for span in re.findall(_CARDS, match[3] or "", re.I) for card in _span(span, place)
        )
        first = parse_card(match[2].partition("-")[0], place)
        steps.append(_Step(move._replace(cards=IMPLIED), first, match[1], homes))
    return _written("hart", steps, (LISTED,) if any(s.homes for s in steps) else AUTOPLAY_RULES)


def _span(text: str, place: str) -> range:
    """The cards of one suit from the first to the last, as in `2H-5H`."""
    ends = [parse_card(name, place) for name in text.split("-")]
    if suit_of(ends[0]) != suit_of(ends[-1]) or ends[0] > ends[-1]:
        raise InputError(f"{place}: {quote(text)} does not rise within one suit")
    return range(ends[0], ends[-1] + 1, 4)


def read_dbm(output: Passage, rules: Rules) -> Written:
    """The solver re-sorts its columns, so a move's numbers hold only in the position above it."""
    if rules.family != "freecell":
        raise InputError(f"{rules.game} has no dbm notation")
    blocks = positions_in(map(_without_log, output.split(_ARROW_LINE)))
    first = next(blocks, None)
    if first is None:
        raise InputError("the dbm solver's moves mean nothing without its positions")
    before, broken = piles_of(first, rules), None
    steps = []
    for arrow, number in output.matches(_ARROW_LINE):
        match, block = DBM.fullmatch(arrow[0]), next(blocks, None)
        if not match:
            raise InputError(f"line {number}: {quote(arrow[0])} is not one of the solver's moves")
        source, target = (_dbm_place(match[i], match[i + 1], before, number) for i in (1, 3))
        if not before.get(source):
            broken = f"{place_name(source)} is empty in the position above it"
            break
        after = piles_of(block, rules) if block else before
        move = Move(ANYWHERE, _by_content(target, before), IMPLIED)
        homes = frozenset(_cards(before) - _cards(after))
        steps.append(_Step(move, before[source][-1], arrow[0].strip(), homes))
        before = after
    return replace(
        _written("dbm", steps, (LISTED,)), start=read_position(first, rules), broken=broken
    )


def _without_log(block: Passage) -> Passage:
    start = max(0, block.text.find("Foundations:"))
    end = block.text.find("\n==", start)
    return block.part(start, end if end >= 0 else None)


def _dbm_place(kind: str, index: str, piles: Piles, line: int) -> str:
    if kind == "Foundation":
        return HOME
    names = COLUMN_NAMES if kind == "Column" else CELL_NAMES
    if int(index) >= len(names) or names[int(index)] not in piles:
        raise InputError(f"line {line}: there is no {kind.lower()} {index}")
    return names[int(index)]


def _by_content(target: str, piles: Piles) -> str:
    if target not in COLUMN_NAMES:
        return HOME if target == HOME else ANY_CELL
    return card_name(piles[target][-1]) if piles[target] else ANY_COLUMN


def _cards(piles: Piles) -> set[Card]:
    return {card for pile in piles.values() for card in pile}
