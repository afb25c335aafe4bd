"""A game's steps, with a count of their cost: "a plan of at most H moves exists"."""

from collections.abc import Iterator, Sequence

from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.encode import games
from fewmoves.encode.formula import Formula, at_least
from fewmoves.encode.recipe import Recipe
from fewmoves.encode.steps import StepsOf

# Solvers waste conflicts on the relaxed rest of a game, so they get steps that few plans outlast.
_STEPS_PER_SPARE_MOVE = 4


class Encoding:
    """A formula that grows a step at a time, and counts the cost of the steps so far.

    Call `regroup` any number of times, and only then `extend` and `within`.
    """

    def __init__(
        self, problem: Problem, steps_of: StepsOf = games.steps_of, formula: Formula | None = None
    ) -> None:
        self.formula = formula or Formula()
        self.game = steps_of(problem, self.formula)
        # Literals whose sum is at least that of the game's cost literals.
        self.costs = list(self.game.costs)
        self.step_costs: list[list[int]] = []
        self._groups: list[tuple[int, ...]] = []
        self._count: list[int] | None = None
        self._counted_steps = 0

    @property
    def steps(self) -> int:
        return len(self.step_costs)

    @property
    def opening_bound(self) -> int:
        """The fewest moves that a plan could have, if one cost in each group must be paid."""
        return self.game.least_moves + len(self._groups)

    def likely_steps(self, horizon: int) -> int:
        spare_moves = horizon + 1 - self.opening_bound
        return min(_STEPS_PER_SPARE_MOVE * spare_moves, self.game.steps_for(horizon))

    def regroup(self, group: Sequence[int]) -> list[int]:
        """Replaces some cost literals by their count in unary, which has the same sum.

        That is sound for any group. It helps if one of the group must be true: once the solver has
        derived the count's first literal, the cost is in every total by propagation alone.
        """
        if len(set(group)) != len(group) or not set(group) <= set(self.costs):
            raise InputError("a group of the formula's costs names something that is no cost")
        count = self.formula.sum_of(group)
        self.costs = [cost for cost in self.costs if cost not in group] + count
        self._groups.append(tuple(group))
        return count

    def write_steps(self, steps: int) -> None:
        while self.steps < steps:
            self.step_costs.append(self.game.add_step())

    def extend(self, steps: int) -> None:
        """Writes steps until there are so many, and adds their costs to the count.

        Each is counted as it is written, so variables are numbered the same however many steps are
        added at a time.
        """
        self._total_cost()
        while self.steps < steps:
            self.write_steps(self.steps + 1)
            self._total_cost()

    def _total_cost(self) -> list[int]:
        if self._count is None:
            self._count = self.formula.sum_of(self.costs)
        for cost in self.step_costs[self._counted_steps :]:
            if cost:
                self._count = self.formula.add_sums(self._count, cost)
        self._counted_steps = self.steps
        return self._count

    def within(self, horizon: int | None) -> list[int]:
        """Literals that hold in a shortest plan if it has at most `horizon` moves."""
        count = self._total_cost()
        if horizon is None:
            return []
        cheap = -at_least(count, horizon - self.game.least_moves + 1)
        last = self.game.steps_for(horizon)
        return [cheap, self.game.won[last]] if 0 <= last <= self.steps else [cheap]

    def size(self) -> dict[str, int]:
        variables, clauses = self.formula.variables, len(self.formula.clauses)
        return {"steps": self.steps, "variables": variables, "clauses": clauses}

    def recipe(self, horizon: int | None) -> Recipe:
        return Recipe(horizon, self.steps, tuple(self._groups))


def build(problem: Problem, recipe: Recipe, steps_of: StepsOf) -> Iterator[Formula]:
    """Yields the one formula each time that it has grown, so a caller may keep to limits."""
    encoding = Encoding(problem, steps_of)
    for group in recipe.groups:
        encoding.regroup(group)
    for steps in range(recipe.steps + 1):
        encoding.extend(steps)
        yield encoding.formula
    for literal in encoding.within(recipe.horizon):
        encoding.formula.add(literal)
    yield encoding.formula
