"""The checker of losses passes the search's certificates, and none that misses a position."""

import random
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from deciding import (
    EVERY_RULE,
    board_under,
    decider_for,
    finish,
    loss_is_proved,
    loss_records,
    rule_id,
    small_losses_under,
)
from helpers import each_seed
from loss_members import WON, positions_of, reachable_positions, read_members, write_members
from oracle import optimum, small_freecell

import fewmoves
from fewmoves.cards.card import card_names
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for

ROOT = Path(__file__).parents[2]
LOST = fewmoves.deal(11982)


def is_accepted(board, records):
    try:
        return loss_is_proved(board, records)
    except ValueError:
        return False


def small_losses(game, count):
    """Boards with their members, of which each has some dozens."""
    found = []
    for seed in range(1, 5000):
        cells = 4 if game == "eight-off" else 2 - (game == "freecell")
        board = fewmoves.deal(seed, game=game, ranks=6, columns=4, cells=cells)
        search = decider_for(board).layered_search(1, 1 << 30, True)
        if search.advance(0, 1e6, 150) == _kernel.Outcome.EXHAUSTED and search.expansions > 20:
            found.append((board, read_members(search.take_records())))
        if len(found) == count:
            return found
    raise AssertionError("too few small losses")


GAMES = pytest.mark.parametrize("game", ["freecell", "bakers", "seahaven", "eight-off"])


@GAMES
def test_no_member_can_be_left_out_that_has_a_position_of_its_own(game):
    assert sum(count_needed_members(*loss) for loss in small_losses(game, 3)) > 50


def count_needed_members(board, members):
    """Checks that none can be left out that has a position of its own, and counts those."""
    assert loss_is_proved(board, write_members(members))
    sets, refusals = [set(positions_of(board, member)) for member in members], 0
    for index, own in enumerate(sets):
        if own - set().union(*sets[:index], *sets[index + 1 :]):
            assert not is_accepted(board, write_members(members[:index] + members[index + 1 :]))
            refusals += 1
    return refusals


@GAMES
def test_a_changed_certificate_passes_only_if_it_still_covers_every_position(game):
    generator = random.Random(1)
    for board, members in small_losses(game, 3):
        reachable = reachable_positions(board)
        for _ in range(40):
            changed = [list(member) for member in members]
            member = generator.choice(changed)
            card = generator.choice([card for card in range(52) if member[card]])
            member[card] = generator.choice([1, 2, 1, 2, 3, 0, 4, 5, 6])
            if is_accepted(board, write_members(changed)):
                covered = {position for each in changed for position in positions_of(board, each)}
                assert reachable <= covered


@each_seed(12)
@GAMES
def test_a_board_that_can_be_won_has_no_certificate(seed, game):
    """The forgeries are the layers before the win, and true losses under stricter rules."""
    board = small_freecell(seed, game)
    if optimum(board) is None:
        assert loss_is_proved(board, loss_records(board))
        return
    stricter = [board.rules, replace(board.rules, fill="kings")]
    if None in board.cells:
        stricter.append(replace(board.rules, cells=board.rules.cells - 1))
    for rules in stricter:
        search = decider_for(replace(board, rules=rules)).layered_search(1, 1 << 30, True)
        finish(search)
        records = search.take_records()
        assert not is_accepted(board, records)
        assert not is_accepted(board, write_members([*read_members(records), WON]))


each_rule = pytest.mark.parametrize("options", EVERY_RULE, ids=rule_id)
BY_RANK = [options for options in EVERY_RULE if options["build"] == "rank"]


@each_rule
def test_under_any_rules_no_member_can_be_left_out_that_has_a_position_of_its_own(options):
    for board, records in small_losses_under(options, 2):
        assert count_needed_members(board, read_members(records))


@pytest.mark.parametrize("options", BY_RANK, ids=rule_id)
def test_changed_ways_and_codes_pass_only_if_they_still_cover_every_position(options):
    generator, refusals = random.Random(1), 0
    for board, records in small_losses_under(options, 2):
        members, reachable = read_members(records), reachable_positions(board)
        for _ in range(40):
            changed = [list(member) for member in members]
            member = generator.choice(changed)
            card = generator.choice([card for card in range(48) if member[card]])
            if generator.random() < 0.25:
                member[card] = generator.choice([0, 1, 2, 3, 4, 5, 6])
            else:
                member[52 + card // 4] &= generator.getrandbits(24)
            if is_accepted(board, write_members(changed)):
                assert reachable <= set().union(*(positions_of(board, each) for each in changed))
            else:
                refusals += 1
    assert refusals > 40


@each_rule
def test_a_loss_under_stricter_rules_does_not_pass_for_a_board_that_can_be_won(options):
    changes = [{}, {"fill": "kings"}, {"fill": "none"}, {"run_moves": "limited"}, {"build": "suit"}]
    for seed in range(30):
        board = board_under(options, seed, 5)
        if finish(decider_for(board).best_first_search(1, 1 << 30)) != _kernel.Outcome.FOUND:
            continue
        for change in changes:
            other = replace(board, rules=replace(board.rules, **change))
            search = decider_for(other).layered_search(1, 1 << 30, True)
            finish(search)
            assert not is_accepted(board, search.take_records())


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ([192], "is cut off"),
        ([192, 255, 255, 255], "is cut off"),
        ([204, 0, 0, 0, 255], "names no card"),
        ([64 + 47, 255], "place that it cannot have"),
        ([48, 255], "place that it cannot have"),
    ],
)
def test_damage_to_ways_is_named(ending, fault):
    board, records = next(small_losses_under(BY_RANK[0], 1))
    with pytest.raises(ValueError, match=fault):
        loss_is_proved(board, records + bytes(ending))


