"""The time steps as a CP-SAT model, in which cells and columns are resources with capacities."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, Formula
from fewmoves.encode.games import steps_of


class _WithCapacities(Formula):
    """Keeps counts for CP-SAT's linear constraints, and does not spell them out in clauses."""

    def __init__(self) -> None:
        super().__init__()
        self.capacities: list[tuple[Sequence[int], int, int]] = []

    def reaches(self, literals: Sequence[int], number: int) -> int:
        if not 0 < number <= len(literals):
            return super().reaches(literals, number)
        is_full = self.new()
        self.capacities.append((literals, number, is_full))
        return is_full


class CpEncoding:
    """With all the steps that the horizon allows it is exact. With fewer it is a relaxation: the
    rest of the game is charged only what it must cost with unlimited space."""

    def __init__(
        self,
        problem: Problem,
        horizon: int | None,
        steps: int | None = None,
        without: frozenset[str] = frozenset(),
    ) -> None:
        formula = _WithCapacities()
        self.game = game = steps_of(problem, formula, without)
        last = None if horizon is None else game.steps_for(horizon)
        wanted = min(count for count in (steps, last) if count is not None)
        costs = game.costs + [game.add_step() for _ in range(wanted)]
        if last is not None and last <= wanted:
            formula.add(game.won[last] if last >= 0 else FALSE)

        self.model = model = cp_model.CpModel()
        self._variables = [
            model.new_bool_var(formula.names.get(number, ""))
            for number in range(1, formula.variables + 1)
        ]
        for clause in formula.clauses:
            # CP-SAT counts variables from 0, and writes the negation of i as -i - 1.
            model.proto.constraints.add().bool_or.literals.extend(
                [literal - 1 if literal > 0 else literal for literal in clause]
            )
        for literals, capacity, is_full in formula.capacities:
            model.add(self._sum(literals) <= capacity - 1 + self._sum([is_full]))
        self.length = game.least_moves + self._sum(costs)
        if horizon is not None:
            model.add(self.length <= horizon)
        model.minimize(self.length)

    def _sum(self, literals: Sequence[int]) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.sum(
            [self._variables[x - 1] if x > 0 else 1 - self._variables[-x - 1] for x in literals]
        )

    def hint(self, plan: Sequence[Move]) -> None:
        for literal in self.game.literals_of(plan):
            self.model.add_hint(self._variables[abs(literal) - 1], literal > 0)

    def plan(self, solver: cp_model.CpSolver) -> list[Move] | None:
        """None if the solution is a relaxed one, which has not won by its last step."""

        def is_true(literal: int) -> bool:
            return bool(solver.value(self._variables[abs(literal) - 1])) == (literal > 0)

        return self.game.moves(is_true) if is_true(self.game.won[-1]) else None
