"""A solver's line to the planner."""

from collections.abc import Callable

from fewmoves.cards.moves import Move
from fewmoves.encode.recipe import Refutation
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.engines import Progress
from fewmoves.planner.engines.process import Job, Report


class Channel:
    def __init__(self, job: Job, send: Callable[[Report], object]) -> None:
        self.horizon = None if job.plan is None else len(job.plan) - 1
        self.lower_bound = -1
        # The solver sets this to what gives its counts.
        self.count: Callable[[], dict[str, int]] = dict
        self._engine = job.engine
        self._send = send

    @property
    def is_settled(self) -> bool:
        return self.horizon is not None and self.lower_bound > self.horizon

    def lower_horizon(self, horizon: int) -> None:
        self.horizon = horizon if self.horizon is None else min(self.horizon, horizon)

    def report_bound(self, moves: int, proof: Refutation | None = None) -> None:
        if moves > self.lower_bound:
            self.lower_bound = moves
            self._send((Progress(LowerBound(moves, self._engine, proof)), self.count()))

    def report_plan(self, plan: list[Move]) -> None:
        self.lower_horizon(len(plan) - 1)
        self._send((Progress(plan=plan), self.count()))
