"""Formulas for outside solvers, and their models read back."""

from collections.abc import Iterable, Iterator
from itertools import chain

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.choices import FormulaFormat
from fewmoves.encode.dimacs import clause_lines, dimacs_lines, legend
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.formula import FALSE


def _whole_game(problem: Problem, horizon: int) -> Encoding:
    """Writes every step, before any count, so that their variables are the same in every export."""
    encoding = Encoding(problem)
    steps = encoding.game.steps_for(horizon)
    encoding.write_steps(steps)
    encoding.formula.add(encoding.game.won[steps] if steps >= 0 else FALSE)
    return encoding


def export_lines(
    problem: Problem, horizon: int, kind: FormulaFormat, comments: Iterable[str]
) -> Iterator[str]:
    mark = "#" if kind == "cpsat" else "c"
    yield from (f"{mark} {comment}\n" for comment in comments)
    if kind == "cpsat":
        from fewmoves.encode.cp_model import shortest_plan_model

        yield str(shortest_plan_model(problem, horizon).proto)
        return
    encoding = _whole_game(problem, horizon)
    formula = encoding.formula
    soft = [[-cost] for cost in chain(encoding.costs, *encoding.step_costs)]
    if kind == "dimacs":
        _copy_groups(problem, encoding)
    for literal in encoding.within(horizon):
        formula.add(literal)
    if kind == "dimacs":
        yield from dimacs_lines(formula)
        return
    yield f"c A plan's length is its cost plus {encoding.game.least_moves}.\n"
    yield from legend(formula)
    hard = "h" if kind == "wcnf-2022" else len(soft) + 1
    if kind == "wcnf":
        yield f"p wcnf {formula.variables} {len(formula.clauses) + len(soft)} {hard}\n"
    yield from clause_lines(f"{hard} ", formula.clauses)
    yield from clause_lines("1 ", soft)


def _copy_groups(problem: Problem, encoding: Encoding) -> None:
    """Groups the costs as the sat engine would. The cores of the opening position are quick."""
    from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores

    opening = Encoding(problem)
    regroup_by_cores(opening, SatSolver(opening.formula))
    replica = Encoding(problem)
    twins = {cost: cost for cost in replica.costs}
    for group in opening.recipe(None).groups:
        counts = replica.regroup(group), encoding.regroup([twins[cost] for cost in group])
        twins.update(zip(*counts, strict=True))


def decode_model(problem: Problem, horizon: int, true_literals: set[int]) -> list[Move]:
    """Returns the plan in a model of the formula that `export_lines` writes."""
    encoding = _whole_game(problem, horizon)
    if any(true_literals.isdisjoint(clause) for clause in encoding.formula.clauses):
        raise InputError("the model does not satisfy the formula of this board and horizon")
    return encoding.game.moves(true_literals.__contains__)
