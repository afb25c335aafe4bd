"""Our deals against PySolFC's."""

import re

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

import fewmoves
from fewmoves.cards.card import card_names, rank_of
from fewmoves.cards.deals import fresh_order
from fewmoves.cards.moves import Move, find_move

PYSOL_NAMES = [
    *("forecell", "ko_bakers_game", "relaxed_freecell", "relaxed_seahaven_towers"),
    *("streets_and_alleys", "beleaguered_castle", "citadel", "bakers_dozen", "fan"),
    "simple_simon",
]


@pytest.mark.parametrize("game", PYSOL_NAMES)
def test_a_bare_number_is_pysols_deal(game):
    for number in [*range(1, 40), 32001, 10**15]:
        dealer = Game(game, number, RandomBase.DEALS_PYSOLFC)
        lines = dealer.calc_layout_string(CardRenderer(print_ts=True)).splitlines()
        columns = [line.split() for line in lines if ":" not in line]
        assert [*map(card_names, fewmoves.deal(number, game=game).columns)] == columns


def test_klondike_is_pysols_deal():
    for number in [*range(1, 40), 32001, 10**15]:
        dealer = Game("klondike", number, RandomBase.DEALS_PYSOLFC)
        talon, *columns = dealer.calc_layout_string(CardRenderer(print_ts=True)).splitlines()
        board = fewmoves.deal(number, game="klondike")
        assert card_names(board.stock) == talon.split()[1:]
        assert board.face_down == tuple(line.count("<") for line in columns)
        assert [*map(card_names, board.columns)] == [re.findall(r"\w+", line) for line in columns]


def test_good_measure_starts_with_two_aces_home_and_mostly_buried_kings():
    boards = [fewmoves.deal(number, game="good-measure") for number in range(1, 51)]
    assert {(sum(b.foundations), *map(len, b.columns)) for b in boards} == {(2, *[5] * 10)}
    assert all(rank_of(column[-1]) < 13 for board in boards for column in board.columns)
    assert all(fresh_order(board) for board in boards)


@pytest.mark.parametrize(
    ("word", "move"),
    [
        ("1-12", Move("1", "12")),
        ("11-2x3", Move("11", "2", 3)),
        ("110", Move("1", "10")),
        ("A18", Move("A", "18")),
        ("18F", Move("18", "F")),
        ("112", None),
        ("1-19", None),
    ],
)
def test_moves_of_wide_games_have_one_reading(word, move):
    assert find_move(word) == move
    assert move is None or str(move) == word


def test_a_wide_game_writes_a_dash_between_any_two_columns():
    moves = fewmoves.deal(1, game="bakers-dozen").legal_moves()
    assert all("-" in move or move.endswith("F") for move in moves)
