"""The formulas against breadth-first search, for every way to build, to fill and to move runs."""

import json
import random
import zipfile
from dataclasses import replace
from functools import cache, partial
from itertools import product

import pytest
from helpers import by_solver, each_seed
from oracle import CONSTRAINT_KINDS, optimum, random_constraints
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Cadical195

import fewmoves
from fewmoves.cards.card import card_named
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.games import families_of, steps_of
from fewmoves.encode.games.plain import ExactFormula, PlainSteps
from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores
from fewmoves.verify.replay import find_fault

FAMILIES = families_of(Problem(fewmoves.deal(1)))
RULES = [
    {"build": build, "fill": fill, "run_moves": run_moves}
    for build, fill, run_moves in product(
        *(ADJUSTABLE["open"][name] for name in ("build", "fill", "run_moves"))
    )
]


def endgame(columns, held=(), **options):
    """A board with these cards in its columns and cells. The others are home."""
    board = fewmoves.deal(1, columns=len(columns), **options)
    suits = [card % 4 for pile in (*columns, held) for card in pile]
    return replace(
        board,
        columns=tuple(map(tuple, columns)),
        cells=(*held, *[None] * (board.rules.cells - len(held))),
        foundations=tuple(board.rules.ranks - suits.count(suit) for suit in range(4)),
        name="",
    )


@cache
def cramped(seed):
    """A small board that needs at least three detours. Each choice of rules has its turn."""
    generator, options = random.Random(seed), RULES[7 * seed % len(RULES)]
    rules = fewmoves.deal(1, **options).rules
    while True:
        ranks, columns = generator.randint(4, 6), [[] for _ in range(generator.randint(2, 4))]
        cards = [4 * rank + s for s in range(4) for rank in range(generator.randint(0, 5), ranks)]
        if not 7 <= len(cards) <= 11:
            continue
        generator.shuffle(cards)
        while cards:
            # Chance alone would seldom deal a run.
            column = generator.choice(columns)
            fitting = [card for card in cards if column and rules.builds_on(card, column[-1])]
            column.append((fitting if fitting and generator.random() < 0.4 else cards)[0])
            cards.remove(column[-1])
        board = endgame(columns, ranks=ranks, cells=generator.randint(0, 2), **options)
        if (optimum(board) or 0) >= len(board.cards_in_play()) + 3:
            return board


def assert_exact(problem, encoding):
    """The formula has a shortest plan as a model, and refutes the horizon below it."""
    length = optimum(problem.board, "cards", problem.constraints)
    horizon = length or problem.fixed_moves + 5
    solver = SatSolver(encoding.formula)
    regroup_by_cores(encoding, solver)
    encoding.extend(encoding.game.steps_for(horizon))
    assert solver.solve(encoding.within(horizon)) == (length is not None)
    if length:
        plan = encoding.game.moves(solver.true_literals().__contains__)
        assert (find_fault(problem, plan), len(plan)) == (None, length)
        assert not solver.solve(encoding.within(length - 1))


def assert_exact_without(problem, families):
    assert_exact(problem, Encoding(problem, partial(steps_of, without=frozenset(families))))


def assert_every_formula_exact(problem):
    for without in [(), FAMILIES, *zip(FAMILIES)]:
        assert_exact_without(problem, without)
    assert_exact(problem, Encoding(problem, PlainSteps, ExactFormula()))


@each_seed(2 * len(RULES))
def test_the_optimum_survives_each_family_on_and_off(seed):
    assert_every_formula_exact(Problem(cramped(seed)))


@each_seed(2 * len(RULES))
def test_any_choice_of_families_keeps_the_optimum_under_side_constraints(seed):
    board, generator = cramped(seed), random.Random(seed)
    for kind in CONSTRAINT_KINDS:
        problem = Problem(board, "cards", random_constraints(board, kind, seed))
        assert_exact_without(problem, [name for name in FAMILIES if generator.random() < 0.3])
    assert_exact(problem, Encoding(problem, PlainSteps, ExactFormula()))


def with_runs(ranks, cells, build, text, fill="none"):
    """Columns between slashes, buried card first, and then the cards in the cells."""
    *columns, held = ([*map(card_named, pile.split())] for pile in text.split("/"))
    return endgame(
        columns, held, ranks=ranks, cells=cells, build=build, fill=fill, run_moves="unlimited"
    )


# Each has no shortest plan that passes some clause as it is written for single cards.
RUNS = {
    "a due card heads a run": with_runs(6, 1, "rank", "/ 6C 5C AC 5S 4C 3C 2C / 6S", "kings"),
    "an uncovered card is carried": with_runs(
        7, 2, "colour", "3D 5S / 7D 6D 4D 3S 4S / 7S AS 2S 5D / 6S"
    ),
    "a run is dug after its move": with_runs(5, 3, "rank", "AC 5D 5H 5C / 3H 4H 2C 4C 3C /"),
    "a settled card is carried": with_runs(6, 1, "rank", "2H / 6C 4C 3H / 6S AH 5C 6H 5H / 4H"),
    "a dealt run leaves a lower card": with_runs(4, 2, "rank", "2C AD 3D 2D 4S 3C / 4D / AC 4C"),
}


