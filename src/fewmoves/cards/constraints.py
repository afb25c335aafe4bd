"""Side constraints: demands on a plan beyond the rules of its game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, card_named, card_names, rank_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import CELL_INDEX, Move


@dataclass(frozen=True)
class Constraints:
    """Side constraints on a solution, in an open game. Cards are named as in "KS".

    They bind the moves from the given board on, which may be from the middle of a game.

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
    """Constraints that have been read. Those of a problem mention only cards in play."""

    never_in_cell: frozenset[Card] = frozenset()
    home_before: tuple[tuple[Card, Card], ...] = ()
    max_cell_moves: int | None = None

    def __bool__(self) -> bool:
        return bool(self.never_in_cell or self.home_before) or self.max_cell_moves is not None

    def on(self, board: Board) -> "CheckedConstraints":
        """Returns those that bind a plan from the board. It refuses any that the board breaks."""
        if not self:
            return self
        if board.rules.kind != "open":
            raise InputError(f"side constraints are for the open games, not {board.rules.game}")
        ordered = [card for pair in self.home_before for card in pair]
        for option, cards in (("never-in-cell", self.never_in_cell), ("home-before", ordered)):
            if cards and rank_of(max(cards)) > board.rules.ranks:
                raise InputError(f"{option}: {card_name(max(cards))} is not in play on this board")
        in_play = set(board.cards_in_play())
        for first, second in self.home_before:
            if first in in_play and second not in in_play:
                raise InputError(
                    f"home-before: {card_name(second)} is home already on this board, "
                    f"and {card_name(first)} is not"
                )
        pairs = tuple(pair for pair in self.home_before if pair[0] in in_play)
        return CheckedConstraints(self.never_in_cell & in_play, pairs, self.max_cell_moves)

    def after(self, moves: Iterable[Move], board: Board) -> "CheckedConstraints":
        """Returns what still binds after moves that keep the constraints, and lead to the board."""
        if self.max_cell_moves is None:
            return self.on(board)
        used = sum(move.target in CELL_INDEX for move in moves)
        return replace(self, max_cell_moves=self.max_cell_moves - used).on(board)

    def in_order(self) -> "CheckedConstraints":
        """Returns the same constraints in one spelling, so that two runs' can be compared."""
        return replace(self, home_before=tuple(sorted(set(self.home_before))))

    def settings(self) -> dict[str, str | int]:
        """Returns those that are set, as the command line's options take them."""
        cap = {} if self.max_cell_moves is None else {"max_cell_moves": self.max_cell_moves}
        cards = {
            "never_in_cell": ",".join(card_names(sorted(self.never_in_cell))),
            "home_before": "/".join(",".join(card_names(pair)) for pair in self.home_before),
        }
        return {name: text for name, text in cards.items() if text} | cap

    def to_dict(self) -> dict[str, Any]:
        return {
            "never_in_cell": card_names(sorted(self.never_in_cell)),
            "home_before": [card_names(pair) for pair in self.home_before],
            "max_cell_moves": self.max_cell_moves,
        }


NO_CONSTRAINTS = CheckedConstraints()
_EMPTY = Constraints()


def check_constraints(
    constraints: Constraints | None, board: Board, read_card: Callable[[str], Card] = card_named
) -> CheckedConstraints:
    """Reads the constraints, and returns those that bind a plan from the board."""
    return read_constraints(constraints, read_card).on(board)


def read_constraints(
    constraints: Constraints | None, read_card: Callable[[str], Card] = card_named
) -> CheckedConstraints:
    """Checks all that does not depend on a board."""
    if constraints is None or constraints == _EMPTY:
        return NO_CONSTRAINTS

    def card(name: str, option: str) -> Card:
        try:
            return read_card(name)
        except InputError as error:
            raise InputError(f"{option}: {error}") from None

    cap = constraints.max_cell_moves
    if cap is not None and (isinstance(cap, bool) or not isinstance(cap, Integral) or cap < 0):
        raise InputError(f"max-cell-moves must be a whole number from 0, not {cap!r}")
    checked = CheckedConstraints(
        frozenset(card(name, "never-in-cell") for name in constraints.never_in_cell),
        tuple(
            (card(first, "home-before"), card(second, "home-before"))
            for first, second in constraints.home_before
        ),
        None if cap is None else int(cap),
    )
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
