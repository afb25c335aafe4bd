"""The program in verify/lean/. Its theorem says that it accepts no false claim. These tests add
that it accepts true ones, and cover what the theorem leaves out: its reading and printing."""

import random
import re
import subprocess
from dataclasses import replace
from itertools import islice

import pytest
from helpers import ROOT, STORED, each_seed
from oracle import after_random_moves, middling_board, optimum, small_freecell, small_open_board

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.certificates.board_text import write_board
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for

pytestmark = pytest.mark.peers

CHECKER = ROOT / "verify" / "lean" / ".lake" / "build" / "bin" / "checker"
FAMILY = ["freecell", "freecell", "freecell", "bakers", "seahaven", "eight-off"]

# The king lies on the queen, so the bound alone proves that it takes a detour.
CLAIM = """\
lower_bound 3
ranks 13
build colour
fill any
cells 2
columns 2
in_cells
column QS KS
column
plan 1B 1F BF
"""


@pytest.fixture
def run_checker(tmp_path):
    assert CHECKER.exists(), "build it with `make lean`"

    def run(claim, members=b""):
        (tmp_path / "claim.txt").write_text(claim)
        (tmp_path / "members.bin").write_bytes(members)
        command = [CHECKER, tmp_path / "claim.txt", tmp_path / "members.bin"]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def certified(board, folder):
    """The search's result, and its certificate's claim and members."""
    result = fewmoves.solve(board, engine="search", certificate=folder / "proof.cert")
    fewmoves.unpack_certificate(folder / "proof.cert", folder)
    return result, (folder / "claim.txt").read_text(), (folder / "members.bin").read_bytes()


def with_bound(claim, bound):
    """It drops the plan, so that only the members can refute the bound."""
    lines = [line for line in claim.splitlines()[1:] if not line.startswith("plan")]
    return "\n".join([f"lower_bound {bound}", *lines])


@pytest.mark.parametrize("seed", range(90))
def test_true_claims_pass_and_stronger_ones_fail(run_checker, tmp_path, seed):
    is_small = seed < 60
    board = small_freecell(seed, FAMILY[seed % 6]) if is_small else middling_board(seed)
    result, claim, members = certified(board, tmp_path)
    length = optimum(board) if is_small else result.upper_bound
    done = run_checker(claim, members)
    assert done.returncode == 0, done.stdout
    assert done.stdout.startswith(write_board(board))
    if length is None:
        assert done.stdout.endswith("Valid: there is no solution.\n")
        return
    assert f"Valid: the plan wins in {length} moves." in done.stdout
    assert done.stdout.endswith(f"Valid: every solution has at least {length} moves.\n")
    for false_bound in (length + 1, -1):
        assert run_checker(with_bound(claim, false_bound), members).returncode == 1


@each_seed(72)
def test_under_any_rules_a_proof_passes_only_where_its_claim_is_true(run_checker, tmp_path, seed):
    board = small_open_board(seed)
    _, claim, members = certified(board, tmp_path)
    length, rules = optimum(board), board.rules
    assert run_checker(claim, members).stdout.startswith(write_board(board))
    bound = -1 if length is None else length
    for false_bound in [] if length is None else [length + 1, -1]:
        assert run_checker(with_bound(claim, false_bound), members).returncode == 1
    for name, value in [("build", "rank"), ("build", "colour"), ("fill", "any"), ("fill", "kings")]:
        other = with_bound(claim, bound).replace(
            f"{name} {getattr(rules, name)}", f"{name} {value}"
        )
        if run_checker(other, members).returncode == 0:
            truth = optimum(replace(board, rules=replace(rules, **{name: value})))
            assert truth is None or 0 <= bound <= truth


@pytest.mark.parametrize("deal", [2, 3, 6, 7])
def test_a_set_with_its_last_member_gone_or_cut_off_fails(run_checker, tmp_path, deal):
    _, claim, members = certified(fewmoves.deal(deal), tmp_path)
    assert "neither the set nor the bound covers" in run_checker(claim, members[:-6]).stdout
    assert "is cut off" in run_checker(claim, members[:-1]).stdout
    noise = random.Random(deal).randbytes(5) + b"\0"
    assert "not a legal move from an earlier member" in run_checker(claim, members + noise).stdout


def certified_losses(game, folder):
    """Yields claims and members of formats 4 and 8, for lost deals and later positions."""
    cells = {"bakers": 2, "seahaven": 2, "eight-off": 4, "freecell": 1}.get(game, 0)
    for seed in range(1, 100):
        board = fewmoves.deal(seed, game=game, ranks=8, columns=5, cells=cells)
        board = after_random_moves(board, seed % 3 * 2, random.Random(seed))
        if fewmoves.decide(board, certificate=folder / "proof.cert").status == "unsolvable":
            claim, members, *_ = fewmoves.unpack_certificate(folder / "proof.cert", folder)
            # With no members at all, a board that has no move would pass as format 2.
            if members.read_bytes().count(255) > 1:
                yield board, claim.read_text(), members.read_bytes()


@pytest.mark.parametrize(
    "game", ["freecell", "bakers", "seahaven", "eight-off", "streets-and-alleys", "bakers-dozen"]
)
def test_losses_pass_and_fail_with_more_cells_or_a_member_gone(run_checker, tmp_path, game):
    losses = list(islice(certified_losses(game, tmp_path), 8))
    assert len(losses) == 8
    for board, claim, members in losses:
        done = run_checker(claim, members)
        assert done.stdout.startswith(write_board(board)), done.stdout
        assert done.stdout.endswith("Valid: there is no solution.\n")
        # A cell for every card wins any deal.
        roomy = claim.replace(f"cells {board.rules.cells}\n", "cells 32\n")
        assert "no member covers" in run_checker(roomy, members).stdout
        without_last = members[: members.rfind(255, 0, -1) + 1]
        assert run_checker(claim, without_last).returncode == 1


