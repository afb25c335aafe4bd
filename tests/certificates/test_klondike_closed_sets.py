"""Klondike's auditor and closed sets, against breadth-first search over plain moves."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import plain_checker
import pytest
from helpers import STORED, each_seed, run, run_json
from oracle import klondike_state, klondike_successors, optimum
from test_closed_sets import save, without_member

import fewmoves
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.certificates.board_text import read_board, write_board
from fewmoves.verify.closed_sets import auditor_for, members_for
from fewmoves.verify.replay import is_plain_win


def audit(board, lower_bound):
    """Whether the bound holds, and the records of the members that were made."""
    auditor = auditor_for(Problem(board), lower_bound, keeps_records=True)
    while not auditor.is_closed and not auditor.has_found_a_win:
        auditor.advance(100)
    return not auditor.has_found_a_win, auditor.take_records()


def passes(board, lower_bound, records):
    members = members_for(Problem(board), lower_bound)
    try:
        members.read(records)
        members.checker().check(0, len(members))
    except ValueError:
        return False
    return True


def assert_only_true_claims_pass(board, length):
    holds, records = audit(board, length)
    assert holds, write_board(board)
    assert passes(board, length, records)
    for false_bound in [] if length is None else [length + 1, None]:
        holds, attempt = audit(board, false_bound)
        assert not holds, write_board(board)
        assert not any(passes(board, false_bound, each) for each in (records, attempt, b""))


def small_deal(seed):
    rules = {"draw": seed % 3 + 1, "take_back": seed % 2 == 0, "columns": 2 + seed // 6 % 3}
    return fewmoves.deal(seed + 1, game="klondike", ranks=3, **rules)


def endgame(seed):
    """Five to seven ranks, with foundations so uneven that cards may have to come back."""
    generator = random.Random(seed)
    ranks, width = generator.randint(5, 7), generator.randint(2, 4)
    heights = [generator.randint(0, 1), *(generator.randint(1, ranks) for _ in range(3))]
    generator.shuffle(heights)
    cards = [card for card in range(4 * ranks) if card // 4 >= heights[card % 4]]
    generator.shuffle(cards)
    piles = [[] for _ in range(width + 2)]
    for card in cards:
        generator.choice(piles).append(card)
    waste, stock, *columns = map(tuple, piles)
    rules = {"ranks": ranks, "columns": width, "draw": seed % 3 + 1, "take_back": seed % 4 > 0}
    return replace(
        fewmoves.deal(1, game="klondike", **rules),
        columns=tuple(columns),
        face_down=tuple(max(0, len(column) - 1) for column in columns),
        foundations=tuple(heights),
        waste=waste,
        stock=stock,
    )


def cards_of(state):
    columns, waste, stock = state
    return [*waste, *stock, *(card for down, up in columns for card in down + up)]


def board_of(state, start):
    columns, waste, stock = state
    in_play = Counter(card % 4 for card in cards_of(state))
    return replace(
        start,
        columns=tuple(down + up for down, up in columns),
        face_down=tuple(len(down) for down, _ in columns),
        foundations=tuple(start.rules.ranks - in_play[suit] for suit in range(4)),
        waste=waste,
        stock=stock,
    )


def explore(board):
    """The successors of each reachable state, and the distance of each that can be won."""
    successors, states = klondike_successors(board.rules), [klondike_state(board)]
    children, parents = {}, defaultdict(list, {states[0]: []})
    for state in states:
        children[state] = list(successors(state))
        for child in children[state]:
            if child not in parents:
                states.append(child)
            parents[child].append(state)
    winners = [state for state in states if not cards_of(state)]
    distances = dict.fromkeys(winners, 0)
    for state in winners:
        for parent in parents[state]:
            if parent not in distances:
                distances[parent] = distances[state] + 1
                winners.append(parent)
    return children, distances


def kind_of_move(state, child):
    def fixed_parts(each):
        return sorted((down, up[:1]) for down, up in each[0]), *each[1:]

    if gain := len(cards_of(child)) - len(cards_of(state)):
        return "back" if gain > 0 else "home"
    return "twin" if fixed_parts(state) == fixed_parts(child) else "other"


@each_seed(36)
def test_the_auditor_agrees_with_breadth_first_search(seed):
    board = small_deal(seed)
    assert_only_true_claims_pass(board, optimum(board))


def test_one_draw_may_serve_several_cards_of_the_waste():
    """Three cards lie over lower ones, and yet two draws are enough."""
    rules = fewmoves.deal(1, game="klondike", ranks=6, columns=1, draw=3).rules
    text = "Foundations: H-0 C-6 D-6 S-6\nStock:\nWaste: 3H 2H AH 6H 5H 4H\n:\n"
    board = read_board(text, rules)
    assert optimum(board) == 6 + 2
    assert_only_true_claims_pass(board, 6 + 2)


@pytest.mark.parametrize("seed", [25, 47, 125, 231, 336, 543, 664, 800, 847, 967, 1062, 1097])
def test_endgames_that_need_a_move_which_the_steps_put_off(seed):
    """It tries lost positions, and for each kind of move some whose shortest plans all start so."""
    start, tried = endgame(seed), Counter()
    children, distances = explore(start)
    for state in random.Random(seed).sample(list(children), len(children)):
        length = distances.get(state)
        best = [child for child in children[state] if length and distances.get(child) == length - 1]
        kinds = tuple({kind_of_move(state, child) for child in best})
        if len(kinds) <= 1 and tried[kinds] < 8:
            tried[kinds] += 1
            assert_only_true_claims_pass(board_of(state, start), length)
    assert tried["back",] + tried["twin",]


@pytest.mark.parametrize("seed", range(12))
def test_solve_bound_and_decide_write_certificates(tmp_path, seed):
    board, path = small_deal(seed), tmp_path / "proof"
    for function in (fewmoves.solve, fewmoves.bound, fewmoves.decide):
        result = function(board, certificate=path)
        outcome = fewmoves.check_certificate(path)
        assert (outcome.valid, outcome.kind, outcome.position) == (True, "closed_set", board)
        assert outcome.lower_bound == result.certified_bound
        if function is not fewmoves.decide or optimum(board) is None:
            assert outcome.lower_bound == optimum(board)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "draw", "length"), [(3, 3, 96), (2, 1, 109), (7, 3, None), (256, 1, None)]
)
def test_whole_deals_are_certified(tmp_path, number, draw, length):
    board = fewmoves.deal(number, game="klondike", draw=draw)
    assert fewmoves.solve(board, audit=True, certificate=tmp_path / "proof", jobs=2).audited
    outcome = fewmoves.check_certificate(tmp_path / "proof", jobs=2)
    assert (outcome.valid, outcome.lower_bound, outcome.upper_bound) == (True, length, length)


def test_a_batch_is_audited(tmp_path):
    options = ["--game", "klondike", "--draw", 3, "--ranks", 4, "--columns", 2, "--jobs", 1]
    record, status = run_json("batch", "1-12", "--store", tmp_path / "store", "--audit", *options)
    assert (record["audited"], status) == (12, 0)
    assert record["optimal"] > 0 < record["unsolvable"]


@pytest.mark.parametrize("name", ["klondike-9", "klondike-loss-9"])
def test_each_member_is_needed(tmp_path, name):
    generator = random.Random(1)
    claim, records = plain_checker.read(STORED / f"{name}.cert")
    assert fewmoves.check_certificate(save(tmp_path / "proof", claim, records)).valid
    for _ in range(10):
        path = save(tmp_path / "proof", claim, without_member(records, generator))
        assert "covers" in fewmoves.check_certificate(path).reason


@pytest.mark.parametrize(
    ("change", "number"),
    [
        ("draw", 8),
        ("draw", 23),
        ("take_back", 2178),
        ("take_back", 2374),
        ("stock", 606),
        ("face_down", 657),
    ],
)
def test_a_loss_is_refused_for_a_game_that_can_be_won(change, number):
    board = fewmoves.deal(number, game="klondike", ranks=6, columns=5, draw=3, take_back=False)
    *others, last = board.columns
    easier = {
        "draw": replace(board, rules=replace(board.rules, draw=2)),
        "take_back": replace(board, rules=replace(board.rules, take_back=True)),
        "stock": replace(board, stock=(*board.stock[:-2], board.stock[-1], board.stock[-2])),
        "face_down": replace(board, columns=(*others, (last[1], last[0], *last[2:]))),
    }[change]
    assert fewmoves.decide(easier).moves
    records = audit(board, None)[1]
    assert passes(board, None, records)
    assert not passes(easier, None, records)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"lower_bound": None}, "member"),
        ({"lower_bound": 200}, "member"),
        ({"rules": {"draw": 1}}, "member"),
        ({"proof_format": 5}, "this format is not for"),
        ({"proof_format": 4}, "does not take"),
        ({"constraints": {"home_before": [["2H", "2S"]]}}, "constraints"),
    ],
)
def test_a_changed_claim_is_refused(tmp_path, change, reason):
    claim, records = plain_checker.read(STORED / "klondike-9.cert")
    claim |= change | {"moves": None, "rules": claim["rules"] | change.get("rules", {})}
    assert reason in fewmoves.check_certificate(save(tmp_path / "proof", claim, records)).reason


def test_the_proved_checker_refuses_klondike():
    done = run("check", STORED / "klondike-9.cert", "--verified")
    assert done.returncode == 2
    assert "the proved checker does not take klondike" in done.stderr


def test_the_rules_of_the_open_games_confirm_no_win():
    """They know no stock, so they would take these cards to be home."""
    board = fewmoves.deal(1, game="klondike", ranks=1, columns=1)
    assert not is_plain_win(Problem(board), [Move("1", "F")])
