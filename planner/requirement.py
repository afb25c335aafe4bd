"""A user's own clauses, horizon by horizon.

The function may give other clauses for each horizon, and a plan of n moves is judged by those for
horizon n. So nothing here is assumed of a horizon until the function has been asked about it.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.planner.loop import verified
from fewmoves.planner.model import ConstrainedModel, Require
from fewmoves.planner.timetable import SortedClauses, Timetable


class Counts(NamedTuple):
    """How many of a horizon's clauses look at one step, and how many do not."""

    steps: int
    others: int


class Requirement:
    """Asks the user's function for clauses, and judges plans by them."""

    def __init__(self, problem: Problem, require: Require, memory_bytes: int) -> None:
        """`memory_bytes` is the most that a horizon's formula may take."""
        self.problem = problem
        self._require = require
        self._memory_bytes = memory_bytes
        self._shared: Timetable | None = None
        # For each horizon that has been asked about.
        self.counts: dict[int, Counts] = {}
        self._hashes: dict[int, int] = {}
        self.clauses = lru_cache(maxsize=4)(lambda horizon: self._ask(horizon)[1])

    def model(self, horizon: int) -> ConstrainedModel:
        return self._ask(horizon)[0]

    def _ask(self, horizon: int) -> tuple[ConstrainedModel, SortedClauses]:
        # The first question is asked twice. A function that reads an iterator would otherwise give
        # its clauses only once, and the run would prove the optimum without them.
        if not self.counts:
            self._ask_once(horizon)
        return self._ask_once(horizon)

    def _ask_once(self, horizon: int) -> tuple[ConstrainedModel, SortedClauses]:
        model = ConstrainedModel(self.problem, horizon, self._require, self._memory_bytes)
        clauses = SortedClauses.of(model, self.problem)
        answer = hash((*clauses.by_time, clauses.others))
        if self._hashes.setdefault(horizon, answer) != answer:
            raise InputError(
                f"`require` gave other clauses when it was asked again about horizon {horizon}; "
                "it must not use up an iterator, draw new random numbers, or keep other state"
            )
        self.counts[horizon] = Counts(clauses.steps, clauses.others)
        return model, clauses

    def accepts(self, plan: Collection[Move]) -> bool:
        """Evaluates all the clauses of the plan's horizon, on the verifier's replay of it."""
        return self.model(len(plan)).accepts(verified(self.problem, plan))

    def shared_timetable(self, horizon: int) -> Timetable | None:
        """Returns a timetable that is exact for the horizon, and likely to be for longer ones.

        It continues the clauses of a far longer horizon. None means that those do not agree with
        this one's, as when a clause counts back from the end.
        """
        clauses = self.clauses(horizon)
        if not (self._shared and self._shared.is_exact_for(clauses)):
            # A loop over times often stops short of the last, so that one is no guide.
            self._shared = Timetable.continuing(self.clauses(horizon * 3 // 2 + 8).by_time[:-1])
        return self._shared if self._shared.is_exact_for(clauses) else None

    def own_timetable(self, horizon: int, *, allows_early_wins: bool) -> Timetable:
        """Returns a timetable that is exact for the horizon, whatever it may be for others."""
        clauses = self.clauses(horizon)
        if not allows_early_wins:
            return Timetable.continuing(clauses.without_early_wins())
        steady = Timetable.continuing(clauses.by_time[: max(horizon, 1)])
        return steady if steady.is_exact_for(clauses) else Timetable.continuing(clauses.by_time)

    def require_steps_only(self, horizon: int) -> None:
        """Refuses the horizon's clauses unless the search can obey them all."""
        if others := self.clauses(horizon).others:
            raise InputError(
                "the search obeys only clauses about one move and the positions before and after "
                f"it, and {others} of those for horizon {horizon} have a new variable, or times "
                "further apart",
                Remedy("engine", ("auto",)),
            )
