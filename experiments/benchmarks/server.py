"""Measures `fewmoves serve`, in a process of its own, by the clock.

decide: the time of `decide` over HTTP, on a kept connection and on a new one each time.
hints:  whether a hint with a limit of 0.1 s names a move, in positions that can be won.
crowd:  many clients at once, of which some hang up or send bad requests; and then Ctrl-C.
"""

import argparse
import http.client
import json
import random
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psutil
from common import header, optima, row

import fewmoves

STREAM = {"Accept": "application/x-ndjson"}
ENDLESS = {"board": 1, "game": "spider"}
BAD_BODIES = [
    "{",
    "[" * 50_000,
    " " * 400_000,
    '{"board": "7H 7H"}',
    '{"board": 1, "html": "page.html"}',
    '{"board": 1, "after": ["12"]}',
    '{"board": 1, "cells": 99}',
]


@contextmanager
def serving() -> Iterator[tuple[subprocess.Popen, str]]:
    command = [sys.executable, "-m", "fewmoves", "serve", "--port", "0", "--no-browser"]
    # A shell's background jobs ignore Ctrl-C, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, urlsplit(process.stdout.readline().split()[-1]).netloc
        finally:
            process.kill()


def connect(address: str) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection(address, timeout=90))


def ask(connection: http.client.HTTPConnection, name: str, body: dict | str) -> tuple[int, dict]:
    connection.request("POST", f"/api/{name}", body if isinstance(body, str) else json.dumps(body))
    reply = connection.getresponse()
    return reply.status, json.loads(reply.read())


def decide(args: argparse.Namespace) -> None:
    header("Board", "Connection", "Median ms", "99th percentile ms")
    deals = range(40_001, 40_001 + args.count)
    with serving() as (_, address), connect(address) as kept:
        for form, is_kept in (("number", True), ("number", False), ("object", True)):
            times = []
            for deal in deals:
                board = deal if form == "number" else fewmoves.deal(deal).to_dict()
                start = time.perf_counter()
                with connect(address) as new:
                    _, reply = ask(kept if is_kept else new, "decide", {"board": board})
                times.append(1000 * (time.perf_counter() - start))
                assert reply["status"] != "unknown"
            slow = statistics.quantiles(times, n=100)[-1]
            row(form, "kept" if is_kept else "new", statistics.median(times), slow)


def winnable_positions(game: str, rng: random.Random) -> Iterator[fewmoves.Board]:
    """Yields positions from a part of a win and up to three random moves, if they can be won."""
    while True:
        board = fewmoves.deal(rng.randrange(40_000, 1_000_000), game=game)
        line = fewmoves.decide(board, time_limit_s=2).moves
        for move in line[: rng.randrange(len(line) // 2 + 1)]:
            board = board.play(move)
        for _ in range(rng.randrange(4) if line else 0):
            board = board.play(rng.choice(moves)) if (moves := board.legal_moves()) else board
        if line and fewmoves.decide(board, time_limit_s=2).moves:
            yield board


def hints(args: argparse.Namespace) -> None:
    header("Game", "Positions", "Proved best", "Starts a win", "A guess", "No move", "Slowest ms")
    with serving() as (_, address):
        for game in args.games or fewmoves.games():
            kinds, slowest = Counter(), 0.0
            positions = winnable_positions(game, random.Random(args.seed))
            for board in (next(positions) for _ in range(args.count)):
                start = time.perf_counter()
                with connect(address) as connection:
                    body = {"board": board.to_dict(), "time_limit_s": 0.1}
                    _, hint = ask(connection, "hint", body)
                slowest = max(slowest, time.perf_counter() - start)
                move = hint["best"] or hint["guess"]
                assert move in (None, *board.legal_moves())
                kinds[move and hint["status"]] += 1
            counts = (kinds[kind] for kind in ("optimal", "solved", "unknown", None))
            row(game, args.count, *counts, round(1000 * slowest))


def one_request(address: str, rng: random.Random, lengths: dict[int, int]) -> str:
    """Makes a request of a random kind, checks the reply, and returns what became of it."""
    kind = rng.choices(["decide", "solve", "hint", "bad", "hang up", "half"], [8, 2, 2, 3, 2, 1])[0]
    deal = rng.choice([11982, *rng.sample(range(1, 11_000), 9)])
    with connect(address) as connection:
        if kind == "hang up":
            connection.request("POST", "/api/solve", json.dumps(ENDLESS), rng.choice([{}, STREAM]))
            time.sleep(rng.uniform(0, 1.5))
            return "hung up"
        if kind == "half":
            connection.request("POST", "/api/solve", "{", {"Content-Length": "100"})
            return "hung up"
        if kind == "bad":
            status, reply = ask(connection, "solve", rng.choice(BAD_BODIES))
            assert status in (400, 413, 429), status
            assert reply["error"]
            return "refused as bad" if status != 429 else "refused as busy"
        status, reply = ask(connection, kind, {"board": deal, "time_limit_s": 1})
    if status == 429:
        assert reply["error"]
        return "refused as busy"
    assert (status, reply["board"]) == (200, f"Microsoft deal {deal}"), reply
    if deal not in lengths:
        assert reply["status"] in ("unsolvable", "unknown")
        return "right"
    assert reply["lower_bound"] <= lengths[deal] <= (reply["upper_bound"] or 1000), reply
    assert not reply["moves"] or fewmoves.verify_solution(deal, reply["moves"]).valid
    return "right"


def crowd(args: argparse.Namespace) -> None:
    lengths = optima()
    with serving() as (process, address):

        def client(seed: int, seconds: float) -> Counter:
            rng, end, outcomes = random.Random(seed), time.monotonic() + seconds, Counter()
            while time.monotonic() < end:
                outcomes[one_request(address, rng, lengths)] += 1
            return outcomes

        def report(when: str, outcomes: Counter) -> None:
            time.sleep(1)
            server = psutil.Process(process.pid)
            counts = (
                outcomes[k] for k in ("right", "refused as bad", "refused as busy", "hung up")
            )
            row(
                when,
                *counts,
                server.memory_info().rss >> 20,
                server.num_threads(),
                server.num_fds(),
            )

        header("After", "Right", "Bad", "Busy", "Hung up", "MB", "Threads", "Open files")
        # The first requests of each kind load their modules.
        report("one client", client(-1, min(5, args.seconds)))
        for round_ in range(args.rounds):
            seeds = range(round_ * args.clients, (round_ + 1) * args.clients)
            with ThreadPoolExecutor(args.clients) as pool:
                outcomes = sum(pool.map(client, seeds, [args.seconds] * args.clients), Counter())
            report(f"{args.clients} clients for {args.seconds:g} s", outcomes)

        with connect(address) as connection:
            connection.request("POST", "/api/solve", json.dumps(ENDLESS))
            time.sleep(1)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
        print(f"\nCtrl-C during a search ends the server in {time.perf_counter() - start:.2f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["decide", "hints", "crowd"])
    parser.add_argument("--count", type=int, help="Deals (1000), or positions of each game (50).")
    parser.add_argument("--games", nargs="+", help="For hints. By default, all.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rounds", type=int, default=1, help="How often the crowd comes.")
    arguments = parser.parse_args()
    arguments.count = arguments.count or (1000 if arguments.part == "decide" else 50)
    {"decide": decide, "hints": hints, "crowd": crowd}[arguments.part](arguments)
