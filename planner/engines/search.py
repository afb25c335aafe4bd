"""The compiled exact search."""

from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.series import Series
from fewmoves.planner.games import cost_limit, fixed_moves, kernel_for


class Search:
    name = "search"

    def __init__(
        self,
        problem: Problem,
        share: Share,
        without: frozenset[str],
        *,
        reports_bounds: bool,
        series: Series | None = None,
    ) -> None:
        """Where a solver is to prove the bound, the search reports only a plan or a loss."""
        self._problem = problem
        self._kernel = kernel_for(problem)
        self._game = self._kernel.game(problem, without)
        self._share = share
        self._series = series
        self._reports_bounds = reports_bounds
        self._search: _kernel.Search | None = None
        self.states = 0
        self.is_spent = False

    @property
    def memory_bytes(self) -> int:
        return self._search.memory_bytes if self._search else 0

    @property
    def counts(self) -> dict[str, int]:
        return {"states": self.states}

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        problem = self._problem
        search = self._search = self._search or self._start()
        outcome = search.advance(cost_limit(problem, horizon), *work)
        self.states = search.expansions
        self.is_spent = outcome != _kernel.Outcome.RUNNING
        if outcome == _kernel.Outcome.EXHAUSTED and horizon is None:
            return Progress(LowerBound(NO_PLAN, "search"))
        bound = LowerBound(fixed_moves(problem) + search.lower_bound, "search")
        plan = self._kernel.moves(problem.board, search.plan()) if search.has_plan else None
        is_out_of_memory = outcome == _kernel.Outcome.OUT_OF_MEMORY
        return Progress(bound if self._reports_bounds else None, plan, is_out_of_memory)

    def _start(self) -> _kernel.Search:
        if self._series:
            return self._series.exact_search(self._problem.board, self._share)
        return self._game.exact_search(*self._share)

    def close(self) -> None:
        self._search = None


class HurriedSearch(Search):
    """Gives nearly all its work to sweeps. With one thread, its plans are the same on every run."""

    def __init__(self, problem: Problem, memory_bytes: int) -> None:
        super().__init__(problem, Share(1, memory_bytes), frozenset(), reports_bounds=True)

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        return super().advance(horizon, work)._replace(is_out_of_memory=False)

    def _start(self) -> _kernel.Search:
        search = super()._start()
        search.prefer_plans()
        return search
