"""Solves the board behind a verdict, to show how far the solution is from the optimum."""

from dataclasses import dataclass, replace

from fewmoves.cards.constraints import CheckedConstraints, Constraints, check_constraints
from fewmoves.cards.moves import CELL_INDEX, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric
from fewmoves.formats.card_names import parse_card
from fewmoves.grading.grades import Grade
from fewmoves.grading.published import optimum_for
from fewmoves.grading.verdict import Verdict
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import OnProgress
from fewmoves.planner.run import run_planner
from fewmoves.planner.schedule import cannot_finish
from fewmoves.planner.strategy import Strategy, WarmStart


@dataclass(frozen=True)
class GapSolver:
    metric: Metric
    constraints: Constraints | None
    # Whether to take optima from the published table, where it has them.
    uses_table: bool

    def with_optimum(
        self, grade: Grade, budget: Budget, on_progress: OnProgress | None = None
    ) -> Grade:
        """Adds the bounds of the board, and those of the position where an unfinished game ends."""
        verdict = grade.verdict
        if verdict.outcome == "unreadable":
            return grade
        constraints = check_constraints(self.constraints, grade.board, parse_card)
        problem = Problem(grade.board, self.metric, constraints)
        if cannot_finish(problem, "search", budget.limits):
            budget.apply_default_time_limit()
        is_unfinished = verdict.outcome == "unfinished"
        plan = parse_moves(verdict.moves) if verdict.valid else None
        result = optimum_for(problem, plan) if self.uses_table else None
        if result is None:
            part = budget.part(1 / 2 if is_unfinished else 1)
            result = run_planner(problem, Strategy(), part, on_progress, WarmStart(plan)).result
        if not is_unfinished:
            return replace(grade, result=result)
        rest = run_planner(_what_remains(problem, verdict), Strategy(), budget.part(), on_progress)
        return replace(grade, result=result, position_result=rest.result)


def _what_remains(problem: Problem, verdict: Verdict) -> Problem:
    """Returns the position that the game has reached, with the side constraints that still bind."""
    position, before = verdict.position, problem.constraints
    cell_moves = sum(move.target in CELL_INDEX for move in parse_moves(verdict.moves))
    in_play, cap = set(position.cards_in_play()), before.max_cell_moves
    constraints = CheckedConstraints(
        before.never_in_cell & in_play,
        tuple(pair for pair in before.home_before if pair[0] in in_play),
        None if cap is None else cap - cell_moves,
    )
    return Problem(position, problem.metric, constraints)
