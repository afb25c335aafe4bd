"""Solving, bounding or deciding one board."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from fewmoves.api.problems import BoardLike, as_board
from fewmoves.arguments import checks_arguments
from fewmoves.cards import scopes
from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE
from fewmoves.files import OutputError, keeping_result, replacing_text
from fewmoves.options import BoundOptions, DecideOptions, MetricOption, SolveOptions
from fewmoves.planner.budget import Budget
from fewmoves.planner.explain import LatticeExplanation, explain_lattice_bound
from fewmoves.planner.fewest_cells import Decision, with_fewest_cells
from fewmoves.planner.result import Result
from fewmoves.planner.run import Run, run_planner
from fewmoves.planner.strategy import Strategy, WarmStart
from fewmoves.request import Request
from fewmoves.stopping import Interrupted, StopToken, interruptible
from fewmoves.verify.replay import find_fault


@checks_arguments
def solve(board: BoardLike, **options: Unpack[SolveOptions]) -> Result:
    """Finds a shortest solution and proves it shortest, or gets as near as the limits allow.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.

    Returns:
        The best solution and the bounds. A limit ends the run with those so far.

    Raises:
        InputError: An argument is not valid, or the engine cannot do what is asked. If an outside
            solver has failed, the error's `result` has the bounds so far.
        OutputError: The certificate or the page could not be written.
        Interrupted: Ctrl-C stopped the run. It carries the `Result` so far.
    """
    return answer(Request.of(options), options, board)


@checks_arguments
def bound(board: BoardLike, **options: Unpack[BoundOptions]) -> Result:
    """Raises the lower bound as far as the limits allow, one horizon at a time.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.

    Returns:
        The bounds, and the best solution that was found on the way. Its `lattice` is what
        `explain_bound` returns.

    Raises:
        InputError, OutputError, Interrupted: As from `solve`.
    """
    request, board = Request.of(options, "lower_bound"), as_board(board)
    lattice = explain_bound(board, metric=request.metric)
    try:
        return replace(answer(request, options, board), lattice=lattice)
    except (Interrupted, InputError) as cause:
        cause.result = cause.result and replace(cause.result, lattice=lattice)
        raise


@checks_arguments
def decide(
    board: BoardLike, *, fewest_cells: bool = False, **options: Unpack[DecideOptions]
) -> Decision:
    """Finds whether a board can be won. It stops at the first plan, or at the proof of a loss.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        fewest_cells: Also find the fewest cells with which it can be won, up to 10, within the
            same limits.

    Returns:
        A result whose status is "solved" or "optimal" if the board can be won, "unsolvable" if it
        cannot, and "unknown" if a limit left that open.

    Raises:
        InputError, OutputError, Interrupted: As from `solve`.
    """
    request = Request.of(options, "verdict")
    problem = request.problem(as_board(board))
    if fewest_cells and "cells" not in ADJUSTABLE[problem.board.rules.kind]:
        raise InputError(f"{problem.board.rules.game} has a fixed number of cells")
    if fewest_cells and request.strategy.require:
        raise InputError(
            "`fewest_cells` does not go with `require`: a cell more may break a clause"
        )

    def work(stop: StopToken) -> Decision:
        budget = Budget(request.limits, stop)
        # To make a part looks up the machine's memory, which takes longer than most wins.
        own = budget.part() if fewest_cells else budget
        try:
            result = run_with_options(problem, request.strategy, own, options).result()
        except OutputError as failure:
            failure.result = failure.result and Decision(**vars(failure.result))
            raise
        if fewest_cells:
            return with_fewest_cells(problem, result, request.strategy, budget)
        return Decision(**vars(result))

    return interruptible(work)


@checks_arguments
def explain_bound(board: BoardLike, **options: Unpack[MetricOption]) -> LatticeExplanation | None:
    """Explains the lattice bound in cards.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.

    Returns:
        The explanation, or None if the game or the metric has no such bound.
    """
    board = as_board(board)
    has_lattice = options["metric"] == "cards" and scopes.LATTICE.takes(Problem(board))
    return explain_lattice_bound(board) if has_lattice else None


def answer(
    request: Request, options: Mapping[str, Any], board: BoardLike, *stop_tokens: StopToken
) -> Result:
    """Does all that is asked for one board, unless Ctrl-C or one of the tokens stops it."""
    problem = request.problem(as_board(board))

    def work(stop: StopToken) -> Result:
        plan = _start_plan(problem, options.get("start_from"), stop)
        budget = Budget(request.limits, stop)
        run = run_with_options(problem, request.strategy, budget, options, plan)
        result = run.result()
        if options.get("html") is not None:
            from fewmoves.page import page_of_run

            with keeping_result(result), replacing_text(Path(options["html"])) as file:
                file.write(page_of_run(run))
        return result

    return interruptible(work, *stop_tokens)


def run_with_options(
    problem: Problem,
    strategy: Strategy,
    budget: Budget,
    options: Mapping[str, Any],
    plan: list[Move] | None = None,
) -> Run:
    """Runs the planner for a plan that the user will see, and writes any certificate."""

    def run_under(strategy: Strategy) -> Run:
        run = run_planner(problem, strategy, budget, options.get("on_progress"), WarmStart(plan))
        if problem.autoplay != "none":
            # Each of these modules is loaded only by the runs that need it.
            from fewmoves.analysis.opening import choose_opening

            choose_opening(run, may_search=strategy.goal == "optimum")
        return run

    if options.get("certificate") is None:
        return run_under(strategy)
    from fewmoves.api.certificates import run_and_certify

    return run_and_certify(run_under, strategy, Path(options["certificate"]))


def _start_plan(problem: Problem, solution: Any, stop: StopToken) -> list[Move] | None:
    """Reads the solution to start from. Returns None if there is none, or `stop` is set first."""
    if solution is None:
        return None
    # Only a run that is given a solution pays for loading the readers of notations.
    from fewmoves.formats.solutions.conventions import Conventions
    from fewmoves.grading.pairing import the_solution_for
    from fewmoves.grading.verdict import JudgingStoppedError, Verdict, judge

    if isinstance(solution, Verdict) and solution.valid:
        # It may be a verdict on another problem, so its moves are judged again.
        solution = solution.all_moves
    if isinstance(solution, Verdict):
        verdict = solution
    else:
        written = the_solution_for(problem.board, solution, "auto")
        conventions = Conventions(likeliest=problem.autoplay)
        try:
            verdict = judge(problem.without_autoplay(), written, conventions, stop.is_set)
        except JudgingStoppedError:
            return None
    if not verdict.valid:
        raise InputError(f"the solution to start from does not win: {verdict.reason}")
    plan = fit_to_autoplay(problem, verdict.plan)
    if problem.autoplay == "greedy" and find_fault(problem, plan):
        raise InputError("the solution to start from needs a card that greedy autoplay takes away")
    return plan
