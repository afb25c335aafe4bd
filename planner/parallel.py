"""Runs many problems at once over an executor: threads in this process, or a Dask cluster."""

import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from enum import Enum
from typing import TypeVar

from fewmoves.stopping import StopToken

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# So many answers, for each job, may wait behind a slow one.
_WINDOW = 64
_POLL_S = 0.01

# Python waits for an executor's threads before it runs `atexit` functions, so the runs of an
# iterator that was left unfinished must be stopped from this earlier hook.
_EXITING = StopToken()
threading._register_atexit(_EXITING.set)  # type: ignore[attr-defined]


class NoItem(Enum):
    # The source has no item now, but may have one later.
    NOT_YET = 1
    END = 2


def run_many(
    work: Callable[[Item], Answer],
    items: Iterable[Item | NoItem],
    executor: Executor,
    jobs: int,
    *,
    in_order: bool = True,
) -> Generator[tuple[Item, Future[Answer]], None, None]:
    """Yields each item with its finished future, in order or else as soon as it has finished.

    An item is drawn only when fewer than `jobs` are unfinished, so the source may be endless.
    """
    source, has_more = iter(items), True
    pending: dict[Future[Answer], Item] = {}
    while has_more or pending:
        running = [future for future in pending if not future.done()]
        candidates = list(pending)[:1] if in_order else pending
        if finished := next((future for future in candidates if future.done()), None):
            yield pending.pop(finished), finished
        elif has_more and len(running) < jobs and len(pending) < _WINDOW * jobs:
            item = next(source, NoItem.END)
            if item is NoItem.END:
                has_more = False
            elif item is NoItem.NOT_YET:
                _wait_briefly(running)
            else:
                pending[executor.submit(work, item)] = item
        else:
            wait(running, return_when=FIRST_COMPLETED)


def _wait_briefly(running: list[Future[Answer]]) -> None:
    # A future that never finishes makes the wait last even if nothing is running.
    wait([*running, Future()], _POLL_S, FIRST_COMPLETED)


def run_on_threads(
    work: Callable[[Item, StopToken], Answer],
    items: Iterable[Item | NoItem],
    jobs: int,
    *stop_tokens: StopToken,
) -> Generator[Answer, None, None]:
    """Yields the answer for each item, in order. Closing the iterator stops the work in hand.

    The searches release the interpreter's lock, so threads use every core. Unlike processes they
    need no main guard, and start at once in a notebook.
    """
    token = StopToken(_EXITING, *stop_tokens)
    with ThreadPoolExecutor(jobs) as executor:
        try:
            with closing(run_many(lambda item: work(item, token), items, executor, jobs)) as done:
                for _, future in done:
                    yield future.result()
        finally:
            token.set()


def without_blocking(items: Iterable[Item]) -> Iterator[Item | NoItem]:
    """Draws the items on a thread, and yields `NOT_YET` while it waits for one."""
    arrived: queue.Queue[Item | NoItem | Exception] = queue.Queue(maxsize=_WINDOW)

    def draw() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(NoItem.END)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=draw, daemon=True).start()
    while True:
        try:
            # The thread may only be waiting for the interpreter's lock.
            item = arrived.get(timeout=_POLL_S / 10)
        except queue.Empty:
            item = NoItem.NOT_YET
        if isinstance(item, Exception):
            raise item
        if item is NoItem.END:
            return
        yield item
