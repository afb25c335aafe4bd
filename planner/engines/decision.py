"""The compiled searches that decide whether a position can be won, at any length.

`kernel/decision/` has the method for games of open columns, and `kernel/klondike_decision/` for
Klondike. They ignore side constraints and autoplay.
"""

from collections.abc import Callable, Sequence

from fewmoves.cards.autoplay import fit_to_autoplay
from fewmoves.cards.board import Board
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import placements_of, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress, Share, Slice
from fewmoves.planner.engines.compiled import CompiledEngine
from fewmoves.planner.games import kernel_for
from fewmoves.planner.tuning import Decider, tuning_for
from fewmoves.verify.replay import find_fault


class DecisionEngine(CompiledEngine):
    """One decision search, which starts at its first turn.

    It ends with a plan, a loss, or its memory used up.
    """

    def __init__(
        self,
        problem: Problem,
        decider: Decider,
        share: Callable[[float], Share],
        without: frozenset[str] = frozenset(),
        *,
        needs_proof: bool,
    ) -> None:
        """`share` turns the decider's share of the memory into bytes.

        With `needs_proof`, a loss is reported only with its proof, which the layers write. In a
        game that has no layers, the auditor has to prove the loss again.
        """
        super().__init__()
        self.name = "layers" if decider.max_relatives else "best_first"
        self.delay = decider.delay
        self._problem, self._decider, self._share = problem, decider, share
        self._without = _own(problem.board, without)
        self._tuning = tuning_for(problem.board.rules)
        self._needs_proof = needs_proof and any(d.max_relatives for d in self._tuning.deciders)
        self._records: list[bytes] = []
        self._recorded_bytes = self._restarts = self._max_bytes = 0
        # The work done so far, in states. A state that was slow to store counts as several.
        self.effort = 0
        # Whether it has found a win, though that may not fit the problem's autoplay rule.
        self.has_won = False

    def _start(self) -> _kernel.DecisionSearch:
        board, share = self._problem.board, self._share(self._decider.memory_share)
        self._max_bytes = share.memory_bytes
        if board.rules.kind == "klondike":
            return _kernel.klondike_decision(board, self._without, share.memory_bytes)
        if max_relatives := self._decider.max_relatives:
            decider = _kernel.decider(board, self._without, max_relatives, self._tuning.merits)
            return decider.layered_search(*share, self._needs_proof)
        decider = _kernel.decider(board, self._without, merits=self._tuning.merits)
        return decider.best_first_search(*share)

    @property
    def memory_bytes(self) -> int:
        return super().memory_bytes + self._recorded_bytes

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        search = self._search = self._search or self._start()
        outcome = self._work(work)
        assert isinstance(search, _kernel.DecisionSearch)
        self.effort = search.effort
        if search.restarts != self._restarts:
            self._records, self._recorded_bytes, self._restarts = [], 0, search.restarts
        if records := search.take_records():
            self._records.append(records)
            self._recorded_bytes += len(records)
        progress = Progress()
        if outcome == _kernel.Outcome.FOUND:
            self.has_won = True
            plan = kernel_for(self._problem).moves(self._problem.board, search.plan())
            progress = if_playable(self._problem, plan)
        elif outcome == _kernel.Outcome.EXHAUSTED and self._records:
            # Only runs that keep a proof pay for loading the checkers.
            from fewmoves.verify.closed_sets import LossRecords

            progress = Progress(LowerBound(NO_PLAN, "search", LossRecords(self._records)))
        elif outcome == _kernel.Outcome.EXHAUSTED and not self._needs_proof:
            progress = Progress(LowerBound(NO_PLAN, "search"))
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
        decider = _kernel.decider(board, _own(board, without))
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


def decision_reductions(board: Board) -> Sequence[str]:
    """Names the reductions of the board's decision search."""
    is_klondike = board.rules.kind == "klondike"
    return _kernel.KLONDIKE_DECISION_REDUCTIONS if is_klondike else _kernel.DECISION_REDUCTIONS


def _own(board: Board, without: frozenset[str]) -> list[str]:
    """Picks the decision search's reductions out of all that a run switches off."""
    return sorted(without.intersection(decision_reductions(board)))


def if_playable(problem: Problem, plan: list[Move]) -> Progress:
    """Reports the plan, unless greedy autoplay takes a card that it needs."""
    if problem.autoplay == "greedy" and find_fault(problem, fit_to_autoplay(problem, plan)):
        return Progress()
    return Progress(plan=plan)
