"""The compiled searches that decide whether a position can be won, at any length.

`kernel/decision/` has the method. They serve games of open columns, and ignore side constraints
and autoplay.
"""

from typing import Literal

from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import placements_of, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.compiled import CompiledEngine
from fewmoves.planner.tuning import tuning_for
from fewmoves.verify.closed_sets import LossRecords
from fewmoves.verify.replay import find_fault

# Best-first is the quicker to find a win, and the layers to prove a loss.
Order = Literal["best_first", "layers"]


class DecisionEngine(CompiledEngine):
    """One decision search. It ends with a plan, a loss, or its memory used up."""

    def __init__(
        self,
        problem: Problem,
        order: Order,
        share: Share,
        without: frozenset[str] = frozenset(),
        *,
        needs_proof: bool,
        max_relatives: int = 1,
    ) -> None:
        """With `needs_proof`, a loss is reported only with its proof, which the layers write.

        The layers join states once more than `max_relatives` have the same places.
        """
        self.name: str = order
        self._problem = problem
        self._needs_proof = needs_proof
        self._records: list[bytes] = []
        self._recorded_bytes = 0
        self._restarts = 0
        self._max_bytes = share.memory_bytes
        # The work done so far, in states. A state that was slow to store counts as several.
        self.effort = 0
        merits = tuning_for(problem.board.rules).merits
        decider = _kernel.decider(problem.board, _own(without), max_relatives, merits)
        super().__init__(
            decider.layered_search(*share, needs_proof)
            if order == "layers"
            else decider.best_first_search(*share)
        )

    @property
    def memory_bytes(self) -> int:
        return super().memory_bytes + self._recorded_bytes

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        outcome, search = self._work(work), self._search
        assert isinstance(search, _kernel.DecisionSearch)
        self.effort = search.effort
        if search.restarts != self._restarts:
            self._records, self._recorded_bytes, self._restarts = [], 0, search.restarts
        if records := search.take_records():
            self._records.append(records)
            self._recorded_bytes += len(records)
        progress = Progress()
        if outcome == _kernel.Outcome.FOUND:
            progress = if_playable(self._problem, spell_moves(self._problem.board, search.plan()))
        elif outcome == _kernel.Outcome.EXHAUSTED and (self._records or not self._needs_proof):
            proof = LossRecords(self._records) if self._records else None
            progress = Progress(LowerBound(NO_PLAN, "search", proof))
        if self.is_spent or self.memory_bytes > self._max_bytes:
            self.close()
        return progress

    def close(self) -> None:
        self._search, self._records, self._recorded_bytes, self.is_spent = None, [], 0, True


class NeighbourhoodSearch(CompiledEngine):
    """Looks for shorter plans among the positions near a plan.

    The plan must move single cards, unless runs are unlimited. On cramped deals, where beams lose
    their way, this is what shortens a decision search's plan.
    """

    name = "neighbourhood"

    def __init__(
        self, board: Board, plan: list[Move], memory_bytes: int, without: frozenset[str]
    ) -> None:
        decider = _kernel.decider(board, _own(without))
        super().__init__(decider.shortening(placements_of(board, plan), memory_bytes))
        self._board = board
        self._length = len(plan)

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        assert self._search
        self._work(work)
        plan = self._search.plan()
        if len(plan) >= self._length:
            return Progress()
        self._length = len(plan)
        return Progress(plan=spell_moves(self._board, plan))


def _own(without: frozenset[str]) -> list[str]:
    """Picks the decision search's reductions out of all that a run switches off."""
    return sorted(without.intersection(_kernel.DECISION_REDUCTIONS))


def if_playable(problem: Problem, plan: list[Move]) -> Progress:
    """Reports the plan, unless greedy autoplay takes a card that it needs."""
    if problem.autoplay == "greedy" and find_fault(problem, fit_to_autoplay(problem, plan)):
        return Progress()
    return Progress(plan=plan)
