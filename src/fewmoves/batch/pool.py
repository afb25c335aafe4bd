"""Works on many items at once, in threads, and gives the answers in order.

The searches release the interpreter's lock, so threads use every core. Unlike processes they need
no main guard, and start at once in a notebook.
"""

import atexit
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")
# Work calls it often, and ends by the `KeyboardInterrupt` that it may raise.
Heed = Callable[[object], None]

# So many answers, for each job, may wait behind a slow one.
_AHEAD = 64
_POLL_S = 0.01


def in_order(
    work: Callable[[Item, Heed], Answer], items: Iterable[Item | None], jobs: int
) -> Generator[Answer, None, None]:
    """An item is drawn only when a job is free for it. None says that the next has not come yet."""
    is_stopping = threading.Event()
    pending: deque[Future[Answer]] = deque()

    def heed(_: object) -> None:
        if is_stopping.is_set():
            raise KeyboardInterrupt

    def run(item: Item, future: Future[Answer]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work(item, heed))
        except BaseException as error:
            future.set_exception(error)

    def stop() -> None:
        is_stopping.set()
        wait([future for future in pending if not future.cancel()])

    # An iterator that is left unfinished must not keep the interpreter from exiting.
    atexit.register(stop)
    try:
        for item in items:
            if item is not None:
                # In this order, so that Ctrl-C in between leaves no thread that `stop` overlooks.
                pending.append(Future())
                threading.Thread(target=run, args=(item, pending[-1]), daemon=True).start()
            yield from _finished(pending, jobs)
        while pending:
            yield _take_first(pending)
    finally:
        stop()
        atexit.unregister(stop)


def _finished(pending: deque[Future[Answer]], jobs: int) -> Iterator[Answer]:
    """The answers that are next in order, until there is room for another item."""
    while True:
        running = [future for future in pending if not future.done()]
        if pending and (pending[0].done() or len(pending) >= _AHEAD * jobs):
            yield _take_first(pending)
        elif len(running) >= jobs:
            wait(running, return_when=FIRST_COMPLETED)
        else:
            return


def _take_first(pending: deque[Future[Answer]]) -> Answer:
    """It stays in the queue until it has ended, so that stopping waits for it."""
    answer = pending[0].result()
    pending.popleft()
    return answer


def without_blocking(items: Iterable[Item]) -> Iterator[Item | None]:
    """Draws the items in a thread, and yields None while it waits for one."""
    arrived: queue.Queue[Item | Exception] = queue.Queue(maxsize=_AHEAD)

    def draw() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(StopIteration())
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=draw, daemon=True).start()
    while True:
        try:
            item = arrived.get(timeout=_POLL_S)
        except queue.Empty:
            yield None
            continue
        if isinstance(item, StopIteration):
            return
        if isinstance(item, Exception):
            raise item
        yield item
