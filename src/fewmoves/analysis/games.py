"""What each move of a solution cost, and where a game was lost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from fewmoves.analysis.positions import Node, PositionGraph
from fewmoves.analysis.survey import Survey
from fewmoves.cards.autoplay import home_first
from fewmoves.cards.board import Board
from fewmoves.cards.moves import CELL_INDEX, COLUMN_INDEX, DEAL, FOUNDATION_INDEX, HOME, WASTE, Move
from fewmoves.cards.problem import Problem, Status
from fewmoves.formats.words import (
    counting_note,
    face_down_notes,
    home_first_note,
    plural,
    why_stopped,
)
from fewmoves.grading.verdict import Verdict
from fewmoves.limits import Limits
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import StopReason
from fewmoves.planner.run import Run

_NEVER_WON = "The board could never be won."
_PILES = {
    **dict.fromkeys(COLUMN_INDEX, "column"),
    **dict.fromkeys(CELL_INDEX, "cell"),
    **dict.fromkeys([HOME, *FOUNDATION_INDEX], "foundation"),
    WASTE: "waste",
}


@dataclass(frozen=True, kw_only=True)
class AnalyzedMove:
    """One move of an analysed game.

    Attributes:
        move: The move, spelt as in `Result.moves`.
        in_words: The same for a reader.
        kind: Where it goes from and to, such as "column to cell".
        written_number: The number of the written move that it is part of or follows.
        written_move: That move, as its author spelt it.
        status: As in `Result`, for the position after the move.
        lower_bound: At least so many moves are still needed. None if the game is lost.
        upper_bound: So many more are enough. None if no win was found.
        cost: The moves that it wasted. None if that is open, or if no win is possible after it.
        least_cost: The moves that it is proved to waste, whether or not `cost` is settled.
        better: A move that is proved to waste none, where this one wastes some or loses.
        better_in_words: The same for a reader.
        better_move: The same as its source, its target and its number of cards.
    """

    move: str
    in_words: str
    kind: str
    written_number: int | None
    written_move: str | None
    status: Status
    lower_bound: int | None
    upper_bound: int | None
    cost: int | None
    least_cost: int
    better: str | None
    better_in_words: str | None
    better_move: Move | None = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "better_move"}


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What each move of one game cost.

    Attributes:
        board: The board before any move.
        verdict: How the solution was read, and whether it wins.
        status: As in `Result`, for the board. So are `lower_bound` and `upper_bound`.
        autoplay: The rule of the game that these are for.
        steps: An `AnalyzedMove` for each of the verdict's moves, unless time ran out in a very long
            game.
        stop_reason: As in `Result`, for the whole analysis. So are `seconds`, `states` and
            `default_time_limit_s`.
    """

    board: Board
    verdict: Verdict
    status: Status = "unknown"
    lower_bound: int | None = None
    upper_bound: int | None = None
    steps: tuple[AnalyzedMove, ...] = ()
    stop_reason: StopReason | None = None
    seconds: float = 0
    states: int = 0
    default_time_limit_s: float | None = None
    autoplay: str = "none"

    @property
    def gap(self) -> int | None:
        """The excess over the optimum, if the solution wins and the optimum is proved."""
        if not self.verdict.valid or self.status != "optimal" or self.upper_bound is None:
            return None
        return len(self.verdict.moves) - self.upper_bound

    @cached_property
    def losing_move(self) -> int | None:
        """The step, from 1, before which a win was found and after which none is possible."""
        before = self.upper_bound
        for number, step in enumerate(self.steps, 1):
            if step.status == "unsolvable":
                return None if before is None else number
            before = step.upper_bound
        return None

    def summary(self) -> list[str]:
        """Returns the findings in a few sentences, of which the first is the headline."""
        verdict = self.verdict
        if verdict.outcome in ("unreadable", "unchecked"):
            return [f"The solution was not checked: {verdict.reason}."]
        if verdict.valid:
            bounds = self.lower_bound or 0, self.upper_bound or 0
            unit = counting_note(verdict.metric, self.autoplay)
            lines = [_describe_win(len(verdict.moves), *bounds, unit)]
        else:
            # The reason numbers the written moves. The steps also count runs' cards and autoplay.
            written = "written " if verdict.failed_move else ""
            lines = [_describe_fate(self), f"The solution does not win: {written}{verdict.reason}."]
        if costs := [step.least_cost for step in self.steps if step.least_cost]:
            at_least = "" if self.stop_reason == "proved" else "at least "
            total, worst = f"{at_least}{sum(costs)}", f"{at_least}{max(costs)}"
            lines.append(f"{plural(len(costs), 'move')} wasted {total} in all; the worst, {worst}.")
        if cards := _home_first(self):
            lines.append(home_first_note(cards))
        if cause := why_stopped(self.stop_reason, self.default_time_limit_s):
            count = sum(step.cost is None and step.status != "unsolvable" for step in self.steps)
            left = f", with the cost of {plural(count, 'move')} not settled" if count else ""
            lines.append(f"{cause}{left}.")
        return lines + face_down_notes(self.board.rules)

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves analyze --json` prints."""
        return self.verdict.to_dict() | {
            "status": self.status,
            "lower_bound": self.lower_bound,
            "upper_bound": self.upper_bound,
            "gap": self.gap,
            "gap_autoplay": self.autoplay,
            "losing_move": self.losing_move,
            "stop_reason": self.stop_reason,
            "states": self.states,
            "seconds": round(self.seconds, 3),
            "default_time_limit_s": self.default_time_limit_s,
            **self.board.rules.caveats(),
            "steps": [step.to_dict() for step in self.steps],
        }


def analyze_game(
    problem: Problem,
    verdict: Verdict,
    budget: Budget,
    on_progress: Callable[[Analysis], None] | None,
) -> Analysis:
    """Settles the position after each of the verdict's moves, as far as the budget allows."""
    if verdict.outcome == "unreadable":
        # Such an entry may have no board, so there is nothing to bound.
        return Analysis(board=problem.board, verdict=verdict)
    graph, moves = PositionGraph(problem), verdict.plan
    # Making the positions gets a quarter of the time, since describing them later takes as long.
    line = graph.add_game(moves, budget.part(1 / 4))
    if verdict.valid:
        graph.start.update_incumbent(moves)

    analysis_so_far = partial(_analysis, problem, verdict, line, budget)
    survey = Survey(graph, budget, lambda: on_progress and on_progress(analysis_so_far(None)))
    stop_reason = survey.settle()
    if len(line) <= len(moves) or verdict.outcome == "unchecked":
        stop_reason = "interrupted" if budget.stop.is_set() else "time_limit"
    return analysis_so_far(stop_reason)


def steps_of_run(run: Run) -> tuple[AnalyzedMove, ...]:
    """Returns what a run's bounds imply for each move of its own plan. It searches nothing."""
    graph, plan = PositionGraph(run.problem), list(run.bounds.plan or ())
    line = graph.add_game(plan, Budget(Limits()))
    if run.bounds.lower:
        graph.start.raise_lower(run.bounds.lower)
    return tuple(map(_step, line, plan, line[1:]))


def summary_of_run(run: Run) -> list[str]:
    """Returns what a run has found, in the words of an analysis."""
    problem, bounds, plan = run.problem, run.bounds, list(run.bounds.plan or ())
    if bounds.plan is None:
        lines = [_NEVER_WON if bounds.have_met else "It is unknown if the board can be won."]
    else:
        unit = counting_note(problem.metric, problem.autoplay)
        lines = [_describe_win(len(plan), bounds.lower_moves, len(plan), unit)]
    if problem.metric == "player" and plan and (cards := home_first(problem, plan)):
        lines.append(home_first_note(cards))
    cause = why_stopped(run.stop_reason, run.budget.default_time_limit_s)
    return ([*lines, f"{cause}."] if cause else lines) + face_down_notes(problem.board.rules)


def _analysis(
    problem: Problem,
    verdict: Verdict,
    line: list[Node],
    budget: Budget,
    stop_reason: StopReason | None,
) -> Analysis:
    """Returns the analysis as the bounds of the game's positions stand."""
    written = ((n, verdict.written_moves[n - 1]) if n else None for n in verdict.written_numbers)
    return Analysis(
        board=problem.board,
        verdict=verdict,
        status=line[0].bounds.status,
        lower_bound=line[0].lower.finite,
        upper_bound=line[0].upper,
        steps=tuple(map(_step, line, verdict.plan, line[1:], written)),
        stop_reason=stop_reason,
        seconds=budget.seconds(),
        states=budget.states(),
        default_time_limit_s=budget.default_time_limit_s,
        autoplay=problem.autoplay,
    )


def _step(
    before: Node, move: Move, after: Node, written: tuple[int, str] | None = None
) -> AnalyzedMove:
    """Describes a move. `written` is the number and the spelling that its author gave it."""
    # The move and the shortest plan after it, less the shortest plan before it. An unsolvable
    # position has the bound `sys.maxsize`, so a losing move has an excess too.
    excess = 0 if before.upper is None else max(0, 1 + after.lower.moves - before.upper)
    plan, status = before.bounds.plan, after.bounds.status
    better = next(iter(plan)) if plan and before.is_settled and excess else None
    rules = before.problem.board.rules
    return AnalyzedMove(
        move=move.spelt(rules),
        in_words=before.in_words(move),
        kind=_kind_of(before.problem.board, move),
        written_number=written[0] if written else None,
        written_move=written[1] if written else None,
        status=status,
        lower_bound=after.lower.finite,
        upper_bound=after.upper,
        cost=excess if before.bounds.status == status == "optimal" else None,
        least_cost=0 if status == "unsolvable" else excess,
        better=better.spelt(rules) if better else None,
        better_in_words=before.in_words(better) if better else None,
        better_move=better,
    )


def _kind_of(board: Board, move: Move) -> str:
    if move == DEAL:
        return "draw" if board.rules.stock == "waste" else "deal from the stock"
    is_filling = move.target in COLUMN_INDEX and not board.columns[COLUMN_INDEX[move.target]]
    return f"{_PILES[move.source]} to {'empty column' if is_filling else _PILES[move.target]}"


def _home_first(analysis: Analysis) -> tuple[str, ...]:
    """Names the cards that must be home before the first move, or before the better one."""
    if analysis.verdict.metric != "player" or not analysis.steps:
        return ()
    verdict = analysis.verdict
    better = [analysis.steps[0].better_move or verdict.plan[0]]
    return home_first(verdict.problem, verdict.plan) or home_first(verdict.problem, better)


def _describe_win(length: int, lower: int, upper: int, unit: str) -> str:
    won = f"Won in {plural(length, 'move')}{unit}"
    if lower < upper:
        excess = f"{length - upper} to {length - lower}"
        return f"{won}: {excess} above the optimum, which is between {lower} and {upper}."
    if length > upper:
        return f"{won}: {length - upper} above the optimum of {upper}."
    return f"{won}: optimal."


def _describe_fate(analysis: Analysis) -> str:
    """Says where a game that does not win was lost, or that it can still be won."""
    # A win can only be thrown away, so the positions with a plan come first and the lost last.
    positions: list[Analysis | AnalyzedMove] = [analysis, *analysis.steps]
    winnable = sum(position.upper_bound is not None for position in positions)
    not_lost = sum(position.status != "unsolvable" for position in positions)
    if number := analysis.losing_move:
        step = analysis.steps[number - 1]
        is_rewritten = step.written_number not in (number, None) or step.written_move != step.move
        written = f"; written as {step.written_number}. {step.written_move}" if is_rewritten else ""
        return f"Lost at move {number} ({step.in_words}{written}). No win is possible after it."
    if not not_lost:
        return _NEVER_WON
    if winnable == len(analysis.verdict.moves) + 1:
        last = positions[-1]
        if last.status == "optimal":
            return f"It can still be won, in {plural(last.upper_bound or 0, 'more move')}."
        return f"It can still be won, in {last.lower_bound} to {last.upper_bound} more moves."
    before = f" It could still be won after move {winnable - 1}." if winnable > 1 else ""
    if not_lost < len(positions):
        return f"Lost by move {not_lost} at the latest.{before}"
    return f"It is unknown if the last position can be won.{before}"
