"""Settles the distances of many linked positions with as little search as it can.

Refuting a horizon costs far more than finding a plan, and more still if the plan in hand is not a
shortest one. So a narrow beam first glances at every position, and each plan found is lent to the
neighbours. Then horizons are refuted, but only at *leaders*: the positions that follow no other.
Both passes go from the end of the game, where searches are cheap and their plans serve all before.
"""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from fewmoves.cards.moves import Move, parse_moves
from fewmoves.grading.positions import Plan, Position, Positions
from fewmoves.grading.repair import lend_plan
from fewmoves.limits import MB, Limits, safe_memory_mb
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.beams import Beams
from fewmoves.planner.engines.series import Series
from fewmoves.planner.games import kernel_for
from fewmoves.planner.loop import verified
from fewmoves.planner.relaxation import relaxation
from fewmoves.planner.result import StopReason
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy

# How many times narrower a glance is than the first beam of a solve.
_GLANCE_NARROWING = 3
# A search that a limit cut short starts again from nothing, so its next share is much larger.
_SHARE_GROWTH = 4
# Even a lone leader leaves these at first, for the positions that follow it.
_SPARE_SHARES = 3
# The part of the memory that holds what earlier searches proved.
_SERIES_MEMORY = 1 / 4
_REPORT_EVERY_S = 0.1


class _LimitReachedError(Exception):
    def __init__(self, limit: StopReason) -> None:
        self.limit = limit


class Survey:
    """The limits hold for all its searches together. The clock starts when it is made."""

    def __init__(self, limits: Limits) -> None:
        memory_mb = min(limits.memory_limit_mb or safe_memory_mb(), 2**40)
        self._limits = replace(limits, memory_limit_mb=memory_mb * (1 - _SERIES_MEMORY))
        self._series_bytes = int(memory_mb * _SERIES_MEMORY * MB)
        self._series: Series | None = None
        self._start = self._reported = time.monotonic()
        self._report: Callable[[], None] = lambda: None
        self._out_of_memory: set[Position] = set()
        self.states = 0

    def seconds(self) -> float:
        return time.monotonic() - self._start

    def settle(
        self, positions: Positions, report: Callable[[], None], *, start_first: bool = False
    ) -> StopReason:
        """However it ends, every position's bounds are honest."""
        self._report, in_order = report, positions.in_order()
        if positions.start.problem.board.rules.family == "freecell":
            self._series = Series(positions.start.problem, self._series_bytes)
        stop_reason: StopReason = "memory_limit"
        try:
            for position in in_order:
                self._require_budget()
                positions.link_second_thoughts(position)
                position.raise_lower(relaxation(position.problem))
            for position in reversed(in_order):
                self._glance(position)
            if start_first:
                self._prove(positions.start, share=1)
            self._prove_all(in_order)
        except _LimitReachedError as error:
            stop_reason = error.limit
        except KeyboardInterrupt:
            return "interrupted"
        return "proved" if all(position.is_settled for position in in_order) else stop_reason

    def _prove_all(self, positions: list[Position]) -> None:
        """Under a limit, the leaders share what is left: a hard one must not starve the easy."""
        shares = 2
        while waiting := [p for p in positions if not (p.is_settled or p in self._out_of_memory)]:
            while waiting:
                leaders = _leaders(waiting)
                leader = leaders[-1]
                self._prove(leader, share=min(1, shares / (len(leaders) + _SPARE_SHARES)))
                done = set() if leader.is_settled else _first_half_of_stretch(leader)
                waiting = [p for p in waiting if not (p.is_settled or p in done)]
            shares *= _SHARE_GROWTH

    def _glance(self, position: Position) -> None:
        if position.is_settled:
            return
        horizon, plan = position.upper and position.upper - 1, None
        with closing(self._budget(share=1)) as budget:
            beams = budget.charge_for(Beams(position.problem, budget.all_that_is_free))
            beams.width = kernel_for(position.problem).FIRST_WIDTH // _GLANCE_NARROWING
            while not beams.finished_width and not budget.limit_reached():
                plan = beams.advance(horizon, budget.allow(Slice())).plan
                self._tick()
        self.states += budget.states()
        if plan is not None:
            self._take_plan(position, verified(position.problem, plan))

    def _prove(self, position: Position, share: float) -> None:
        if position.is_settled:
            return
        plan = position.plan.moves() if position.plan else None
        strategy = Strategy(
            "search", start_plan=plan, start_bound=position.lower, series=self._series
        )
        budget = self._budget(share)
        result = run_planner(position.problem, strategy, budget, lambda _: self._tick()).result
        self.states += result.states
        lower = NO_PLAN if result.status == "unsolvable" else result.lower_bound or 0
        position.raise_lower(LowerBound(lower, result.proved_by or "search"))
        if result.upper_bound not in (None, position.upper):
            self._take_plan(position, parse_moves(result.moves))
        if result.stop_reason == "memory_limit":
            self._out_of_memory.add(position)
        elif result.stop_reason == "interrupted":
            raise KeyboardInterrupt

    def _take_plan(self, position: Position, moves: list[Move]) -> None:
        position.lower_upper(Plan(len(moves), moves))
        lenders = [position]
        while lenders and self._seconds_left() > 0:
            lenders += lend_plan(lenders.pop())

    def _budget(self, share: float) -> Budget:
        """That share of the time and the states that are left."""
        seconds, states = self._require_budget()
        state_limit = None if states == math.inf else math.ceil(share * states)
        return Budget(replace(self._limits, time_limit_s=share * seconds, state_limit=state_limit))

    def _require_budget(self) -> tuple[float, float]:
        seconds, states = self._seconds_left(), (self._limits.state_limit or math.inf) - self.states
        if seconds <= 0 or states <= 0:
            raise _LimitReachedError("time_limit" if seconds <= 0 else "state_limit")
        return seconds, states

    def _seconds_left(self) -> float:
        return (self._limits.time_limit_s or math.inf) - self.seconds()

    def _tick(self) -> None:
        if time.monotonic() - self._reported >= _REPORT_EVERY_S:
            self._report()
            self._reported = time.monotonic()


def _leaders(positions: list[Position]) -> list[Position]:
    followers = {follower for position in positions for follower in position.followers()}
    return [position for position in positions if position not in followers]


def _first_half_of_stretch(leader: Position) -> set[Position]:
    """If a leader is too hard for its share, so are its next followers. This bisects them."""
    stretch = [leader]
    while followers := stretch[-1].followers():
        stretch.append(followers[0])
    return set(stretch[: (len(stretch) + 1) // 2])
