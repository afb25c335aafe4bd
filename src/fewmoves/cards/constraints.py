"""Side constraints: demands on a plan beyond the rules of its game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, card_named, card_names
from fewmoves.cards.errors import InputError


@dataclass(frozen=True)
class Constraints:
    """Side constraints on a solution, in an open game. Cards are named as in "KS".

    Attributes:
        never_in_cell: Cards that may not be moved into a cell.
        home_before: Pairs of cards, of which the first must go home before the second.
        max_cell_moves: The most moves into cells.
    """

    never_in_cell: Iterable[str] = ()
    home_before: Iterable[tuple[str, str]] = ()
    max_cell_moves: int | None = None

    def __post_init__(self) -> None:
        # Many boards may read these, so an iterator must not run dry after the first.
        object.__setattr__(self, "never_in_cell", _names(self.never_in_cell, "never_in_cell"))
        pairs = [_names(pair, "home_before") for pair in _items(self.home_before, "home_before")]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError("`home_before` must hold pairs of cards")
        object.__setattr__(self, "home_before", tuple(pairs))


def _items(value: object, field: str) -> tuple[object, ...]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"`{field}` must be a list, not {value!r:.40}")
    return tuple(value)


def _names(value: object, field: str) -> tuple[object, ...]:
    names = _items(value, field)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f'`{field}` must name its cards, as in "KS"')
    return names


@dataclass(frozen=True)
class CheckedConstraints:
    """Constraints that were checked against a board, and that mention only cards in play."""

    never_in_cell: frozenset[Card] = frozenset()
    home_before: tuple[tuple[Card, Card], ...] = ()
    max_cell_moves: int | None = None

    def __bool__(self) -> bool:
        return bool(self.never_in_cell or self.home_before) or self.max_cell_moves is not None

    def to_dict(self) -> dict[str, Any]:
        return {
            "never_in_cell": card_names(sorted(self.never_in_cell)),
            "home_before": [card_names(pair) for pair in self.home_before],
            "max_cell_moves": self.max_cell_moves,
        }


NO_CONSTRAINTS = CheckedConstraints()


def check_constraints(
    constraints: Constraints | None, board: Board, read_card: Callable[[str], Card] = card_named
) -> CheckedConstraints:
    if constraints is None:
        return NO_CONSTRAINTS
    in_play = set(board.cards_in_play())

    def card_in_play(name: str, option: str) -> Card:
        try:
            card = read_card(name)
        except InputError as error:
            raise InputError(f"{option}: {error}") from None
        if card not in in_play:
            raise InputError(f"{option}: {card_name(card)} is not in play on this board")
        return card

    cap = constraints.max_cell_moves
    if cap is not None and (isinstance(cap, bool) or not isinstance(cap, Integral) or cap < 0):
        raise InputError(f"max-cell-moves must be a whole number from 0, not {cap!r}")
    checked = CheckedConstraints(
        frozenset(card_in_play(name, "never-in-cell") for name in constraints.never_in_cell),
        tuple(
            (card_in_play(first, "home-before"), card_in_play(second, "home-before"))
            for first, second in constraints.home_before
        ),
        None if cap is None else int(cap),
    )
    if checked and board.rules.foundations != "suits":
        raise InputError(f"side constraints are for the open games, not {board.rules.game}")
    if pair := circular_pair(checked.home_before):
        first, second = map(card_name, pair)
        raise InputError(
            f"home-before: {first} can never go home before {second}, "
            "given the order of the suits and the other pairs"
        )
    return checked


def circular_pair(pairs: tuple[tuple[Card, Card], ...]) -> tuple[Card, Card] | None:
    """Returns a pair whose first card cannot go home before its second, given all the pairs."""
    for first, second in pairs:
        # Everything that cannot go home before `second`: higher cards of its suit, and so on.
        later: set[Card] = set()
        waiting = [second]
        while waiting:
            card = waiting.pop()
            if card < 52 and card not in later:
                later.add(card)
                waiting += [card + 4, *(after for before, after in pairs if before == card)]
        if first in later:
            return first, second
    return None
