"""The routes: the page, the endpoints, and their description."""

import hashlib
from base64 import b64encode
from typing import Any, NamedTuple

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

import fewmoves
from fewmoves.cards.errors import printable, quote
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits
from fewmoves.page import Page, page_to_play_on
from fewmoves.server import bodies
from fewmoves.server.answers import Question, keywords_of
from fewmoves.server.guard import MAX_BODY_BYTES, json_reply, refusal
from fewmoves.server.workers import STREAM_TYPE, WAIT_S, Job, Work, Workers
from fewmoves.stopping import StopToken

# Positions have threads of their own, so that the page stays usable while every search is busy.
_POSITIONS_AT_ONCE = 2


class _Endpoint(NamedTuple):
    work: Work
    body: type[bodies.Body]
    reply: type[BaseModel]
    summary: str


_ENDPOINTS = {
    "solve": _Endpoint(
        Question.solve, bodies.SolveBody, bodies.ResultReply, "Find a shortest solution"
    ),
    "decide": _Endpoint(
        Question.decide, bodies.DecideBody, bodies.ResultReply, "Find whether a board can be won"
    ),
    "hint": _Endpoint(Question.hint, bodies.HintBody, bodies.HintReply, "Name the best next move"),
    "verify": _Endpoint(
        Question.verify, bodies.VerifyBody, bodies.VerdictReply, "Replay a solution"
    ),
    "position": _Endpoint(
        Question.position, bodies.PositionBody, bodies.PositionReply, "List the legal moves"
    ),
}


def make_app(start: Problem, limits: Limits, searches: int, closing: StopToken) -> FastAPI:
    """Returns the application. Its page opens with `start`, and `closing` stops its searches."""
    app = FastAPI(
        title="fewmoves",
        version=fewmoves.__version__,
        description=_description(limits, searches),
        # These pages would load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    searchers = Workers(searches, f"as many searches as it runs at once ({searches})", closing)
    readers = Workers(_POSITIONS_AT_ONCE, "other positions", closing)
    for name, endpoint in _ENDPOINTS.items():
        _add_endpoint(app, name, endpoint, readers if name == "position" else searchers, limits)
    page = page_to_play_on(keywords_of(start), limits.time_limit_s)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def show_page() -> Response:
        return HTMLResponse(page.text, headers={"Content-Security-Policy": _policy_for(page)})

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def refuse_body(_: Request, error: RequestValidationError) -> Response:
        return json_reply({"error": printable(_in_words(list(error.errors())))}, 400)

    return app


def _add_endpoint(
    app: FastAPI, name: str, endpoint: _Endpoint, workers: Workers, limits: Limits
) -> None:
    async def answer(body: bodies.Body, request: Request) -> Response:
        streams = STREAM_TYPE in request.headers.get("accept", "")
        return Job(workers, endpoint.work, Question(body, limits), streams)

    # FastAPI learns the body's shape from the annotation.
    answer.__annotations__["body"] = endpoint.body
    app.post(
        f"/api/{name}",
        operation_id=name,
        summary=endpoint.summary,
        responses={
            200: {"model": endpoint.reply, "content": {STREAM_TYPE: {}}},
            "4XX": {"model": bodies.Refusal},
        },
    )(answer)


def _description(limits: Limits, searches: int) -> str:
    return (
        "A body has the keywords of the Python function and of the rules, and a reply is what "
        f"`--json` prints. With `Accept: {STREAM_TYPE}` there is a line for each change of a "
        "bound, and the last line is the reply. To hang up stops a search.\n\n"
        f"Limits: a body may have {MAX_BODY_BYTES >> 10} KB. A search gets at most "
        f"{limits.time_limit_s:g} s, {limits.memory_limit_mb:.0f} MB and {limits.jobs} of the "
        f"cores, and then gives its bounds so far. At most {searches} run at once, and a request "
        f"that has waited {WAIT_S:g} s for its turn gets status 429."
    )


def _policy_for(page: Page) -> str:
    """Allows the page its own script and style, and requests to this server, and nothing else."""

    def source(text: str) -> str:
        return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; script-src {source(page.script)}; style-src {source(page.style)}; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )


def _in_words(errors: list[dict[str, Any]]) -> str:
    """Says what is wrong with the first key at fault, from Pydantic's errors."""
    first = errors[0]
    path = first["loc"][1:]
    if first["type"] == "json_invalid":
        return f"the body is not valid JSON: {first['ctx']['error']} at character {path[0] + 1}"
    if not path:
        return 'the body must be a JSON object, such as {"board": 617}'
    if first["type"] == "extra_forbidden":
        return f"this request takes no key {quote(str(path[-1]))}; /openapi.json lists its keys"
    if first["type"] == "missing":
        return f"the body lacks the key {quote(str(path[-1]))}"
    # A value that may be of several types has an error for each.
    causes = [each["msg"] for each in errors if each["loc"][1:2] == path[:1]]
    causes = [cause.removeprefix("Input should be ") for cause in dict.fromkeys(causes)]
    verb = "must be" if first["msg"].startswith("Input should be ") else "is refused:"
    return f"{quote(str(path[0]))} {verb} {', or '.join(causes[:3])}"
