"""The API over HTTP: its answers, its refusals and its limits."""

import inspect
import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from helpers import ENDGAME, ROOT, run, run_json
from serving import ENDLESS, STREAM, server, server_process, wait_for_jobs

import fewmoves
from fewmoves.server import bodies, guard, listening, workers

TIMELESS = {"seconds": 0, "history": 0}


@pytest.fixture(scope="module")
def client():
    with server() as client:
        yield client


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("solve", {"board": 2, "ranks": 6, "metric": "runs"}, "2 --ranks 6 --metric runs"),
        ("solve", {"board": "ms2", "ranks": 6, "audit": True}, "ms2 --ranks 6 --audit"),
        (
            "solve",
            {"board": 3, "ranks": 5, "constraints": {"max_cell_moves": 1}},
            "3 --ranks 5 --max-cell-moves 1",
        ),
        ("decide", {"board": 11982}, "11982"),
        (
            "decide",
            {"board": 1, "after": ["6A"], "fewest_cells": True},
            "1 --after 6A --fewest-cells",
        ),
        ("hint", {"board": 2, "ranks": 4, "all": True}, "2 --ranks 4 --all"),
        ("hint", {"board": 1, "game": "black-hole"}, "1 --game black-hole"),
        ("verify", {"board": 1, "solution": "12"}, "1 12"),
        (
            "verify",
            {"board": 1, "ranks": 4, "solution": ["1A"], "gap": True},
            "1 1A --ranks 4 --gap",
        ),
    ],
)
def test_a_reply_is_what_the_command_prints(client, name, body, words):
    printed, _ = run_json(name, *words.split())
    assert client.post(name, body).json | TIMELESS == printed | TIMELESS


def test_several_solutions_get_a_row_each(client):
    lines = '{"deal": 1, "moves": ["1A"]}\n{"deal": 1, "moves": ["12"]}'
    reply = client.post("verify", {"board": 1, "solution": lines}).json
    assert [row["outcome"] for row in reply["rows"]] == ["unfinished", "illegal"]


@pytest.mark.parametrize(
    "rules",
    [
        *({"game": game} for game in fewmoves.games()),
        {"game": "spider", "suits": 2},
        {"game": "klondike", "draw": 3, "take_back": False},
        {"cells": 2, "build": "rank", "columns": 9},
    ],
    ids=lambda rules: "-".join(map(str, rules.values())),
)
def test_the_object_of_a_board_brings_its_rules(client, rules):
    board = fewmoves.deal(4, **rules)
    move = board.legal_moves(metric="runs")[0]
    body = {"board": board.to_dict(), "after": [move], "metric": "runs"}
    reply, after = client.post("position", body).json, board.play(move, metric="runs")
    assert reply["board"] == after.to_dict()
    assert reply["legal_moves"] == after.legal_moves(metric="runs")


@pytest.mark.parametrize(
    ("game", "spelling"), [("bakers", "bakers_game"), ("freecell", "FreeCell")]
)
def test_an_object_brings_its_rules_however_its_game_is_spelt(client, game, spelling):
    board = fewmoves.deal(4, game=game, cells=2).to_dict() | {"name": None}
    for body in ({"board": board, "game": spelling}, {"board": board | {"game": spelling}}):
        assert client.post("position", body).json["board"] == board


def test_no_moves_are_a_solution_only_where_they_win(client):
    body = {"board": 4, "game": "fan", "ranks": 6, "metric": "player"}
    assert client.post("solve", body).json["moves"] == []
    reply = client.post("verify", body | {"solution": [], "gap": True}).json
    assert (reply["valid"], reply["gap"]) == (True, 0)
    won = {"board": ENDGAME, "after": ["1A", "1F", "AF"], "solution": []}
    assert client.post("verify", won).json["valid"]
    for unwon in ({"board": 1}, body | {"metric": "cards", "autoplay": "none"}):
        assert client.post("verify", unwon | {"solution": []}).json["valid"] is False


def test_a_list_may_hold_the_lines_of_a_solution(client):
    lines = [
        "Move a card from stack 0 to freecell 0",
        "Move a card from stack 0 to the foundations",
        "Move a card from freecell 0 to the foundations",
    ]
    for solution in (lines, ["1A", "1F", "AF"], ["1a 1h", "ah"]):
        assert client.post("verify", {"board": ENDGAME, "solution": solution}).json["valid"]
        assert client.post("solve", {"board": ENDGAME, "start_from": solution}).status == 200


@pytest.mark.parametrize("metric", ["cards", "player"])
def test_hints_lead_to_a_win_under_autoplay(client, metric):
    body = {"board": 2, "ranks": 6, "autoplay": "horne", "metric": metric, "after": []}
    while (hint := client.post("hint", body).json)["best"]:
        body["after"] += hint["moves"][: 1 if metric == "player" else hint["automatic"] + 1]
    body["after"] += hint["moves"]
    assert client.post("position", body).json["is_won"]


