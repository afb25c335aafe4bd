"""Every rule of the verifier, in every game, gets a move that it must refuse."""

import ast
import traceback
from pathlib import Path

import pytest
from helpers import ENDGAME

import fewmoves
from fewmoves import verify
from fewmoves.cards.constraints import check_constraints
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.verify.autoplay import require_automatic_first
from fewmoves.verify.referee import IllegalMoveError, Referee
from fewmoves.verify.replay import ConstraintWatch, find_fault

FAMILY = ("freecell", "bakers", "seahaven", "eight-off")
IN_SUIT, KINGS_ONLY = FAMILY[1:], FAMILY[2:]
WORM_HOLES = ("worm-hole", "unstable-worm-hole", "strict-worm-hole")
HOLES = ("black-hole", *WORM_HOLES)

FAMILY_BOARD = """
Foundations: H-9 C-9 D-9 S-8
Freecells: 9S -
: KS QS JS TS
: KC QH JC TH
: TD KH
: TC QD KD
: JD JH QC
:
"""
HOLE_BOARD = "Foundations: 5H\n: 2C 6S\n: 9D 4D\n: 5S\n: KC\n"
SPIDER_BOARD = "Foundations: C-2 H-3\nStock: AC AH 2C 3C\n: <3C> 2C AC\n: 3H\n: 2H\n:\n"
KLONDIKE_BOARD = "Foundations: C-A D-A H-A S-A\nWaste: 2D 2C\n: <3C> 3H 2S\n: 3D\n: 3S 2H\n:\n"


def board_of(game):
    if game == "klondike":
        return fewmoves.parse_board(KLONDIKE_BOARD, game=game)
    if game in FAMILY:
        return fewmoves.parse_board(FAMILY_BOARD, game=game, cells=2, columns=6, format="columns")
    if game in HOLES:
        return fewmoves.parse_board(HOLE_BOARD, game=game, columns=4, format="columns")
    return fewmoves.parse_board(SPIDER_BOARD, game="spider", suits=2, ranks=3, columns=4)


# The games, the metric, moves of which only the last is illegal, and the reason.
REFUSALS = [
    ((*FAMILY, *HOLES, "spider"), "cards", "F1", "no card may leave a foundation"),
    ((*FAMILY, *HOLES, "spider"), "cards", "9F", "there is no column 9"),
    ((*FAMILY, *HOLES, "spider"), "cards", "19", "there is no column 9"),
    ((*FAMILY, *HOLES, "spider"), "cards", "1C", "there is no cell c"),
    ((*FAMILY, *HOLES), "cards", "S", "there is no stock"),
    (FAMILY, "cards", "B1", "cell b is empty"),
    (FAMILY, "cards", "6F", "column 6 is empty"),
    (FAMILY, "runs", "36x3", "column 3 has fewer than 3 cards"),
    (FAMILY, "cards", "1F", "TS cannot go home before 9S"),
    (FAMILY, "cards", "11", "TS is already in column 1"),
    (FAMILY, "cards", "AA", "9S is already in cell a"),
    (FAMILY, "cards", "1A", "TS cannot go to cell a: it holds 9S"),
    (FAMILY, "cards", "A5", "9S cannot go on QC: it must be one rank lower"),
    (FAMILY, "cards", "34", "KH cannot go on KD: it must be one rank lower"),
    (["freecell"], "cards", "A1", "9S cannot go on TS: they have the same colour"),
    (IN_SUIT, "cards", "A2", "9S cannot go on TH: columns build in suit"),
    (KINGS_ONLY, "cards", "56", "QC cannot fill an empty column"),
    (FAMILY, "cards", "16x2", "JS cannot take other cards along"),
    (FAMILY, "runs", "1Fx2", "the foundation takes one card at a time"),
    (FAMILY, "runs", "1Bx2", "cell b takes one card at a time"),
    (["freecell"], "runs", "16x2", "the 2 cards from JS on are not a run"),
    (IN_SUIT, "runs", "26x2", "the 2 cards from JC on are not a run"),
    (["freecell"], "runs", "26x3", "can move only 2"),
    (IN_SUIT, "runs", "16x3", "can move only 2"),
    (KINGS_ONLY, "runs", "16x2", "JS cannot fill an empty column"),
    (KINGS_ONLY, "runs", "13x3", "can move only 2"),
    (HOLES, "cards", "3F", "5S cannot go on 5H: it must be one rank above or below"),
    (HOLES, "cards", "1F 2F", "4D cannot go on 6S"),
    (HOLES, "cards", "1F 3F 3F", "column 3 is empty"),
    (HOLES, "runs", "1Fx2", "the foundation takes one card at a time"),
    (HOLES, "cards", "31", "5S cannot go on 6S: no card may move to another pile"),
    (["black-hole"], "cards", "1A", "there is no cell a"),
    (WORM_HOLES, "cards", "1A A3", "6S cannot go on 5S: no card may move to another pile"),
    (WORM_HOLES, "cards", "1A 2A", "4D cannot go to cell a: it holds 6S"),
    (["unstable-worm-hole"], "cards", "1A AF 2A", "4D cannot go to cell a: it has been used up"),
    (["strict-worm-hole"], "cards", "1A AF", "6S cannot leave the cell until the piles are empty"),
    (["spider"], "cards", "S", "the stock cannot be dealt while column 4 is empty"),
    (["spider"], "cards", "41", "column 4 is empty"),
    (["spider"], "cards", "2F", "column 2 has fewer than 3 cards"),
    (["spider"], "cards", "1F", "the 3 cards from 3C on are not a face-up run of one suit"),
    (["spider"], "cards", "14x3", "the 3 cards from 3C on are not a face-up run of one suit"),
    (["spider"], "cards", "13 34x2", "the 2 cards from 2H on are not a face-up run of one suit"),
    (["spider"], "cards", "14 S 24x2", "the 2 cards from 3H on are not a face-up run of one suit"),
    (["spider"], "cards", "22", "3H is already in column 2"),
    (["spider"], "cards", "12", "AC cannot go on 3H: it must be one rank lower"),
    (["spider"], "cards", "14 S S", "the stock is empty"),
    ((*FAMILY, *HOLES, "spider"), "cards", "W1", "there is no waste"),
    (["klondike"], "cards", "F1", "a card that comes back must name its foundation"),
    (["klondike"], "cards", "FS1", "AS cannot go on 2S: they have the same colour"),
    (["klondike"], "cards", "W2x2", "the waste gives one card at a time"),
    (["klondike"], "cards", "W4", "2C cannot fill an empty column"),
    (["klondike"], "cards", "14x3", "3C lies face down"),
    (["klondike"], "cards", "WF WF W2", "the waste is empty"),
    (["klondike"], "cards", "WF WF S", "the stock and the waste are empty"),
    (["klondike"], "cards", "WF WF 1F 3F 1F 1F 2F 3F FH1", "the game is won"),
]
CASES = [(game, *case) for games, *case in REFUSALS for game in games]
CONSTRAINED = [
    (fewmoves.Constraints(never_in_cell=["TS"]), "1B", "TS may never enter a cell"),
    (fewmoves.Constraints(max_cell_moves=1), "AF 1A 2B", "TH passes the cap of 1 moves"),
    (fewmoves.Constraints(home_before=[("TS", "TH")]), "AF 2F", "TS must go home before TH"),
]


