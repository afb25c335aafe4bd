"""Beams of growing width. They find plans and prove nothing."""

from collections.abc import Callable

from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.games import cost_limit, kernel_for

_WIDENING = 4
# Choosing a layer cannot be interrupted, and must stay well under a second.
_MAX_WIDTH = 150_000


class Beams:
    """Runs one beam search after another, each wider than the last."""

    name = "beam"
    # A beam runs to its end before another engine takes memory.
    memory_bytes = 0

    def __init__(
        self, problem: Problem, share: Callable[[], Share], without: frozenset[str] = frozenset()
    ) -> None:
        """`share` says what the next beam may take."""
        self._problem = problem
        self._kernel = kernel_for(problem)
        self._without = without
        self._share = share
        self._beam: _kernel.Search | None = None
        self._earlier_states = 0
        self.next_width = self._kernel.first_width
        self.finished_width = 0
        # The states that the next beam is expected to take.
        self.next_cost = 0.0
        self.is_spent = False

    @property
    def states(self) -> int:
        return self._earlier_states + (self._beam.expansions if self._beam else 0)

    @property
    def effort(self) -> int:
        return self.states

    @property
    def is_running(self) -> bool:
        return self._beam is not None

    @property
    def counts(self) -> dict[str, int]:
        return {"states": self.states, "width": self.finished_width}

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        limit = cost_limit(self._problem, horizon)
        if self._beam is None:
            self._beam = self._next_game().beam_search(self.next_width, *self._share())
        beam = self._beam
        outcome = beam.advance(limit, *work)
        if outcome == _kernel.Outcome.RUNNING:
            return Progress()
        self.close()
        # A beam that cannot match a plan from elsewhere is far too narrow.
        is_outclassed = horizon is not None and self.states == beam.expansions
        widening = _WIDENING ** (2 if is_outclassed and outcome != _kernel.Outcome.FOUND else 1)
        self._widen(widening, beam.expansions, outcome)
        if outcome == _kernel.Outcome.FOUND:
            return Progress(plan=self._kernel.moves(self._problem.board, beam.plan()))
        return Progress()

    def _widen(self, widening: float, states: int, outcome: _kernel.Outcome) -> None:
        """Ends the work at one width, which took so many states."""
        self.finished_width = self.next_width
        self.next_width = round(self.next_width * widening)
        self.is_spent = outcome == _kernel.Outcome.OUT_OF_MEMORY or self.next_width > _MAX_WIDTH
        self.next_cost = widening * max(states, self.finished_width)

    def _next_game(self) -> _kernel.Game:
        return self._kernel.game(self._problem, self._without)

    def close(self) -> None:
        self._earlier_states, self._beam = self.states, None
