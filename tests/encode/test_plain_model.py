"""The plain model against breadth-first search over real positions."""

import random
from collections import Counter
from itertools import islice, product

import pytest
from clause_oracle import children, facts
from helpers import ENDGAME, each_seed, racing_clock, run, run_json
from oracle import optimum, random_constraints, small_freecell
from pysat.formula import CNF
from pysat.solvers import Cadical195

import fewmoves
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.position import board_after

FAMILY = ["freecell", "freecell", "bakers", "seahaven"]
EXAMPLE = fewmoves.deal(3, ranks=5, columns=5, cells=2)


def tiny(seed):
    game = FAMILY[seed % 4]
    cells = 2 if game == "seahaven" else 1 + seed % 2
    return fewmoves.deal(seed + 1, game=game, ranks=2, columns=2 + seed % 3, cells=cells)


def count_plans(board, horizon):
    """The number of plans of each length."""
    boards, cache, lengths = {facts(board): board}, {}, Counter()
    layer = Counter([facts(board)])
    for length in range(horizon + 1):
        following = Counter()
        for position, count in layer.items():
            if not boards[position].cards_in_play():
                lengths[length] += count
            elif len(boards[position].cards_in_play()) <= horizon - length:
                for (_, after), child in children(boards[position], cache).items():
                    boards.setdefault(after, child)
                    following[after] += count
        layer = following
    return lengths


