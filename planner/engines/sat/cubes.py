"""A horizon, split into cubes for several solvers to share."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple


class Cube(NamedTuple):
    """Assumptions that select the plans that begin in one way."""

    literals: tuple[int, ...] = ()
    # The first of the game's choices that it leaves open, and the alternatives that are left there.
    choice: int = 0
    alternatives: range | None = None

    def halves(self, dividers: Sequence[Sequence[int]]) -> "tuple[Cube, Cube] | None":
        """Splits the cube on one literal, so that every plan is in one of the halves."""
        if self.choice >= len(dividers):
            return None
        left = self.alternatives or range(len(dividers[self.choice]) + 1)
        if len(left) == 1:
            return Cube(self.literals, self.choice + 1).halves(dividers)
        early, late = left[: len(left) // 2], left[len(left) // 2 :]
        is_early = dividers[self.choice][early[-1]]
        return (
            Cube((*self.literals, is_early), self.choice, early),
            Cube((*self.literals, -is_early), self.choice, late),
        )


class CubeQueue:
    """The cubes of one horizon. Every plan is in one that waits, is held, or is refuted."""

    def __init__(self) -> None:
        self._waiting = deque([Cube()])
        # The cube that each works on, and perhaps after it the later half of the same split.
        self._held: dict[int, list[Cube]] = {}
        self.refuted: dict[int, list[tuple[int, ...]]] = {}

    @property
    def is_done(self) -> bool:
        return not self._waiting and not any(self._held.values())

    @property
    def has_spare_cube(self) -> bool:
        return bool(self._waiting)

    def cube_for(self, worker: int) -> Cube | None:
        if not self._held.get(worker) and self._waiting:
            self._held[worker] = [self._waiting.popleft()]
        return next(iter(self._held.get(worker, ())), None)

    def refute(self, worker: int) -> None:
        self.refuted.setdefault(worker, []).append(self._held[worker].pop(0).literals)

    def share(self, worker: int, halves: tuple[Cube, Cube] | None) -> None:
        """When the worker's cube has proved hard, keeps one ready for whoever finishes next.

        A solver tries alternatives in order. It gives the later half away only once the earlier has
        proved hard too, since else it would give away the work that it has begun.
        """
        held = self._held.get(worker, [])
        if len(held) > 1:
            self._waiting.append(held.pop())
        elif halves and not self._waiting:
            self._held[worker] = list(halves)

    def take_back(self, worker: int) -> None:
        self._waiting.extend(self._held.pop(worker, ()))
