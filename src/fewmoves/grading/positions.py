"""Positions that are a move apart, and the bounds that they pass to each other.

A position's *distance* is the length of its shortest plan. If a move leads from A to B, then that
move and a plan for B make a plan for A, so

    distance(A) <= 1 + distance(B).

Thus upper bounds pass backwards along a move, and lower bounds forwards. A move that can be taken
back is two links, and passes both bounds both ways.
"""

from collections import deque
from dataclasses import dataclass

from fewmoves.cards import play
from fewmoves.cards.board import Board
from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem, Status, status_of
from fewmoves.formats.solutions.writing import describe
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.games import fixed_moves
from fewmoves.verify.replay import play_through


@dataclass(frozen=True, eq=False)
class Plan:
    """Some moves and then another plan, so that the positions of a long game share one ending."""

    length: int
    opening: list[Move]
    ending: "Plan | None" = None

    def moves(self) -> list[Move]:
        moves, part = list(self.opening), self
        while part.ending:
            part = part.ending
            moves += part.opening
        return moves

    def preceded_by(self, move: Move) -> "Plan":
        return Plan(self.length + 1, [move], self)


class Position:
    def __init__(self, problem: Problem, number: int) -> None:
        self.problem = problem
        # Its place in the order in which the positions were reached.
        self.number = number
        self.lower = LowerBound(fixed_moves(problem), "relaxation")
        self.plan = None if problem.board.cards_in_play() else Plan(0, [])
        self.children: dict[Position, Move] = {}
        self.parents: dict[Position, Move] = {}

    @property
    def upper(self) -> int | None:
        return self.plan.length if self.plan else None

    @property
    def status(self) -> Status:
        return status_of(self.lower.moves, self.upper, self.lower.moves == NO_PLAN)

    @property
    def is_settled(self) -> bool:
        return self.lower.moves == (self.plan.length if self.plan else NO_PLAN)

    def in_words(self, move: Move) -> str:
        return describe(next(play_through(self.problem.board, [move])))

    def link(self, move: Move, child: "Position") -> None:
        self.children[child] = child.parents[self] = move
        child.raise_lower(_a_move_later(self.lower))
        if child.plan:
            self.lower_upper(child.plan.preceded_by(move))

    def raise_lower(self, bound: LowerBound) -> None:
        waiting = deque([(self, bound)])
        while waiting:
            position, bound = waiting.popleft()
            if bound.moves > position.lower.moves:
                position.lower = bound
                position._require_order()
                waiting += [(child, _a_move_later(bound)) for child in position.children]

    def lower_upper(self, plan: Plan) -> None:
        """The plan must have passed the verifier."""
        waiting = deque([(self, plan)])
        while waiting:
            position, plan = waiting.popleft()
            if position.plan is None or plan.length < position.plan.length:
                position.plan = plan
                position._require_order()
                waiting += [(p, plan.preceded_by(move)) for p, move in position.parents.items()]

    def followers(self) -> list["Position"]:
        """The open children that would be settled too, were this position's upper bound proved."""
        children = [child for child in self.children if not child.is_settled]
        if self.upper is None:
            # All would be lost. Only later ones count, so that no two follow each other.
            return [child for child in children if child.number > self.number]
        return [child for child in children if child.upper == self.upper - 1]

    def _require_order(self) -> None:
        if self.plan and self.lower.moves > self.plan.length:
            raise InternalError(
                f"{self.lower.proved_by} rules out a verified plan of {self.plan.length} moves"
            )


def _a_move_later(bound: LowerBound) -> LowerBound:
    """A move lowers the distance by one at most, and no move saves a lost game."""
    return bound if bound.moves == NO_PLAN else LowerBound(bound.moves - 1, bound.proved_by)


class Positions:
    """A start and positions that follow from it, each kept once."""

    def __init__(self, problem: Problem) -> None:
        self.start = Position(problem, 0)
        self._by_board: dict[Board, Position] = {problem.board: self.start}

    def in_order(self) -> list[Position]:
        return list(self._by_board.values())

    def after(self, parent: Position, move: Move) -> Position:
        """The move must be legal."""
        board = play.after(parent.problem.board, move)
        child = Position(Problem(board, parent.problem.metric), len(self._by_board))
        child = self._by_board.setdefault(board, child)
        parent.link(move, child)
        return child

    def link_second_thoughts(self, position: Position) -> None:
        """Links the moves by which cards that just moved go back, or on to a known position."""
        board, arrivals = position.problem.board, {m.target for m in position.parents.values()}
        for move in play.legal_moves(board, position.problem.metric):
            if move.source in arrivals and (other := self._by_board.get(play.after(board, move))):
                position.link(move, other)
