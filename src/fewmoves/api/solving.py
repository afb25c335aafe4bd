"""Solving one board, or bounding it."""

from collections.abc import Sequence
from pathlib import Path

from fewmoves.api.boards import as_board, as_problem
from fewmoves.api.interrupted import Interrupted
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric
from fewmoves.choices import EngineName
from fewmoves.files import FilePath
from fewmoves.grading.pairing import the_solution_for
from fewmoves.grading.verdict import Verdict, judge
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.explain import LatticeExplanation, explain_lattice_bound
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy


def solve(
    board: Board | int,
    *,
    metric: Metric = "cards",
    engine: EngineName = "auto",
    fast: bool = False,
    audit: bool = False,
    start_from: str | Sequence[str] | Verdict | None = None,
    constraints: Constraints | None = None,
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Finds a shortest solution and proves it shortest, or gets as near as the limits allow.

    A number stands for that Microsoft deal. `start_from` is a solution's text, its moves or the
    verdict on it.
    """
    problem = as_problem(board, metric, constraints)
    budget = Budget(Limits(time_limit_s, memory_limit_mb, state_limit, jobs))
    strategy = Strategy(engine, fast, _start_plan(problem, start_from), audit=audit)
    return _run(problem, strategy, budget, certificate, on_progress)


def bound(
    board: Board | int,
    *,
    metric: Metric = "cards",
    engine: EngineName = "auto",
    constraints: Constraints | None = None,
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Raises the lower bound as far as the limits allow, starting from the quick relaxation."""
    problem = as_problem(board, metric, constraints)
    budget = Budget(Limits(time_limit_s, memory_limit_mb, state_limit, jobs))
    return _run(problem, Strategy(engine, is_bound_first=True), budget, certificate, on_progress)


def explain_bound(board: Board | int, *, metric: Metric = "cards") -> LatticeExplanation | None:
    """The lattice bound in cards, or None where the game or the metric has no such bound."""
    board = as_board(board)
    has_lattice = board.rules.family == "freecell" and metric == "cards"
    return explain_lattice_bound(board) if has_lattice else None


def _start_plan(
    problem: Problem, solution: str | Sequence[str] | Verdict | None
) -> list[Move] | None:
    if solution is None:
        return None
    if isinstance(solution, Verdict) and solution.valid:
        # It may be a verdict on another problem.
        solution = solution.moves
    if isinstance(solution, Verdict):
        verdict = solution
    else:
        verdict = judge(problem, the_solution_for(problem.board, solution, "auto"))
    if not verdict.valid:
        raise InputError(f"the solution to start from does not win: {verdict.reason}")
    return parse_moves(verdict.moves)


def _run(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    certificate: FilePath | None,
    on_progress: OnProgress | None,
) -> Result:
    if certificate is None:
        result = run_planner(problem, strategy, budget, on_progress).result
    else:
        from fewmoves.api.certifying import run_and_certify

        result = run_and_certify(problem, strategy, budget, on_progress, Path(certificate))
    if result.stop_reason == "interrupted":
        raise Interrupted(result)
    return result
