"""What every request passes before the application sees it: who sent it, and how large it is."""

import asyncio
import json
import secrets
import socket
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fewmoves.stopping import StopToken

MAX_BODY_BYTES = 256 << 10
MAX_OPEN_REQUESTS = 100
BODY_TIMEOUT_S = 5.0
# A client that is still sending would miss a refusal, so the rest of its body gets this long.
_DRAIN_S = 0.25
_POLL_S = 0.1
# The page replaces the policy with one that allows its own script and style.
_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def json_reply(
    record: Mapping[str, object], status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Returns the record as `--json` prints it."""
    return Response(json.dumps(record) + "\n", status, headers, "application/json")


class BadInputError(HTTPException):
    """A refusal whose reply has other keys beside `error`."""

    def __init__(self, message: str, keys: Mapping[str, object]) -> None:
        super().__init__(400, message)
        self.keys = keys


def refusal(error: HTTPException) -> Response:
    keys = error.keys if isinstance(error, BadInputError) else {}
    return json_reply({"error": error.detail, **keys}, error.status_code, error.headers)


def busy(what: str) -> HTTPException:
    return HTTPException(429, f"the server is busy with {what}; try again", {"Retry-After": "1"})


class Guard:
    """Refuses requests from other sites, those that lack the token, and those past a limit."""

    def __init__(self, app: ASGIApp, host: str, token: str | None, closing: StopToken) -> None:
        self._app, self._token, self._closing = app, token, closing
        own_name = socket.gethostname().lower()
        self._names = {"localhost", host.lower()}
        if token:
            self._names |= {own_name, f"{own_name}.local"}
        self._open_requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def receive_again() -> Message:
            """Gives the application the body, which was read here to check its size."""
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        self._open_requests += 1
        try:
            self._check_sender(request)
            if self._open_requests > MAX_OPEN_REQUESTS:
                raise busy(f"{MAX_OPEN_REQUESTS} requests")
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]
            # Every body is JSON, whatever `curl -d` calls it. It is Origin that keeps forms out.
            MutableHeaders(scope=scope)["Content-Type"] = "application/json"
            await self._app(scope, receive_again, send_safely)
        except HTTPException as error:
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAIN_S):
                    while (await receive()).get("more_body"):
                        pass
            await refusal(error)(scope, receive, send_safely)
        except ClientDisconnect:
            pass
        finally:
            self._open_requests -= 1

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("host", "")
        # Another site can point its own name at this machine, and its pages then send that name.
        if not self._is_own(host):
            raise HTTPException(403, "the Host header does not name this server")
        if request.headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            raise HTTPException(403, "requests from other sites are refused")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        if self._token and not secrets.compare_digest(given.encode(), self._token.encode()):
            reason = (
                "this server needs its token: open the whole address that it printed, or send "
                "`Authorization: Bearer TOKEN`"
            )
            raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})

    def _is_own(self, host: str) -> bool:
        """Whether a Host header may mean this server. Any port will do, as through a tunnel."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self._names:
                return True
            # With a token any IP address will do, since no other site can have one as its name.
            return ip_address(name).is_loopback or self._token is not None
        except ValueError:
            return False

    async def _body(self, request: Request) -> bytes:
        too_large = HTTPException(413, f"the body is over the limit of {MAX_BODY_BYTES >> 10} KB")
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise too_large
        clock, body = asyncio.get_running_loop().time, bytearray()
        deadline = clock() + BODY_TIMEOUT_S
        while clock() < deadline and not self._closing.is_set():
            try:
                async with asyncio.timeout(_POLL_S):
                    message = await request.receive()
            except TimeoutError:
                continue
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            body += message.get("body", b"")
            if len(body) > MAX_BODY_BYTES:
                raise too_large
            if not message.get("more_body"):
                return bytes(body)
        raise HTTPException(408, f"the body did not arrive within {BODY_TIMEOUT_S:g} s")
