"""The signals that ask a run to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def shielded_from_signals() -> Iterator[None]:
    """Processes that are started within never get these signals, and the caller gets them after.

    Terminals and job schedulers signal every process of a job. Only the first should act on that,
    by saving what it has and ending the others.
    """
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
