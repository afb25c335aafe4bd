"""The pages are told where each card lies, and that is where the rules have put it."""

import random
from itertools import chain

import pytest

import fewmoves
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.page.table import table_of


@pytest.mark.parametrize(
    "rules",
    [
        {"game": "freecell"},
        {"game": "worm-hole"},
        {"game": "spider", "suits": 1, "ranks": 3, "columns": 4},
        {"game": "klondike", "draw": 3},
        {"game": "klondike", "ranks": 3, "columns": 3},
    ],
)
def test_every_card_is_followed_through_a_random_game(rules):
    rng, boards, moves = random.Random(1), [fewmoves.deal(5, **rules)], []
    while len(moves) < 150 and (legal := boards[-1].legal_moves(metric="runs")):
        moves.append(rng.choice(legal))
        boards.append(boards[-1].play(moves[-1], metric="runs"))
    table, piles = table_of(Problem(boards[0], "runs"), parse_moves(moves)), {}
    assert [step["move"] for step in table["steps"][1:]] == moves

    def faces(name):
        return tuple(table["faces"][card] for card in piles.get(name, ()))

    for board, step in zip(boards, table["steps"], strict=True):
        piles |= step["piles"]
        assert sorted(chain(*piles.values())) == list(range(len(table["faces"])))
        assert tuple(faces(str(n + 1)) for n in range(len(board.columns))) == board.columns
        assert (faces("S")[::-1], faces("W")) == (board.stock, board.waste)
        assert step["down"] == board.face_down
        assert board.hole is None or faces("F")[-1] == board.hole
