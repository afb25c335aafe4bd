"""What each move of a solution cost, and where a game was lost."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem, Status
from fewmoves.grading.findings import findings
from fewmoves.grading.positions import Position, Positions
from fewmoves.grading.survey import Survey
from fewmoves.grading.verdict import Verdict
from fewmoves.planner.result import StopReason


@dataclass(frozen=True, kw_only=True)
class Step:
    move: str
    in_words: str
    # The written move that it is part of or follows, as its author numbered and spelt it.
    written_number: int | None
    written_move: str | None
    # These three are of the position after the move, and count the moves still needed.
    status: Status
    lower_bound: int | None
    upper_bound: int | None
    # The moves that it wasted. None if that is not settled, or if no win is possible after it.
    cost: int | None
    # What it wasted at least, settled or not.
    least_cost: int
    # A move that is proved to waste none, where this one is proved to waste some or to lose.
    better: str | None
    better_in_words: str | None


@dataclass(frozen=True, kw_only=True)
class Analysis:
    board: Board
    verdict: Verdict
    # These three are of the board, before any move.
    status: Status
    lower_bound: int | None
    upper_bound: int | None
    # One for each of the verdict's moves.
    steps: tuple[Step, ...]
    # None while the analysis goes on.
    stop_reason: StopReason | None
    seconds: float
    states: int

    @property
    def gap(self) -> int | None:
        """The excess over the optimum, if the solution wins and the optimum is proved."""
        if not self.verdict.valid or self.status != "optimal" or self.upper_bound is None:
            return None
        return len(self.steps) - self.upper_bound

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
        """The findings in a few sentences."""
        return findings(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves analyze --json` prints."""
        names = "status lower_bound upper_bound gap losing_move stop_reason states"
        return self.verdict.to_dict() | {
            "board": self.board.name or None,
            **{name: getattr(self, name) for name in names.split()},
            "seconds": round(self.seconds, 3),
            "steps": [asdict(step) for step in self.steps],
        }


def analyze_game(
    problem: Problem,
    verdict: Verdict,
    survey: Survey,
    on_progress: Callable[[Analysis], None] | None,
) -> Analysis:
    positions, moves = Positions(problem), parse_moves(verdict.moves)
    line = [positions.start]
    for move in moves:
        line.append(positions.after(line[-1], move))

    def record(stop_reason: StopReason | None) -> Analysis:
        played = zip(line, moves, line[1:], verdict.written_numbers, strict=False)
        return Analysis(
            board=problem.board,
            verdict=verdict,
            status=positions.start.status,
            lower_bound=positions.start.lower.finite,
            upper_bound=positions.start.upper,
            steps=tuple(_step(verdict, *parts) for parts in played),
            stop_reason=stop_reason,
            seconds=survey.seconds(),
            states=survey.states,
        )

    return record(survey.settle(positions, lambda: on_progress and on_progress(record(None))))


def _step(verdict: Verdict, before: Position, move: Move, after: Position, written: int) -> Step:
    # The move and the shortest plan after it, less the shortest plan before it. A loss is huge.
    excess = 0 if before.upper is None else max(0, 1 + after.lower.moves - before.upper)
    better = before.plan.opening[0] if before.plan and before.is_settled and excess else None
    return Step(
        move=str(move),
        in_words=before.in_words(move),
        written_number=written or None,
        written_move=verdict.written_moves[written - 1] if written else None,
        status=after.status,
        lower_bound=after.lower.finite,
        upper_bound=after.upper,
        cost=excess if before.status == after.status == "optimal" else None,
        least_cost=0 if after.status == "unsolvable" else excess,
        better=str(better) if better else None,
        better_in_words=before.in_words(better) if better else None,
    )
