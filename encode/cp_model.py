"""The time steps as CP-SAT models."""

from collections.abc import Sequence
from itertools import chain

from ortools.sat.python import cp_model

from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, Formula
from fewmoves.encode.games import families_of, steps_of
from fewmoves.encode.steps import Steps


class CpModel(cp_model.CpModel):
    """A CP-SAT model whose Booleans are a formula's variables, in their order."""

    def literal(self, number: int) -> cp_model.LiteralT:
        """Returns the Boolean for a literal of the formula, to use in constraints or a sum."""
        variable = self.get_bool_var_from_proto_index(abs(number) - 1)
        return variable if number > 0 else ~variable


class ClauseModel:
    """A model that follows a growing formula. Its variables keep their order."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._given = 0
        self._model = CpModel()
        self._variables: list[cp_model.IntVar] = []

    def updated(self) -> CpModel:
        formula, model = self._formula, self._model
        for number in range(len(self._variables) + 1, formula.variables + 1):
            self._variables.append(model.new_bool_var(formula.names.get(number, "")))
        for clause in formula.clauses[self._given :]:
            _add_clause(model, clause)
        self._given = len(formula.clauses)
        return model

    def assuming(self, literals: Sequence[int], order: Sequence[int]) -> cp_model.CpModel:
        """A copy in which these literals hold, and whose fixed search tries those of `order`."""
        model = self.updated().clone()
        for literal in literals:
            _add_clause(model, [literal])
        strategy = model.proto.search_strategy.add()
        strategy.variables.extend(_references(order))
        strategy.domain_reduction_strategy = cp_model.SELECT_MAX_VALUE
        return model

    def sum_of(self, literals: Sequence[int]) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.sum(
            [self._variables[x - 1] if x > 0 else 1 - self._variables[-x - 1] for x in literals]
        )


def _references(literals: Sequence[int]) -> list[int]:
    """CP-SAT counts variables from 0, and writes the negation of i as -i - 1."""
    return [literal - 1 if literal > 0 else literal for literal in literals]


def _add_clause(model: cp_model.CpModel, clause: Sequence[int]) -> None:
    model.proto.constraints.add().bool_or.literals.extend(_references(clause))


class _WithCapacities(Formula):
    """Keeps counts for CP-SAT's linear constraints, and does not spell them out in clauses."""

    def __init__(self) -> None:
        super().__init__()
        self.capacities: list[tuple[Sequence[int], int, int]] = []

    def reserve(self, count: int) -> None:
        """CP-SAT does not go by the numbers of variables."""

    def reaches(self, literals: Sequence[int], number: int) -> int:
        if not 0 < number <= len(literals):
            return super().reaches(literals, number)
        is_full = self.new()
        self.capacities.append((literals, number, is_full))
        return is_full


def steps_with_capacities(
    problem: Problem, horizon: int, without: frozenset[str]
) -> tuple[_WithCapacities, Steps, list[int]]:
    """Returns the formula behind `shortest_plan_model`, its steps and its cost literals."""
    formula = _WithCapacities()
    # `spare_cells` needs clauses that count the cells, and here a linear constraint limits them.
    game = steps_of(problem, formula, without | ({"spare_cells"} & {*families_of(problem)}))
    steps = game.steps_for(horizon)
    costs = list(chain(game.costs, *(game.add_step() for _ in range(steps))))
    formula.add(game.won[steps] if steps >= 0 else FALSE)
    return formula, game, costs


def shortest_plan_model(
    problem: Problem, horizon: int, without: frozenset[str]
) -> cp_model.CpModel:
    """Minimises the length within the horizon. Cells and columns are resources with capacities."""
    formula, game, costs = steps_with_capacities(problem, horizon, without)
    formula.names.clear()
    clauses = ClauseModel(formula)
    model = clauses.updated()
    for literals, capacity, is_full in formula.capacities:
        model.add(clauses.sum_of(literals) <= capacity - 1 + clauses.sum_of([is_full]))
    length = game.least_moves + clauses.sum_of(costs)
    model.add(length <= horizon)
    model.minimize(length)
    return model
