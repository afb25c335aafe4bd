"""Autoplay as a rule of the game, and the `player` metric."""

import json
import random
import re
import zipfile
from itertools import product

import pytest
from helpers import each_seed, proved_length, run, run_json
from oracle import middling_board, optimum, small_freecell

import fewmoves
from fewmoves.cards import autoplay, scopes
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for
from fewmoves.verify.replay import find_fault, play_out

RULES = ("horne", "raymond", "greedy")
METRICS = ("cards", "runs", "player")
FAMILY = ["freecell"] * 4 + ["bakers", "seahaven"]
SMALL = {"ranks": 7, "columns": 5, "cells": 3}
SMALL_FLAGS = ["--ranks", 7, "--columns", 5, "--cells", 3]
each_rule = pytest.mark.parametrize("rule", RULES)


def bound_holds(problem, lower_bound):
    auditor = _checkers.Auditor(*claim_for(problem, lower_bound), False)
    while not auditor.is_closed and not auditor.has_found_a_win:
        auditor.advance(100)
    return not auditor.has_found_a_win


def assert_the_auditor_agrees(problem, length):
    if scopes.CLOSED_SET.takes(problem):
        assert bound_holds(problem, length)
        assert length is None or not bound_holds(problem, length + 1)


@each_seed(80)
def test_each_rule_and_metric_matches_breadth_first_search(seed):
    board = small_freecell(seed, FAMILY[seed % 6])
    for metric, rule in [("runs", "none"), *product(METRICS, RULES)]:
        problem = Problem(board, metric, autoplay=rule)
        expected = optimum(board, metric, autoplay=rule)
        assert proved_length(problem) == expected, (metric, rule)
        assert proved_length(problem, use_beams=True) == expected, (metric, rule)
        assert proved_length(problem, _kernel.FREECELL_REDUCTIONS) == expected, (metric, rule)
        assert_the_auditor_agrees(problem, expected)


@each_seed(60)
def test_the_reductions_and_the_auditor_keep_the_optimum_of_larger_boards(seed):
    board = middling_board(seed)
    for metric, rule in [("runs", "none"), ("cards", "greedy"), *product(["player"], RULES)]:
        problem = Problem(board, metric, autoplay=rule)
        length = proved_length(problem, use_beams=True)
        assert proved_length(problem, ["lazy_cells", "lazy_moves", "shortcuts"]) == length
        assert_the_auditor_agrees(problem, length)


@each_rule
@pytest.mark.parametrize("seed", range(12))
def test_the_planner_and_the_verifier_play_alike(seed, rule):
    generator = random.Random(seed)
    problem = Problem(
        fewmoves.deal(seed + 1, game=FAMILY[seed % 6], ranks=5), "player", autoplay=rule
    )
    moves, board = [], autoplay.after(problem, [])
    while len(moves) < 40 and board.cards_in_play():
        moves.append(
            generator.choice(autoplay.legal_moves(Problem(board, "player", autoplay=rule)))
        )
        board = autoplay.after(problem, moves)
        assert list(play_out(problem, moves))[-1].after == board


def test_the_verifier_wants_automatic_moves_first():
    board = fewmoves.parse_board("Founds: H-Q C-K D-K S-J\n: QS KS\n: KH\n" + ":\n" * 6)
    plan = parse_moves(["1A", "1F", "AF", "2F"])
    assert find_fault(Problem(board), plan) is None
    fault = find_fault(Problem(board, autoplay="greedy"), plan)
    assert str(fault) == "move 1: KH goes home first, under greedy autoplay"
    assert find_fault(Problem(board, "player", autoplay="greedy"), plan[:1]) is None


