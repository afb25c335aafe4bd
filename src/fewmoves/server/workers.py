"""Runs each request's work on a thread, a few at a time, and stops what is no longer wanted."""

import asyncio
import ctypes
import json
import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from fewmoves import InputError
from fewmoves.cards.errors import InputWarning
from fewmoves.server.answers import Question, Record, Report, as_key, in_parts
from fewmoves.server.guard import BadInputError, busy, json_reply, refusal
from fewmoves.stopping import StopToken, stopped_by

STREAM_TYPE = "application/x-ndjson"
# How long a request may wait for its turn.
WAIT_S = 1.0
# Work is stopped so long after its time limit. Otherwise a request with many solutions to grade
# would get the whole limit for each.
_OVERTIME_S = 1.0
# After so long with no job finished, the memory that jobs have freed goes back to the system.
_IDLE_S = 0.5
# Clients refuse long headers.
_MAX_WARNINGS = 5

Work = Callable[[Question, Report | None], Record]

# The request that this thread works for.
_QUESTION: ContextVar[Question] = ContextVar("question")


@contextmanager
def passing_warnings_to_requests() -> Iterator[None]:
    """Gives each warning about input to the request that caused it, and shows others as before.

    Python has one handler for all threads, so a job cannot catch its own.
    """
    show = warnings.showwarning

    def pass_on(message: Warning | str, *arguments: Any, **keywords: Any) -> None:
        if isinstance(message, InputWarning) and (question := _QUESTION.get(None)):
            question.warn(message)
        else:
            show(message, *arguments, **keywords)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = pass_on
        yield


class Workers:
    """The places of the threads that may work at once."""

    def __init__(self, count: int, what: str, closing: StopToken) -> None:
        self.closing = closing
        self._free_places, self._what = asyncio.Semaphore(count), what
        self._trimming: asyncio.TimerHandle | None = None

    async def take_place(self) -> None:
        """Waits a short while for a free place, and else refuses the request."""
        try:
            async with asyncio.timeout(WAIT_S):
                await self._free_places.acquire()
        except TimeoutError:
            raise busy(self._what) from None

    def leave_place(self) -> None:
        self._free_places.release()
        if self._trimming:
            self._trimming.cancel()
        self._trimming = asyncio.get_running_loop().call_later(_IDLE_S, _trim_heaps)


def _trim_heaps() -> None:
    """glibc keeps freed memory, in a heap for each thread that has run at once, unless told."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Job(Response):
    """A reply that is worked out when it is sent: one record, or a stream of them, one to a line.

    Each job has a thread of its own, so an idle server has none. The searches release the GIL.
    """

    def __init__(self, workers: Workers, work: Work, question: Question, streams: bool) -> None:
        super().__init__()
        self._workers, self._work, self._question, self._streams = workers, work, question, streams
        self._stop = StopToken(workers.closing)
        # Each record or refusal from the thread, and whether it is the last.
        self._news: asyncio.Queue[tuple[Record | HTTPException, bool]] = asyncio.Queue()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        watcher = asyncio.create_task(self._stop_on_hang_up(receive))
        try:
            await self._start()
            news, is_last = await self._news.get()
            reply = self._as_reply(news)
            if self._streams and reply.status_code == 200:
                await self._stream(reply, is_last, send)
            else:
                await reply(scope, receive, send)
        finally:
            self._stop.set()
            watcher.cancel()

    def _as_reply(self, news: Record | HTTPException) -> Response:
        reply = refusal(news) if isinstance(news, HTTPException) else json_reply(news)
        if self._question.warnings:
            reply.headers["Fewmoves-Warnings"] = json.dumps(self._question.warnings[:_MAX_WARNINGS])
        return reply

    async def _stream(self, first: Response, is_last: bool, send: Send) -> None:
        """Sends each record as a line. After the first, an error can only be the last line."""
        del first.headers["Content-Length"]
        first.headers["Content-Type"] = STREAM_TYPE
        await send({"type": "http.response.start", "status": 200, "headers": first.raw_headers})
        await send({"type": "http.response.body", "body": first.body, "more_body": not is_last})
        while not is_last:
            news, is_last = await self._news.get()
            line = self._as_reply(news).body
            await send({"type": "http.response.body", "body": line, "more_body": not is_last})

    async def _stop_on_hang_up(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._stop.set()

    async def _start(self) -> None:
        """Waits for a place, and starts the thread. The place is free again when that is done."""
        await self._workers.take_place()
        loop = asyncio.get_running_loop()
        overtime = loop.call_later(
            self._question.limits["time_limit_s"] + _OVERTIME_S, self._stop.set
        )

        def report(record: Record) -> None:
            loop.call_soon_threadsafe(self._news.put_nowait, (record, False))

        def finish(outcome: Record | HTTPException) -> None:
            overtime.cancel()
            self._workers.leave_place()
            self._news.put_nowait((outcome, True))

        def run() -> None:
            outcome = self._outcome(report if self._streams else None)
            # The loop is closed if the server has ended meanwhile.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(finish, outcome)

        threading.Thread(target=run, name="fewmoves-job").start()

    def _outcome(self, report: Report | None) -> Record | HTTPException:
        _QUESTION.set(self._question)
        try:
            with stopped_by(self._stop):
                return self._work(self._question, report)
        except InputError as error:
            return BadInputError(error.describe(as_key), in_parts(error) if error.remedies else {})
        except Exception as error:
            logging.getLogger("fewmoves.server").exception("a request failed")
            return HTTPException(500, f"internal error, please report it: {error!r}")
