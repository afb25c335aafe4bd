"""Klondike's formula against breadth-first search, and the refusals of what takes no Klondike."""

import json
import random
import zipfile
from dataclasses import replace
from functools import cache

import pytest
from helpers import STORED, by_solver, each_seed, run
from oracle import optimum, small_klondike
from test_open_rules import assert_exact_without, solver_output

import fewmoves
from fewmoves.cards.card import card_named
from fewmoves.cards.problem import Problem


def position(columns, waste, stock, face_down, **rules):
    """A board with these cards in play. The others are home."""
    board = fewmoves.deal(1, game="klondike", columns=len(columns), **rules)
    suits = [card % 4 for pile in (*columns, waste, stock) for card in pile]
    return replace(
        board,
        columns=tuple(map(tuple, columns)),
        waste=tuple(waste),
        stock=tuple(stock),
        face_down=tuple(face_down),
        foundations=tuple(board.rules.ranks - suits.count(suit) for suit in range(4)),
        name="",
    )


def written(columns, waste="", stock="", **rules):
    """Only the last card of each column is face up."""
    *piles, waste, stock = (
        [*map(card_named, pile.split())] for pile in (*columns.split("/"), waste, stock)
    )
    return position(piles, waste, stock, [max(len(pile) - 1, 0) for pile in piles], **rules)


@cache
def endgame(seed):
    """Cards are home, in the waste and in runs, as they seldom are after a few random moves."""
    generator = random.Random(seed)
    options = {"ranks": generator.randint(3, 4), "draw": seed % 3 + 1, "take_back": seed % 4 > 0}
    rules = fewmoves.deal(1, game="klondike", columns=2, **options).rules
    while True:
        heights = [generator.randint(0, rules.ranks) for _ in range(4)]
        cards = [4 * rank + s for s in range(4) for rank in range(heights[s], rules.ranks)]
        if not 8 <= len(cards) <= 11:
            continue
        generator.shuffle(cards)
        waste, stock = ([cards.pop() for _ in range(generator.randint(0, 4))] for _ in range(2))
        columns = [[] for _ in range(generator.randint(2, 3))]
        for card in cards:
            generator.choice(columns).append(card)
        face_down = [max(len(column) - 1, 0) for column in columns]
        for index, column in enumerate(columns):
            while face_down[index] and rules.builds_on(*column[face_down[index] :: -1][:2]):
                if generator.random() < 0.3:
                    break
                face_down[index] -= 1
        board = position(columns, waste, stock, face_down, **options)
        if (optimum(board) or 0) >= board.count_in_play() + 4:
            return board


# 2H needs 3S, which is home already.
COMES_BACK = written("4S 4H 3H 3D 2D AD AH 2H / 4D", ranks=4)
# 3S must first go home, to let the clubs uncover 4D.
GOES_HOME_TWICE = written("4S 4C 3C 4H 3H 3D 2D AD AH 2H AC 3S / 4D 2C", ranks=4)
# The stock yields its hearts only a few at a time.
MANY_PASSES = written("8H", stock="6H 4H 5H 2H 7H AH 3H", ranks=8, draw=2, take_back=False)


@each_seed(18)
@pytest.mark.parametrize("board_of", [small_klondike, endgame])
def test_the_formula_has_a_shortest_plan_and_none_shorter(board_of, seed):
    assert_exact_without(Problem(board_of(seed)), ())


@each_seed(12)
@pytest.mark.parametrize("engine", ["sat", "cpsat"])
def test_the_engines_find_the_optimum_of_an_endgame(engine, seed):
    bounds = by_solver(engine, endgame(seed), jobs=1 + seed % 2)
    assert (bounds.status, bounds.upper) == ("optimal", optimum(endgame(seed)))


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
@pytest.mark.parametrize("board", [COMES_BACK, GOES_HOME_TWICE])
def test_a_card_comes_back_only_if_the_rules_allow_it(board, engine):
    bounds = by_solver(engine, board)
    assert (bounds.status, bounds.upper) == ("optimal", optimum(board))
    assert "FS2" in map(str, bounds.plan)
    strict = replace(board, rules=replace(board.rules, take_back=False))
    assert optimum(strict) is None
    assert by_solver(engine, strict, horizon=optimum(board) + 3).plan is None


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
def test_a_plan_may_pass_through_the_stock_several_times(engine):
    bounds = by_solver(engine, MANY_PASSES)
    assert (bounds.status, bounds.upper) == ("optimal", optimum(MANY_PASSES))
    board, turns = MANY_PASSES, 0
    for move in map(str, bounds.plan):
        turns += move == "S" and not board.stock
        board = board.play(move)
    assert turns >= 2


