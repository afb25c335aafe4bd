"""Solving, bounding or deciding one board."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from fewmoves.api.problems import BoardLike, as_board, as_problem
from fewmoves.arguments import checks_arguments
from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.choices import EngineName
from fewmoves.files import FilePath, OutputError
from fewmoves.limits import Limits
from fewmoves.paths import OutputPath
from fewmoves.planner.budget import Budget
from fewmoves.planner.explain import LatticeExplanation, explain_lattice_bound
from fewmoves.planner.fewest_cells import Decision, with_fewest_cells
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Goal, Strategy, WarmStart
from fewmoves.stopping import Interrupted, StopToken, interruptible
from fewmoves.verify.replay import find_fault

if TYPE_CHECKING:
    from fewmoves.grading.verdict import Verdict
    from fewmoves.planner.model import Require

GivenSolution: TypeAlias = "str | Sequence[str] | os.PathLike[str] | Verdict | None"


@checks_arguments
def solve(
    board: BoardLike,
    *,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    engine: EngineName = "auto",
    fast: bool = False,
    audit: bool = False,
    start_from: GivenSolution = None,
    constraints: Constraints | None = None,
    require: "Require | None" = None,
    solver: str | Sequence[str] | None = None,
    certificate: OutputPath | None = None,
    html: OutputPath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Finds a shortest solution and proves it shortest, or gets as near as the limits allow.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        metric: "cards" counts each card that moves; "runs" counts a legal run as one move;
            "player" does too, and leaves automatic moves out.
        autoplay: The rule by which the game sends cards home by itself: "none", "horne", "raymond"
            or "greedy". By default it is "horne" for the "player" metric, and else "none".
        engine: What proves the lower bound: "search", "sat" or "cpsat". "auto" takes the fastest
            that can do the job.
        fast: Stop at a good solution, proved shortest or not.
        audit: Prove the lower bound again, with the verifier's own search.
        start_from: A winning solution, as the first upper bound: its text, its moves, its `Path`,
            or the `Verdict` on it.
        constraints: Side constraints that the solution must keep.
        require: A function that gets each horizon's `Model`, and returns more clauses that the
            solution must satisfy. SAT or CP-SAT then proves the bound.
        solver: The command of an outside SAT solver. It is given a DIMACS file, as its last
            argument or in place of `{}`, and answers as in the SAT competitions.
        certificate: A file to write the proof to, for `check_certificate`.
        html: A page to write, which plays the solution.
        time_limit_s: The most seconds. By default there is no limit, except that a run which
            might never end gets 60; `math.inf` lifts that too.
        memory_limit_mb: The most memory. By default, half of what is free.
        state_limit: The most states that the searches may expand.
        jobs: The cores to use.
        on_progress: Gets the `Result` so far, many times a second. It may stop the run by raising
            `KeyboardInterrupt`.

    Returns:
        The best solution and the bounds. A limit ends the run with those so far.

    Raises:
        InputError: An argument is not valid, or the engine cannot do what is asked. If an outside
            solver has failed, the error's `result` has the bounds so far.
        OutputError: The certificate or the page could not be written.
        Interrupted: Ctrl-C stopped the run. It carries the `Result` so far.
    """
    strategy = make_strategy("good_plan" if fast else "optimum", engine, audit, require, solver)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    request = Request(
        strategy, limits, metric, autoplay, constraints, start_from, certificate, on_progress
    )
    if html is None:
        return request.run(board)
    from fewmoves.page import write_result_page

    try:
        result = request.run(board)
    except Interrupted as interrupt:
        write_result_page(Path(html), interrupt.result)
        raise
    write_result_page(Path(html), result)
    return result


