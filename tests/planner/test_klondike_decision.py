"""Klondike's decision search, against a search over plain moves and against itself."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import partial

import pytest
from deciding import MEMORY, finish
from helpers import each_seed
from oracle import klondike_state, klondike_successors, small_klondike

import fewmoves
from fewmoves.cards.moves import DEAL
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.games import kernel_for
from fewmoves.verify.replay import find_fault

NAMES = _kernel.KLONDIKE_DECISION_REDUCTIONS
# All on, all off, each off, and each on alone.
SETTINGS = [[], NAMES, *([name] for name in NAMES), *([*{*NAMES} - {name}] for name in NAMES)]
Outcome = _kernel.Outcome


def klondike(number, **rules):
    return fewmoves.deal(number, game="klondike", **rules)


def plan_for(board, without=()):
    """Returns the plan, once the verifier has replayed it, or None for a loss."""
    search, problem = _kernel.klondike_decision(board, without, MEMORY), Problem(board)
    if finish(search) == Outcome.EXHAUSTED:
        return None
    plan = kernel_for(problem).moves(board, search.plan())
    assert not find_fault(problem, plan)
    return plan


def is_won(board, without=()):
    return plan_for(board, without) is not None


def board_of(state, like):
    columns, waste, stock = state
    in_play = {card for down, up in columns for card in down + up}.union(waste, stock)
    suits = [card % 4 for card in range(4 * like.rules.ranks) if card not in in_play]
    return replace(
        like,
        columns=tuple(down + up for down, up in columns),
        face_down=tuple(len(down) for down, _ in columns),
        foundations=tuple(map(suits.count, range(4))),
        waste=waste,
        stock=stock,
    )


def true_verdicts(board, max_states):
    """Says of each position that plain moves reach whether it can be won, unless they are many."""
    successors, states = klondike_successors(board.rules), [klondike_state(board)]
    sources = defaultdict(list, {states[0]: []})
    for state in states:
        for child in successors(state):
            if child not in sources:
                states.append(child)
            sources[child].append(state)
        if len(states) > max_states:
            return {}
    won = [s for s in states if not (s[1] or s[2] or any(up for _, up in s[0]))]
    verdicts = dict.fromkeys(states, False) | dict.fromkeys(won, True)
    for state in won:
        for source in sources[state]:
            if not verdicts[source]:
                verdicts[source] = True
                won.append(source)
    return verdicts


def endgame(seed, ranks):
    """Some cards are home, and the columns are few and deep, so that many boards are lost."""
    generator = random.Random(seed)
    width = generator.randint(3, 5)
    like = klondike(1, ranks=ranks, columns=width, draw=seed % 3 + 1, take_back=seed % 2 == 0)
    heights = [generator.choice([0, 0, 1, 2, ranks // 2]) for _ in range(4)]
    cards = [card for card in range(4 * ranks) if card // 4 >= heights[card % 4]]
    generator.shuffle(cards)
    size = generator.randint(len(cards) // 4, len(cards) // 2)
    drawn, columns = generator.randint(0, size), [() for _ in range(width)]
    for card in cards[size:]:
        columns[generator.randrange(width)] += (card,)
    piles = [(column[:-1], column[-1:]) for column in columns]
    return board_of((piles, tuple(cards[:drawn]), tuple(cards[drawn:size])), like)


def assert_verdicts_are_true(board, verdicts, count):
    """Tries the positions at which a move can lose, those after such a move, and some others."""
    successors, generator = klondike_successors(board.rules), random.Random(0)
    states = generator.sample([*verdicts], min(len(verdicts), 10 * count))
    losing = [(s, c) for s in states if verdicts[s] for c in successors(s) if not verdicts[c]]
    for state in [*(state for pair in losing[:count] for state in pair), *states[:count]]:
        position = board_of(state, board)
        for without in [], generator.choice(SETTINGS):
            assert is_won(position, without) == verdicts[state], (position, without)


@each_seed(18)
def test_verdicts_from_the_positions_of_a_small_deck_are_those_of_plain_moves(seed):
    boards = map(small_klondike, range(seed, 1000, 18))
    board, verdicts = next((b, v) for b in boards if (v := true_verdicts(b, 1500)))
    assert_verdicts_are_true(board, verdicts, 20)


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [5, 6, 7])
def test_verdicts_from_the_positions_of_an_endgame_are_those_of_plain_moves(ranks):
    outcomes = set()
    for seed in range(150):
        board = endgame(seed, ranks)
        verdicts = true_verdicts(board, 1000)
        assert_verdicts_are_true(board, verdicts, 40)
        outcomes |= {*verdicts.values()}
    assert outcomes == {True, False}


@pytest.mark.parametrize("ranks", [5, 6, 7, 9])
def test_no_reduction_changes_the_verdict_of_a_larger_board(ranks):
    verdicts = []
    for seed in range(240):
        board = endgame(seed, ranks)
        verdicts.append(is_won(board))
        for without in NAMES, SETTINGS[seed // 6 % len(SETTINGS)]:
            assert is_won(board, without) == verdicts[-1], (seed, without)
    assert 10 < sum(verdicts) < 230


@pytest.mark.slow
@pytest.mark.parametrize("draw", [1, 2, 3])
@pytest.mark.parametrize("take_back", [True, False])
def test_no_whole_deal_that_is_lost_is_won_with_the_reductions_off(draw, take_back):
    boards = (klondike(number, draw=draw, take_back=take_back) for number in range(1, 101))
    outcomes = [
        _kernel.klondike_decision(board, without, MEMORY).advance(0, 1e6, 50_000)
        for board in boards
        if not is_won(board)
        for without in (NAMES, ["easier_games"])
    ]
    assert Outcome.EXHAUSTED in outcomes
    assert Outcome.FOUND not in outcomes


@pytest.mark.parametrize("name", NAMES)
def test_each_reduction_saves_states(name):
    def states(board, without):
        search = _kernel.klondike_decision(board, without, MEMORY)
        search.advance(0, 1e6, 20_000)
        return search.expansions

    draw = 1 if name == "lazy_talon" else 3
    losses = [b for b in (klondike(number, draw=draw) for number in range(1, 41)) if not is_won(b)]
    assert sum(states(b, []) for b in losses) < sum(states(b, [name]) for b in losses)


@pytest.mark.parametrize("draw", [1, 2, 3])
def test_plans_do_not_pass_through_the_stock_for_each_card(draw):
    plans = [*filter(None, (plan_for(klondike(number, draw=draw)) for number in range(1, 21)))]
    assert sum(plan.count(DEAL) for plan in plans) < len(plans) * 70


@pytest.fixture(scope="module")
def long_loss():
    boards = (klondike(number, draw=3) for number in range(1, 200))
    searches = ((board, _kernel.klondike_decision(board, [], MEMORY)) for board in boards)
    return next(b for b, s in searches if finish(s) == Outcome.EXHAUSTED and s.expansions > 20_000)


@pytest.mark.parametrize("memory", [0, 20_000, 300_000])
def test_a_search_that_runs_out_of_memory_claims_no_loss(long_loss, memory):
    search = _kernel.klondike_decision(long_loss, [], memory)
    assert finish(search) == Outcome.OUT_OF_MEMORY
    assert search.memory_bytes <= memory


def test_a_state_limit_leaves_the_deal_open(long_loss):
    result = fewmoves.decide(long_loss, state_limit=700)
    assert (result.status, result.stop_reason, result.states) == ("unknown", "state_limit", 700)


def test_every_kind_of_run_leaves_a_loss_to_the_decision_search(long_loss):
    runs = fewmoves.decide, fewmoves.solve, fewmoves.bound, partial(fewmoves.solve, fast=True)
    for result in (run(long_loss) for run in runs):
        assert (result.status, result.history[-1]["engine"]) == ("unsolvable", "best_first")


def test_decide_switches_a_reduction_off(long_loss):
    plain = fewmoves.decide(long_loss, without="lazy_returns")
    assert plain.status == "unsolvable"
    assert plain.states > fewmoves.decide(long_loss).states