@pytest.mark.parametrize("kind", ["dimacs", "wcnf", "wcnf-2022", "cpsat"])
@pytest.mark.parametrize("board", [GOES_HOME_TWICE, MANY_PASSES, written("/", ranks=2)])
def test_each_export_decodes_to_a_shortest_plan(board, kind):
    horizon = optimum(board) + 2 * (kind != "dimacs")
    answer = solver_output("".join(fewmoves.encode_formula(board, horizon, format=kind)), kind)
    decoded = fewmoves.decode_model(board, horizon, answer)
    assert (decoded.valid, len(decoded.moves)) == (True, optimum(board))


def test_an_export_names_the_rules_that_its_board_does_not_show():
    header = next(fewmoves.encode_formula(MANY_PASSES, 9))
    assert header.startswith("c fewmoves, klondike, draw 2, ")
    assert "back" in header


@each_seed(3)
def test_a_drat_proof_of_the_optimum_checks(seed, tmp_path):
    board = endgame(seed + 1)
    fewmoves.solve(board, engine="sat", certificate=tmp_path / "proof", jobs=1)
    check = fewmoves.check_certificate(tmp_path / "proof")
    assert (check.valid, check.status, check.lower_bound) == (True, "optimal", optimum(board))
    assert (check.kind, check.position) == ("drat", board)


@pytest.mark.parametrize("version", [1, 3])
def test_the_older_drat_formats_have_no_klondike(version, tmp_path):
    with zipfile.ZipFile(STORED / "klondike-7.cert") as new:
        files = {name: new.read(name) for name in new.namelist()}
    claim = json.loads(files["certificate.json"]) | {"proof_format": version}
    with zipfile.ZipFile(tmp_path / "old", "w") as old:
        for name, content in (files | {"certificate.json": json.dumps(claim)}).items():
            old.writestr(name, content)
    check = fewmoves.check_certificate(tmp_path / "old")
    assert (check.valid, f"format {version} has no formula" in check.reason) == (False, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: fewmoves.build_model(b, 20), "the plain model does not take klondike"),
        (
            lambda b: fewmoves.encode_formula(b, 20, plain=True),
            "plain model does not take klondike",
        ),
        (lambda b: fewmoves.solve(b, require=lambda m: []), "plain model does not take klondike"),
        (lambda b: fewmoves.decide(b, require=lambda m: []), "plain model does not take klondike"),
        (fewmoves.distances, "the table of distances does not take klondike"),
        (lambda b: fewmoves.decide(b, fewest_cells=True), "klondike has a fixed number of cells"),
        (lambda b: fewmoves.format_board(b, "pddl"), "PDDL does not take klondike"),
        (lambda b: fewmoves.format_board(b, "pddl-domain"), "PDDL does not take klondike"),
        (
            lambda b: fewmoves.encode_formula(b, 20, without="lazy_digs"),
            "no reduction is named .lazy_digs. here; the formula has none",
        ),
        (
            lambda b: fewmoves.solve(b, engine="sat", without="step_order"),
            "no reduction is named .step_order. here",
        ),
    ],
)
def test_what_takes_only_the_open_games_says_so(call, message):
    """The board has no stock left, so it is the likeliest to pass for an open game."""
    with pytest.raises(fewmoves.InputError, match=message):
        call(written("2H AH / 2S AS", ranks=2))


def test_the_lattice_bound_is_not_explained():
    assert fewmoves.explain_bound(COMES_BACK) is None


@pytest.mark.parametrize("words", [["encode", "--horizon", 99], ["solve", "--engine", "cpsat"]])
def test_a_whole_deal_is_refused(words):
    done = run(words[0], 1, "--game", "klondike", *words[1:])
    assert (done.returncode, "boards of over 40 cards in klondike" in done.stderr) == (2, True)
