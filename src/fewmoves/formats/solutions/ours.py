"""What `solve` prints: numbered steps, or JSON."""

import json
import re
from collections.abc import Iterable

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import DEAL, HOME, Move, parse_moves
from fewmoves.formats.solutions.written import Written
from fewmoves.formats.text import TextLine

_PLACE = r"(?:column (\d{1,2})|cell ([a-l])|the foundation|the hole)"
STEP = re.compile(
    r"\d++\. ++((deal)(?: a row from the stock)?|"
    rf"\w{{1,3}}[♣♦♥♠]?(?: and (\d\d?) more)?: {_PLACE} to {_PLACE})",
    re.I,
)
_NUMBERED = re.compile(r"\d++\. ")


def read_json(text: str) -> Written:
    try:
        moves = json.loads(text).get("moves")
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(moves, list):
        raise InputError('the JSON has no list named "moves"')
    return Written("golf", parse_moves(map(str, moves)))


def read_steps(lines: Iterable[TextLine]) -> Written:
    moves, spellings = [], []
    for number, text in lines:
        if match := STEP.match(text):
            words, deal, more, *places = match.groups()
            source, target = ((places[i] or places[i + 1] or HOME).upper() for i in (0, 2))
            moves.append(DEAL if deal else Move(source, target, 1 + int(more or 0)))
            spellings.append(words)
        elif _NUMBERED.match(text):
            raise InputError(f"line {number}: {quote(text)} is not a step")
    return Written("steps", moves, spellings=spellings)