@pytest.mark.parametrize("name", RUNS)
def test_the_cuts_of_single_cards_spare_runs(name):
    assert optimum(RUNS[name])
    assert_every_formula_exact(Problem(RUNS[name]))


@pytest.mark.parametrize("name", RUNS)
def test_every_model_with_moves_to_spare_is_a_legal_plan(name):
    """Without the normal form, nothing but the rules keeps a run together."""
    problem = Problem(RUNS[name])
    horizon, generator = optimum(problem.board) + 3, random.Random(name)
    encoding = Encoding(problem, partial(steps_of, without=frozenset(FAMILIES)))
    encoding.extend(encoding.game.steps_for(horizon))
    solver, variables = SatSolver(encoding.formula), encoding.formula.names
    choices = [v for v, fact in variables.items() if fact.endswith(("is dug", "is carried"))]
    for _ in range(300):
        if solver.solve([*encoding.within(horizon), *generator.sample(choices, 2)]):
            plan = encoding.game.moves(solver.true_literals().__contains__)
            assert (find_fault(problem, plan), len(plan) <= horizon) == (None, True)


@each_seed(len(RULES))
@pytest.mark.parametrize("engine", ["sat", "cpsat"])
def test_the_engines_find_the_optimum(engine, seed):
    bounds = by_solver(engine, cramped(seed), jobs=1 + seed % 2)
    assert (bounds.status, bounds.upper) == ("optimal", optimum(cramped(seed)))


def solver_output(text, kind):
    if kind == "cpsat":
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        model.proto.parse_text_format(text)
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        solver.parameters.cp_model_presolve = False
        solver.solve(model)
        return str(solver.response_proto)
    if kind == "dimacs":
        with Cadical195(CNF(from_string=text)) as solver:
            return " ".join(map(str, solver.solve() and solver.get_model()))
    with RC2(WCNF(from_string=text)) as solver:
        return " ".join(map(str, solver.compute()))


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("kind", ["dimacs", "wcnf", "wcnf-2022", "cpsat"])
def test_each_export_moves_a_run_among_many_columns(kind, plain):
    board = with_runs(4, 0, "rank", "AH 3H 2H / 4H / 4S" + " /" * 16)
    horizon = optimum(board) + (kind != "dimacs")
    lines = fewmoves.encode_formula(board, horizon, format=kind, plain=plain, metric="runs")
    answer = solver_output("".join(lines), kind)
    moves = fewmoves.decode_model(board, horizon, answer, plain=plain).moves
    assert len(moves) == optimum(board)
    assert moves[0] in ("1-2x2", "1-3x2")


@each_seed(6)
def test_a_drat_proof_of_the_optimum_checks(seed, tmp_path):
    board, rule = cramped(5 * seed + 1), ("none", "horne", "raymond")[seed % 3]
    fewmoves.solve(board, engine="sat", autoplay=rule, certificate=tmp_path / "proof", jobs=1)
    check = fewmoves.check_certificate(tmp_path / "proof")
    assert (check.valid, check.status, check.lower_bound) == (True, "optimal", optimum(board))


@pytest.mark.parametrize("rule", [{"build": "rank"}, {"fill": "none"}, {"run_moves": "unlimited"}])
def test_format_1_is_refused_for_rules_that_its_formula_never_had(rule, tmp_path):
    path, board = tmp_path / "proof", fewmoves.deal(1, ranks=3, columns=4, **rule)
    fewmoves.solve(board, engine="sat", certificate=path, jobs=1)
    with zipfile.ZipFile(path) as new, zipfile.ZipFile(tmp_path / "old", "w") as old:
        claim = json.loads(new.read("certificate.json")) | {"version": 1}
        old.writestr("certificate.json", json.dumps(claim))
        old.writestr("proof.drat", new.read("proof.drat"))
    check = fewmoves.check_certificate(tmp_path / "old")
    assert (check.valid, "format 1 has no formula" in check.reason) == (False, True)


def test_required_clauses_name_a_run_by_its_head():
    board = with_runs(4, 2, "rank", "AH 3H 2H / 4H / 4S /")

    def three_stays_out_of_columns(model):
        return [
            [-model.moves("3H", t), model.in_cell("3H", t), model.home("3H", t)]
            for t in range(model.horizon + 1)
        ]

    assert fewmoves.solve(board, metric="runs", require=lambda model: []).upper_bound == 6
    result = fewmoves.solve(board, require=three_stays_out_of_columns)
    assert (result.status, result.upper_bound, result.proved_by) == ("optimal", 7, "search")


def test_a_run_that_needs_room_is_refused():
    with pytest.raises(fewmoves.InputError, match="does not take the runs metric"):
        fewmoves.encode_formula(fewmoves.deal(1, game="citadel"), 60, metric="runs")
