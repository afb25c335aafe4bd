"""The compiled exact search."""

from fewmoves.cards.games import family_of
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Finding, Problem, Slice
from fewmoves.planner.games import kernel_for


def cost_limit(problem: Problem, horizon: int | None) -> int:
    if horizon is None:
        return _kernel.NO_COST_LIMIT
    fixed = family_of(problem.board.rules).fixed_moves(problem.board)
    return min(horizon - fixed, _kernel.NO_COST_LIMIT)


def relaxed_bound(problem: Problem) -> int:
    """The game's quick lower bound: for the FreeCell family, the lattice bound."""
    fixed = family_of(problem.board.rules).fixed_moves(problem.board)
    return fixed + kernel_for(problem).deal(problem).root_bound()


class SearchEngine:
    name = "search"

    def __init__(self, problem: Problem, threads: int, memory_bytes: int) -> None:
        self._problem = problem
        self._game = kernel_for(problem)
        self._fixed = family_of(problem.board.rules).fixed_moves(problem.board)
        self._search: _kernel.Search | None = self._game.deal(problem).exact_search(
            threads, memory_bytes
        )
        self.states = 0

    @property
    def memory_bytes(self) -> int:
        return self._search.memory_bytes if self._search else 0

    def advance(self, horizon: int | None, work: Slice) -> Finding:
        search = self._search
        assert search is not None
        outcome = search.advance(cost_limit(self._problem, horizon), *work)
        self.states = search.expansions
        if outcome == _kernel.Outcome.EXHAUSTED and horizon is None:
            return Finding(is_unsolvable=True)
        is_found = outcome == _kernel.Outcome.FOUND
        return Finding(
            self._fixed + search.lower_bound,
            self._game.moves(self._problem.board, search.plan()) if is_found else None,
            is_out_of_memory=outcome == _kernel.Outcome.OUT_OF_MEMORY,
        )

    def close(self) -> None:
        self._search = None