@pytest.mark.parametrize(("metric", "rule"), list(product(METRICS, RULES)))
@pytest.mark.parametrize("notation", ["standard", "golf", "steps", "fc-solve"])
def test_a_written_solution_replays_under_its_rule(metric, rule, notation):
    for number in range(1, 5):
        board, counting = fewmoves.deal(number, **SMALL), {"metric": metric, "autoplay": rule}
        result = fewmoves.solve(board, **counting)
        text = fewmoves.format_solution(board, result.moves, notation, **counting)
        verdict = fewmoves.verify_solution(board, text, **counting)
        assert (verdict.valid, len(verdict.moves)) == (True, result.upper_bound), text
        assert verdict.winning_move == verdict.moves_written
        if (notation, rule) == ("standard", "greedy"):
            assert "h" not in re.sub("#.*", "", text)


def test_the_record_for_deal_28527_is_nine_moves():
    record, status = run_json(
        "solve", 28527, "--metric", "player", "--autoplay", "greedy", "--audit"
    )
    assert (status, record["status"], len(record["moves"])) == (0, "optimal", 9)
    assert (record["metric"], record["autoplay"], record["audited"]) == ("player", "greedy", True)


def test_the_player_metric_has_hornes_rule_by_default():
    result = fewmoves.solve(8, metric="player")
    assert (result.autoplay, result.status, result.upper_bound) == ("horne", "optimal", 30)
    assert "Optimal: 30 moves (a run counts as one; horne autoplay is free)" in (
        run("solve", 8, "--metric", "player").stdout
    )


def test_the_greedy_rule_can_lose_a_deal(tmp_path):
    path, deal = tmp_path / "proof", [17, "--ranks", 5, "--columns", 3, "--cells", 2]
    assert run("decide", *deal, "--autoplay", "horne").returncode == 0
    record, status = run_json("decide", *deal, "--autoplay", "greedy", "--certificate", path)
    assert (record["status"], status) == ("unsolvable", 3)
    assert "no solution (under greedy autoplay)" in run("check", path).stdout
    # The loss is the rule's, so it is no fault of a solver's to report it.
    graded, _ = run_json("verify", *deal, "-", "--gap", stdin=json.dumps(record))
    assert graded["false_loss"] is False


@each_rule
def test_our_json_is_read_back_under_its_rule(rule):
    record, _ = run_json("solve", 3, *SMALL_FLAGS, "--metric", "player", "--autoplay", rule)
    assert run("verify", 3, "-", *SMALL_FLAGS, stdin=json.dumps(record)).returncode == 0
    graded, _ = run_json(
        "verify", 3, "-", *SMALL_FLAGS, "--metric", "player", "--gap", stdin=json.dumps(record)
    )
    assert (graded["gap"], graded["autoplay"], graded["gap_autoplay"]) == (0, rule, rule)


@pytest.mark.parametrize(("metric", "rule"), list(product(METRICS, RULES)))
@pytest.mark.parametrize("seed", [14, 16, 21])
def test_hints_and_analyses_match_breadth_first_search(seed, metric, rule):
    board, counting = small_freecell(seed), {"metric": metric, "autoplay": rule}
    problem = Problem(board, metric, autoplay=rule)

    def distance_after(moves):
        return optimum(autoplay.after(problem, parse_moves(moves)), metric, autoplay=rule)

    hint = fewmoves.hint(board, all=True, **counting)
    assert hint.upper_bound == distance_after([])
    assert fewmoves.hint(board, **counting).automatic == hint.automatic
    first = [] if metric == "player" else list(hint.moves[: hint.automatic])
    for option in hint.options:
        rest = distance_after([*first, option.move])
        assert option.upper_bound == (None if rest is None else len(first) + 1 + rest)
    if hint.best:
        assert hint.options[0].move == hint.best
        game = [*first, hint.options[-1].move]
        analysis = fewmoves.analyze(board, game, **counting)
        for count, step in enumerate(analysis.steps, 1):
            assert step.upper_bound == distance_after(analysis.verdict.moves[:count])


@pytest.mark.parametrize("counting", [["--metric", "player"], ["--autoplay", "greedy"]])
def test_following_the_hints_wins(counting):
    made = []
    while True:
        after = ["--after", " ".join(made)] if made else []
        hint, _ = run_json("hint", 2, *SMALL_FLAGS, *counting, *after)
        if not hint["best"]:
            break
        assert hint["best"] in run("hint", 2, *SMALL_FLAGS, *counting, *after).stdout
        made.append(hint["best"])
        assert len(made) < 30
    assert hint["status"] == "optimal"


