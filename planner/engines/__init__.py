"""Engines answer one question: is there a plan of at most `horizon` moves?"""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from fewmoves.cards.moves import Move
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.result import StopReason


class Share(NamedTuple):
    """The threads and memory that an engine may use."""

    threads: int
    memory_bytes: int


class Slice(NamedTuple):
    """How long an engine may work before it reports."""

    seconds: float = 0.05
    states: int = 1 << 62


class Progress(NamedTuple):
    """What an engine found in one slice of work."""

    lower_bound: LowerBound | None = None
    # With every move written out. The loop fits it to the autoplay rule.
    plan: list[Move] | None = None
    # Why the engine cannot go on, if the run cannot do without it.
    failure: StopReason | None = None


class Engine(Protocol):
    name: str

    @property
    def counts(self) -> Mapping[str, float]:
        """Its work so far, for the run's history."""

    @property
    def states(self) -> int:
        """The states expanded so far."""

    @property
    def memory_bytes(self) -> int:
        """The memory that it holds between turns, or has reserved."""

    def advance(self, horizon: int | None, work: Slice) -> Progress:
        """Does a slice of work. Horizons never grow, and None asks for any plan."""

    def close(self) -> None:
        """Frees its memory and ends its processes."""


class Turn(NamedTuple):
    """An engine, and the slice of work that it is to do next."""

    engine: Engine
    slice: Slice = Slice()
