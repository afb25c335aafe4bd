"""Formulas for outside solvers, and their models read back."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.encode.dimacs import clause_lines, dimacs_lines, legend
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.formula import FALSE, Formula
from fewmoves.encode.games import steps_of
from fewmoves.options import FormulaFormat


def _encoding(problem: Problem, without: frozenset[str]) -> Encoding:
    return Encoding(problem, partial(steps_of, without=without))


def _whole_game(problem: Problem, horizon: int, without: frozenset[str]) -> Encoding:
    """Writes every step, before any count, so that their variables are the same in every export."""
    encoding = _encoding(problem, without)
    steps = encoding.game.steps_for(horizon)
    encoding.write_steps(steps)
    encoding.formula.add(encoding.game.won[steps] if steps >= 0 else FALSE)
    return encoding


def decision_formula(problem: Problem, horizon: int, without: frozenset[str]) -> Encoding:
    """Returns the formula that is satisfiable exactly if a plan has at most `horizon` moves."""
    encoding = _whole_game(problem, horizon, without)
    _copy_groups(problem, encoding, without)
    for literal in encoding.within(horizon):
        encoding.formula.add(literal)
    return encoding


def export_lines(
    problem: Problem, horizon: int, kind: FormulaFormat, without: frozenset[str]
) -> Iterator[str]:
    """Yields the fast formula. It keeps only plans in a normal form, so it names no variable."""
    if kind == "cpsat":
        from fewmoves.encode.cp_model import shortest_plan_model

        yield str(shortest_plan_model(problem, horizon, without).proto)
    elif kind == "dimacs":
        yield from dimacs_lines(
            decision_formula(problem, horizon, without).formula, with_names=False
        )
    else:
        encoding = _whole_game(problem, horizon, without)
        costs = list(chain(encoding.costs, *encoding.step_costs))
        for literal in encoding.within(horizon):
            encoding.formula.add(literal)
        yield from _wcnf_lines(encoding.formula, costs, encoding.game.least_moves, kind)


def length_at_no_cost(problem: Problem) -> int:
    """Returns what must be added to the cost of the fast MaxSAT formula, to get a plan's length."""
    return Encoding(problem).game.least_moves


def plain_export_lines(formula: Formula, won: list[int], kind: FormulaFormat) -> Iterator[str]:
    """Yields the plain model. `won` has its literal for each time."""
    unfinished = [-literal for literal in won]
    if kind == "cpsat":
        from fewmoves.encode.cp_model import ClauseModel

        clauses = ClauseModel(formula)
        clauses.updated().minimize(clauses.sum_of(unfinished))
        yield str(clauses.updated().proto)
    elif kind == "dimacs":
        yield from dimacs_lines(formula)
    else:
        yield from legend(formula)
        yield from _wcnf_lines(formula, unfinished, 0, kind)


def _wcnf_lines(formula: Formula, costs: list[int], offset: int, kind: str) -> Iterator[str]:
    yield f"c A plan's length is its cost plus {offset}.\n"
    hard = "h" if kind == "wcnf-2022" else len(costs) + 1
    if kind == "wcnf":
        yield f"p wcnf {formula.variables} {len(formula.clauses) + len(costs)} {hard}\n"
    yield from clause_lines(f"{hard} ", formula.clauses)
    yield from clause_lines("1 ", ([-cost] for cost in costs))


def _copy_groups(problem: Problem, encoding: Encoding, without: frozenset[str]) -> None:
    """Groups the costs as the sat engine would. It needs only step 0, so it is quick."""
    from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores

    opening = _encoding(problem, without)
    regroup_by_cores(opening, SatSolver(opening.formula))
    replica = _encoding(problem, without)
    twins = {cost: cost for cost in replica.costs}
    for group in opening.recipe(None).groups:
        counts = replica.regroup(group), encoding.regroup([twins[cost] for cost in group])
        twins.update(zip(*counts, strict=True))


def decode_model(
    problem: Problem,
    horizon: int,
    without: frozenset[str],
    true_literals: set[int],
    *,
    is_cp_sat: bool,
) -> list[Move]:
    """Returns the plan in a model of the formula that `export_lines` writes."""
    formula: Formula
    if is_cp_sat:
        from fewmoves.encode.cp_model import steps_with_capacities

        formula, game, _ = steps_with_capacities(problem, horizon, without)
    else:
        encoding = _whole_game(problem, horizon, without)
        formula, game = encoding.formula, encoding.game
    if any(true_literals.isdisjoint(clause) for clause in formula.clauses):
        raise InputError("the model does not satisfy the formula of this board and horizon")
    return game.moves(true_literals.__contains__)
