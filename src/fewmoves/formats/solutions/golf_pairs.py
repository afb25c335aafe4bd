"""The Code Golf answer that prints its moves as pairs of indexes: `(85,[(0,8),(0,13),...])`."""

import re

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import HOME, Move
from fewmoves.formats.solutions.written import Written
from fewmoves.formats.text import Passage

OPENING = re.compile(r"\[\s*+\(\s*+\d++\s*+,")
_PAIR = re.compile(r"\(\s*+(\d{1,2})\s*+,\s*+(\d{1,2})\s*+\)")
_PLACES = [*"12345678ABCD", *[HOME] * 4]


def read(passage: Passage) -> Written:
    _, bracket, rest = passage.text.partition("[")
    if not bracket:
        raise InputError("no list of pairs found, such as [(0,8),(0,13)]")
    body, place = rest.partition("]")[0], f"line {passage.first_line}"
    if stray := _PAIR.sub("", body).strip(", \n\t"):
        raise InputError(f"{place}: {quote(stray)} is not a pair such as (0,8)")
    pairs = [(int(source), int(target)) for source, target in _PAIR.findall(body)]
    for number, pair in enumerate(pairs, 1):
        if max(pair) >= len(_PLACES):
            raise InputError(f"{place}, move {number}: places run from 0 to {len(_PLACES) - 1}")
    return Written(
        "golf-pairs",
        [Move(_PLACES[source], _PLACES[target]) for source, target in pairs],
        spellings=[f"({source},{target})" for source, target in pairs],
        gave_up=not pairs,
    )
