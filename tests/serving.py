"""Ways to run the server, and to ask it."""

import http.client
import json
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from helpers import COMMAND, accept_ctrl_c

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.limits import Limits

STREAM = {"Accept": "application/x-ndjson"}
# No search ends on this before its limit.
ENDLESS = {"board": 1, "game": "spider"}


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Client(NamedTuple):
    address: str

    def connect(self):
        return http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=60)

    def send(self, name, body, headers=None):
        """Returns the connection, with the reply unread."""
        connection = self.connect()
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("POST", f"/api/{name}", data, headers or {})
        return connection

    def post(self, name, body, headers=None):
        return _reply(self.send(name, body, headers))

    def get(self, path, headers=None):
        connection = self.connect()
        connection.request("GET", path, headers=headers or {})
        return _reply(connection)


def _reply(connection):
    with closing(connection):
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read().decode())


@contextmanager
def server(host="127.0.0.1", searches=4, **limits):
    """Serves from a thread of this process."""
    from fewmoves.server.listening import running

    most = Limits(**{"time_limit_s": 60, "memory_limit_mb": 500} | limits)
    with running(Problem(fewmoves.deal(2), "runs"), host, 0, most, searches) as started:
        yield Client(started.address)


@contextmanager
def server_process(*arguments, **options):
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=accept_ctrl_c, **pipes, **options) as process:
        try:
            yield process, Client(process.stdout.readline().split()[-1])
        finally:
            process.kill()


def wait_for_jobs(count):
    """Waits until so many of this process's threads work for requests."""
    deadline = time.monotonic() + 20
    while sum(thread.name == "fewmoves-job" for thread in threading.enumerate()) != count:
        assert time.monotonic() < deadline
        time.sleep(0.005)
