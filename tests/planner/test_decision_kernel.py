"""The kernel's decision searches, against breadth-first search and the verifier."""

import random

import pytest
from deciding import (
    EVERY_RULE,
    MEMORY,
    board_under,
    decider_for,
    finish,
    loss_is_proved,
    loss_records,
    rule_id,
    small_losses_under,
)
from helpers import each_seed
from loss_members import positions_of, reachable_positions, read_members
from oracle import after_random_moves, middling_board, optimum, small_freecell

import fewmoves
from fewmoves import Board
from fewmoves.cards.placements import spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import make_rules
from fewmoves.planner import _kernel
from fewmoves.verify.replay import find_fault

GAMES = ["freecell", "bakers", "seahaven", "eight-off"]
Outcome = _kernel.Outcome
each_rule = pytest.mark.parametrize("options", EVERY_RULE, ids=rule_id)


def both_searches(board, without=(), threads=1, memory=MEMORY):
    decider = decider_for(board, without)
    return decider.layered_search(threads, memory, False), decider.best_first_search(
        threads, memory
    )


def is_won(board, search):
    """Runs the search to its verdict, and replays a win."""
    outcome = finish(search)
    assert outcome in (Outcome.FOUND, Outcome.EXHAUSTED)
    if outcome == Outcome.FOUND:
        assert not find_fault(Problem(board, "cards"), spell_moves(board, search.plan()))
    return outcome == Outcome.FOUND


def cramped_board(seed):
    """Long enough for runs with several open pairs, and often lost."""
    generator = random.Random(seed)
    ranks, columns, cells = generator.choice(
        [(6, 5, 0), (7, 6, 0), (6, 4, 1), (7, 4, 2), (6, 3, 3), (8, 5, 1)]
    )
    board = fewmoves.deal(seed + 1, ranks=ranks, columns=columns, cells=cells)
    return after_random_moves(board, generator.choice([0, 4]), generator)


@each_seed(12)
@pytest.mark.parametrize("game", GAMES)
def test_verdicts_are_those_of_breadth_first_search(seed, game):
    assert_verdicts_are_right(small_freecell(seed, game))


def assert_verdicts_are_right(board):
    names = _kernel.DECISION_REDUCTIONS
    for without in [(), names, *([name] for name in names)]:
        for search in both_searches(board, without):
            assert is_won(board, search) == (optimum(board) is not None), without


@each_seed(6)
@each_rule
def test_verdicts_under_any_rules_are_those_of_breadth_first_search(seed, options):
    assert_verdicts_are_right(board_under(options, seed, 3))


@each_seed(60)
@pytest.mark.parametrize("make_board", [cramped_board, middling_board])
def test_every_verdict_on_a_larger_board_has_its_proof(seed, make_board):
    assert_verdict_is_proved(make_board(seed))


@each_rule
def test_every_verdict_under_any_rules_has_its_proof(options):
    for seed in range(40):
        assert_verdict_is_proved(board_under(options, seed, 5 + seed % 4))


def assert_verdict_is_proved(board):
    layered, best_first = both_searches(board)
    verdict = is_won(board, best_first)
    assert is_won(board, layered) == verdict
    assert (
        is_won(board, decider_for(board, max_relatives=1).layered_search(1, MEMORY, False))
        == verdict
    )
    assert verdict or loss_is_proved(board, loss_records(board))
    assert verdict or loss_is_proved(board, loss_records(board, max_relatives=1))


@pytest.fixture(scope="module")
def small_losses():
    boards = (cramped_board(seed) for seed in range(1000))
    searched = ((board, both_searches(board)[0]) for board in boards)
    losses = (
        board
        for board, search in searched
        if search.advance(0, 1e6, 300) == Outcome.EXHAUSTED and search.expansions > 40
    )
    return [next(losses) for _ in range(10)]


@pytest.mark.parametrize("without", [(), ["safe_moves"], ["reopening", "merging"]])
def test_the_states_stand_for_exactly_the_positions_that_can_be_reached(small_losses, without):
    members_in_all = positions_in_all = 0
    for board in small_losses:
        members = read_members(loss_records(board, ["joining", *without]))
        positions = {position for member in members for position in positions_of(board, member)}
        assert positions == reachable_positions(board, "safe_moves" not in without)
        members_in_all += len(members)
        positions_in_all += len(positions)
    assert members_in_all < positions_in_all


