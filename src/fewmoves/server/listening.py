"""Starts the server on a thread of its own, and ends it."""

import asyncio
import errno
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import NamedTuple

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from fewmoves.cards.errors import InputError, Remedy, quote
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.server.app import make_app
from fewmoves.server.guard import Guard
from fewmoves.server.workers import passing_warnings_to_requests
from fewmoves.stopping import StopToken

_OWN_HOST, _OWN_PORT = "127.0.0.1", 8617
# How long the end waits for stopped searches to send their bounds.
_GRACE_S = 1
MAX_CONNECTIONS = 200
# How long a connection may take over the headers of its next request.
IDLE_TIMEOUT_S = 5.0


class RunningServer(NamedTuple):
    # The page's, with any token.
    address: str
    has_ended: threading.Event


class _Connection(H11Protocol):
    """Uvicorn's HTTP, with limits that it lacks on connections that send no whole request.

    Unlike httptools, h11 limits the size of the headers.
    """

    _idle_timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()
        if len(self.connections) > MAX_CONNECTIONS:
            transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.cancel()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._idle_timer.cancel()
        self._expect_request()
        super().on_response_complete()

    def _expect_request(self) -> None:
        # Uvicorn starts a new cycle when the headers of a request have arrived.
        last_cycle = self.cycle

        def close_if_idle() -> None:
            if self.cycle is last_cycle:
                self.transport.close()

        self._idle_timer = self.loop.call_later(IDLE_TIMEOUT_S, close_if_idle)


@contextmanager
def running(
    start: Problem, host: str, port: int | None, limits: Limits, searches: int
) -> Iterator[RunningServer]:
    """Serves for the length of the block. `limits` are the most that each search may use."""
    token = None if host == _OWN_HOST else secrets.token_urlsafe(18)
    closing, has_ended = StopToken(), threading.Event()
    app = Guard(make_app(start, limits, searches, closing), host, token, closing)
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            http=_Connection,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            log_level="error",
            access_log=False,
            timeout_graceful_shutdown=_GRACE_S,
        )
    )

    def run() -> None:
        try:
            server.run([listener])
        finally:
            has_ended.set()

    # Off the main thread Uvicorn leaves the signals alone, and needs no loop of the caller's.
    thread = threading.Thread(target=run, name="fewmoves-server", daemon=True)
    with _listen(host, port) as listener, passing_warnings_to_requests():
        address = _address_of(listener, token)
        thread.start()
        try:
            yield RunningServer(address, has_ended)
        finally:
            closing.set()
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int | None) -> socket.socket:
    if not 0 <= (port or 0) < 1 << 16:
        raise InputError(f"the port must be 0 to 65535, not {port}")
    try:
        family, *_, address = socket.getaddrinfo(
            host, _OWN_PORT if port is None else port, type=socket.SOCK_STREAM
        )[0]
        listener = socket.create_server(address, family=family)
    except (OSError, ValueError) as error:
        is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        if is_taken and port is None:
            return _listen(host, 0)
        if is_taken:
            raise InputError(f"port {port} is in use", Remedy("port", (0,), "for any")) from None
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {quote(host)}: {reason}") from None
    # A reply is written in two pieces, and the second must not wait 40 ms for the first's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address_of(listener: socket.socket, token: str | None) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else _OWN_HOST
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + (f"?token={token}" if token else "")
