"""Runs the parts of a check on several threads, a short piece of each at a time."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice
from typing import NamedTuple


class Work(NamedTuple):
    # How much of the proof has been checked, in a unit of the caller's.
    done: int
    memory_bytes: int


def run_side_by_side(parts: Iterator[Iterator[Work]], jobs: int) -> Iterator[Work]:
    """Yields the totals after each piece, and ends when every part has run to its end."""
    latest: dict[Iterator[Work], Work] = {}
    with ThreadPoolExecutor(jobs) as pool:
        running = {pool.submit(next, part, None): part for part in islice(parts, jobs)}
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                part = running.pop(future)
                if work := future.result():
                    latest[part] = work
                    running[pool.submit(next, part, None)] = part
                else:
                    latest[part] = latest.get(part, Work(0, 0))._replace(memory_bytes=0)
                    running |= {pool.submit(next, new, None): new for new in islice(parts, 1)}
            yield Work(*map(sum, zip(*latest.values(), strict=True)))
