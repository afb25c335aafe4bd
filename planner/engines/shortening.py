"""Shortens a given plan by searching near its path."""

from collections.abc import Iterator

from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.spider_beams import beams_for
from fewmoves.verify.replay import find_fault, play_through

_RESTARTS = 8


class Shortening:
    """Cuts the loops out of a plan, and then looks for shorter endings."""

    name = "shortening"
    states = 0
    memory_bytes = 0

    def __init__(
        self, problem: Problem, plan: list[Move], share: Share, without: frozenset[str]
    ) -> None:
        self._problem = problem
        self._plans = _shorter_plans(problem, plan, share._replace(threads=1), without)
        self.is_spent = False

    @property
    def counts(self) -> dict[str, int]:
        return {}

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        for plan in self._plans:
            # A new ending knows nothing of the side constraints.
            if plan and self._problem.constraints and find_fault(self._problem, plan):
                return Progress()
            return Progress(plan=plan)
        self.close()
        return Progress()

    def close(self) -> None:
        self.is_spent = True


def _shorter_plans(
    problem: Problem, plan: list[Move], share: Share, without: frozenset[str]
) -> Iterator[list[Move] | None]:
    """Yields ever shorter plans, and None whenever the caller may look at the clock.

    A narrow beam starts again from points along the plan, the last first. It succeeds from late
    points even on deals that it cannot win from the start.
    """
    plan, boards = _without_loops(problem.board, plan)
    yield plan
    for restart in range(_RESTARTS - 1, 0, -1):
        start = (len(boards) - 1) * restart // _RESTARTS
        beams = beams_for(Problem(boards[start], problem.metric), lambda: share, without)
        while not beams.finished_width:
            ending = beams.advance(len(plan) - start - 1, Slice()).plan
            if ending is not None:
                plan = plan[:start] + ending
            yield None if ending is None else plan


def _without_loops(board: Board, plan: list[Move]) -> tuple[list[Move], list[Board]]:
    moves: list[Move] = []
    reached = {board: 0}
    for played in play_through(board, plan):
        moves.append(played.move)
        del moves[reached.setdefault(played.after, len(moves)) :]
        while len(reached) > len(moves) + 1:
            reached.popitem()
    return moves, list(reached)
