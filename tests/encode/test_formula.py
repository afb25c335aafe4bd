"""The counters of a formula, on every assignment of a few literals."""

from itertools import product

import pytest
from pysat.solvers import Cadical195

from fewmoves.encode.formula import FALSE, TRUE, Formula


def assignments(variables):
    for signs in product([1, -1], repeat=len(variables)):
        yield [sign * variable for sign, variable in zip(signs, variables, strict=True)]


@pytest.mark.parametrize("most", [0, 1, 4, 10])
def test_a_count_within_a_limit_is_exact(most):
    formula = Formula()
    variables = [formula.new() for _ in range(8)]
    count = formula.count_within([FALSE, *variables, TRUE if most else FALSE], most)
    with Cadical195(bootstrap_with=formula.clauses) as solver:
        for literals in assignments(variables):
            number = sum(literal > 0 for literal in literals) + (most > 0)
            assert solver.solve(literals) == (number <= most)
            for k, is_more in enumerate(count):
                assert not solver.solve([*literals, -is_more if number > k else is_more])


def test_at_most_one_literal_of_all_the_groups_is_true():
    formula = Formula()
    groups = [[formula.new() for _ in range(size)] for size in (3, 1, 4)]
    earlier = formula.at_most_one_in_groups(groups)
    with Cadical195(bootstrap_with=formula.clauses) as solver:
        for literals in assignments([variable for group in groups for variable in group]):
            assert solver.solve(literals) == (sum(literal > 0 for literal in literals) <= 1)
        for (chosen, group), (index, is_earlier) in product(enumerate(groups), enumerate(earlier)):
            assert not solver.solve([group[-1], -is_earlier if chosen < index else is_earlier])
