"""Stopping a run early: the token that runs poll, and the signals that set it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

Record = TypeVar("Record")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a call.

    Attributes:
        result: The record that the call would have returned, as far as it had got.
    """

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type["Interrupted"], tuple[Any]]:
        return type(self), (self.result,)


class StopToken:
    """A request that runs stop, and return what they have. Setting a parent sets it too.

    It takes no lock, so a signal handler may set it.
    """

    def __init__(self, *parents: "StopToken") -> None:
        self._parents = parents
        self._is_set = False

    def set(self) -> None:
        self._is_set = True

    def is_set(self) -> bool:
        return self._is_set or any(parent.is_set() for parent in self._parents)

    def catching_interrupts(self, function: Callable[..., object], *arguments: object) -> None:
        """Calls the function. If it raises `KeyboardInterrupt`, that sets the token instead.

        Once the token is set the exception goes through, so a second Ctrl-C stops at once.
        """
        try:
            function(*arguments)
        except KeyboardInterrupt:
            if self._is_set:
                raise
            self.set()


_CALLERS_TOKENS: ContextVar[tuple[StopToken, ...]] = ContextVar("callers_tokens", default=())


@contextmanager
def stopped_by(token: StopToken) -> Iterator[None]:
    """Lets the token stop this thread's calls of the API, as Ctrl-C does the main thread's."""
    before = _CALLERS_TOKENS.set((*_CALLERS_TOKENS.get(), token))
    try:
        yield
    finally:
        _CALLERS_TOKENS.reset(before)


def interruptible(work: Callable[[StopToken], Record], *parents: StopToken) -> Record:
    """Calls `work` with a token that is set by any signal that would raise `KeyboardInterrupt`.

    Raises:
        Interrupted: The token was set. It carries what `work` returned.
    """
    token = StopToken(*parents, *_CALLERS_TOKENS.get())
    with ExitStack() as restore:
        # Python runs signal handlers on the main thread only.
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if callable(handler := signal.getsignal(number)):
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, partial(token.catching_interrupts, handler))
        record = work(token)
    if token.is_set():
        raise Interrupted(record)
    return record


@contextmanager
def shielded_from_signals() -> Iterator[None]:
    """Blocks the stop signals for good in processes started within, and for now in the caller.

    Terminals and job schedulers signal every process of a job. Only the first should act on that,
    by saving what it has and ending the others.
    """
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
