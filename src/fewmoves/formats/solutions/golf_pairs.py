"""The Code Golf answer that prints its moves as pairs of indexes: `(85,[(0,8),(0,13),...])`."""

import re

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import HOME, Move
from fewmoves.formats.remarks import TextClaim
from fewmoves.formats.solutions.entry import Body
from fewmoves.formats.solutions.solution import Written

OPENING = re.compile(r"\[\s*+\(\s*+\d++\s*+,|\(\s*+\d++\s*+,\s*+\[\s*+\]")
DECK = re.compile(r"[ \t\"]*+playing deck:", re.I)
_PAIRS_LINE = re.compile(r"(?:\W*+solution:)?[\d\s,;()\[\]\"]++", re.I)
_LIST = re.compile(
    r"[\s,;\"]*+(?:solution:[\s,;\"]*+)?(?:\(\s*+(\d{1,9})\s*+,\s*+)?\[([^\]]*+)\]?\W*+", re.I
)
_PAIR = re.compile(r"\(\s*+(\d{1,2})\s*+,\s*+(\d{1,2})\s*+\)")
_PLACES = [*"12345678ABCD", *[HOME] * 4]
_COMPLAINT = "is not a list of pairs, such as [(0,8),(0,13)]"


def read(body: Body, board: Board) -> Written:
    """Reads one list of pairs. The line that gives the deck was read with the entry's claims."""
    lines = list(body.move_lines(_PAIRS_LINE.fullmatch, _COMPLAINT, DECK.match))
    if not lines:
        return Written("golf-pairs", [])
    text, line = " ".join(line.text for line in lines), lines[0].number
    whole = _LIST.fullmatch(text)
    if not whole:
        raise InputError(f"{quote(text)} {_COMPLAINT}", line=line)
    if stray := _PAIR.sub("", whole[2]).strip(", \t"):
        raise InputError(f"{quote(stray)} is not a pair such as (0,8)", line=line)
    if whole[1]:
        body.claims.append(TextClaim("length", whole[1], line))
    pairs = [(int(source), int(target)) for source, target in _PAIR.findall(whole[2])]
    for number, pair in enumerate(pairs, 1):
        if max(pair) >= len(_PLACES):
            raise InputError(f"move {number}: places run from 0 to {len(_PLACES) - 1}", line=line)
    return Written(
        "golf-pairs",
        [Move(_PLACES[source], _PLACES[target]) for source, target in pairs],
        spellings=[f"({source},{target})" for source, target in pairs],
    )
