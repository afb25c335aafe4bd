"""The limits that a user sets on a run, and the defaults that the machine allows."""

import math
import os
import time
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from time import monotonic_ns
from typing import Literal

from fewmoves.cards.errors import InputError

MAX_JOBS = 256
MB = 1 << 20
# The time limit of a run that could not otherwise end, unless the user sets one.
DEFAULT_TIME_LIMIT_S = 60.0
# About what the interpreter and the command line occupy before the work starts.
_INTERPRETER_MB = 48
# Enough for a first plan, whatever the limit.
MIN_WORKING_MB = 4

Limit = Literal["time_limit", "memory_limit", "state_limit"]


@dataclass(frozen=True)
class Limits:
    """What a run may use. None leaves a limit at its default."""

    time_limit_s: float | None = None
    memory_limit_mb: float | None = None
    state_limit: int | None = None
    jobs: int = 1

    def __post_init__(self) -> None:
        for name, value in (
            ("time limit", self.time_limit_s),
            ("memory limit", self.memory_limit_mb),
            ("state limit", self.state_limit),
        ):
            if value is not None and not (isinstance(value, int | float) and value > 0):
                raise InputError(f"the {name} must be a number above 0, not {value!r}")
        if type(self.jobs) is not int or not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"jobs must be 1 to {MAX_JOBS}, not {self.jobs!r}")

    def for_each_job(self) -> "Limits":
        """Returns the limits of one of `jobs` runs that share a process, and so its memory."""
        working_mb = (self.memory_limit_mb or default_memory_mb()) - _INTERPRETER_MB
        return replace(self, memory_limit_mb=_INTERPRETER_MB + working_mb / self.jobs, jobs=1)


class Meter:
    """Measures a run against its time and memory limits. The clock starts when it is made."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._start = time.monotonic()

    @cached_property
    def working_bytes(self) -> int:
        """The memory that is left for the work itself. The default is slow to look up."""
        memory_mb = min(self.limits.memory_limit_mb or default_memory_mb(), 2**40)
        return int(max(memory_mb - _INTERPRETER_MB, MIN_WORKING_MB) * MB)

    def seconds(self) -> float:
        return time.monotonic() - self._start

    def seconds_left(self) -> float:
        return (self.limits.time_limit_s or math.inf) - self.seconds()


def usable_cores() -> int:
    """Counts the cores that this process may use, within the quota of any container."""
    import proclimits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, math.ceil(proclimits.get_cpu_limit() or MAX_JOBS), MAX_JOBS)


def default_memory_mb() -> float:
    """Returns half of the memory that is free, on the machine and within any container's quota."""
    # Asking takes longer than many a run, so an answer serves for a tenth of a second.
    return _half_of_free_memory_mb(monotonic_ns() // 10**8)


@lru_cache(maxsize=1)
def _half_of_free_memory_mb(_tenth_of_a_second: int) -> float:
    import proclimits
    import psutil

    free, quota = psutil.virtual_memory().available, proclimits.get_memory_budget()
    return max(1, int(min(free, quota.available if quota else free)) / 2 / MB)
