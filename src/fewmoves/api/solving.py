"""Solving, bounding or deciding one board, hinting at its next move, and solving many."""

import re
import shlex
import shutil
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from fewmoves.api.boards import as_board, as_problem, parse_board
from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints
from fewmoves.cards.errors import InputError, errors_at, quote
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Autoplay, Metric
from fewmoves.choices import EngineName
from fewmoves.files import FilePath, OutputError
from fewmoves.formats.lines import MAX_LINE_LENGTH, stream_lines
from fewmoves.formats.text import source_name
from fewmoves.limits import Limits, usable_cores
from fewmoves.planner.analysis.hints import Hint, best_move, rate_moves
from fewmoves.planner.budget import Budget
from fewmoves.planner.explain import LatticeExplanation, explain_lattice_bound
from fewmoves.planner.fewest_cells import Decision, with_fewest_cells
from fewmoves.planner.result import OnProgress, Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Goal, Strategy, WarmStart
from fewmoves.stopping import StopToken, interruptible
from fewmoves.verify.replay import find_fault

if TYPE_CHECKING:
    from fewmoves.grading.verdict import Verdict
    from fewmoves.planner.model import Require

GivenSolution: TypeAlias = "str | Sequence[str] | Verdict | None"

# `#617` is a deal, and not a comment.
_BLANK_OR_COMMENT = re.compile(r"[\s,;\ufeff\x1a]*(?:(?:#(?!\d)|//).*)?")
_read_deck = partial(parse_board, format="line")


