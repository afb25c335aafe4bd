"""The compiled exact search."""

from collections.abc import Callable

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.compiled import CompiledEngine
from fewmoves.planner.games import cost_limit, kernel_for, kernel_game


class SearchSeries:
    """Starts exact searches from positions of one game, each of which learns from those before.

    `kernel/search/known_bounds.hpp` says what is learned.
    """

    def __init__(self, first: Problem, memory_bytes: int) -> None:
        self._series = kernel_game(first).series(memory_bytes)
        self._piles = kernel_for(first).piles

    def exact_search(self, board: Board, share: Share) -> _kernel.Search:
        """Starts a search from a board that follows from the first problem's."""
        search = self._series.exact_search(self._piles(board), *share)
        # The plan in hand is seldom a shortest one, and a proof from a longer one costs far more.
        search.prefer_plans()
        return search


class ExactSearch(CompiledEngine):
    """A best-first search that finds a shortest plan, or proves that there is none."""

    name = "search"

    def __init__(
        self,
        problem: Problem,
        share: Callable[[], Share],
        without: frozenset[str],
        *,
        reports_bounds: bool,
        series: SearchSeries | None = None,
    ) -> None:
        """Without `reports_bounds` it reports only a plan or a loss, and a solver does the rest."""
        super().__init__()
        self._problem = problem
        self._kernel = kernel_for(problem)
        self._without = without
        self._share = share
        self._series = series
        self._reports_bounds = reports_bounds

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        problem = self._problem
        search = self._search = self._search or self._start()
        outcome = self._work(work, cost_limit(problem, horizon))
        if outcome == _kernel.Outcome.EXHAUSTED and horizon is None:
            return Progress(LowerBound(NO_PLAN, "search"))
        bound = LowerBound(problem.fixed_moves + search.lower_bound, "search")
        return Progress(
            bound if self._reports_bounds else None,
            self._kernel.moves(problem.board, search.plan()) if search.has_plan else None,
            "memory_limit" if outcome == _kernel.Outcome.OUT_OF_MEMORY else None,
        )

    def _start(self) -> _kernel.Search:
        if self._series:
            return self._series.exact_search(self._problem.board, self._share())
        return self._kernel.game(self._problem, self._without).exact_search(*self._share())


class SweepSearch(ExactSearch):
    """The exact search, with nearly all its work given to sweeps for shorter plans.

    It has one thread, so that its plans are the same on every run.
    """

    def __init__(self, problem: Problem, memory_bytes: int, without: frozenset[str]) -> None:
        super().__init__(problem, lambda: Share(1, memory_bytes), without, reports_bounds=True)

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        # The run has a plan by now, so it has not failed if the sweeps run out of memory.
        return super().advance(horizon, work)._replace(failure=None)

    def _start(self) -> _kernel.Search:
        search = super()._start()
        search.prefer_plans()
        return search
