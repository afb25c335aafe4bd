"""What the engines that wrap one of the kernel's searches have in common."""

from fewmoves.planner import _kernel
from fewmoves.planner.engines import Slice


class CompiledEngine:
    """Holds a search of the kernel's, and counts its states and its memory."""

    def __init__(self, search: _kernel.Search | None = None) -> None:
        self._search = search
        self.states = 0
        # Whether the search has ended, with an answer or for lack of memory.
        self.is_spent = False

    @property
    def memory_bytes(self) -> int:
        return self._search.memory_bytes if self._search else 0

    @property
    def counts(self) -> dict[str, int]:
        return {"states": self.states}

    def close(self) -> None:
        self._search = None

    def _work(self, work: Slice, cost_limit: int = _kernel.NO_COST_LIMIT) -> _kernel.Outcome:
        assert self._search
        outcome = self._search.advance(cost_limit, *work)
        self.states, self.is_spent = self._search.expansions, outcome != _kernel.Outcome.RUNNING
        return outcome
