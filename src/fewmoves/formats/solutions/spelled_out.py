"""Notations that name each move's card: ours, patsolve's, Shirl Hart's, and a list of cards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, suit_of
from fewmoves.cards.errors import InputError, errors_at, quote
from fewmoves.cards.moves import DEAL, FOUNDATION_NAMES, HOME, Move
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.boards.tokens import card_names_in
from fewmoves.formats.card_names import USUAL_SPELLING, parse_card
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.entry import Body
from fewmoves.formats.solutions.solution import (
    ANY_CELL,
    ANY_COLUMN,
    ANYWHERE,
    IMPLIED,
    LISTED,
    Written,
)

_CARD = "(?:10|[1-9ATJQK])[CDHS♣♦♥♠]"
_CARDS = f"{_CARD}(?:-{_CARD})?"
_PLACE = r"(?:column (\d{1,2})|cell ([a-l])|the (w)aste|the foundation|the hole)"
_BAR = r"""[ "]*+\|[ "]*+"""

# In each pattern the first group is the number of the step.
STEP = re.compile(
    r"(\d{1,9})\.\s++((deal)(?: a row from the stock)?|"
    rf"(?:turn the waste over, and )?(draw)(?::\s++({_CARD}) is on top)?|"
    rf"({_CARD})(?: and (\d\d?) more)?:\s++{_PLACE} to {_PLACE})\W*+",
    re.I,
)
PATSOLVE = re.compile(
    rf"\W*+(?:(\d{{1,9}})[.:)]\s*+)?(({_CARD})\s++(?:out|to\s++(temp|empty pile|{_CARD})))\W*+",
    re.I,
)
# The step, the move, the cards that move, where they land, and the cards that then go home.
HART = re.compile(
    rf"\W*+(\d{{1,9}}){_BAR}(\w\w){_BAR}({_CARDS}){_BAR}(?:[efh]|{_CARD})"
    rf"(?:{_BAR}((?:{_CARDS}[;, ]*+){{0,52}}))?\W*+",
    re.I,
)


class NamedMove(NamedTuple):
    """A move that names its first card, and perhaps the cards that then go home."""

    move: Move
    card: Card | None
    spelling: str
    homes: frozenset[Card] = frozenset()


def from_named_moves(name: str, steps: Sequence[NamedMove]) -> Written:
    return Written(
        name,
        [step.move for step in steps],
        spellings=[step.spelling for step in steps],
        cards=[step.card for step in steps],
        homes=[step.homes for step in steps],
    )


def _matches(
    body: Body, pattern: re.Pattern[str], example: str
) -> Iterator[tuple[re.Match[str], int]]:
    """Yields each move's match and line. Steps that are numbered must count up from 0 or 1."""
    first = 1
    lines = body.move_lines(pattern.fullmatch, f"is not a move such as {example}")
    for index, (line, text) in enumerate(lines):
        match = pattern.fullmatch(text)
        assert match
        if match[1] and index == int(match[1]) == 0:
            first = 0
        if match[1] and int(match[1]) != first + index:
            raise InputError(f"step {first + index} is numbered {match[1]}", line=line)
        yield match, line


def read_steps(body: Body, board: Board) -> Written:
    """Reads the numbered steps that `solve` prints."""
    steps = []
    for match, _ in _matches(body, STEP, "1. KS: column 1 to cell a"):
        _, words, deal, draw, drawn, name, more, *places = match.groups()
        card = parse_card(name or drawn) if name or drawn else None
        source, target = (next(filter(None, places[i : i + 3]), HOME).upper() for i in (0, 3))
        if source == HOME and card is not None:
            source = FOUNDATION_NAMES[suit_of(card)]
        move = DEAL if deal or draw else Move(source, target, 1 + int(more or 0))
        steps.append(NamedMove(move, card, words))
    return from_named_moves("steps", steps)


def opens_with_card(text: str) -> bool:
    """Whether the line's first word, after any step number, is a card."""
    words = [word for word in short.split_line(text, 2) if not short.STEP_NUMBER.fullmatch(word)]
    return bool(words and card_names_in(words[0], USUAL_SPELLING))


def read_cards(body: Body, board: Board) -> Written:
    """Reads a hole game's cards in the order in which they reach the hole."""
    cards: list[Card] = []
    words = short.words_of(body.move_lines(opens_with_card, "is not a list of cards"))
    for word, line in zip(*words, strict=True):
        with errors_at(line=line):
            for card in map(parse_card, card_names_in(word, USUAL_SPELLING) or [word]):
                # The writer may have listed the card's move into the cell as well.
                if board.cells and card in cards:
                    raise InputError(f"{word} is listed twice; list only the moves to the hole")
                cards.append(card)
    # Constraint models start the list with the card that is in the hole already.
    played = cards[1:] if cards[:1] == [board.hole] else cards
    steps = [NamedMove(Move(ANYWHERE, HOME), card, card_name(card)) for card in played]
    return from_named_moves("cards", steps)


def read_patsolve(body: Body, board: Board) -> Written:
    """Reads lines such as `6D to temp`."""
    targets = {None: HOME, "temp": ANY_CELL, "empty pile": ANY_COLUMN}
    steps = []
    for match, _ in _matches(body, PATSOLVE, "AC out, 6D to temp or 9H to TS"):
        onto = match[4] and match[4].lower()
        move = Move(ANYWHERE, targets.get(onto) or card_name(parse_card(onto)), IMPLIED)
        steps.append(NamedMove(move, parse_card(match[3]), " ".join(match[2].split())))
    written = from_named_moves("patsolve", steps)
    is_complete = written.moves_home() >= len(board.cards_in_play())
    return written if is_complete else replace(written, autoplay=AUTOPLAY_RULES)


def read_hart(body: Body, board: Board) -> Written:
    """Reads lines such as `6|18|9C-8D|TD|AH-2H`."""
    steps = []
    for match, line in _matches(body, HART, "6|18|9C-8D|TD|AH-2H"):
        with errors_at(line=line):
            move = short.find_standard(match[2], board.rules.cells)
            if move is None:
                raise InputError(f"{quote(match[2])} is not a move such as 18, 3a or 4h")
            spans = re.findall(_CARDS, match[4] or "", re.I)
            homes = frozenset(card for span in spans for card in _cards_of_span(span))
        first = parse_card(match[3].partition("-")[0])
        steps.append(NamedMove(move._replace(cards=IMPLIED), first, match[2], homes))
    is_listed = any(step.homes for step in steps)
    autoplay = (LISTED,) if is_listed else AUTOPLAY_RULES
    return replace(from_named_moves("hart", steps), autoplay=autoplay)


def _cards_of_span(text: str) -> range:
    """Returns the cards of one suit from the first to the last, as in `2H-5H`."""
    ends = [parse_card(name) for name in text.split("-")]
    if suit_of(ends[0]) != suit_of(ends[-1]) or ends[0] > ends[-1]:
        raise InputError(f"{quote(text)} does not rise within one suit")
    return range(ends[0], ends[-1] + 1, 4)