def test_moves_that_lack_the_automatic_ones_are_told_of_the_metric(client):
    body = {"board": 2, "autoplay": "horne"}
    assert (
        'give "metric": "player"' in client.post("position", body | {"after": ["2A"]}).json["error"]
    )
    assert "metric" not in client.post("position", body | {"after": ["2F"]}).json["error"]


def test_constraints_bind_from_the_position_after_the_moves(client):
    body = {"board": ENDGAME, "constraints": {"max_cell_moves": 0}, "after": ["1A"]}
    assert client.post("solve", body).json["upper_bound"] == 2


def test_a_doubtful_reading_comes_with_a_warning():
    deck = fewmoves.format_board(1, "golf").split()
    # pytest puts its own handler of warnings in place before each test.
    with server() as client:
        reply = client.post("decide", {"board": " ".join(reversed(deck))})
        assert "Fewmoves-Warnings" not in client.post("decide", {"board": 1}).headers
    assert "read in dealing order" in json.loads(reply.headers["Fewmoves-Warnings"])[0]


def test_a_position_names_the_rules_that_its_text_has_set(client):
    text = "Draw 3\n" + fewmoves.format_board(fewmoves.deal(7, game="klondike"), "pysol")
    reply = client.post("position", {"board": text, "game": "Klondike"}).json
    assert reply["rules"] == {"game": "klondike", "draw": 3}


def test_a_refusal_lists_its_remedies(client):
    reply = client.post("solve", {"board": fewmoves.deal(1).to_dict(), "game": "bakers"}).json
    assert reply == {
        "error": """this board is for 'freecell'; give "game": "freecell\"""",
        "cause": "this board is for 'freecell'",
        "remedies": [{"key": "game", "values": ["freecell"], "condition": ""}],
    }


