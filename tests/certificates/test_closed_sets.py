"""The auditor, and closed-set certificates: true, altered and damaged."""

import json
import random
import struct
import subprocess
import zipfile
from unittest.mock import patch

import plain_checker
import pytest
from helpers import ENDGAME, ROOT, by_search, each_seed, run_json
from known import OPEN_GAME_OPTIMA, OPTIMA
from oracle import middling_board, optimum, small_freecell, small_open_board

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for, memory_bytes

STORED = ROOT / "tests" / "stored" / "closed-set-2.cert"
FAMILY = ["freecell", "freecell", "freecell", "bakers", "seahaven", "eight-off"]


def audit(board, lower_bound, **counting):
    """Whether the bound holds, and the records of the members that were made.

    With shortcuts, the auditor must come to the same end, by as many members, which must pass.
    """
    claim = claim_for(Problem(board, **counting), lower_bound)
    plain, quick = (_checkers.Auditor(*claim, True, takes_shortcuts=on) for on in (False, True))
    for auditor in (plain, quick):
        while not auditor.is_closed and not auditor.has_found_a_win:
            auditor.advance(7)
    assert quick.has_found_a_win == plain.has_found_a_win
    if not plain.has_found_a_win:
        members = _checkers.Members(*claim)
        members.read(quick.take_records())
        members.checker().check(0, len(members))
        assert quick.members == plain.members
    return not plain.has_found_a_win, plain.take_records()


def certify(board, path, **options):
    """Writes format 2, even for a loss, which the decision searches would prove in format 4."""
    with patch("fewmoves.cards.scopes.DECISION.takes", return_value=False):
        result = fewmoves.solve(board, engine="search", certificate=path, **options)
    assert result.certified
    return result


def save(path, claim, records):
    if not isinstance(records, bytes):
        earlier = [0, *(parent for parent, _, _ in records)]
        steps = zip(records, earlier, strict=False)
        records = b"".join(struct.pack("<iBB", p - before, *move) for (p, *move), before in steps)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("certificate.json", json.dumps(claim))
        archive.writestr("members.bin", records)
    return path


@each_seed(120)
def test_the_auditor_agrees_with_breadth_first_search(seed):
    board = small_freecell(seed, FAMILY[seed % 6])
    length = optimum(board)
    assert audit(board, length)[0]
    if length is not None:
        assert not audit(board, length + 1)[0]
        assert not audit(board, None)[0]


@pytest.mark.parametrize("seed", range(100))
def test_the_auditor_agrees_with_the_search_on_larger_boards(seed):
    board = middling_board(seed)
    length = by_search(board, use_beams=True)
    assert audit(board, length)[0]
    assert length is None or not audit(board, length + 1)[0]


COUNTS = [("cards", "none"), ("runs", "none"), ("cards", "greedy"), ("player", "greedy")]


