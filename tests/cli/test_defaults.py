"""With no options, a command ends by itself and picks an engine that can do the job."""

from functools import wraps

import pytest
from helpers import racing_clock, run, run_json

import fewmoves
from fewmoves.cards.rules import GAMES

SPIDER = ["--game", "spider"]


@pytest.mark.parametrize("command", ["solve", "bound", "hint", "hint --all", "analyze", "verify"])
def test_spider_has_a_default_time_limit(command):
    words = [*command.split(), 1, *SPIDER]
    words += {"analyze": ["-"], "verify": ["-", "--gap"]}.get(command, [])
    with racing_clock(5):
        output = run(*words, stdin="S").stdout
    assert "The default time limit of 60 s was reached" in output
    assert "--time-limit inf" in output


@pytest.mark.parametrize("limit", [{"time_limit_s": 100}, {"state_limit": 100}])
def test_a_limit_of_the_users_replaces_the_default(limit):
    with racing_clock(5):
        result = fewmoves.solve(fewmoves.deal(1, game="spider"), **limit)
    assert result.default_time_limit_s is None
    assert result.seconds >= 100 or result.stop_reason == "state_limit"


def test_a_batch_of_spider_has_the_default_and_a_rerun_skips_it(tmp_path, monkeypatch):
    monkeypatch.setattr("fewmoves.planner.budget.DEFAULT_TIME_LIMIT_S", 0.001)
    words = ["batch", 1, *SPIDER, "--store", tmp_path / "store"]
    assert "Each deal had the default time limit" in run(*words).stdout
    assert run_json(*words)[0]["skipped"] == 1


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
def test_a_solver_under_side_constraints_has_the_default_until_there_is_a_plan(engine):
    with racing_clock(10):
        result = fewmoves.solve(
            1, engine=engine, constraints=fewmoves.Constraints(max_cell_moves=5)
        )
    assert (result.status, result.default_time_limit_s) == ("unknown", 60)
    small = fewmoves.deal(1, ranks=3)
    result = fewmoves.solve(small, engine=engine, constraints=fewmoves.Constraints(["3S"]))
    assert (result.status, result.default_time_limit_s) == ("optimal", None)


@pytest.mark.slow
@pytest.mark.parametrize("game", [game for game in GAMES if game != "spider"])
def test_every_command_ends_by_itself(tmp_path, game):
    """Spider's limit is tested above."""
    moves, rules = tmp_path / "moves", ["--game", game]
    moves.write_text(run("solve", 2, *rules, "--format", "golf").stdout or "1F")
    for command in ("solve", "bound", "hint", "show"):
        assert run(command, 2, *rules).returncode in (0, 3)
    for words in (["verify", "--gap"], ["analyze"], ["replay", "--html", tmp_path / "page"]):
        assert run(words[0], 2, moves, *words[1:], *rules).returncode in (0, 1)
    assert run("batch", 2, "--store", tmp_path / "store", *rules).returncode == 0


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("2", "closed_set"),
        ("11982", "closed_set"),
        ("1 --ranks 4 --engine sat", "drat"),
        ("1 --ranks 4 --never-in-cell 4S", "drat"),
        ("1 --ranks 5 --game black-hole", "drat"),
    ],
)
def test_the_fastest_engine_that_can_certify_does(tmp_path, words, kind):
    assert run("solve", *words.split(), "--certificate", tmp_path / "proof").returncode in (0, 3)
    record, _ = run_json("check", tmp_path / "proof")
    assert (record["valid"], record["kind"]) == (True, kind)


@pytest.mark.parametrize("engine", ["auto", "search", "sat", "cpsat"])
def test_no_engine_is_advised_where_none_can_certify(tmp_path, engine):
    done = run("solve", 1, *SPIDER, "--engine", engine, "--certificate", tmp_path / "proof")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no engine can certify this" in done.stderr
    assert "--engine" not in done.stderr


@pytest.mark.parametrize(
    ("option", "text", "keyword", "value"),
    [
        ("--time-limit", "1m", "time_limit_s", 60),
        ("--time-limit", "1e2", "time_limit_s", 100),
        ("--time-limit", "inf", "time_limit_s", float("inf")),
        ("--memory-limit", "1G", "memory_limit_mb", 1024),
        ("--memory-limit", "500 MB", "memory_limit_mb", 500),
    ],
)
def test_limits_take_units(monkeypatch, option, text, keyword, value):
    calls, result = [], fewmoves.published(2)
    spy = wraps(fewmoves.solve)(lambda _, **given: calls.append(given) or result)
    monkeypatch.setattr(fewmoves, "solve", spy)
    assert run("solve", 2, option, text).returncode == 0
    assert calls[0][keyword] == value


@pytest.mark.parametrize(("typed", "advice"), [("617", "solve 617"), ("slove 1", "solve 1")])
def test_an_unknown_command_says_what_to_type(typed, advice):
    done = run(*typed.split())
    assert (done.returncode, f"`fewmoves {advice}`" in done.stderr) == (2, True)


def test_a_certificate_that_needs_sat_leaves_the_optimum_to_the_search(tmp_path):
    def let_time_run_out(result):
        # By then SAT has refuted its first horizons, but not the last.
        if result.conflicts > 100:
            clock.side_effect = lambda: 1000

    rule, path = fewmoves.Constraints(never_in_cell=["KS"]), tmp_path / "proof"
    optimum = fewmoves.solve(2, constraints=rule).upper_bound
    with racing_clock(0) as clock:
        result = fewmoves.solve(2, constraints=rule, certificate=path, on_progress=let_time_run_out)
    assert (result.status, result.upper_bound, result.proved_by) == ("optimal", optimum, "search")
    assert (result.stop_reason, result.default_time_limit_s) == ("time_limit", 60)
    assert fewmoves.check_certificate(path).lower_bound == result.certified_bound < optimum
