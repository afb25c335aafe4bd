"""The best next move, and how good each of the others is."""

import math
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, replace
from typing import Any

from fewmoves.cards import autoplay, play
from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem, Status
from fewmoves.planner.analysis.opening import plan_opening_either_way
from fewmoves.planner.analysis.positions import Position, PositionGraph
from fewmoves.planner.analysis.survey import Survey
from fewmoves.planner.budget import Budget
from fewmoves.planner.loop import verified
from fewmoves.planner.result import OnProgress, Result, StopReason, problem_of_result
from fewmoves.planner.run import result_of, run_planner
from fewmoves.planner.strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class Option:
    """One legal move, and the best that can follow it.

    Attributes:
        move: The move, spelt as in `Result.moves`.
        in_words: The same for a reader, such as "7H: column 3 to cell a".
        status: As in `Result`, for the plans that start with this move.
        lower_bound: No such plan has fewer moves, counting this one. None if the move loses.
        upper_bound: The length of the best such plan that was found.
        same_as: An earlier move that differs only in which empty cell or column it uses.
    """

    move: str
    in_words: str
    status: Status
    lower_bound: int | None
    upper_bound: int | None
    same_as: str | None


@dataclass(frozen=True, kw_only=True)
class Hint(Result):
    """A position's `Result`, with the move to play next.

    Attributes:
        options: An `Option` for every legal move, the best first. None unless they were asked for.
    """

    options: tuple[Option, ...] | None = None

    @property
    def position(self) -> Board:
        """The board that `best` and `options` are for: after any moves that autoplay makes."""
        return autoplay.before_first_move(problem_of_result(self))

    @property
    def home_first(self) -> tuple[str, ...]:
        """The cards that autoplay sends home on the way to `position`."""
        return autoplay.cards_leaving_at_once(problem_of_result(self))

    @property
    def automatic(self) -> int:
        """How many moves autoplay makes before `best`. `moves` omits them under "player"."""
        return len(self.home_first)

    @property
    def best(self) -> str | None:
        """The player's first move in the best plan found."""
        listed = 0 if self.metric == "player" else self.automatic
        return self.moves[listed] if len(self.moves) > listed else None

    @property
    def is_proved_best(self) -> bool:
        """Whether `best` is proved to start a shortest plan."""
        return self.best is not None and self.status == "optimal"

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves hint --json` prints."""
        record = super().to_dict() | {"best": self.best, "automatic": self.automatic}
        record["is_proved_best"] = self.is_proved_best
        if self.options is not None:
            record["options"] = [asdict(option) for option in self.options]
        return record


def best_move(problem: Problem, budget: Budget, on_progress: OnProgress | None) -> Hint:
    """Solves the position, for the first move of its plan."""
    return Hint(**vars(run_planner(problem, Strategy(), budget, on_progress).result))


def rate_moves(
    problem: Problem, budget: Budget, on_progress: Callable[[Hint], None] | None
) -> Hint:
    """Bounds the shortest win after each legal move."""
    graph = PositionGraph(problem)
    start, automatic = graph.start, autoplay.listed_automatic_moves(problem)
    # The position in which the player has a choice.
    choice = graph.add_game(automatic, budget)[-1]
    first_moves: dict[Hashable, Move] = {}
    # Each move, and the first that is just as good by symmetry.
    alike = {
        move: first_moves.setdefault(_effect(choice.problem.board, move), move)
        for move in autoplay.legal_moves(choice.problem)
    }
    children = {move: graph.add_child(choice, move) for move in first_moves.values()}

    def hint_so_far(stop_reason: StopReason | None) -> Hint:
        if start.bounds.plan is not None:
            verified(problem, start.bounds.plan)
        result = result_of(problem, start.bounds, budget, stop_reason)
        if result.home_first:
            plan = plan_opening_either_way(problem, len(result.moves), children)
            result = replace(result, moves=tuple(map(str, plan))) if plan else result
        options = [
            _option(choice, move, first, children[first], len(automatic) + 1)
            for move, first in alike.items()
        ]
        options.sort(key=lambda option: _rank(option, result.moves[len(automatic) :]))
        return Hint(**vars(result), options=tuple(options))

    survey = Survey(graph, budget, lambda: on_progress and on_progress(hint_so_far(None)))
    return hint_so_far(survey.settle(start_first=True))


def _effect(before: Board, move: Move) -> Hashable:
    """Returns a key that is the same for moves that are equal by symmetry.

    Cells are all alike. So are columns, once no stock is left to be dealt on them in order.
    """
    board = play.after(before, move)
    columns = list(zip(board.columns, board.face_down or [0] * len(board.columns), strict=True))
    in_order = columns if board.stock else sorted(columns)
    return move.source, tuple(in_order), frozenset(board.cells)


def _option(start: Position, move: Move, first: Move, child: Position, made: int) -> Option:
    return Option(
        move=str(move),
        in_words=start.in_words(move),
        status=child.bounds.status,
        lower_bound=None if child.lower.finite is None else child.lower.finite + made,
        upper_bound=None if child.upper is None else child.upper + made,
        same_as=None if move == first else str(first),
    )


def _rank(option: Option, plan: tuple[str, ...]) -> tuple[bool, bool, float]:
    is_best = (option.move,) == plan[:1]
    return not is_best, option.status == "unsolvable", option.upper_bound or math.inf
