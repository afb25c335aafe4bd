"""What the user allows a run, and what the machine has."""

import os
from dataclasses import dataclass
from pathlib import Path

from fewmoves.cards.errors import InputError

MOST_JOBS = 256
MB = 1 << 20


@dataclass(frozen=True)
class Limits:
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
        if type(self.jobs) is not int or not 1 <= self.jobs <= MOST_JOBS:
            raise InputError(f"jobs must be 1 to {MOST_JOBS}, not {self.jobs!r}")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def safe_memory_mb() -> float:
    """Half of the free memory, within the container's limit if there is one."""
    import psutil

    free: int = psutil.virtual_memory().available
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        try:
            free = min(free, int(Path("/sys/fs/cgroup", name).read_text()))
        except (OSError, ValueError):
            continue
    return free / 2 / MB
