"""The quick search for a first win in a game of open columns. `kernel/quick/` has the method."""

from functools import cache

from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.limits import MB, MIN_WORKING_MB
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Progress, Slice
from fewmoves.planner.engines.compiled import CompiledEngine
from fewmoves.planner.engines.decision import if_playable
from fewmoves.planner.tuning import tuning_for

_PILES = [*COLUMN_NAMES, *CELL_NAMES, *[HOME] * 4]


class QuickSearch(CompiledEngine):
    """Finds a plan, or gives up. It proves nothing."""

    name = "quick"

    def __init__(self, problem: Problem) -> None:
        # This much memory fits any limit, so the search need not wait for the machine's.
        is_greedy = problem.autoplay == "greedy"
        super().__init__(_kernel.quick_search(problem.board, MIN_WORKING_MB * MB, (), is_greedy))
        self._problem = problem
        self._max_states = tuning_for(problem.board.rules).quick_states

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        states = min(work.states, self._max_states - self.states)
        outcome, search = self._work(Slice(work.seconds, states)), self._search
        assert isinstance(search, _kernel.QuickSearch)
        if self.is_spent or self.states >= self._max_states:
            self._search, self.is_spent = None, True
        if outcome != _kernel.Outcome.FOUND:
            return Progress()
        codes = search.moves(self._problem.board.cells, self._problem.moves_runs)
        return if_playable(self._problem, list(map(_move, codes)))


@cache
def _move(code: int) -> Move:
    rest, target = divmod(code, _kernel.PILE_COUNT)
    more_cards, source = divmod(rest, _kernel.PILE_COUNT)
    return Move(_PILES[source], _PILES[target], 1 + more_cards)
