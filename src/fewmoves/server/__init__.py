"""The server: a page to play on, and the API over HTTP. Only a call of `serve` loads FastAPI."""

import threading
from collections.abc import Callable

from fewmoves.api.problems import BoardLike, as_board, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Metric
from fewmoves.limits import DEFAULT_TIME_LIMIT_S, MAX_JOBS, Limits, default_memory_mb

_DEFAULT_MEMORY_MB = 2048


@checks_arguments
def serve(
    board: BoardLike = "random",
    *,
    metric: Metric = "runs",
    port: int | None = None,
    host: str = "127.0.0.1",
    no_browser: bool = False,
    time_limit_s: float = DEFAULT_TIME_LIMIT_S,
    memory_limit_mb: float | None = None,
    jobs: int = 1,
    searches: int = 4,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serves a page to play on, and `solve`, `decide`, `hint` and `verify` over HTTP, until Ctrl-C.

    Args:
        board: The board that the page opens with, or the number of a FreeCell deal.
        metric: How the page counts moves at first. By default a run is one move.
        port: The port, or 0 for any. By default it is 8617, or any if that one is taken.
        host: The address to listen on. With any but 127.0.0.1, requests need a token.
        no_browser: Do not open the page in a browser.
        time_limit_s: The most seconds that a search may take; by default 60.
        memory_limit_mb: The most megabytes that a search may use. By default 2048, or less if the
            searches together would take over half of what is free.
        jobs: The most cores that a search may use; by default 1.
        searches: The most searches at once; by default 4.
        on_ready: Gets the page's address, with any token, once the server listens. By default the
            address is printed.

    Raises:
        InputError: An argument is not valid, or the server cannot listen there.
        KeyboardInterrupt: Ctrl-C has ended the server, and all its searches.
    """
    start = as_problem(as_board(board), metric, None, None)
    if not 1 <= searches <= MAX_JOBS:
        raise InputError(f"searches must be 1 to {MAX_JOBS}, not {searches}")
    if memory_limit_mb is None:
        memory_limit_mb = min(_DEFAULT_MEMORY_MB, default_memory_mb() / searches)
    limits = Limits(time_limit_s, memory_limit_mb, jobs=jobs)

    from fewmoves.server.listening import running

    with running(start, host, port, limits, searches) as server:
        if on_ready:
            on_ready(server.address)
        else:
            print(f"Serving at {server.address}", flush=True)
        if not no_browser:
            # Some launchers return only when the browser is closed.
            threading.Thread(target=_open_browser, args=[server.address], daemon=True).start()
        server.has_ended.wait()


def _open_browser(address: str) -> None:
    import os
    import sys
    import webbrowser

    # With no display Python would start a text browser, which takes over the terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        webbrowser.open(address)
