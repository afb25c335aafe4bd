"""The best next move, and how good each of the others is."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from fewmoves.analysis.opening import plan_opening_either_way
from fewmoves.analysis.positions import Node, PositionGraph
from fewmoves.analysis.survey import Survey
from fewmoves.cards import autoplay
from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.position import board_after
from fewmoves.cards.problem import Problem, Status
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines.spider_beams import best_looking_move
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import verified
from fewmoves.planner.result import Result, StopReason
from fewmoves.planner.run import Run


@dataclass(frozen=True, kw_only=True)
class RatedMove:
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
        options: A `RatedMove` for every legal move that keeps the side constraints, the best
            first. None unless asked for.
        position: The board that `best`, `guess` and `options` are for, after autoplay's moves.
        leaving: The cards that autoplay sends home on the way to `position`.
        guess: The move that looks best, if a limit came before any win was found. It may lose, so
            it is never given as `best`.
    """

    options: tuple[RatedMove, ...] | None = None
    position: Board = field(repr=False)
    leaving: tuple[str, ...] = ()
    guess: str | None = None

    @property
    def automatic(self) -> int:
        """How many moves autoplay makes before `best`. `moves` omits them under "player"."""
        return len(self.leaving)

    @property
    def best(self) -> str | None:
        """The player's first move in the best win found. None if none was found."""
        listed = 0 if self.metric == "player" else self.automatic
        return self.moves[listed] if len(self.moves) > listed else None

    @property
    def is_proved_best(self) -> bool:
        """Whether `best` is proved to start a shortest plan."""
        return self.best is not None and self.status == "optimal"

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves hint --json` prints."""
        record = super().to_dict() | {"best": self.best, "automatic": self.automatic}
        record["guess"] = self.guess
        record |= {"is_proved_best": self.is_proved_best, "leaving": list(self.leaving)}
        if self.options is not None:
            record["options"] = [asdict(option) for option in self.options]
        return record


def hint_of(run: Run, options: Sequence[RatedMove] | None = None) -> Hint:
    """Returns the run's result as a hint at the first move of its plan. It sorts the options."""
    result = run.result()
    may_guess = result.status == "unknown" and run.stop_reason is not None
    hint = Hint(
        **vars(result),
        guess=_guess(run.problem, options or ()) if may_guess else None,
        position=autoplay.before_first_move(run.problem),
        leaving=autoplay.cards_leaving_at_once(run.problem),
    )
    if options is None:
        return hint
    first = hint.best or hint.guess
    return replace(hint, options=tuple(sorted(options, key=lambda each: _rank(each, first))))


def _guess(problem: Problem, options: Sequence[RatedMove]) -> str | None:
    """Returns the move that looks best, but never one that is proved to lose."""
    rules = problem.board.rules
    lost = {option.move for option in options if option.status == "unsolvable"}
    move = best_looking_move(problem)
    if move is None or move.spelt(rules) in lost:
        # With no beam to ask, it is the move after which the quick lower bound is least.
        choice = Node(replace(problem, board=autoplay.before_first_move(problem)), 0)
        moves = [each for each in choice.legal_moves() if each.spelt(rules) not in lost]
        move = min(moves, key=lambda m: relaxation(choice.problem_after(m)).moves, default=None)
    return move and move.spelt(rules)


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
        for move in choice.legal_moves()
    }
    children = {move: graph.add_child(choice, move) for move in first_moves.values()}

    def hint_so_far(stop_reason: StopReason | None) -> Hint:
        run = Run(problem, budget)
        run.stop_reason, run.bounds.lower = stop_reason, start.lower
        if start.bounds.plan is not None:
            plan = verified(problem, start.bounds.plan)
            if autoplay.home_first(problem, plan):
                plan = plan_opening_either_way(problem, len(plan), children) or plan
            run.bounds.update_incumbent(plan)
        options = [
            _option(choice, move, first, children[first], len(automatic) + 1)
            for move, first in alike.items()
        ]
        return hint_of(run, options)

    survey = Survey(graph, budget, lambda: on_progress and on_progress(hint_so_far(None)))
    return hint_so_far(survey.settle(start_first=True))


def _effect(before: Board, move: Move) -> Hashable:
    """Returns a key that is the same for moves that are equal by symmetry.

    Cells are all alike. So are columns, once no stock is left to be dealt on them in order.
    The move's source tells what becomes of the waste.
    """
    board = board_after(before, [move])
    columns = list(zip(board.columns, board.face_down or [0] * len(board.columns), strict=True))
    in_order = columns if board.stock and board.rules.stock == "rows" else sorted(columns)
    return move.source, tuple(in_order), frozenset(board.cells)


def _option(start: Node, move: Move, first: Move, child: Node, made: int) -> RatedMove:
    rules = start.problem.board.rules
    return RatedMove(
        move=move.spelt(rules),
        in_words=start.in_words(move),
        status=child.bounds.status,
        lower_bound=None if child.lower.finite is None else child.lower.finite + made,
        upper_bound=None if child.upper is None else child.upper + made,
        same_as=None if move == first else first.spelt(rules),
    )


def _rank(option: RatedMove, best: str | None) -> tuple[bool, bool, float]:
    return option.move != best, option.status == "unsolvable", option.upper_bound or math.inf