def solve(
    board: Board | int,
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
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Finds a shortest solution and proves it shortest, or gets as near as the limits allow.

    Args:
        board: A board, or the number of a FreeCell deal.
        metric: "cards" counts each card that moves; "runs" counts a legal run as one move;
            "player" does too, and leaves automatic moves out.
        autoplay: The rule by which the game sends cards home by itself: "none", "horne", "raymond"
            or "greedy". By default it is "horne" for the "player" metric, and else "none".
        engine: What proves the lower bound: "search", "sat" or "cpsat". "auto" takes the fastest
            that can do the job.
        fast: Stop at a good solution, proved shortest or not.
        audit: Prove the lower bound again, with the verifier's own search.
        start_from: A winning solution, as the first upper bound: its text, its moves, or the
            `Verdict` on it.
        constraints: Side constraints that the solution must keep.
        require: A function that gets each horizon's `Model`, and returns more clauses that the
            solution must satisfy. SAT or CP-SAT then proves the bound.
        solver: The command of an outside SAT solver. It is given a DIMACS file, as its last
            argument or in place of `{}`, and answers as in the SAT competitions.
        certificate: A file to write the proof to, for `check_certificate`.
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
        OutputError: The certificate could not be written.
        Interrupted: Ctrl-C stopped the run. It carries the `Result` so far.
    """
    strategy = _strategy("good_plan" if fast else "optimum", engine, audit, require, solver)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    request = _Request(
        strategy, limits, metric, autoplay, constraints, start_from, certificate, on_progress
    )
    return request.run(board)


def bound(
    board: Board | int,
    *,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    engine: EngineName = "auto",
    constraints: Constraints | None = None,
    require: "Require | None" = None,
    solver: str | Sequence[str] | None = None,
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    """Raises the lower bound as far as the limits allow, one horizon at a time.

    Args:
        board: A board, or the number of a FreeCell deal. The keywords are those of `solve`.

    Returns:
        The bounds, and the best solution that was found on the way.

    Raises:
        InputError, OutputError, Interrupted: As from `solve`.
    """
    strategy = _strategy("lower_bound", engine, False, require, solver)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)
    request = _Request(
        strategy, limits, metric, autoplay, constraints, None, certificate, on_progress
    )
    return request.run(board)


def decide(
    board: Board | int,
    *,
    fewest_cells: bool = False,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    audit: bool = False,
    constraints: Constraints | None = None,
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Decision:
    """Finds whether a board can be won. It stops at the first plan, or at the proof of a loss.

    Args:
        board: A board, or the number of a FreeCell deal.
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
    request = _Request(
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


def hint(
    board: Board | int,
    *,
    all: bool = False,
    metric: Metric = "cards",
    autoplay: Autoplay | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> Hint:
    """Finds the best next move.

    Args:
        board: A position, or the number of a FreeCell deal.
        all: Rate every legal move too, within the same limits.
        metric: As for `solve`. So are `autoplay`, the limits, `jobs` and `on_progress`.

    Returns:
        The position's `Result`, with the move as `best` and the rated moves as `options`.

    Raises:
        InputError: An argument is not valid.
        Interrupted: Ctrl-C stopped the work. It carries the `Hint` so far.
    """
    problem = as_problem(board, metric, None, autoplay)
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs)

    def work(stop: StopToken) -> Hint:
        find_hint = rate_moves if all else best_move
        return find_hint(problem, Budget(limits, stop), on_progress)

    return interruptible(work)


def explain_bound(board: Board | int, *, metric: Metric = "cards") -> LatticeExplanation | None:
    """Explains the lattice bound in cards.

    Args:
        board: A board, or the number of a FreeCell deal.
        metric: How moves are counted.

    Returns:
        The explanation, or None if the game or the metric has no such bound.
    """
    board = as_board(board)
    has_lattice = board.rules.family == "freecell" and metric == "cards"
    return explain_lattice_bound(board) if has_lattice else None


def solve_many(boards: Iterable[Board | int], **options: Any) -> Generator[Result, None, None]:
    """Solves many boards on threads, and draws them only as it needs them.

    Args:
        boards: Boards, or numbers of FreeCell deals.
        **options: The keywords of `solve`, except `certificate`. `jobs` boards, by default one a
            core, are solved at once and share the memory limit. The other limits hold for each.

    Returns:
        An iterator of a `Result` for each board, in order. Closing it stops the work.

    Raises:
        InputError: An option is not valid; or, in its turn, a board is not.
    """
    from fewmoves.planner.parallel import run_on_threads

    request, jobs = _request_for_each_job(**options)
    return run_on_threads(request.run, boards, jobs)


def solve_lines(
    path: FilePath, read: Callable[[str], Board] = _read_deck, **options: Any
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    """Solves a board on each line of a file, and gives each answer as soon as it is known.

    Args:
        path: The file, or "-" for standard input. Blank lines and comments are skipped.
        read: Makes a board of a line. By default a line is a deck in dealing order, or a number.
        **options: As for `solve_many`.

    Returns:
        An iterator of each line's board and `Result`, in order. A bad line gives its `InputError`.

    Raises:
        InputError: An option is not valid, or the file cannot be read.
    """
    from fewmoves.planner.parallel import run_on_threads, without_blocking

    request, jobs = _request_for_each_job(**options)

    def answer(line: tuple[int, str], stop: StopToken) -> tuple[Board, Result] | InputError:
        number, text = line
        try:
            with errors_at(source=source_name(path), line=number):
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(f"a line has at most {MAX_LINE_LENGTH} characters")
                board = read(text)
                return board, request.run(board, stop)
        except InputError as error:
            return error

    lines = (line for line in stream_lines(path) if not _BLANK_OR_COMMENT.fullmatch(line[1]))
    return run_on_threads(answer, without_blocking(lines), jobs)


@dataclass(frozen=True)
class _Request:
    """The keywords of `solve`, as the planner takes them."""

    strategy: Strategy
    limits: Limits
    metric: Metric
    autoplay: Autoplay | None
    constraints: Constraints | None
    start_from: GivenSolution
    certificate: FilePath | None
    on_progress: OnProgress | None

    def run(self, board: Board | int, *stop_tokens: StopToken) -> Result:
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


def _request_for_each_job(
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
    certificate: FilePath | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[_Request, int]:
    """Returns the request for each of the boards that are solved at once, and their number."""
    if certificate is not None:
        raise InputError("a certificate is for one board; give them one at a time")
    strategy = _strategy("good_plan" if fast else "optimum", engine, audit, require, solver)
    jobs = usable_cores() if jobs is None else jobs
    limits = Limits(time_limit_s, memory_limit_mb, state_limit, jobs).for_each_job()
    return _Request(
        strategy, limits, metric, autoplay, constraints, start_from, None, on_progress
    ), jobs


def _strategy(
    goal: Goal,
    engine: EngineName,
    audit: bool,
    require: "Require | None",
    solver: str | Sequence[str] | None,
) -> Strategy:
    if require is not None and not callable(require):
        raise InputError("`require` must be a function, which gets a model and returns clauses")
    if solver is None:
        return Strategy(goal, engine, audit, require=require)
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
    from fewmoves.formats.solutions.conventions import Conventions
    from fewmoves.grading.pairing import the_solution_for
    from fewmoves.grading.verdict import Verdict, judge

    if isinstance(solution, Verdict) and solution.valid:
        # It may be a verdict on another problem, so its moves are judged again.
        solution = solution.all_moves
    if isinstance(solution, Verdict):
        verdict = solution
    else:
        written = the_solution_for(problem.board, solution, "auto")
        conventions = Conventions(likeliest=problem.autoplay)
        verdict = judge(problem.without_autoplay(), written, conventions)
    if not verdict.valid:
        raise InputError(f"the solution to start from does not win: {verdict.reason}")
    plan = fit_to_autoplay(problem, parse_moves(verdict.moves))
    if problem.autoplay == "greedy" and find_fault(problem, plan):
        raise InputError("the solution to start from needs a card that greedy autoplay takes away")
    return plan
