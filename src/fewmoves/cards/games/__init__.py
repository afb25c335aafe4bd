"""How each family of games is dealt."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.games import freecell, hole, spider
from fewmoves.cards.rules import Family, Rules
from fewmoves.cards.shuffles import DealNumber


class Dealer(Protocol):
    # Whether a bare deal number is PySolFC's, not Microsoft's.
    USES_PYSOL_NUMBERS: bool

    def shuffle(self, rules: Rules, deal: DealNumber) -> list[Card]: ...

    def lay_out(self, rules: Rules, order: Sequence[Card]) -> Board: ...

    def order_of(self, board: Board) -> list[Card]:
        """Returns the order that `lay_out` would turn into this board, if it is a fresh deal."""

    def fixed_moves(self, board: Board) -> int:
        """Counts the moves that every plan makes. Engines count only the others: the detours."""


_DEALERS: Mapping[Family, Dealer] = {"freecell": freecell, "hole": hole, "spider": spider}


def dealer_for(rules: Rules) -> Dealer:
    return _DEALERS[rules.family]