@each_seed(72)
@pytest.mark.parametrize("run_moves", ["limited", "unlimited"])
def test_the_auditor_agrees_with_breadth_first_search_under_any_rules(seed, run_moves):
    board = small_open_board(seed, run_moves=run_moves)
    if (board.rules.build, board.rules.fill, run_moves) == ("rank", "any", "unlimited"):
        # With four ranks, the oracle may need many seconds under such loose rules.
        board = small_open_board(seed, run_moves=run_moves, ranks=3)
    metric, autoplay = COUNTS[(seed + seed // 4) % len(COUNTS)]
    length = optimum(board, metric, autoplay=autoplay)
    assert audit(board, length, metric=metric, autoplay=autoplay)[0]
    assert length is None or not audit(board, length + 1, metric=metric, autoplay=autoplay)[0]


@each_seed(72)
def test_the_auditor_agrees_with_the_search_on_larger_boards_under_any_rules(seed):
    """Their runs are long enough to tell four parents apart in the bound's cache."""
    generator = random.Random(seed)
    run_moves = generator.choice(["limited", "unlimited"])
    sizes = {"ranks": 7, "columns": generator.choice([5, 6, 11]), "cells": generator.choice([0, 1])}
    board = small_open_board(seed, run_moves=run_moves, **sizes)
    metric = generator.choice(["cards", "runs"])
    result = fewmoves.solve(board, engine="search", metric=metric, state_limit=50_000)
    if result.status == "optimal":
        assert audit(board, result.upper_bound, metric=metric)[0]
        assert not audit(board, result.upper_bound + 1, metric=metric)[0]


@pytest.mark.parametrize(
    ("game", "deal"), [("fan", 2), ("citadel", 1), ("bakers-dozen", 1), ("beleaguered-castle", 2)]
)
def test_whole_deals_of_the_open_games_are_certified(tmp_path, game, deal):
    certify(fewmoves.deal(deal, game=game), tmp_path / "proof")
    outcome = fewmoves.check_certificate(tmp_path / "proof")
    assert (outcome.status, outcome.lower_bound) == ("optimal", OPEN_GAME_OPTIMA[game][deal])


@pytest.mark.parametrize(
    ("rule", "strict", "loose"),
    [
        ("build", "colour", "rank"),
        ("build", "suit", "rank"),
        ("fill", "none", "kings"),
        ("fill", "none", "any"),
        ("run_moves", "limited", "unlimited"),
    ],
)
def test_a_proof_is_refused_under_looser_rules_with_a_shorter_plan(tmp_path, rule, strict, loose):
    path, refusals = tmp_path / "proof", 0
    for deal in range(1, 200):
        first, second = (
            fewmoves.deal(deal, ranks=5, columns=4, cells=1, **{rule: value})
            for value in (strict, loose)
        )
        bound = certify(first, path, metric="runs").certified_bound
        shorter = fewmoves.solve(second, metric="runs").upper_bound
        if shorter not in (None, bound):
            claim, records = plain_checker.read(path)
            claim |= {"moves": None, "rules": second.rules.to_dict()}
            assert "member" in fewmoves.check_certificate(save(path, claim, records)).reason
            if (refusals := refusals + 1) == 4:
                return
    pytest.fail("too few deals tell the rules apart")


def test_threads_make_as_many_members_and_each_is_checked(tmp_path):
    path = tmp_path / "proof"
    sizes = set()
    for jobs in (1, 3):
        certify(2, path, jobs=jobs)
        assert fewmoves.check_certificate(path, jobs=jobs).status == "optimal"
        claim, records = plain_checker.read(path)
        sizes.add(len(records))
    assert len(sizes) == 1
    assert len(records) > 10_000, "too few for the threads to share"
    # Wherever a member is missing, the thread that has its parent must notice.
    generator = random.Random(1)
    for _ in range(4):
        save(path, claim, without_member(records, generator))
        assert "covers" in fewmoves.check_certificate(path, jobs=3).reason


def test_the_auditor_holds_only_a_part_of_its_members():
    auditor = _checkers.Auditor(*claim_for(Problem(fewmoves.deal(1)), 85), False)
    peak_bytes = 0
    while not auditor.is_closed:
        auditor.advance(1000)
        peak_bytes = max(peak_bytes, auditor.memory_bytes)
    assert peak_bytes < memory_bytes(auditor.members) / 4


def without_member(records, generator):
    """Drops one, and all that descend from it."""
    numbers, kept, dropped = {0: 0}, [], generator.randrange(len(records)) + 1
    for number, (parent, *move) in enumerate(records, 1):
        if number != dropped and parent in numbers:
            kept.append((numbers[parent], *move))
            numbers[number] = len(kept)
    return kept


def shuffled(records, generator):
    children = {}
    for number, (parent, *_) in enumerate(records, 1):
        children.setdefault(parent, []).append(number)
    numbers, order, ready = {0: 0}, [], list(children.get(0, []))
    while ready:
        number = ready.pop(generator.randrange(len(ready)))
        parent, *move = records[number - 1]
        order.append((numbers[parent], *move))
        numbers[number] = len(order)
        ready += children.get(number, [])
    return order


def with_member(records, generator):
    """A move that was made somewhere, tried from another member: most often at a higher count."""
    return [*records, (generator.randrange(len(records) + 1), *generator.choice(records)[1:])]


def with_a_change(records, generator):
    """Another parent changes the member's count too."""
    index, part = generator.randrange(len(records)), generator.randrange(3)
    changed = list(records[index])
    changed[part] = generator.choice([generator.choice(records)[part], changed[part] + 1])
    return [*records[:index], tuple(changed), *records[index + 1 :]]


@pytest.mark.parametrize("seed", range(96))
def test_both_checkers_agree_and_accept_no_false_claim(tmp_path, seed):
    generator, path = random.Random(seed), tmp_path / "proof"
    board = small_freecell(seed, FAMILY[seed % 6]) if seed < 60 else small_open_board(seed)
    length = certify(board, path).certified_bound
    assert length == optimum(board)
    claim, records = plain_checker.read(path)
    claim["moves"] = None

    def is_accepted(lower_bound, members):
        changed = claim | {"lower_bound": lower_bound}
        is_valid = fewmoves.check_certificate(save(path, changed, members)).valid
        assert is_valid == plain_checker.proves(changed, members)
        return is_valid

    assert is_accepted(length, records)
    assert is_accepted(length, shuffled(records, generator))
    if records:
        assert not is_accepted(length, without_member(records, generator))
        for change in [with_member, with_a_change] * 3:
            is_accepted(length, change(records, generator))
    for false_bound in [] if length is None else [length + 1, None]:
        # The best forgery is an honest attempt, cut off anywhere.
        attempt = plain_checker.read(save(path, claim, audit(board, false_bound)[1]))[1]
        for members in (records, attempt, attempt[:-1], attempt[: len(attempt) // 2], []):
            assert not is_accepted(false_bound, members)


@pytest.mark.parametrize("seed", range(20))
def test_a_member_at_too_high_a_count_covers_nothing(tmp_path, seed):
    """The same positions, each reached by a walk that wanders, with the counts that this gives."""
    board = small_freecell(seed)
    length = optimum(board) or len(board.cards_in_play()) + 6
    certify(board, tmp_path / "proof")
    claim = plain_checker.read(tmp_path / "proof")[0] | {"moves": None, "lower_bound": length + 1}
    game = plain_checker.Game(claim["rules"])
    numbers, records = {plain_checker.start_of(claim): 0}, []
    waiting = [(0, start, move) for start in numbers for move in game.moves(start)]
    while waiting and len(records) < 1500:
        parent, position, move = waiting.pop()
        if (child := game.after(position, *move)) not in numbers:
            records.append((parent, *move))
            numbers[child] = len(records)
            waiting += [(len(records), child, other) for other in game.moves(child)]
    is_valid = fewmoves.check_certificate(save(tmp_path / "proof", claim, records)).valid
    assert is_valid == plain_checker.proves(claim, records)
    assert not is_valid or optimum(board) is None


@pytest.mark.slow
@pytest.mark.parametrize("number", [33, 17, 58])
def test_both_checkers_accept_the_easiest_whole_deals(tmp_path, number):
    certify(number, tmp_path / "proof")
    assert fewmoves.check_certificate(tmp_path / "proof").lower_bound == OPTIMA[number]
    assert plain_checker.proves(*plain_checker.read(tmp_path / "proof"))


@pytest.mark.parametrize(
    ("board", "status", "bound"),
    [
        (fewmoves.deal(2), "optimal", 75),
        (fewmoves.deal(146692), "unsolvable", None),
        (fewmoves.deal(7, cells=1), "optimal", 107),
        (fewmoves.verify_solution(2, "1F 1A 23").position, "optimal", None),
        (fewmoves.parse_board(ENDGAME), "optimal", 3),
        (fewmoves.parse_board("Founds: H-K C-K D-K S-K\n" + ":\n" * 8), "optimal", 0),
    ],
)
def test_claims_of_every_kind(tmp_path, board, status, bound):
    result = certify(board, tmp_path / "proof")
    outcome = fewmoves.check_certificate(tmp_path / "proof")
    assert (outcome.valid, outcome.kind, outcome.status) == (True, "closed_set", status)
    assert outcome.lower_bound == result.certified_bound == (bound or result.lower_bound)
    assert outcome.position == board


@pytest.mark.parametrize(
    "change",
    [
        {"lower_bound": 10**30},
        {"lower_bound": -1},
        {"lower_bound": True},
        {"metric": "runs"},
        {"constraints": {"max_cell_moves": 1}},
        {"version": 1},
        {"rules": {"game": "bakers"}},
        {"rules": {"game": "black-hole"}},
        {"board": fewmoves.format_board(33)},
        {"board": fewmoves.format_board(7).replace("- - - -", "- - - - -"), "rules": {"cells": 5}},
    ],
)
def test_a_changed_claim_is_refused(tmp_path, change):
    claim, records = plain_checker.read(STORED)
    changed = claim | {"moves": None} | change
    outcome = fewmoves.check_certificate(save(tmp_path / "proof", changed, records))
    assert (outcome.valid, outcome.lower_bound) == (False, None)
    assert outcome.reason


@pytest.mark.parametrize("name", ["closed-set-2", "freecell-1", "spider-1"])
def test_damage_anywhere_is_harmless(tmp_path, name):
    generator, path = random.Random(1), tmp_path / "proof"
    source = STORED.with_stem(name)
    truth = fewmoves.check_certificate(source)
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def damaged(data):
        start = generator.randrange(len(data))
        end = generator.choice([start, start + 1, start + 1, start + 6, len(data)])
        return data[:start] + generator.randbytes(generator.choice([0, 1, 1, 6])) + data[end:]

    for target in [None, *members] * 15:
        with zipfile.ZipFile(path, "w") as archive:
            for member, data in members.items():
                archive.writestr(member, damaged(data) if member == target else data)
        if target is None:
            path.write_bytes(damaged(source.read_bytes()))
        try:
            outcome = fewmoves.check_certificate(path)
        except fewmoves.InputError:
            continue
        assert outcome == truth if outcome.valid else outcome.reason.isprintable()


@pytest.mark.parametrize("limit", [{"state_limit": 20_000}, {"memory_limit_mb": 60}])
def test_a_run_that_is_stopped_certifies_what_it_closed(tmp_path, limit):
    result = fewmoves.bound(1, engine="search", certificate=tmp_path / "proof", **limit)
    assert 74 < result.certified_bound <= result.lower_bound
    assert result.certified_bound < OPTIMA[1]
    assert fewmoves.check_certificate(tmp_path / "proof").lower_bound == result.certified_bound


def test_an_interrupted_run_certifies_what_it_closed(tmp_path):
    def stop_at_85(result):
        if result.lower_bound >= 85:
            raise KeyboardInterrupt

    with pytest.raises(fewmoves.Interrupted) as caught:
        certify(1, tmp_path / "proof", on_progress=stop_at_85)
    outcome = fewmoves.check_certificate(tmp_path / "proof")
    assert 74 < outcome.lower_bound == caught.value.result.certified_bound


def test_an_audit_that_is_stopped_confirms_nothing():
    with patch("fewmoves.planner.engines.auditor.Auditor.memory_bytes", 1 << 50):
        result = fewmoves.solve(10, audit=True)
    assert (result.status, result.audited) == ("optimal", False)
    assert result.stop_reason == "memory_limit"


@pytest.mark.parametrize("name", ["closed-set-2", "worm-hole-1"])
@pytest.mark.parametrize("limit", ["time_limit", "memory_limit"])
def test_a_check_keeps_to_its_limits(name, limit):
    value = 1e-9 if limit == "time_limit" else 1
    record, status = run_json(
        "check", STORED.with_stem(name), f"--{limit.replace('_', '-')}", value
    )
    if (name, limit) == ("worm-hole-1", "memory_limit"):
        # It fits in the little memory that every limit leaves.
        assert (record["valid"], record["kind"], status) == (True, "drat", 0)
    else:
        assert (record["valid"], record["stop_reason"], status) == (False, limit, 4)


def test_a_check_reports_its_progress():
    shares = []
    assert fewmoves.check_certificate(STORED, on_progress=shares.append).valid
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        (2, {"metric": "player"}, "does not take horne autoplay with the player metric"),
        (
            2,
            {"constraints": fewmoves.Constraints(["KS"])},
            "side constraints; give engine='sat'",
        ),
        (fewmoves.deal(2, game="black-hole"), {}, "not take black-hole; give engine='sat'"),
        (2, {"fast": True}, "a fast run stops before its proof"),
    ],
)
def test_what_closed_sets_lack_is_refused(tmp_path, board, options, message):
    with pytest.raises(fewmoves.InputError, match=message):
        certify(board, tmp_path / "proof", **options)


def test_the_checker_builds_alone(tmp_path):
    source, program = ROOT / "verify" / "closed_set" / "main.cpp", tmp_path / "checker"
    subprocess.run(["c++", "-std=c++20", source, "-o", program], check=True)
    claim, members, *_ = fewmoves.unpack_certificate(STORED, tmp_path)

    def verdict():
        done = subprocess.run([program, claim, members], capture_output=True, text=True)
        return done.returncode, done.stdout

    assert verdict() == (0, "Valid: every solution has at least 76 moves.\n")
    text = claim.read_text()
    for old, new in [("76", "77"), ("76", "-1"), ("cells 4", "cells 5"), ("KS", "KC"), ("KS", "")]:
        claim.write_text(text.replace(old, new))
        assert verdict()[0] == 1, new
    claim.write_text(text.replace("plan", "unlimited_runs\nplan"))
    assert verdict()[0] == 1
    claim.write_text(text)
    members.write_bytes(members.read_bytes()[:-1])
    assert "is cut off" in verdict()[1]
    for name, old, new in [
        ("runs-5", "moves_runs\n", ""),
        ("player-5", "greedy_autoplay\n", ""),
        ("by-rank-2", "fill none", "fill any"),
        ("by-rank-2", "build rank", "build ranks"),
        ("unlimited-5", "unlimited_runs\n", ""),
        ("klondike-9", "draw 3", "draw 2"),
        ("klondike-9", "lower_bound 58", "lower_bound 59"),
        ("klondike-9", "face_down 5", "face_down 6"),
        ("klondike-loss-9", "take_back yes", "take_back maybe"),
    ]:
        fewmoves.unpack_certificate(STORED.with_stem(name), tmp_path)
        assert verdict()[0] == 0
        claim.write_text(claim.read_text().replace(old, new))
        assert verdict()[0] == 1