def refusal(game, metric, moves, constraints=None):
    """The error at the last move."""
    board = board_of(game)
    referee, watch = (
        Referee(board, metric),
        ConstraintWatch(check_constraints(constraints, board)),
    )
    *legal, last = parse_moves(moves.split())
    for move in legal:
        watch.note(move, referee.play(move))
    before = referee.board()
    with pytest.raises(IllegalMoveError) as caught:
        watch.note(last, referee.play(last))
    assert constraints or referee.board() == before
    return caught.value


@pytest.mark.parametrize(("game", "metric", "moves", "reason"), CASES)
def test_a_broken_rule_is_named(game, metric, moves, reason):
    assert reason in str(refusal(game, metric, moves))
    fault = find_fault(Problem(board_of(game), metric), parse_moves(moves.split()))
    assert fault.move == len(moves.split())


@pytest.mark.parametrize("game", FAMILY)
@pytest.mark.parametrize(("constraints", "moves", "reason"), CONSTRAINED)
def test_a_broken_side_constraint_is_named(game, constraints, moves, reason):
    verdict = fewmoves.verify_solution(board_of(game), moves.split(), constraints=constraints)
    assert (verdict.outcome, verdict.failed_move) == ("illegal", len(moves.split()))
    assert reason in verdict.reason


@pytest.mark.parametrize("game", [*FAMILY, *HOLES, "spider"])
def test_legal_moves_that_leave_cards_do_not_win(game):
    assert "still in play" in find_fault(Problem(board_of(game)), []).reason


def test_no_rule_lacks_a_case():
    errors = [refusal(*case[:3]) for case in CASES]
    errors += [refusal("freecell", "cards", moves, limits) for limits, moves, _ in CONSTRAINED]
    with pytest.raises(IllegalMoveError) as out_of_turn:
        require_automatic_first(
            Referee(fewmoves.parse_board(ENDGAME.replace("QS KS", "KS QS"))),
            "greedy",
            Move("1", "A"),
        )
    # Our own notation cannot spell this move.
    with pytest.raises(IllegalMoveError, match="AC is home already") as home_twice:
        Referee(board_of("klondike")).play(Move("FC", "F"))
    errors += [out_of_turn.value, home_twice.value]
    frames = [traceback.extract_tb(error.__traceback__)[-1] for error in errors]
    rules = {
        (path.resolve(), node.lineno)
        for path in Path(verify.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Raise) and "IllegalMoveError" in ast.unparse(node)
    }
    assert rules == {(Path(frame.filename).resolve(), frame.lineno) for frame in frames}
