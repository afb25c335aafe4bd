"""Shortens a given plan by searching near its path."""

from collections.abc import Iterator
from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.planner.engines import Problem, Slice
from fewmoves.planner.engines.heuristic import HeuristicEngine
from fewmoves.verify.replay import walk

_RESTARTS = 8


def shorten(problem: Problem, plan: list[Move], memory_bytes: int) -> Iterator[list[Move] | None]:
    """Yields ever shorter plans, and None whenever the caller may look at the clock.

    A narrow beam starts again from points along the plan, the last first. It succeeds from late
    points even on deals that it cannot win from the start.
    """
    plan, boards = _without_loops(problem.board, plan)
    yield plan
    for restart in range(_RESTARTS - 1, 0, -1):
        start = (len(boards) - 1) * restart // _RESTARTS
        beams = HeuristicEngine(replace(problem, board=boards[start]), 1, lambda: memory_bytes)
        while not beams.finished_width:
            ending = beams.advance(len(plan) - start - 1, Slice(0.05, 1 << 30)).plan
            if ending is not None:
                plan = plan[:start] + ending
            yield None if ending is None else plan


def _without_loops(board: Board, plan: list[Move]) -> tuple[list[Move], list[Board]]:
    moves: list[Move] = []
    reached = {board: 0}
    for move, _, after in walk(board, plan):
        moves.append(move)
        del moves[reached.setdefault(after, len(moves)) :]
        while len(reached) > len(moves) + 1:
            reached.popitem()
    return moves, list(reached)
