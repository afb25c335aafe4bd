"""Beams of growing width. They find plans and prove nothing."""

from collections.abc import Callable

from fewmoves.planner import _kernel
from fewmoves.planner.engines import Finding, Problem, Slice
from fewmoves.planner.engines.search import cost_limit
from fewmoves.planner.games import kernel_for

_WIDENING = 4
# Choosing a layer cannot be interrupted, and must stay well under a second.
_MOST_WIDTH = 150_000


class HeuristicEngine:
    name = "beam"

    def __init__(self, problem: Problem, threads: int, free_bytes: Callable[[], int]) -> None:
        self._problem = problem
        self._game = kernel_for(problem)
        self._deal = self._game.deal(problem)
        self._threads = threads
        self._free_bytes = free_bytes
        self._beam: _kernel.Search | None = None
        self._earlier_states = 0
        self.width = self._game.FIRST_WIDTH
        self.finished_width = 0
        # The states that the next beam is expected to take.
        self.next_cost = 0.0
        self.is_spent = False

    @property
    def states(self) -> int:
        return self._earlier_states + (self._beam.expansions if self._beam else 0)

    @property
    def is_running(self) -> bool:
        return self._beam is not None

    def advance(self, horizon: int | None, work: Slice) -> Finding:
        limit = cost_limit(self._problem, horizon)
        if self._beam is None:
            self._beam = self._deal.beam_search(self.width, self._threads, self._free_bytes())
        beam = self._beam
        outcome = beam.advance(limit, *work)
        if outcome == _kernel.Outcome.RUNNING:
            return Finding()
        self.close()
        self.finished_width = self.width
        # A beam that cannot match a plan from elsewhere is far too narrow.
        is_outclassed = horizon is not None and self.states == beam.expansions
        widening = _WIDENING ** (2 if is_outclassed and outcome != _kernel.Outcome.FOUND else 1)
        self.width *= widening
        self.is_spent = outcome == _kernel.Outcome.OUT_OF_MEMORY or self.width > _MOST_WIDTH
        self.next_cost = widening * max(beam.expansions, self.finished_width)
        if outcome == _kernel.Outcome.FOUND:
            return Finding(plan=self._game.moves(self._problem.board, beam.plan()))
        return Finding()

    def close(self) -> None:
        self._earlier_states, self._beam = self.states, None
