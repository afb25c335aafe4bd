"""Positions that are a move apart, and the bounds that they pass to each other.

A position's *distance* is the length of its shortest plan. If a move leads from A to B, then that
move and a plan for B make a plan for A, so

    distance(A) <= 1 + distance(B).

Thus upper bounds pass backwards along a move, and lower bounds forwards. A move that can be taken
back is two links, and passes both bounds both ways.

Under side constraints a position is a board and what is left of them: each move into a cell lowers
the cap for the rest of the game. Only moves that keep the constraints are links.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from fewmoves.cards import autoplay
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import NO_PLAN, Bounds, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.verify.replay import find_fault, play_through

# How often `add_game` looks at the budget: so seldom that it never cuts an ordinary game short.
_MOVES_PER_POLL = 1000


@dataclass(frozen=True, eq=False)
class LinkedPlan:
    """A move and then another plan, so that the positions of a long game share one ending."""

    first: Move
    rest: Collection[Move]
    length: int

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Move]:
        plan: Collection[Move] = self
        while isinstance(plan, LinkedPlan):
            yield plan.first
            plan = plan.rest
        yield from plan

    def __contains__(self, move: object) -> bool:
        return any(move == own for own in self)


class Node:
    """A position with its bounds, and the moves that link it to other positions."""

    def __init__(self, problem: Problem, number: int) -> None:
        self.problem = problem
        # Its place in the order in which the positions were reached.
        self.number = number
        self.bounds = Bounds()
        self.bounds.raise_lower(LowerBound(problem.fixed_moves, "relaxation"))
        if not problem.board.cards_in_play():
            self.bounds.update_incumbent([])
        self.children: dict[Node, Move] = {}
        self.parents: dict[Node, Move] = {}

    @property
    def lower(self) -> LowerBound:
        assert self.bounds.lower
        return self.bounds.lower

    @property
    def upper(self) -> int | None:
        return self.bounds.upper

    @property
    def is_settled(self) -> bool:
        return self.bounds.have_met

    def legal_moves(self) -> list[Move]:
        """Lists the moves that a plan may start with, under the rules and the side constraints."""
        moves = autoplay.legal_moves(self.problem)
        if not self.problem.constraints:
            return moves
        faults = ((move, find_fault(self.problem, [move])) for move in moves)
        return [move for move, fault in faults if not (fault and fault.move)]

    def problem_after(self, move: Move) -> Problem:
        board = autoplay.after(self.problem, [move])
        constraints = self.problem.constraints.after([move], board)
        return replace(self.problem, board=board, constraints=constraints)

    def in_words(self, move: Move) -> str:
        return next(play_through(self.problem.board, [move])).in_words()

    def link(self, move: Move, child: "Node") -> None:
        """Records that the move leads to the child, and passes the bounds along it."""
        self.children[child] = child.parents[self] = move
        child.raise_lower(_one_move_later(self.lower))
        if (plan := child.bounds.plan) is not None:
            self.update_incumbent(LinkedPlan(move, plan, len(plan) + 1))

    def raise_lower(self, bound: LowerBound) -> None:
        """Takes a lower bound, and passes it forwards."""
        waiting = deque([(self, bound)])
        while waiting:
            position, bound = waiting.popleft()
            if position.bounds.raise_lower(bound):
                waiting += [(child, _one_move_later(bound)) for child in position.children]

    def update_incumbent(self, plan: Collection[Move]) -> None:
        """Takes a verified plan, and passes it backwards."""
        waiting = deque([(self, plan)])
        while waiting:
            position, plan = waiting.popleft()
            if position.bounds.update_incumbent(plan):
                for parent, move in position.parents.items():
                    waiting.append((parent, LinkedPlan(move, plan, len(plan) + 1)))

    def implied_children(self) -> list["Node"]:
        """Returns the open children that a proof of this position's upper bound would settle."""
        children = [child for child in self.children if not child.is_settled]
        if self.upper is None:
            # A loss would settle them all. Only later ones count, so that no two imply each other.
            return [child for child in children if child.number > self.number]
        return [child for child in children if child.upper == self.upper - 1]


def _one_move_later(bound: LowerBound) -> LowerBound:
    """Returns a child's bound: a move lowers the distance by at most one, and undoes no loss."""
    return bound if bound.moves == NO_PLAN else LowerBound(bound.moves - 1, bound.proved_by)


class PositionGraph:
    """A start and positions that follow from it, each kept once."""

    def __init__(self, problem: Problem) -> None:
        if problem.omits_automatic_moves:
            # The first automatic moves cost nothing, so a game that they win is won here.
            problem = replace(problem, board=autoplay.after(problem, []))
        self.start = Node(problem, 0)
        self._by_problem: dict[Problem, Node] = {problem: self.start}

    def in_order(self) -> list[Node]:
        return list(self._by_problem.values())

    def add_child(self, parent: Node, move: Move) -> Node:
        """Returns the position after a legal move."""
        problem = parent.problem_after(move)
        child = self._by_problem.setdefault(problem, Node(problem, len(self._by_problem)))
        parent.link(move, child)
        return child

    def add_game(self, moves: Iterable[Move], budget: Budget) -> list[Node]:
        """Returns the start and the position after each legal move, as far as the budget allows."""
        line = [self.start]
        for move in moves:
            if len(line) % _MOVES_PER_POLL == 0 and budget.reason_to_stop():
                break
            line.append(self.add_child(line[-1], move))
        return line

    def add_undo_edges(self, position: Node) -> None:
        """Links the moves by which cards that just moved go back, or on to a known position."""
        arrivals = {move.target for move in position.parents.values()}
        for move in position.legal_moves():
            if move.source in arrivals:
                other = self._by_problem.get(position.problem_after(move))
                if other:
                    position.link(move, other)