def test_a_loss_does_not_pass_for_another_deal_or_with_more_room():
    records = loss_records(LOST)
    assert loss_is_proved(LOST, records)
    assert not is_accepted(fewmoves.deal(11982, cells=5), records)
    assert not is_accepted(fewmoves.deal(11983), records)
    rules = replace(LOST.rules, columns=9)
    assert not is_accepted(replace(LOST, rules=rules, columns=(*LOST.columns, ())), records)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda records: b"", "no members"),
        (lambda records: records[:-1], "is cut off"),
        (lambda records: b"\xff" + records, "member 0 is won"),
        (lambda records: bytes([52]) + records, "names no card"),
        (lambda records: bytes([192]) + records, "names no card"),
        (lambda records: bytes([9, 73, 137, 255]), "place that it cannot have"),
        (lambda records: write_members(read_members(records)[::-1]), "does not follow"),
        (lambda records: write_members(read_members(records)[1:]), "does not"),
    ],
)
def test_damage_is_named(damage, fault):
    board, members = small_losses("freecell", 1)[0]
    with pytest.raises(ValueError, match=fault):
        loss_is_proved(board, damage(write_members(members)))


def test_random_bytes_are_refused():
    generator = random.Random(1)
    alphabet = [*(64 * bit + card for bit in range(3) for card in range(52)), *[255] * 40]
    for _ in range(300):
        assert not is_accepted(LOST, bytes(generator.choices(alphabet, k=generator.randrange(200))))


def test_a_checker_that_has_refused_never_passes():
    records = loss_records(LOST)
    checker = _checkers.LossChecker(claim_for(Problem(LOST), None)[0])
    with pytest.raises(ValueError, match="names no card"):
        checker.read(b"\xfe")
    for call in (lambda: checker.read(records), checker.finish):
        with pytest.raises(ValueError, match="has failed"):
            call()


@pytest.mark.parametrize("options", [EVERY_RULE[0], BY_RANK[0]], ids=rule_id)
def test_records_may_be_cut_anywhere(options):
    board, records = next(small_losses_under(options, 1))
    checker = _checkers.LossChecker(claim_for(Problem(board), None)[0])
    for byte in records:
        assert checker.read(bytes([byte])) == 1
    assert checker.finish()
    assert checker.members == len(read_members(records))


@pytest.mark.slow
def test_a_large_layer_is_checked_in_slices_and_freed():
    board = fewmoves.deal(982, cells=2)
    records = loss_records(board)
    checker = _checkers.LossChecker(claim_for(Problem(board), None)[0])
    pauses = peak_bytes = 0
    while records:
        count = checker.read(records)
        records, pauses = records[count:], pauses + (count == 0)
        peak_bytes = max(peak_bytes, checker.memory_bytes)
    assert checker.finish()
    assert pauses > 0
    assert peak_bytes < 60 * checker.members


@pytest.mark.slow
def test_the_checker_builds_alone(tmp_path):
    program, claim, members = (tmp_path / name for name in ("checker", "claim.txt", "members.bin"))
    source = ROOT / "verify" / "closed_set" / "main.cpp"
    subprocess.run(["c++", "-std=c++20", source, "-o", program], check=True)
    members.write_bytes(loss_records(LOST))
    columns = "".join(f"column {' '.join(card_names(column))}\n" for column in LOST.columns)

    def verdict(bound, cells):
        rules = f"ranks 13\nbuild colour\nfill any\ncells {cells}\ncolumns 8\n"
        claim.write_text(f"lower_bound {bound}\n{rules}in_cells\n{columns}")
        done = subprocess.run([program, "--format=4", claim, members], capture_output=True)
        return done.returncode, done.stdout

    assert verdict(-1, 4) == (0, b"Valid: there is no solution.\n")
    assert verdict(-1, 5)[0] == verdict(80, 4)[0] == 1
