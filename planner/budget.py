"""A run's time, states, memory and threads, and each engine's share of them."""

import math
from dataclasses import replace
from typing import TypeVar

from fewmoves.limits import DEFAULT_TIME_LIMIT_S, Limits, Meter
from fewmoves.planner.engines import Engine, Share, Slice
from fewmoves.planner.result import StopReason
from fewmoves.stopping import StopToken

AnEngine = TypeVar("AnEngine", bound=Engine)
# Each SAT worker holds the whole formula, so fewer start where memory is short.
_SOLVER_BYTES = 400 << 20


class Budget(Meter):
    """Tracks what a run's engines have used, and says when the run must stop."""

    def __init__(self, limits: Limits, stop: StopToken | None = None) -> None:
        super().__init__(limits)
        self.stop = stop or StopToken()
        # The time limit, while it is one that the user did not set.
        self.default_time_limit_s: float | None = None
        self._has_no_own_time_limit = limits.time_limit_s is None
        self._engines: list[Engine] = []
        self._part: Budget | None = None
        self._earlier_states = self._earlier_conflicts = 0

    def part(self, share: float = 1) -> "Budget":
        """Returns a budget for one of several runs, with that share of the time and states left."""
        seconds = self.limits.time_limit_s and max(share * self.seconds_left(), 1e-9)
        states = self.limits.state_limit and max(math.ceil(share * self._states_left()), 1)
        # Runs take turns, so the earlier parts are finished, and only their counts are kept.
        if self._part:
            self._earlier_states += self._part.states()
            self._earlier_conflicts += self._part.conflicts()
        self._part = Budget(
            replace(self.limits, time_limit_s=seconds, state_limit=states), self.stop
        )
        self._part.working_bytes = self.working_bytes
        self._part.default_time_limit_s = self.default_time_limit_s
        return self._part

    def limit_by_default(self, is_wanted: bool) -> None:
        """Sets the default time limit or lifts it, unless the budget was made with a time limit."""
        if self._has_no_own_time_limit:
            self.default_time_limit_s = DEFAULT_TIME_LIMIT_S if is_wanted else None
            if self.limits.time_limit_s != self.default_time_limit_s:
                self.limits = replace(self.limits, time_limit_s=self.default_time_limit_s)

    def add_engine(self, engine: AnEngine) -> AnEngine:
        """Counts the engine's states and memory from now on, and returns it."""
        self._engines.append(engine)
        return engine

    def close(self) -> None:
        """Ends the engines' work, and keeps only their counts.

        An engine may refer to its budget, so to keep it would leave both to the garbage collector.
        """
        while self._engines:
            engine = self._engines.pop()
            engine.close()
            self._earlier_states += engine.states
            self._earlier_conflicts += int(engine.counts.get("conflicts", 0))

    def states(self) -> int:
        """Counts the states expanded so far, by its own engines and in its parts."""
        in_parts = self._earlier_states + (self._part.states() if self._part else 0)
        return in_parts + sum(engine.states for engine in self._engines)

    def conflicts(self) -> int:
        """Counts the solvers' conflicts so far, by its own engines and in its parts."""
        in_parts = self._earlier_conflicts + (self._part.conflicts() if self._part else 0)
        return in_parts + int(sum(engine.counts.get("conflicts", 0) for engine in self._engines))

    def reason_to_stop(self) -> StopReason | None:
        """Says why the run must stop now, if it must. Each engine watches its own memory."""
        if self.stop.is_set():
            return "interrupted"
        if self.seconds_left() <= 0:
            return "time_limit"
        return "state_limit" if self._states_left() <= 0 else None

    def allow(self, wanted: Slice) -> Slice:
        """Cuts a slice of work down to what is left."""
        seconds = max(0, min(wanted.seconds, self.seconds_left()))
        return Slice(seconds, max(1, min(wanted.states, self._states_left())))

    def all_that_is_free(self) -> Share:
        held = sum(engine.memory_bytes for engine in self._engines)
        return Share(self.limits.jobs, max(0, self.working_bytes - held))

    def solver_share(self) -> Share:
        """Returns the share of a solver, which leaves some memory to the beams beside it."""
        memory_bytes = self.working_bytes * 7 // 8
        return Share(max(1, min(self.limits.jobs, memory_bytes // _SOLVER_BYTES)), memory_bytes)

    def share_beside_solver(self) -> Share:
        return self.all_that_is_free()._replace(threads=1)

    def fraction(self, share: float) -> Share:
        """Returns every thread, and that share of the memory."""
        return Share(self.limits.jobs, int(self.working_bytes * share))

    def _states_left(self) -> int:
        return int(min(self.limits.state_limit or math.inf, 2**62)) - self.states()