@checks_arguments
def bound(
    board: BoardLike,
    *,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    engine: EngineName = "auto",
    constraints: Constraints | None = None,
    require: "Require | None" = None,
    solver: str | Sequence[str] | None = None,
    certificate: OutputPath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Raises the lower bound as far as the limits allow, one horizon at a time.

    Args:
        board: A board, as for `solve`. The keywords are those of `solve`.

    Returns:
        The bounds, and the best solution that was found on the way. Its `lattice` is what
        `explain_bound` returns.

    Raises:
        InputError, OutputError, Interrupted: As from `solve`.
    """
    strategy = make_strategy("lower_bound", engine, False, require, solver)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    request = Request(
        strategy, limits, metric, autoplay, constraints, None, certificate, on_progress
    )
    board = as_board(board)
    lattice = explain_bound(board, metric=metric)
    try:
        return replace(request.run(board), lattice=lattice)
    except (Interrupted, InputError) as cause:
        cause.result = cause.result and replace(cause.result, lattice=lattice)
        raise


@checks_arguments
def decide(
    board: BoardLike,
    *,
    fewest_cells: bool = False,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    audit: bool = False,
    constraints: Constraints | None = None,
    certificate: OutputPath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Decision:
    """Finds whether a board can be won. It stops at the first plan, or at the proof of a loss.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        fewest_cells: Also find the fewest cells with which it can be won, up to 10, within the
            same limits. The other keywords are those of `solve`.

    Returns:
        A result whose status is "solved" or "optimal" if the board can be won, "unsolvable" if it
        cannot, and "unknown" if a limit left that open.

    Raises:
        InputError, OutputError, Interrupted: As from `solve`.
    """
    strategy = Strategy("verdict", audit=audit)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    request = Request(
        strategy, limits, metric, autoplay, constraints, None, certificate, on_progress
    )
    problem = as_problem(board, metric, constraints, autoplay)
    if fewest_cells and problem.board.rules.family != "freecell":
        raise InputError(f"{problem.board.rules.game} has a fixed number of cells")

    def work(stop: StopToken) -> Decision:
        budget = Budget(limits, stop)
        try:
            result = request.run_within(problem, WarmStart(), budget.part())
        except OutputError as failure:
            failure.result = failure.result and Decision(**vars(failure.result))
            raise
        if fewest_cells:
            return with_fewest_cells(problem, result, audit, budget)
        return Decision(**vars(result))

    return interruptible(work)


@checks_arguments
def explain_bound(board: BoardLike, *, metric: Metric = "cards") -> LatticeExplanation | None:
    """Explains the lattice bound in cards.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        metric: How moves are counted.

    Returns:
        The explanation, or None if the game or the metric has no such bound.
    """
    board = as_board(board)
    has_lattice = board.rules.family == "freecell" and metric == "cards"
    return explain_lattice_bound(board) if has_lattice else None


@dataclass(frozen=True)
class Request:
    """The keywords of `solve`, as the planner takes them."""

    strategy: Strategy
    limits: Limits
    metric: Metric
    autoplay: Autoplay | None
    constraints: Constraints | None
    start_from: GivenSolution
    certificate: FilePath | None
    on_progress: OnProgress | None

    def run(self, board: BoardLike, *stop_tokens: StopToken) -> Result:
        problem = as_problem(board, self.metric, self.constraints, self.autoplay)
        start = WarmStart(_start_plan(problem, self.start_from))
        return interruptible(
            lambda stop: self.run_within(problem, start, Budget(self.limits, stop)), *stop_tokens
        )

    def run_within(self, problem: Problem, start: WarmStart, budget: Budget) -> Result:
        if self.strategy.require:
            from fewmoves.planner.requirement import start_under_requirement

            proof_path = None if self.certificate is None else Path(self.certificate)
            strategy = replace(self.strategy, proof_path=proof_path)
            start = start_under_requirement(problem, strategy, budget, start)
        arguments = problem, self.strategy, budget, self.on_progress, start
        if self.certificate is None:
            return run_planner(*arguments).result
        from fewmoves.api.certificates import run_and_certify

        return run_and_certify(*arguments, Path(self.certificate))


def make_strategy(
    goal: Goal,
    engine: EngineName,
    audit: bool,
    require: "Require | None",
    solver: str | Sequence[str] | None,
) -> Strategy:
    """Checks the user's own clauses and solver, and returns the strategy."""
    if require is not None and not callable(require):
        raise InputError("`require` must be a function, which gets a model and returns clauses")
    if solver is None:
        return Strategy(goal, engine, audit, require=require)
    import shlex
    import shutil

    try:
        words = shlex.split(solver) if isinstance(solver, str) else list(map(str, solver))
    except ValueError as error:
        raise InputError(f"the solver's command cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"there is no program {quote(words[0] if words else '')} to be the solver")
    return Strategy(goal, engine, audit, require=require, solver=tuple(words))


def _start_plan(problem: Problem, solution: GivenSolution) -> list[Move] | None:
    if solution is None:
        return None
    # Only a run that is given a solution pays for loading the readers of notations.
    from fewmoves.api.solutions import as_solution
    from fewmoves.formats.solutions.conventions import Conventions
    from fewmoves.grading.pairing import the_solution_for
    from fewmoves.grading.verdict import Verdict, judge

    if isinstance(solution, Verdict) and solution.valid:
        # It may be a verdict on another problem, so its moves are judged again.
        solution = solution.all_moves
    if isinstance(solution, Verdict):
        verdict = solution
    else:
        written = the_solution_for(problem.board, as_solution(solution), "auto")
        conventions = Conventions(likeliest=problem.autoplay)
        verdict = judge(problem.without_autoplay(), written, conventions)
    if not verdict.valid:
        raise InputError(f"the solution to start from does not win: {verdict.reason}")
    plan = fit_to_autoplay(problem, parse_moves(verdict.moves))
    if problem.autoplay == "greedy" and find_fault(problem, plan):
        raise InputError("the solution to start from needs a card that greedy autoplay takes away")
    return plan
