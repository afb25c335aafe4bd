"""The names of a task's objects. Ours are those of the competition of 2000: `ca`, `h10`, `n4`.

A suit's foundation starts with a card of rank 0, such as `h0`. The tasks of the FreeCell
generator have typed numbers: they count free cells as `celln2`, and empty columns as `coln2`.
"""

import re

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, Card, rank_of, suit_of

_RANKS = ("0", "a", *map(str, range(2, 11)), "j", "q", "k")
_RANK_SPELLINGS = {name: rank for rank, name in enumerate(_RANKS)} | {
    **{str(rank): rank for rank in range(14)},
    "t": 10,
}
_OBJECT = re.compile(
    r"(c(?:lubs?)?|d(?:iamonds?)?|h(?:earts?)?|s(?:pades?)?|(?:cell|col)?n)[-_]?(\d\d?|[atjqk])?"
)


def suit_name(suit: int) -> str:
    return SUITS[suit].lower()


def card_at(rank: int, suit: int) -> str:
    return suit_name(suit) + _RANKS[rank]


def card_object(card: Card) -> str:
    return card_at(rank_of(card), suit_of(card))


CARDS = {card_object(card): card for card in range(52)}


def number(value: int, kind: str = "") -> str:
    """Returns a number's name. `kind` is "cell" or "col" for a typed number."""
    return f"{kind}n{value}"


def has_typed_numbers(board: Board) -> bool:
    """Whether the board came from a task in the generator's form."""
    return any(ours == number(0, "cell") for ours, _ in board.pddl_names)


def our_name(name: str) -> str | None:
    """Returns our name for another task's, such as `cluba`, if it says what it stands for."""
    match = _OBJECT.fullmatch(name)
    if not match:
        return None
    letter, rank = match[1][0], _RANK_SPELLINGS.get(match[2])
    if match[1].endswith("n"):
        return name if match[2] else None
    return None if match[2] and rank is None else letter + ("" if rank is None else _RANKS[rank])


def spelt(board: Board, words: tuple[str, ...]) -> str:
    """Returns a fact or an action, in the names of the task that the board came from."""
    theirs = dict(board.pddl_names)
    return "(" + " ".join([words[0], *(theirs.get(word, word) for word in words[1:])]) + ")"
