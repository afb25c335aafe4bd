"""A run's time, states, memory and threads, and each engine's share of them."""

import math
import time
from contextlib import ExitStack
from typing import Literal, TypeVar

from fewmoves.planner.engines import Engine, Share, Slice
from fewmoves.planner.limits import MB, Limits, safe_memory_mb

Limit = Literal["time_limit", "memory_limit", "state_limit"]
AnEngine = TypeVar("AnEngine", bound=Engine)

# About what the interpreter and the command line occupy before a search starts.
_INTERPRETER_MB = 48
# Enough for a first plan, whatever the limit.
_LEAST_WORKING_MB = 4


class Budget(ExitStack):
    """The clock starts when it is made. Leaving its `with` block closes the engines."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        self._start = time.monotonic()
        self._engines: list[Engine] = []
        memory_mb = min(limits.memory_limit_mb or safe_memory_mb(), 2**40)
        self._working_bytes = int(max(memory_mb - _INTERPRETER_MB, _LEAST_WORKING_MB) * MB)

    def charge_for(self, engine: AnEngine) -> AnEngine:
        self._engines.append(engine)
        self.callback(engine.close)
        return engine

    def seconds(self) -> float:
        return time.monotonic() - self._start

    def seconds_left(self) -> float:
        return (self._limits.time_limit_s or math.inf) - self.seconds()

    def states(self) -> int:
        return sum(engine.states for engine in self._engines)

    def limit_reached(self) -> Limit | None:
        """Each engine watches its own memory."""
        if self.seconds_left() <= 0:
            return "time_limit"
        return "state_limit" if self._states_left() <= 0 else None

    def allow(self, wanted: Slice) -> Slice:
        seconds = max(0, min(wanted.seconds, self.seconds_left()))
        return Slice(seconds, max(1, min(wanted.states, self._states_left())))

    def all_that_is_free(self) -> Share:
        held = sum(engine.memory_bytes for engine in self._engines)
        return Share(self._limits.jobs, max(0, self._working_bytes - held))

    def solver_share(self) -> Share:
        """A solver works on while beams run, so it leaves them some memory."""
        return Share(self._limits.jobs, self._working_bytes * 7 // 8)

    def share_beside_solver(self) -> Share:
        return self.all_that_is_free()._replace(threads=1)

    def _states_left(self) -> int:
        return int(min(self._limits.state_limit or math.inf, 2**62)) - self.states()
