"""The order in which a solver tries horizons."""

import math
import time
from collections.abc import Callable

# Each horizon takes two to four times as long as the one before. To assume the worst only costs
# time, while a skip that proves wrong costs a move of the bound.
_GROWTH = 4


class Horizons:
    """Goes upwards from the last refuted horizon, and may skip the last but one.

    The last horizon repeats the work of the one before it. But if a limit stops it after a skip,
    the bound is two short of the plan. So the skip is made only if there is ample time.
    """

    def __init__(self, refuted: int, seconds_left: Callable[[], float] | None = None) -> None:
        """Without `seconds_left`, no horizon is skipped."""
        self.refuted = refuted
        self._seconds_left = seconds_left
        self._refuted_at = time.monotonic()
        # What the latest refutation took. Before the first, nothing says that time is ample.
        self.seconds = math.inf

    def next(self, last: int | None) -> int:
        """`last` is the longest horizon that would improve on the best plan."""
        if last is None:
            return self.refuted + 1
        if self.refuted + 2 == last and self._has_time_to_skip():
            return last
        return min(self.refuted + 1, last)

    def refute(self, horizon: int) -> None:
        now = time.monotonic()
        self.refuted, self.seconds, self._refuted_at = horizon, now - self._refuted_at, now

    def _has_time_to_skip(self) -> bool:
        return self._seconds_left is not None and _GROWTH**2 * self.seconds <= self._seconds_left()
