"""`Board.legal_moves` and `Board.play` against the verifier's referee, and how a board shows."""

import copy
import random
import re
from dataclasses import replace
from itertools import product

import pytest
from helpers import CRAMPED

import fewmoves
from fewmoves.cards.moves import DEAL, FOUNDATION_NAMES, HOME, WASTE, Move, find_move
from fewmoves.cards.rules import GAMES
from fewmoves.verify.referee import IllegalMoveError, Referee


def refereed_moves(referee):
    """Every move that the referee allows, found by trying them all on copies."""
    sizes = range(1, referee.rules.ranks + 1)
    sources = [*referee.piles, WASTE, *FOUNDATION_NAMES]
    moves = [Move(*parts) for parts in product(sources, referee.piles, sizes)]
    trial = copy.deepcopy(referee)
    for move in [*moves, *(Move(source, HOME) for source in sources), DEAL]:
        try:
            trial.play(move)
        except IllegalMoveError:
            continue
        yield str(move)
        trial = copy.deepcopy(referee)


def places(board):
    held = {index: card for index, card in enumerate(board.cells) if card is not None}
    others = board.foundations, board.hole, board.stock, board.waste, board.face_down
    return board.columns, held, others


@pytest.mark.parametrize("metric", ["cards", "runs"])
@pytest.mark.parametrize("game", GAMES)
def test_random_games_follow_the_referee(game, metric):
    size = {"ranks": 3, "suits": 2} if game == "spider" else {"ranks": 5}
    for seed in range(1, 4):
        generator = random.Random(seed)
        board = fewmoves.deal(seed, game=game, columns=5, **size)
        # One referee sees the whole game, so it remembers a cell that has been spent.
        referee = Referee(board, metric)
        for _ in range(25):
            moves = board.legal_moves(metric=metric)
            assert sorted(moves) == sorted(refereed_moves(referee))
            if not moves:
                break
            # Moves into cells would soon choke the game.
            move = generator.choice([m for m in moves if m[-1] not in "ABCDEGIJ"] or moves)
            board = board.play(move, metric=metric)
            referee.play(find_move(move))
            assert places(board) == places(referee.board())


def test_a_run_moves_only_under_its_metric_and_within_the_free_space():
    board = fewmoves.parse_board(CRAMPED)
    # With one free cell, the empty column lets three cards pass, but takes only two.
    moves = board.legal_moves(metric="runs")
    assert {"13x2", "14x3"} <= set(moves)
    assert "13x3" not in moves
    with pytest.raises(fewmoves.InputError, match="needs metric='runs'"):
        board.play("13x2")


def test_a_spent_cell_stays_spent():
    text = "Foundations: 2S\nFreecells: 3H\n: 4C AC\n: 4D\n"
    board = fewmoves.parse_board(
        text, game="unstable-worm-hole", ranks=5, columns=2, format="columns"
    )
    assert board.play("AF").legal_moves() == ["2F"]
    assert fewmoves.verify_solution(board, "AF").position == board.play("AF")


@pytest.mark.parametrize("move", ["1F", "12", "A1", "S", "11", "9A", "", "1A 2B", None])
def test_other_moves_are_refused(move):
    with pytest.raises(fewmoves.InputError, match="is not a"):
        fewmoves.deal(1).play(move)


def test_boards_are_values():
    board = fewmoves.deal(1)
    assert len({board.play("1A").play("2B"), board.play("2B").play("1A"), board}) == 2
    assert board == fewmoves.deal(1)
    assert board.play("1A").name == ""


def test_a_board_shows_its_cards():
    assert repr(fewmoves.deal(1).play("1A")).splitlines()[:5] == [
        "<Board: freecell",
        "Cells        a:6S  b:--  c:--  d:--",
        "Foundations  --  --  --  --",
        "",
        " 1   2   3   4   5   6   7   8",
    ]


@pytest.mark.parametrize("game", GAMES)
def test_a_notebook_gets_every_card_and_a_name_stays_text(game):
    board = replace(fewmoves.deal(1, game=game), name="<script>")
    page = board._repr_html_()
    cards = re.findall(r"[\s>:](?:\w[♣♦♥♠]|[2-9atjqk][cdhs]\b)", page)
    tops = (board.hole is not None) + sum(map(bool, board.foundations))
    assert len(cards) == len(board.cards_in_play()) + tops
    assert "&lt;script&gt;" in page
