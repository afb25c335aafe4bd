"""The best next move, and how good each of the others is."""

import math
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass
from typing import Any

from fewmoves.cards import play
from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem, Status
from fewmoves.grading.positions import Position, Positions
from fewmoves.grading.survey import Survey
from fewmoves.planner.loop import verified
from fewmoves.planner.result import Result, StopReason


@dataclass(frozen=True, kw_only=True)
class Option:
    move: str
    in_words: str
    # These three are of the plans that start with the move, and count it.
    status: Status
    lower_bound: int | None
    upper_bound: int | None
    # An earlier option that differs from this one only in which empty cell or column it uses.
    same_as: str | None


@dataclass(frozen=True, kw_only=True)
class Hint(Result):
    # Every legal move, the best first; None if they were not asked for.
    options: tuple[Option, ...] | None = None

    @property
    def best(self) -> str | None:
        """The first move of the best plan found. It is proved best if `status` is optimal."""
        return self.moves[0] if self.moves else None

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves hint --json` prints."""
        record = super().to_dict() | {"best": self.best}
        record.pop("options", None)
        if self.options is not None:
            record["options"] = [asdict(option) for option in self.options]
        return record


def rate_moves(
    problem: Problem, survey: Survey, on_progress: Callable[[Hint], None] | None
) -> Hint:
    positions = Positions(problem)
    start = positions.start
    first_moves: dict[Hashable, Move] = {}
    # Each move, and the first that is just as good by symmetry.
    alike = {
        move: first_moves.setdefault(_effect(problem.board, move), move)
        for move in play.legal_moves(problem.board, problem.metric)
    }
    children = {move: positions.after(start, move) for move in first_moves.values()}

    def record(stop_reason: StopReason | None) -> Hint:
        plan = tuple(map(str, verified(problem, start.plan.moves()))) if start.plan else ()
        options = [_option(start, move, first, children[first]) for move, first in alike.items()]
        return Hint(
            status=start.status,
            lower_bound=start.lower.finite,
            upper_bound=start.upper,
            moves=plan,
            metric=problem.metric,
            proved_by=start.lower.proved_by,
            stop_reason=stop_reason,
            seconds=survey.seconds(),
            states=survey.states,
            options=tuple(sorted(options, key=lambda option: _rank(option, plan))),
        )

    return record(
        survey.settle(
            positions, lambda: on_progress and on_progress(record(None)), start_first=True
        )
    )


def _effect(before: Board, move: Move) -> Hashable:
    """Cells are all alike. So are columns, once no stock is left to be dealt on them in order."""
    board = play.after(before, move)
    columns = list(zip(board.columns, board.face_down or [0] * len(board.columns), strict=True))
    in_order = columns if board.stock else sorted(columns)
    return move.source, tuple(in_order), frozenset(board.cells)


def _option(start: Position, move: Move, first: Move, child: Position) -> Option:
    return Option(
        move=str(move),
        in_words=start.in_words(move),
        status=child.status,
        lower_bound=None if child.lower.finite is None else child.lower.finite + 1,
        upper_bound=None if child.upper is None else child.upper + 1,
        same_as=None if move == first else str(first),
    )


def _rank(option: Option, plan: tuple[str, ...]) -> tuple[bool, bool, float]:
    is_best = (option.move,) == plan[:1]
    return not is_best, option.status == "unsolvable", option.upper_bound or math.inf