@each_rule
def test_the_states_under_any_rules_stand_for_exactly_those_positions(options):
    for board, records in small_losses_under(options, 3):
        sets = (positions_of(board, member) for member in read_members(records))
        assert set().union(*sets) == reachable_positions(board)


@pytest.mark.parametrize(
    "name", sorted({*_kernel.DECISION_REDUCTIONS} - {"vector_instructions", "joining"})
)
@pytest.mark.parametrize("build", ["colour", "rank"])
def test_each_reduction_saves_states(name, build):
    if name == "floors_kept":
        board = fewmoves.deal(64, game="bakers-dozen", build=build)
    elif build == "rank":
        board = fewmoves.deal(5, game="streets-and-alleys")
    else:
        board = fewmoves.deal(7214, cells=2) if name != "open_parents" else fewmoves.deal(11982)
    assert_saves_states(board, name)


def test_joining_saves_states():
    assert_saves_states(fewmoves.deal(850, game="streets-and-alleys"), "joining")


def assert_saves_states(board, name):
    with_it, without_it = both_searches(board)[0], both_searches(board, [name])[0]
    assert finish(with_it) == Outcome.EXHAUSTED
    assert without_it.advance(0, 1e6, with_it.expansions + 1) == Outcome.RUNNING


def test_long_lists_of_states_with_the_same_places_count_as_effort():
    crowded = both_searches(fewmoves.deal(850, game="streets-and-alleys"))[1]
    ordinary = both_searches(fewmoves.deal(11982))[1]
    for search in (crowded, ordinary):
        search.advance(0, 1e6, 10_000)
    assert crowded.effort > crowded.expansions
    assert ordinary.effort == ordinary.expansions


def test_a_win_among_joined_states_is_not_believed():
    board = fewmoves.deal(806, game="streets-and-alleys")
    search = decider_for(board, max_relatives=1).layered_search(1, MEMORY, False)
    assert finish(search) == Outcome.EXHAUSTED
    assert search.restarts > 0
    assert loss_is_proved(board, loss_records(board, max_relatives=1))


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_full_deals_are_decided_with_any_number_of_threads(threads):
    lost, won = fewmoves.deal(891, cells=2), fewmoves.deal(1012, cells=0)
    assert loss_is_proved(lost, loss_records(lost, threads=threads))
    assert not is_won(fewmoves.deal(11982), both_searches(fewmoves.deal(11982), (), threads)[1])
    assert all(is_won(won, search) for search in both_searches(won, (), threads))


@pytest.mark.parametrize(
    ("game", "lost"),
    [
        ("streets-and-alleys", [1, 2, 3, 5, 6]),
        ("beleaguered-castle", [1, 3]),
        ("citadel", []),
        ("bakers-dozen", []),
        ("forecell", [1]),
        ("fan", [1, 5, 7]),
    ],
)
def test_the_first_deals_of_other_games_are_decided(game, lost):
    for number in range(1, 8):
        board = fewmoves.deal(number, game=game)
        assert is_won(board, both_searches(board, (), 2)[1]) == (number not in lost)
        assert number not in lost or loss_is_proved(board, loss_records(board, threads=2))


def test_a_win_is_found_again_where_the_hashes_of_its_layers_crowd_together():
    board = fewmoves.deal(1780520459, cells=0)
    assert is_won(board, decider_for(board).layered_search(1, MEMORY, False))


def test_a_search_can_be_repeated_exactly():
    board = fewmoves.deal(164, cells=0)
    for first, second in zip(both_searches(board), both_searches(board), strict=True):
        assert finish(first) == finish(second) == Outcome.FOUND
        assert (first.expansions, first.plan()) == (second.expansions, second.plan())


def test_a_search_goes_on_in_slices_of_the_size_asked_for():
    board = fewmoves.deal(11982)
    for search in both_searches(board):
        for slices in range(1, 4):
            assert search.advance(0, 1e6, 100) == Outcome.RUNNING
            assert search.expansions == 100 * slices
        assert finish(search) == Outcome.EXHAUSTED