def tiny_by_rank(seed):
    """Nine cards of three ranks, so that a run can move to a card."""
    options = {"fill": ("none", "kings", "any")[seed % 3], "cells": seed // 2 % 2}
    options["run_moves"] = "limited" if seed % 4 == 3 else "unlimited"
    deals = (
        fewmoves.deal(100 * seed + n, ranks=3, columns=3, build="rank", aces_home=3, **options)
        for n in range(1, 100)
    )
    return next(board for board in deals if (optimum(board) or 0) > 9 + options["cells"])


@each_seed(16)
@pytest.mark.parametrize("draw", [tiny, tiny_by_rank])
def test_there_are_as_many_models_as_plans(draw, seed):
    board = draw(seed)
    horizon = (optimum(board) or 10) + seed % 2
    lengths = count_plans(board, horizon)
    if lengths.total() > 3000:
        horizon -= 1
        del lengths[horizon + 1]
    model = fewmoves.build_model(board, horizon)
    with Cadical195(model.clauses) as solver:
        models = list(solver.enum_models())
    assert len(models) == lengths.total()
    assert len({model.decode(literals) for literals in models[:50]}) == len(models[:50])


@each_seed(6)
@pytest.mark.parametrize("draw", [tiny, tiny_by_rank])
def test_the_counts_are_those_of_the_position_in_every_model(draw, seed):
    board = draw(seed)
    model = fewmoves.build_model(board, (optimum(board) or 10) + 1)
    with Cadical195(model.clauses) as solver:
        models = list(islice(solver.enum_models(), 20))
    for literals in models:
        moves, true = parse_moves(model.decode(literals)), set(literals)
        for t, k in product(range(model.horizon + 1), range(6)):
            now = board_after(board, moves[:t])
            assert (model.cells_in_use(k, t) in true) == (len(now.cards_in_cells()) >= k)
            assert (model.empty_columns(k, t) in true) == (now.columns.count(()) >= k)
    assert models or optimum(board) is None


@each_seed(16)
def test_side_constraints_and_other_positions(seed):
    board = small_freecell(seed, FAMILY[seed % 4])
    constraints = Constraints(**random_constraints(board, "all", seed).to_dict())
    length = fewmoves.solve(board, constraints=constraints).upper_bound
    horizons = [length - 1, length] if length else [len(board.cards_in_play()) + 3]
    for horizon in horizons:
        with Cadical195(fewmoves.build_model(board, horizon, constraints=constraints).clauses) as s:
            assert s.solve() == (horizon == length)


def test_the_users_own_variables_are_solved_for():
    def some_ace_waits(model):
        chosen = {ace: model.new_variable() for ace in ("AC", "AH")}
        waits = [[-chosen[ace], -model.home(ace, model.horizon - 6)] for ace in chosen]
        return [list(chosen.values()), *waits]

    result = fewmoves.solve(EXAMPLE, require=some_ace_waits)
    position = fewmoves.verify_solution(EXAMPLE, result.moves[:-6]).position
    assert (result.status, 0 in position.foundations[::2]) == ("optimal", True)
    assert fewmoves.solve(EXAMPLE, require=lambda m: [[m.new_variable()]]).proved_by != "sat"


def test_clauses_that_allow_no_plan_end_at_the_default_limit():
    with racing_clock(1):
        result = fewmoves.solve(EXAMPLE, require=lambda model: [[]])
    assert (result.status, result.stop_reason) == ("unknown", "time_limit")
    assert result.lower_bound >= fewmoves.solve(EXAMPLE).upper_bound


@pytest.mark.parametrize(
    ("require", "message"),
    [
        (lambda model: None, "must return a list"),
        (lambda model: [model.home("AC", 1)], "a clause is a list"),
        (lambda model: [[0]], "holds 0"),
        (lambda model: [[10**6]], "no method"),
        (lambda model: [[7]], "no method"),
        (lambda model: [["AC"]], "a literal is an integer"),
        (lambda model: [[not model.home("AC", 1)]], "a literal is an integer"),
        (lambda model: [[model.home("KS", 1)]], "the deck has no 'KS'"),
        (lambda model: [[model.home("XX", 1)]], "not the name of a card"),
        (lambda model: [[model.home("AC", -1)]], "the time must be"),
        (lambda model: [[model.home("AC", model.horizon + 1)]], "the time must be"),
        (lambda model: [[model.cells_in_use(-1, 1)]], "a count must be"),
        (lambda model: [[model.empty_columns("1", 1)]], "a count must be"),
        ([[1]], "must be a function"),
    ],
)
def test_a_clause_that_makes_no_sense_is_refused(require, message):
    with pytest.raises(fewmoves.InputError, match=message):
        fewmoves.solve(EXAMPLE, require=require)


@pytest.mark.parametrize(
    "options",
    [
        {"audit": True},
        {"metric": "runs"},
        {"certificate": "c"},
    ],
)
def test_what_cannot_honour_the_clauses_is_refused(options):
    with pytest.raises(fewmoves.InputError):
        fewmoves.solve(EXAMPLE, require=lambda model: [], **options)


def test_a_fact_that_cannot_hold_is_false():
    model = fewmoves.build_model(fewmoves.parse_board(ENDGAME), 3)
    never = [model.on("KS", "QS", 2), model.on("QS", "AC", 1), model.moves("KS", 0)]
    with Cadical195(model.clauses) as solver:
        assert solver.solve([model.home("AC", 0), model.on("KS", "QS", 0), model.moves("KS", 1)])
        assert not any(solver.solve([literal]) for literal in never)


def test_the_plain_export_names_its_variables_and_the_fast_one_none():
    options = ["-", "--horizon", 3]
    assert " = " not in run("encode", *options, stdin=ENDGAME).stdout
    text = run("encode", *options, "--plain", stdin=ENDGAME).stdout
    model = fewmoves.build_model(board := fewmoves.parse_board(ENDGAME), 3)
    assert f"c {model.in_cell('KS', 1)} = in_cell(KS, 1)\n" in text
    with Cadical195(CNF(from_string=text)) as solver:
        assert solver.solve([model.in_cell("KS", 1)])
        answer = " ".join(map(str, solver.get_model()))
    assert fewmoves.decode_model(board, 3, answer, plain=True).moves == ("1A", "1F", "AF")
    with pytest.raises(fewmoves.InputError):
        fewmoves.decode_model(board, 3, answer)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("horizon", [2, 5])
def test_an_answer_of_cp_sat_is_decoded(tmp_path, plain, horizon):
    from ortools.sat.python import cp_model

    (tmp_path / "board").write_text(ENDGAME)
    options = ["--horizon", horizon, *(["--plain"] if plain else [])]
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format(
        run("encode", tmp_path / "board", "--format", "cpsat", *options).stdout
    )
    solver.solve(model)
    record, _ = run_json(
        "decode", tmp_path / "board", "-", *options, stdin=str(solver.response_proto)
    )
    assert (len(record["moves"]), record["unsatisfiable"]) == (
        (0, True) if horizon < 3 else (3, False)
    )


@each_seed(8)
def test_distances_match_breadth_first_search(seed):
    board, cache = tiny(seed) if seed % 2 else small_freecell(3 * seed), {}
    table = fewmoves.distances(board)
    assert table[board] == fewmoves.solve(board).upper_bound
    for position, distance in random.Random(seed).sample(list(table.items()), min(len(table), 200)):
        after = [table[child] for child in children(position, cache).values()]
        best = min((moves + 1 for moves in after if moves is not None), default=None)
        assert distance == table[position] == (best if position.cards_in_play() else 0)
    if seed % 2:
        reached, waiting = {facts(board)}, [board]
        while waiting:
            new = {
                key: b
                for (_, key), b in children(waiting.pop(), cache).items()
                if key not in reached
            }
            reached |= new.keys()
            waiting += new.values()
        assert sorted(map(sorted, reached)) == sorted(sorted(facts(position)) for position in table)


def test_distances_refuse_what_does_not_fit_and_what_is_not_reachable():
    with pytest.raises(fewmoves.InputError, match="do not fit"):
        fewmoves.distances(1, memory_limit_mb=60)
    table = fewmoves.distances(tiny(0))
    assert [tiny(12) in table, fewmoves.deal(1) in table, 1 in table] == [False] * 3
