"""`decide`, the fewest cells, and the certificates of losses."""

import json
import zipfile
from dataclasses import replace

import pytest
from deciding import EVERY_RULE, board_under, loss_is_proved, rule_id
from helpers import STORED, each_seed, run, run_json
from oracle import optimum, random_constraints, small_freecell, small_hole, small_spider

import fewmoves
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines import Share, Slice
from fewmoves.planner.engines.decision import DecisionEngine
from fewmoves.planner.tuning import Decider

FAMILY = ["freecell", "freecell", "bakers", "seahaven", "eight-off"]


@each_seed(40)
def test_verdicts_match_breadth_first_search_and_are_certified(tmp_path, seed):
    board = small_freecell(seed, FAMILY[seed % 5])
    decision = fewmoves.decide(board, audit=True, certificate=tmp_path / "proof", jobs=1 + seed % 2)
    assert (decision.status == "unsolvable") == (optimum(board) is None)
    assert (decision.is_complete, decision.audited) == (True, True)
    check = fewmoves.check_certificate(tmp_path / "proof")
    assert (check.valid, check.status) == (True, decision.status)


@pytest.mark.parametrize("autoplay", ["none", "raymond", "greedy"])
@pytest.mark.parametrize("options", EVERY_RULE, ids=rule_id)
def test_verdicts_under_any_rules_are_certified(tmp_path, options, autoplay):
    for seed in range(3):
        board = board_under(options, seed, 3)
        decision = fewmoves.decide(board, autoplay=autoplay, certificate=tmp_path / "proof")
        assert (decision.status == "unsolvable") == (optimum(board, autoplay=autoplay) is None)
        check = fewmoves.check_certificate(tmp_path / "proof")
        assert (check.valid, check.status) == (True, decision.status)


def test_records_from_before_a_restart_are_left_out_of_a_certificate():
    problem = Problem(fewmoves.deal(806, game="streets-and-alleys"))
    layers = Decider(1, max_relatives=1)
    engine = DecisionEngine(problem, layers, lambda _: Share(1, 1 << 30), needs_proof=True)
    while not (bound := engine.advance(None, Slice(states=50)).lower_bound):
        continue
    assert loss_is_proved(problem.board, b"".join(bound.proof.records))


def test_a_loss_that_early_joining_hides_is_proved_in_few_states():
    board = fewmoves.deal(343300, game="streets-and-alleys")
    decision = fewmoves.decide(board, audit=True, jobs=1, state_limit=200_000)
    assert (decision.status, decision.audited) == ("unsolvable", True)


@each_seed(6)
@pytest.mark.parametrize("game", ["black-hole", "worm-hole", "spider", "constrained"])
def test_other_games_and_side_constraints_are_decided_too(game, seed):
    constraints = None
    if game == "constrained":
        board = fewmoves.deal(seed + 1, ranks=3, columns=3, cells=2)
        checked = random_constraints(board, "max_cell_moves", seed)
        constraints, length = Constraints(**checked.to_dict()), optimum(board, "cards", checked)
    else:
        board = small_spider(seed) if game == "spider" else small_hole(seed, game)
        length = optimum(board)
    decision = fewmoves.decide(board, constraints=constraints)
    assert (decision.is_complete, decision.upper_bound is None) == (True, length is None)


@each_seed(12)
def test_the_fewest_cells_match_breadth_first_search(seed):
    boards = [fewmoves.deal(seed + 1, ranks=3, columns=3, cells=cells) for cells in range(7)]
    fewest = next(cells for cells, board in enumerate(boards) if optimum(board) is not None)
    assert fewmoves.decide(boards[seed % 3], fewest_cells=True).fewest_cells == fewest


@pytest.mark.parametrize(("deal", "fewest", "status"), [(164, 0, 0), (1, 3, 0), (11982, 5, 3)])
def test_the_fewest_cells_of_whole_deals(deal, fewest, status):
    record, returned = run_json("decide", deal, "--fewest-cells", "--audit")
    assert (record["fewest_cells"], record["audited"], returned) == (fewest, True, status)


def test_cards_in_cells_count_towards_the_fewest():
    assert fewmoves.decide(fewmoves.deal(164).play("1A"), fewest_cells=True).fewest_cells == 1


def test_a_limit_leaves_the_fewest_cells_open():
    record, status = run_json("decide", 891, "--fewest-cells", "--state-limit", 20_000)
    assert (record["status"], record["fewest_cells"], status) == ("solved", None, 4)
    assert record["cells_needed"] == [2, 4]


def test_a_board_that_ten_cells_cannot_win_has_no_fewest():
    decision = fewmoves.decide(fewmoves.deal(1, columns=1), fewest_cells=True)
    assert (decision.fewest_cells, decision.cells_needed) == (None, (11, None))


@pytest.mark.parametrize("limit", [{"state_limit": 1000}, {"memory_limit_mb": 49}])
def test_a_limit_is_never_a_loss(limit):
    decision = fewmoves.decide(fewmoves.deal(384243, cells=2), **limit)
    assert (decision.status, decision.is_complete) == ("unknown", False)


@pytest.mark.parametrize("command", ["solve", "solve --fast", "hint", "bound", "decide"])
def test_every_command_proves_a_hard_loss_in_few_states(command):
    record, status = run_json(*command.split(), 7214, "--cells", 2)
    assert (record["status"], status) == ("unsolvable", 3)
    assert record["states"] < 200_000


def test_a_batch_decides_and_audits(tmp_path):
    words = ["batch", "1-8", "--cells", 2, "--decide", "--store", tmp_path / "store", "--jobs", 1]
    record, _ = run_json(*words)
    assert (record["solved"], record["unsolvable"]) == (6, 2)
    assert run_json(*words)[0]["skipped"] == 8


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"lower_bound": 100}, "losses only"),
        ({"rules": replace(fewmoves.deal(1).rules, cells=5).to_dict()}, "not a position"),
        ({"constraints": {"max_cell_moves": 3}}, "side constraints"),
        ({"board": fewmoves.format_board(1)}, ""),
    ],
)
def test_a_loss_with_another_claim_is_refused(tmp_path, change, reason):
    assert_is_refused(tmp_path, "loss-4.cert", change, reason)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"proof_format": 4}, "building rule"),
        ({"rules": {"game": "streets-and-alleys", "build": "suit"}}, "building rule"),
        ({"rules": {"game": "streets-and-alleys", "run_moves": "unlimited"}}, "does not"),
    ],
)
def test_a_loss_by_rank_with_another_claim_is_refused(tmp_path, change, reason):
    assert_is_refused(tmp_path, "loss-8.cert", change, reason)


def assert_is_refused(tmp_path, name, change, reason):
    with (
        zipfile.ZipFile(STORED / name) as old,
        zipfile.ZipFile(tmp_path / "c", "w") as new,
    ):
        new.writestr(
            "certificate.json", json.dumps(json.loads(old.read("certificate.json")) | change)
        )
        new.writestr("members.bin", old.read("members.bin"))
    done = run("check", tmp_path / "c")
    assert (done.returncode, reason in done.stdout) == (1, True)