@each_rule
def test_a_plain_solution_is_a_start_under_any_safe_rule(rule):
    board = fewmoves.deal(2, **SMALL)
    plain, own = (
        fewmoves.solve(board, **more) for more in ({}, {"metric": "player", "autoplay": rule})
    )
    for moves in [own.moves] if rule == "greedy" else [own.moves, plain.moves]:
        result = fewmoves.solve(board, metric="player", autoplay=rule, start_from=moves)
        assert (result.history[0]["engine"], result.upper_bound) == ("given", own.upper_bound)


@pytest.mark.parametrize(
    ("metric", "rule", "version"),
    [("runs", "none", 5), ("player", "greedy", 5), ("cards", "greedy", 5), ("cards", "horne", 2)],
)
def test_a_certificate_holds_for_its_own_metric_and_rule(tmp_path, metric, rule, version):
    path = tmp_path / "proof"
    result = fewmoves.solve(2, metric=metric, autoplay=rule, certificate=path)
    check = fewmoves.check_certificate(path)
    assert (check.status, check.lower_bound) == ("optimal", result.upper_bound)
    assert (check.metric, check.autoplay) == (metric, rule)
    with zipfile.ZipFile(path) as archive:
        claim, members = json.loads(archive.read("certificate.json")), archive.read("members.bin")
    assert (claim["version"], claim["proof_format"]) == (7, version)
    other = {"metric": "cards"} if metric != "cards" else {"metric": "runs"}
    for change in ({"lower_bound": result.upper_bound + 1}, other, {"autoplay": "nonsense"}):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("certificate.json", json.dumps(claim | {"moves": None} | change))
            archive.writestr("members.bin", members)
        if (metric, change) != ("player", other):
            assert not fewmoves.check_certificate(path).valid, change


def test_a_store_keeps_each_rule_apart(tmp_path):
    store, table = tmp_path / "store", tmp_path / "table"
    totals = {
        rule: fewmoves.run_batch([2, 8], store, metric="player", autoplay=rule, jobs=1)
        for rule in (None, "greedy")
    }
    assert fewmoves.report(store).total_moves == totals[None].total_moves == 60
    greedy = fewmoves.report(store, autoplay="greedy", table=table)
    assert greedy.total_moves == totals["greedy"].total_moves < 60
    assert fewmoves.import_table(table, metric="player", autoplay="greedy").deals == 2
    with pytest.raises(fewmoves.InputError):
        fewmoves.import_table(table, metric="player", autoplay="horne")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve 1 --game spider --autoplay greedy", "the open games"),
        ("solve 1 --game black-hole --metric player", "the open games"),
        ("solve 1 --autoplay horne --max-cell-moves 30", "horne autoplay with side constraints"),
        ("solve 1 --autoplay greedy --engine sat", "does not take greedy autoplay"),
        ("solve 1 --metric player --audit", "does not take horne autoplay with the player metric"),
        ("solve 1 --autoplay always", "unknown autoplay rule"),
        ("solve 1 --empty-column one", "--empty-column has no effect"),
        ("hint 1 --solution-format standard", "--solution-format has no effect"),
        ("bound 1 --board-format rows", "--board-format has no effect"),
        ("solve 1 --fast --engine sat", "a fast run"),
        ("show 1 --autoplay horne", "--autoplay has no effect"),
        ("show 1 --json --format rows", "--format has no effect"),
        ("verify 1-3 - --steps", "--steps has no effect"),
        ("verify 1 - --state-limit 5", "--state-limit has no effect"),
        ("check c --unpack d --time-limit 5", "--time-limit has no effect"),
        ("encode 1 --horizon 80 --autoplay horne", "unrecognized"),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(command, cause):
    done = run(*command.split())
    assert done.returncode == 2
    assert cause in done.stderr