@pytest.mark.parametrize(
    ("bound", "members", "reason"),
    [
        (3, [255], "the members are for a loss"),
        (-1, [255], "the board lies within no member"),
        (-1, [52, 255], "member 0 has a byte with no meaning"),
        (-1, [255, 192, 255], "member 1 has a byte with no meaning"),
        (-1, [51, 64 + 51, 128 + 51, 255], "a code that it cannot have"),
        (-1, [64 + 47, 128 + 47, 255], "a code that it cannot have"),
        (-1, [255, 128 + 47, 64 + 51, 128 + 51, 255], "member 0 is won"),
    ],
)
def test_faulty_members_of_a_loss_are_refused(run_checker, bound, members, reason):
    done = run_checker(with_bound(CLAIM, bound), bytes(members))
    assert done.returncode == 1
    assert reason in done.stdout


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ([255], "the board lies within no member"),
        ([204, 255], "member 0 has a byte with no meaning"),
        ([255, 192, 255, 255, 255], "member 1 is cut off"),
        ([64 + 47, 255], "a code that it cannot have"),
        ([255, 128 + 47, 64 + 51, 128 + 51, 255], "member 0 is won"),
    ],
)
def test_faulty_members_of_a_loss_by_rank_are_refused(run_checker, members, reason):
    done = run_checker(with_bound(CLAIM.replace("colour", "rank"), -1), bytes(members))
    assert done.returncode == 1
    assert reason in done.stdout


def test_a_loss_by_rank_fails_with_too_few_ways(run_checker, tmp_path):
    _, claim, members = next(certified_losses("streets-and-alleys", tmp_path))
    # Every member then lets the threes lie on the fours in no way at all.
    pieces = re.findall(rb"[\xc0-\xcb]...|.", members, flags=re.DOTALL)
    fewer = b"".join([b"\xc2\0\0\0", *(piece for piece in pieces if piece[0] != 0xC2)])
    assert "within no member" in run_checker(claim, fewer).stdout


@pytest.mark.parametrize(("game", "deal"), [("fan", 1), ("fan", 2), ("streets-and-alleys", 2)])
def test_whole_deals_pass_through_the_command(tmp_path, game, deal):
    result = fewmoves.solve(fewmoves.deal(deal, game=game), certificate=tmp_path / "proof")
    outcome = fewmoves.check_certificate(tmp_path / "proof", verified=True)
    assert (outcome.status, outcome.lower_bound) == (result.status, result.lower_bound)


def test_unlimited_runs_get_no_verdict():
    with pytest.raises(fewmoves.InputError, match="does not take the rule `run-moves unlimited`"):
        fewmoves.check_certificate(STORED / "unlimited-5.cert", verified=True)


@pytest.mark.parametrize("game", ["freecell", "bakers", "seahaven", "eight-off"])
def test_losses_of_format_2_pass(run_checker, tmp_path, game):
    for board, claim, _ in islice(certified_losses(game, tmp_path), 4):
        auditor = _checkers.Auditor(*claim_for(Problem(board), None), True)
        while not auditor.is_closed:
            auditor.advance(1000)
        members = auditor.take_records()
        assert run_checker(claim, members).stdout.endswith("Valid: there is no solution.\n")
        assert run_checker(claim, members[:-6]).returncode == 1


def test_it_prints_the_board_the_rules_and_the_statement(run_checker):
    assert run_checker(CLAIM).stdout.splitlines() == [
        "Foundations: H-K C-K D-K S-J",
        "Freecells: - -",
        ": QS KS",
        ":",
        "Rules: 13 ranks, one card a move, columns build in alternating colours, "
        "and any card may fill an empty one.",
        "Valid: the plan wins in 3 moves.",
        "Valid: every solution has at least 3 moves.",
    ]
    seahaven = CLAIM.replace("colour", "suit").replace("any", "kings")
    assert "build in suit, and only the highest rank may" in run_checker(seahaven).stdout
    dozen = CLAIM.replace("colour", "rank").replace("any", "none")
    assert "build in any suit, and no card may" in run_checker(dozen).stdout


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("1B 1F BF", "1B 1F", 1, "the plan does not win"),
        ("1B 1F BF", "1F 1F", 1, "the plan does not win"),
        ("1B 1F BF", "1C 1F CF", 1, "the plan does not win"),
        ("QS KS", "JS KS", 1, "not a position"),
        ("QS KS", "KS KS", 1, "not a position"),
        ("ranks 13", "ranks 12", 1, "not a position"),
        ("ranks 13", "ranks 99999999999", 1, "not a position"),
        ("1B 1F BF", "1Bx2", 2, "is not a claim"),
        ("QS KS", "QS KX", 2, "is not a claim"),
        ("in_cells", "in_cells KC KD KH", 2, "is not a claim"),
        ("cells 2", "cells 99999999999", 2, "is not a claim"),
        ("columns 2", "columns 1", 2, "is not a claim"),
        ("columns 2", "columns 3", 2, "is not a claim"),
        ("lower_bound 3", "lower_bound -2", 2, "is not a claim"),
        ("fill any", "fill queens", 2, "is not a claim"),
        ("plan", "moves_runs\nunlimited_runs\nplan", 2, "is not a claim"),
    ],
)
def test_a_faulty_claim_is_refused(run_checker, old, new, status, message):
    done = run_checker(CLAIM.replace(old, new))
    assert done.returncode == status
    assert message in done.stdout + done.stderr
    assert "Valid" not in done.stdout


def test_a_missing_file_is_named(tmp_path):
    done = subprocess.run([CHECKER, tmp_path / "absent", "x"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "absent" in done.stderr