def test_bounds_stream_as_they_close(client):
    reply = client.post("solve", {"board": 2}, STREAM)
    *earlier, last = map(json.loads, reply.text.splitlines())
    assert (last["status"], last["upper_bound"], last["stop_reason"]) == ("optimal", 75, "proved")
    assert len({(each["lower_bound"], each["upper_bound"]) for each in earlier}) == len(earlier) > 1
    assert all(each["stop_reason"] is None and each["lower_bound"] <= 75 for each in earlier)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        ("", "must be a JSON object"),
        ("[1]", "must be a JSON object"),
        ("[" * 100_000, "body"),
        (b"\xff", "body"),
        ('{"board": 1, "time_limit_s": NaN}', "'time_limit_s' must be a finite number"),
        ('{"board": "\\ud800"}', ""),
        ({}, "lacks the key 'board'"),
        ({"board": True}, "'board' must be a valid integer, or a valid string"),
        ({"board": 0}, "deal"),
        ({"board": 1, "board_format": "rows"}, "no effect"),
        ({"board": 1, "cells": "2"}, "'cells' must be"),
        ({"board": 1, "cells": 11}, "cells must be 0 to 10"),
        ({"board": 1, "time_limit_s": 0}, "above 0"),
        ({"board": 1, "time_limit_s": -5}, "above 0"),
        ({"board": 1, "after": ["12"]}, "after: move 1: 6S cannot go on 9C"),
        ({"board": 1, "after": ["?"]}, "after: move 1: '?' is not a move"),
        ({"board": 1, "after": ["1A"] * 2001}, "at most 2000"),
        ({"board": {"game": "spider", "columns": 3, "stock": [1]}}, "columns"),
        ({"board": fewmoves.deal(1).to_dict(), "game": "bakers"}, 'give "game"'),
        ({"board": 1, "constraints": {"home_before": [["AS"]]}}, "pairs"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_is_told_why(client, body, cause):
    for headers in ({}, STREAM):
        reply = client.post("solve", body, headers)
        assert reply.status == 400
        assert cause in reply.json["error"]


def test_other_paths_and_methods_get_json_too(client):
    replies = [client.get(path) for path in ("/docs", "/api/solve", "/../pyproject.toml")]
    assert [reply.status for reply in replies] == [404, 405, 404]
    assert all(reply.json["error"] for reply in replies)


def test_every_option_is_allowed_or_left_out_on_purpose(client):
    left_out = {"certificate", "html", "solver", "require", "on_progress"}
    schemas = client.get("/openapi.json").json["components"]["schemas"]
    for name in ("solve", "decide", "hint"):
        keywords = inspect.signature(getattr(fewmoves, name)).parameters.keys()
        keys = schemas[f"{name.title()}Request"]["properties"]
        assert keywords - keys.keys() == keywords & left_out
        assert all(key["description"] for key in keys.values())
    assert fewmoves.options.RulesOptions.__annotations__.keys() <= bodies.ALLOWED


@pytest.mark.parametrize("name", ["certificate", "html", "solver", "require", "csv", "against"])
def test_no_request_can_name_a_file_a_command_or_a_function(client, tmp_path, name):
    for endpoint, own in (("solve", {}), ("verify", {"solution": "1A"})):
        reply = client.post(endpoint, {"board": 1, name: str(tmp_path / "out")} | own)
        assert (reply.status, list(tmp_path.iterdir())) == (400, [])
        assert f"no key {name!r}" in reply.json["error"]
    # Nor could the list of allowed keywords be given it by mistake.
    parameters = [*fewmoves.solve.parameters, *fewmoves.grade.parameters]
    with pytest.raises(TypeError, match="no request may give"):
        bodies.json_type(next(each for each in parameters if each.name == name))


def test_text_is_never_tried_as_a_path(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board").write_text(ENDGAME)
    for name in ("win", "1.sol"):
        (tmp_path / name).write_text("1A 1F AF")
    assert client.post("verify", {"board": ENDGAME, "solution": "1A 1F AF"}).json["valid"]
    for board in ("board", str(tmp_path / "board"), "-"):
        assert client.post("solve", {"board": board}).status == 400
    for text in ("win", str(tmp_path / "win"), ["win"], "{}.sol", "-"):
        assert client.post("solve", {"board": ENDGAME, "start_from": text}).status == 400
        assert not client.post("verify", {"board": ENDGAME, "solution": text}).json.get("valid")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Host": "site.example", "Origin": "http://site.example"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_servers_own_site_may_ask(client, headers, status):
    for reply in (client.post("decide", {"board": 1}, headers), client.get("/", headers)):
        assert reply.status == status
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_another_host_needs_the_token():
    with server(host="localhost") as client:
        token = urlsplit(client.address).query.removeprefix("token=")
        bearer = {"Authorization": f"Bearer {token}"}
        for wrong in ({}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {token}é"}):
            assert client.post("decide", {"board": 1}, wrong).status == 401
            assert client.get("/", wrong).status == client.get("/openapi.json", wrong).status == 401
        assert client.get(f"/?token={token}").status == 200
        for headers, status in (
            ({}, 200),
            ({"Host": "192.0.2.1:8617"}, 200),
            ({"Host": "site.example"}, 403),
            ({"Origin": "http://site.example"}, 403),
        ):
            assert client.post("decide", {"board": 1}, bearer | headers).status == status


def test_a_large_or_slow_body_and_a_request_too_many_are_refused(client, monkeypatch):
    text = json.dumps({"board": " " * guard.MAX_BODY_BYTES}).encode()
    assert client.post("solve", text).status == client.post("solve", iter([text])).status == 413
    monkeypatch.setattr(guard, "BODY_TIMEOUT_S", 0.05)
    assert client.post("solve", b"{", {"Content-Length": "10"}).status == 408
    monkeypatch.setattr(guard, "MAX_OPEN_REQUESTS", 0)
    assert client.get("/").status == 429


@pytest.mark.parametrize("sent", [b"", b"GET / HT"])
@pytest.mark.parametrize("has_asked", [False, True])
def test_a_connection_with_no_request_is_closed(client, monkeypatch, sent, has_asked):
    monkeypatch.setattr(listening, "IDLE_TIMEOUT_S", 0.2)
    with closing(client.connect()) as connection:
        connection.connect()
        if has_asked:
            connection.request("HEAD", "/")
            connection.getresponse().read()
        connection.sock.sendall(sent)
        assert connection.sock.recv(1) == b""


def test_a_busy_connection_stays_open_and_one_too_many_is_closed(monkeypatch):
    monkeypatch.setattr(listening, "IDLE_TIMEOUT_S", 0.2)
    monkeypatch.setattr(listening, "MAX_CONNECTIONS", 1)
    # A body that never comes keeps the request open at no cost.
    monkeypatch.setattr(guard, "BODY_TIMEOUT_S", 0.5)
    with server() as client, closing(client.send("solve", b"", {"Content-Length": "9"})) as first:
        with pytest.raises(ConnectionError):
            client.get("/")
        assert first.getresponse().status == 408


def test_solutions_that_the_time_left_unread_are_not_passed_over(client, monkeypatch):
    monkeypatch.setattr(workers, "_OVERTIME_S", 0)
    body = {"board": ENDGAME, "solution": '{"moves": ["1A", "1F", "AF"]}\n' * 5000}
    reply = client.post("verify", body | {"time_limit_s": 0.001})
    assert (reply.json["valid"], reply.json["passed"]) == (False, None)
    assert len(reply.json["rows"]) < 5000
    assert "later solutions" in reply.headers["Fewmoves-Warnings"]


def test_a_request_can_lower_the_limits_but_not_raise_them(monkeypatch):
    calls, solve = [], fewmoves.solve
    monkeypatch.setattr(fewmoves, "solve", lambda *a, **k: calls.append(k) or solve(*a, **k))
    with server(time_limit_s=0.05, memory_limit_mb=100) as client:
        more = {"time_limit_s": 1e9, "memory_limit_mb": 1e9, "jobs": 200}
        less = {"time_limit_s": 0.01, "memory_limit_mb": 60, "jobs": 1}
        for limits in (more, {}, {"time_limit_s": None}, less):
            reply = client.post("solve", ENDLESS | limits)
            assert reply.json["lower_bound"] > 0
            assert reply.json["stop_reason"] in ("time_limit", "memory_limit")
            warnings = json.loads(reply.headers.get("Fewmoves-Warnings", "[]"))
            assert [each.split('"')[1] for each in warnings] == ([*more] if limits is more else [])
    assert calls == [{"time_limit_s": 0.05, "memory_limit_mb": 100, "jobs": 1}] * 3 + [less]


def test_the_time_limit_holds_while_a_long_solution_is_read(client, monkeypatch):
    monkeypatch.setattr(workers, "_OVERTIME_S", 0)
    body = {"board": 1, "start_from": "1A " + "AB BA " * 10_000, "time_limit_s": 0.001}
    assert client.post("solve", body).json["stop_reason"] == "interrupted"


@pytest.mark.parametrize("headers", [{}, STREAM])
def test_a_search_holds_its_place_until_its_client_hangs_up(monkeypatch, headers):
    monkeypatch.setattr(workers, "WAIT_S", 0.05)
    with server(searches=1) as client:
        with closing(client.send("solve", ENDLESS, headers)):
            wait_for_jobs(1)
            busy = client.post("decide", {"board": 1})
            assert (busy.status, busy.headers["Retry-After"]) == (429, "1")
            assert client.post("position", {"board": 1}).status == 200
        wait_for_jobs(0)
        assert client.post("decide", {"board": 1}).json["status"] == "solved"


@pytest.mark.parametrize(
    "number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
def test_ctrl_c_ends_the_server_and_its_searches_give_their_bounds(number):
    with server_process(7, "--game", "fan") as (process, client):
        assert '"start":{"game":"fan","metric":"runs","board":"7"}' in client.get("/").text
        with (
            closing(client.send("solve", b"{", {"Content-Length": "10"})),
            closing(client.send("solve", ENDLESS, STREAM)) as connection,
        ):
            reply = connection.getresponse()
            process.send_signal(number)
            assert json.loads(reply.read().splitlines()[-1])["stop_reason"] == "interrupted"
            assert process.wait(20) == 128 + number
        assert process.stderr.read() == ""


def test_python_serves_the_board_that_it_is_given():
    board, pages = fewmoves.deal(3, game="spider", suits=1).play("S"), []

    def look(address):
        pages.append(urlopen(address).read().decode())
        start = json.loads(re.search(r'json">(.*?)</script>', pages[0])[1])["start"]
        reply = json.load(urlopen(f"{address}api/position", json.dumps(start).encode()))
        assert reply["board"] == board.to_dict()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fewmoves.serve(board, port=0, no_browser=True, on_ready=look)
    assert not re.search("https?://", pages[0])


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "is in use; for any, give --port 0" in done.stderr) == (2, True)


def test_nothing_but_serving_loads_the_framework():
    script = (
        "import sys, fewmoves; from fewmoves.cli.main import run; fewmoves.serve; "
        "run(['hint', '2']); run(['serve', '--help']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert "Best move" in loaded.stdout
    assert re.findall("fastapi|starlette|uvicorn|pydantic", loaded.stdout) == []


@pytest.mark.peers
def test_the_guides_commands_run(client):
    [script] = re.findall(r"```sh\n(curl.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)
    script = script.replace("http://127.0.0.1:8617/", client.address)
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert not any("error" in reply for reply in replies)
    assert (replies[0]["status"], replies[-1]["status"]) == ("unsolvable", "optimal")


@pytest.mark.peers
def test_schemathesis_finds_no_server_error(tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    with server(time_limit_s=0.05) as client:
        command = [os.path.join(os.path.dirname(sys.executable), "schemathesis"), "run"]
        command += [f"{client.address}openapi.json", "--checks", checks, "--seed", "1"]
        command += ["--phases", "examples,coverage,fuzzing", "--max-examples", "20"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
