"""Grades one solution: replays it, and solves its board to show how far it is from the optimum."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.formats.solutions.conventions import Conventions
from fewmoves.formats.solutions.solution import Written
from fewmoves.grading.grades import Grade
from fewmoves.grading.published import optimum_for
from fewmoves.grading.verdict import JudgingStoppedError, Verdict, game_of, judge
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy, WarmStart, limit_if_endless
from fewmoves.request import Request


@dataclass(frozen=True)
class Grader:
    """Judges one solution, and solves as much of its board as the user's questions need."""

    request: Request
    conventions: Conventions
    # Whether to solve the boards at all, and whether to take optima from the published table.
    solves: bool = False
    uses_table: bool = False
    # If set, the only question is whether a gap is within this, and not how wide it is.
    decides_gap: int | None = None

    @staticmethod
    def of(options: Mapping[str, Any], **questions: Any) -> "Grader":
        """Checks a function's options. Their `autoplay` says how to read moves, not how to play."""
        request = Request.of(options, autoplay="none")
        return Grader(
            request, Conventions(options["autoplay"], options["empty_column"]), **questions
        )

    def judge(self, board: Board, written: Written, budget: Budget) -> tuple[Problem, Verdict]:
        """Replays a solution. If the time limit or Ctrl-C stops that, it is "unchecked"."""
        # An unreadable entry may have no board, and so none of the cards that constraints name.
        request = replace(self.request, constraints=None) if written.unreadable else self.request
        problem = request.problem(board)
        try:
            return problem, judge(problem, written, self.conventions, budget.reason_to_stop)
        except JudgingStoppedError:
            cause = "Ctrl-C" if budget.stop.is_set() else "the time limit"
            return problem, Verdict(
                outcome="unchecked",
                reason=f"{cause} stopped the replay",
                moves_written=len(written.moves),
                metric=problem.metric,
                format=written.format,
                _start=board,
            )

    def grade_without_solving(self, board: Board, written: Written, budget: Budget) -> Grade | None:
        """Returns what `grade` would, or None if that takes more than a replay and the table."""
        problem, verdict = self.judge(board, written, budget)
        return self._without_solving(problem, verdict)

    def _without_solving(self, problem: Problem, verdict: Verdict) -> Grade | None:
        if not self.solves or verdict.outcome in ("unreadable", "unchecked"):
            return Grade(problem.board, verdict)
        if self._has_rest(verdict):
            return None
        result = self._look_up(game_of(problem, verdict, self.conventions), verdict)
        return Grade(problem.board, verdict, result) if result else None

    def _has_rest(self, verdict: Verdict) -> bool:
        """Whether the position that the moves reach is to be solved too."""
        return verdict.outcome == "unfinished" and self.decides_gap is None

    def _look_up(self, problem: Problem, verdict: Verdict) -> Result | None:
        plan = verdict.plan if verdict.valid else None
        return optimum_for(problem, plan) if self.uses_table else None

    def grade(
        self, board: Board, written: Written, budget: Budget, on_progress: OnProgress | None = None
    ) -> Grade:
        """Replays the solution and solves its board, all within the one budget."""
        problem, verdict = self.judge(board, written, budget)
        if grade := self._without_solving(problem, verdict):
            return grade
        problem = game_of(problem, verdict, self.conventions)
        limit_if_endless(budget, problem, self.request.strategy)
        has_rest = self._has_rest(verdict)
        plan = list(verdict.plan) if verdict.valid else None
        result = self._look_up(problem, verdict) if has_rest else None
        if result is None:
            strategy, part = self._strategy(plan), budget.part(1 / 2 if has_rest else 1)
            result = run_planner(problem, strategy, part, on_progress, WarmStart(plan)).result()
        if not has_rest:
            return Grade(board, verdict, result)
        rest = run_planner(_what_remains(problem, verdict), Strategy(), budget.part(), on_progress)
        return Grade(board, verdict, result, rest.result())

    def _strategy(self, plan: list[Move] | None) -> Strategy:
        if self.decides_gap is None:
            return Strategy()
        if plan is None:
            return Strategy("verdict")
        return Strategy(threshold=len(plan) - self.decides_gap)


def _what_remains(problem: Problem, verdict: Verdict) -> Problem:
    """Returns the position that the game has reached, with the side constraints that still bind."""
    constraints = problem.constraints.after(verdict.plan, verdict.position)
    return replace(problem, board=verdict.position, constraints=constraints)