@pytest.mark.parametrize("memory", [0, 50_000, 2 << 20])
def test_running_out_of_memory_is_no_verdict(memory):
    for search in both_searches(fewmoves.deal(982, cells=2), memory=memory):
        assert finish(search) == finish(search) == Outcome.OUT_OF_MEMORY
        assert search.memory_bytes <= memory
        assert not search.has_plan


def test_finished_layers_are_freed():
    # If all were kept, its states alone would take 8 MB.
    search = both_searches(fewmoves.deal(3129, cells=2), memory=5 << 20)[0]
    assert finish(search) == Outcome.EXHAUSTED
    assert search.expansions > 250_000


def test_a_won_position_needs_no_moves():
    decider = _kernel.decider(Board(make_rules(cells=0), ((), ())), [])
    for search in (decider.layered_search(1, MEMORY, True), decider.best_first_search(1, MEMORY)):
        assert (finish(search), search.plan()) == (Outcome.FOUND, [])


def test_what_is_no_position_is_refused():
    with pytest.raises(ValueError, match="not a position"):
        _kernel.decider(Board(make_rules(), ((48, 48),)), [])
    with pytest.raises(ValueError, match="no reduction"):
        _kernel.decider(Board(make_rules(), ((48,),)), ["lattice"])


def first_plan(board):
    search = decider_for(board).best_first_search(1, MEMORY)
    return search.plan() if finish(search) == Outcome.FOUND else None


def length_of(board, plan):
    assert not find_fault(Problem(board, "cards"), spell_moves(board, plan))
    return len(plan)


@each_seed(12)
@pytest.mark.parametrize("game", GAMES)
def test_shortening_a_small_game_ends_with_the_optimum(seed, game):
    assert_shortening_ends_with_the_optimum(small_freecell(seed, game))


@each_seed(6)
@each_rule
def test_shortening_under_any_rules_ends_with_the_optimum(seed, options):
    board = board_under(options, seed, 3)
    if board.rules.build != "rank":
        assert_shortening_ends_with_the_optimum(board)
        return
    with pytest.raises(ValueError, match="building by rank"):
        decider_for(board).shortening([], MEMORY)


def assert_shortening_ends_with_the_optimum(board):
    plain = decider_for(board, _kernel.DECISION_REDUCTIONS).layered_search(1, MEMORY, False)
    if finish(plain) == Outcome.EXHAUSTED:
        assert optimum(board) is None
        return
    search = decider_for(board).shortening(plain.plan(), MEMORY)
    assert finish(search) == Outcome.FOUND
    assert length_of(board, search.plan()) == optimum(board)


def test_shortening_gives_ever_shorter_plans_and_keeps_the_last_without_memory():
    board = fewmoves.deal(6090, cells=2)
    plan = first_plan(board)
    search, lengths = decider_for(board).shortening(plan, 2 << 20), [len(plan)]
    while search.advance(_kernel.NO_COST_LIMIT, 1e6, 20_000) == Outcome.RUNNING:
        lengths.append(length_of(board, search.plan()))
    assert finish(search) == Outcome.OUT_OF_MEMORY
    assert search.has_plan
    assert lengths == sorted(lengths, reverse=True)
    assert length_of(board, search.plan()) < len(plan)


def test_shortening_refuses_a_plan_that_does_not_win():
    board = fewmoves.deal(1)
    plan, decider = first_plan(board), decider_for(board)
    with pytest.raises(ValueError, match="does not win"):
        decider.shortening(plan[:-1], MEMORY)
    buried, exposed = board.columns[0][0], board.columns[0][-1]
    for move in [(buried, 53), (exposed, buried), (exposed, 52), (exposed, 55), (52, 53), (-1, 0)]:
        with pytest.raises(ValueError, match="move 1 is not legal"):
            decider.shortening([move, *plan], MEMORY)


def test_joining_does_not_lead_a_small_loss_astray():
    result = fewmoves.decide(fewmoves.deal(19678, cells=2), jobs=1, state_limit=1_000_000)
    assert result.status == "unsolvable"


def test_a_win_that_greedy_autoplay_spoils_ends_the_decision_searches():
    result = fewmoves.decide(98714, metric="player", autoplay="greedy", jobs=1, state_limit=200_000)
    assert result.status == "unsolvable"
