"""verify/lean/Rules.lean is what the proved checker trusts, so it is held to the verifier."""

import random
import re
import subprocess
from itertools import product

import pytest
from helpers import ROOT

import fewmoves
from fewmoves.cards.card import card_name, card_names
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.rules import ADJUSTABLE
from fewmoves.certificates.board_text import write_board
from fewmoves.verify.referee import IllegalMoveError, Referee

pytestmark = pytest.mark.peers

LEAN = ROOT / "verify" / "lean"
LEGAL_MOVES = LEAN / ".lake" / "build" / "bin" / "legal-moves"


def moves_by_verifier(board):
    """The board after each legal move. One cell and one column too many are tried as well."""
    rules, boards = board.rules, {}
    piles = [*COLUMN_NAMES[: rules.columns + 1], *CELL_NAMES[: rules.cells + 1], HOME]
    referee = Referee(board, "cards")
    for source, target in product(piles, repeat=2):
        try:
            referee.play(Move(source, target))
        except IllegalMoveError:
            continue
        boards[str(Move(source, target))] = referee.board()
        referee = Referee(board, "cards")
    return boards


def claim_line(board):
    rules = board.rules
    cells = ["-" if card is None else card_name(card) for card in board.cells]
    lines = [
        f"lower_bound 0;ranks {rules.ranks};build {rules.build}",
        f"fill {rules.fill};cells {rules.cells};columns {rules.columns}",
        " ".join(["in_cells", *cells]),
        *(" ".join(["column", *card_names(column)]) for column in board.columns),
    ]
    return ";".join(lines) + "\n"


def assert_lean_agrees(moves_by_board):
    assert LEGAL_MOVES.exists(), "build it with `sh verify/lean/build.sh legal-moves`"
    claims = "".join(map(claim_line, moves_by_board))
    done = subprocess.run([LEGAL_MOVES], input=claims, capture_output=True, text=True, check=True)
    for (board, moves), line in zip(moves_by_board.items(), done.stdout.splitlines(), strict=True):
        is_won, *results = line.split("|")
        assert (is_won == "true") == (not board.cards_in_play()), board
        by_lean = {name: lines for name, *lines in (result.split(";") for result in results)}
        expected = {name: write_board(after).splitlines() for name, after in moves.items()}
        assert by_lean == expected, board


@pytest.mark.parametrize(
    ("game", "deal", "ranks", "columns", "cells"),
    [
        ("freecell", 1, 1, 3, 2),
        ("freecell", 2, 2, 3, 1),
        ("freecell", 6, 3, 2, 2),
        ("freecell", 4, 3, 4, 0),
        ("bakers", 5, 2, 3, 1),
        ("bakers", 6, 3, 2, 2),
        ("seahaven", 7, 2, 2, 2),
        ("eight-off", 8, 3, 1, 4),
    ],
)
def test_the_moves_are_the_verifiers_at_every_reachable_position(game, deal, ranks, columns, cells):
    waiting = [fewmoves.deal(deal, game=game, ranks=ranks, columns=columns, cells=cells)]
    moves_by_board = {}
    while waiting:
        board = waiting.pop()
        if board not in moves_by_board:
            moves_by_board[board] = moves_by_verifier(board)
            waiting += moves_by_board[board].values()
    assert len(moves_by_board) > 500
    assert_lean_agrees(moves_by_board)


@pytest.mark.parametrize("game", ["freecell", "bakers", "seahaven", "eight-off"])
def test_the_moves_are_the_verifiers_all_through_a_win_with_a_full_deck(game):
    boards = [fewmoves.deal(2, game=game)]
    for move in fewmoves.solve(boards[0], engine="search").moves:
        boards.append(boards[-1].play(move))
    assert_lean_agrees({board: moves_by_verifier(board) for board in boards})


@pytest.mark.parametrize("build", ADJUSTABLE["open"]["build"])
@pytest.mark.parametrize("fill", ADJUSTABLE["open"]["fill"])
def test_the_moves_are_the_verifiers_on_random_walks_under_any_rules(build, fill):
    generator, moves_by_board = random.Random(build + fill), {}
    for columns in (2, 3, 5, 8, 11, 18):
        sizes = {"ranks": generator.randint(2, 6), "cells": generator.randint(0, 2)}
        board = fewmoves.deal(columns, build=build, fill=fill, columns=columns, **sizes)
        for _ in range(25):
            moves_by_board[board] = moves_by_verifier(board)
            board = generator.choice([*moves_by_board[board].values()] or [board])
    assert_lean_agrees(moves_by_board)


def test_the_rules_and_the_theorem_fit_in_120_lines():
    text = (LEAN / "Rules.lean").read_text() + (LEAN / "Theorems.lean").read_text()
    assert len(text.splitlines()) <= 120


def test_the_program_that_runs_is_the_one_that_is_proved():
    """Lean has ways to compile other code than a definition's, or to skip the kernel's check."""
    escapes = r"\b(sorry|axiom|unsafe|extern|export|implemented_by|csimp|skipKernelTC)\b"
    sources = [*LEAN.glob("*.lean"), *LEAN.glob("[A-Z]*/*.lean")]
    assert len(sources) > 10
    for path in sources:
        code = re.sub(r"/-.*?-/|--[^\n]*", "", path.read_text(), flags=re.DOTALL)
        assert not re.search(escapes, code), path
