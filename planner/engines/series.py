"""Exact searches from several positions of one game, each of which learns from those before."""

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Share
from fewmoves.planner.games import kernel_for


class Series:
    """For the FreeCell family. `kernel/search/known_bounds.hpp` says what is learned."""

    def __init__(self, first: Problem, memory_bytes: int) -> None:
        self._series = kernel_for(first).game(first, frozenset()).series(memory_bytes)

    def exact_search(self, board: Board, share: Share) -> _kernel.Search:
        """The board must follow from the first problem's."""
        held = [card for card in board.cells if card is not None]
        search = self._series.exact_search([*board.columns, held], *share)
        # The plan in hand is seldom a shortest one, and a proof from a longer one costs far more.
        search.prefer_plans()
        return search
