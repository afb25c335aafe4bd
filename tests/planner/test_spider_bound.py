"""The bound of Spider and Simple Simon, against true distances and along games of full size."""

import random
from dataclasses import replace
from itertools import combinations
from statistics import mean

import pytest
from helpers import each_seed
from test_reductions import NO_NOTE, UNLIMITED, Decisions, Spider, check_steps

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner.games import relaxation


def with_long_stock(seed, most_cards):
    """A small game that can be won, with twins or not, and most of its cards in the stock."""
    generator = random.Random(seed)
    while True:
        ranks, columns = generator.randint(3, 5), generator.randint(2, 4)
        suits = [generator.randrange(2) for _ in range(generator.randint(1, most_cards // ranks))]
        cards = [4 * rank + suit for suit in suits for rank in range(ranks)]
        # A rough order makes for lucky cards, and for games that can be won.
        cards.sort(key=lambda card: generator.gauss(card // 4, 2), reverse=True)
        table = len(cards) % columns + columns * generator.randint(1, 2)
        if table >= len(cards):
            continue
        piles = tuple(tuple(cards[index:table:columns]) for index in range(columns))
        board = replace(
            fewmoves.deal(1, game="spider", ranks=ranks, columns=columns),
            columns=piles,
            stock=tuple(cards[table:]),
            face_down=tuple(generator.randrange(len(pile)) for pile in piles),
        )
        if (game := Spider(board)).start in game.to_win:
            return game


@each_seed(40)
def test_the_bound_holds_in_every_position_of_a_small_game_with_a_stock(seed):
    game = with_long_stock(seed, most_cards=8)
    check_steps(game, Decisions(game))


@pytest.mark.slow
@each_seed(40)
def test_it_holds_in_larger_games_too(seed):
    game = with_long_stock(seed, most_cards=10)
    check_steps(game, Decisions(game))


@pytest.mark.parametrize(
    "options",
    [
        *({"game": "spider", "suits": suits} for suits in (1, 2, 4)),
        {"game": "spider", "suits": 1, "ranks": 4},
        {"game": "spider", "suits": 2, "ranks": 5, "columns": 5},
        {"game": "spider", "suits": 1, "columns": 2},
        {"game": "simple-simon"},
        {"game": "simple-simon", "ranks": 6},
    ],
    ids=str,
)
def test_no_move_lowers_the_bound_by_more_than_it_costs(options):
    """Since the bound is zero at a win, this is all that it needs to be true."""
    for number in range(1, 6):
        game, generator = Spider(fewmoves.deal(number, **options)), random.Random(number)
        inspector, position = game.kernel([]).inspector(), game.start
        for _ in range(60):
            bound, moves = inspector.bound(position), sorted(set(game.moves(position)))
            bounds = {child: inspector.bound(child) for child, _ in moves}
            assert all(bound <= cost + bounds[child] for child, cost in moves)
            for piles, _, child_bound, _ in inspector.children(position, NO_NOTE, UNLIMITED):
                assert child_bound == bounds[game.position(piles)]
            if not moves:
                break
            position = min(bounds, key=lambda child: bounds[child] + 2 * generator.random())


def can_leave_in_turn(columns, ranks, aside):
    """The easier game of cycles.hpp, card by card. The cards in `aside` need not wait."""
    piles = [list(column) for column in columns]

    def may_leave(pile):
        card = pile[-1]
        if card // 4 + 1 < ranks:
            is_open = all(card + 4 not in other[:-1] for other in piles)
            return is_open or card in aside or pile[-2:-1] == [card + 4]
        return card in aside or all(c % 4 != card % 4 or c == card for p in piles for c in p)

    while pile := next((pile for pile in piles if pile and may_leave(pile)), None):
        pile.pop()
    return not any(piles)


@each_seed(25)
def test_the_cycles_are_broken_by_the_fewest_runs(seed):
    board = fewmoves.deal(seed + 1, game="simple-simon", ranks=4, columns=3 + seed % 3)
    sets = (aside for size in range(17) for aside in combinations(range(16), size))
    fewest = next(len(aside) for aside in sets if can_leave_in_turn(board.columns, 4, aside))
    assert Spider(board).kernel(["links"]).root_bound() == fewest


def test_the_bound_of_a_deal_of_four_suits_is_about_ninety():
    boards = (fewmoves.deal(number, game="spider") for number in range(1, 101))
    assert mean(relaxation(Problem(board)).moves for board in boards) > 88


def test_simple_simon_is_solved_and_proved():
    results = [fewmoves.solve(fewmoves.deal(n, game="simple-simon")) for n in (2, 3, 6)]
    found = [(result.status, result.upper_bound) for result in results]
    assert found == [("optimal", 58), ("optimal", 64), ("unsolvable", None)]
