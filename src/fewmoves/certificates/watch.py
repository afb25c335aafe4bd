"""Holds a check to its limits, and reports its progress."""

from collections.abc import Callable

from fewmoves.limits import Limit, Limits, Meter


class LimitError(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit: Limit = limit


class Watch(Meter):
    def __init__(self, limits: Limits, on_progress: Callable[[float], None] | None) -> None:
        super().__init__(limits)
        self._on_progress = on_progress

    def tick(self, share_done: float, memory_bytes: int) -> None:
        """Reports progress, and raises `LimitError` at a limit. Call it often."""
        if self.seconds_left() <= 0:
            raise LimitError("time_limit")
        if memory_bytes > self.working_bytes:
            raise LimitError("memory_limit")
        if self._on_progress:
            self._on_progress(share_done)
