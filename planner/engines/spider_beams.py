"""Spider's beams, which vary their style, and start again from positions of their own plan."""

import math
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import NamedTuple

from fewmoves.cards.moves import DEAL, Move
from fewmoves.cards.position import board_after
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.beams import Beams
from fewmoves.planner.games import cost_limit, kernel_for


class _Style(NamedTuple):
    """How a beam plays. kernel/spider/game.hpp explains the fields."""

    haste: int
    trust: int = 100
    crowding: int = 8
    likeness: str = "runs"


# The beams take these in turn until there is a plan. A deal that defeats one may yield to another.
_STYLES_FOR_ANY_WIN = (
    _Style(haste=20, trust=70, crowding=32, likeness="breaks"),
    _Style(haste=20, trust=100, crowding=8, likeness="face_down"),
    _Style(haste=10, trust=50, crowding=16, likeness="breaks"),
    _Style(haste=40, trust=100, crowding=8, likeness="runs"),
    _Style(haste=20, trust=100, crowding=24, likeness="breaks"),
    _Style(haste=10, trust=60, crowding=4, likeness="face_down"),
)
# Another style helps a first win as much as more width does, so those beams widen slowly.
_WIDENING_FOR_ANY_WIN = 1.5
_WIDENING = 3
# A restart is a beam from a position of the best plan. If it finds no win, that plan still stands,
# so it can risk more haste.
_EXTRA_HASTE_OF_RESTARTS = 12
# A round restarts after each of these numbers of deals. The rounds take the two lists in turn.
_RESTARTS = ((1, 3), (1, 2, 4))
_GUESS_WIDTH = 16
_GUESS_BYTES = 16 << 20


class _Attempt(NamedTuple):
    """A beam that is to find the rest of a plan."""

    opening: list[Move]
    style: _Style


class SpiderBeams(Beams):
    """Runs a round of beams at each width.

    A round first looks for any win, if there is none. Then it looks for a shorter one from the
    start, and from later and later positions of the best plan.
    """

    def __init__(
        self, problem: Problem, share: Callable[[], Share], without: frozenset[str] = frozenset()
    ) -> None:
        super().__init__(problem, share, without)
        self._styles, self._restarts = cycle(_STYLES_FOR_ANY_WIN), cycle(_RESTARTS)
        self._plan: list[Move] | None = None
        self._round: Iterator[_Attempt] = iter(())
        self._attempt: _Attempt | None = None
        self._rest = problem
        self._states_before_round = 0

    @property
    def is_running(self) -> bool:
        return self._attempt is not None

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        if self._attempt is None:
            self._round, self._states_before_round = self._attempts(horizon), self.states
            self._attempt = next(self._round)
        opening, style = self._attempt
        if self._beam is None:
            self._rest = Problem(board_after(self._problem.board, opening), self._problem.metric)
            game = _kernel.spider(self._rest.board, sorted(self._without), *style)
            self._beam = game.beam_search(self.next_width, *self._share())
        beam, moves_left = self._beam, None if horizon is None else horizon - len(opening)
        outcome = beam.advance(cost_limit(self._rest, moves_left), *work)
        if outcome == _kernel.Outcome.RUNNING:
            return Progress()
        self.close()
        plan = None
        if outcome == _kernel.Outcome.FOUND:
            plan = self._plan = opening + self._kernel.moves(self._rest.board, beam.plan())
        is_out_of_memory = outcome == _kernel.Outcome.OUT_OF_MEMORY
        self._attempt = None if is_out_of_memory else next(self._round, None)
        if self._attempt is None:
            widening = _WIDENING_FOR_ANY_WIN if self._plan is None else _WIDENING
            self._widen(widening, self.states - self._states_before_round, outcome)
        return Progress(plan=plan)

    def _attempts(self, horizon: int | None) -> Iterator[_Attempt]:
        """Yields a round's beams. They are drawn one at a time, so each sees the latest plan."""
        if horizon is None:
            yield _Attempt([], next(self._styles))
            if self._plan is None:
                return
            # A hard deal may have needed a very wide beam, which a fast run must not repeat.
            self.next_width = min(self.next_width, self._kernel.fast_width)
        # A wider beam can afford more haste, since it is less likely to lose every line.
        haste = min(round(20 + 7.5 * math.log2(self.next_width)), 105)
        before = self._plan
        yield _Attempt([], _Style(haste))
        if self._plan is before:
            # That beam may have been too hasty to win at all, so try a more careful one.
            yield _Attempt([], _Style(haste * 3 // 4, trust=85, crowding=24, likeness="breaks"))
        for deals in next(self._restarts):
            plan = self._plan or []
            ends = [end for end, move in enumerate(plan, 1) if move == DEAL]
            if deals <= len(ends):
                yield _Attempt(plan[: ends[deals - 1]], _Style(haste + _EXTRA_HASTE_OF_RESTARTS))


def beams_for(
    problem: Problem, share: Callable[[], Share], without: frozenset[str] = frozenset()
) -> Beams:
    """Returns the beams that suit the problem."""
    deals_rows = problem.board.rules.stock == "rows"
    return (SpiderBeams if deals_rows else Beams)(problem, share, without)


def best_looking_move(problem: Problem) -> Move | None:
    """Guesses at a move of Spider or Simple Simon. Other games get None.

    It is the first move of a narrow beam's best line. That takes some milliseconds, and no limit
    applies, since it is for runs that a limit has stopped.
    """
    board = problem.board
    if board.rules.kind != "spider":
        return None
    game = _kernel.spider(board, [], *_STYLES_FOR_ANY_WIN[0])
    beam = game.beam_search(_GUESS_WIDTH, 1, _GUESS_BYTES)
    beam.advance(_kernel.NO_COST_LIMIT, 1.0, Slice().states)
    return next(iter(kernel_for(problem).moves(board, beam.plan())), None)
