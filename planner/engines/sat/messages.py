"""What the coordinator and its solvers send each other."""

from pathlib import Path
from typing import NamedTuple, Protocol

from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.encode.recipe import Recipe
from fewmoves.planner.engines.sat.cubes import Cube


class Job(NamedTuple):
    """What the solvers of one run are to prove, and how."""

    engine: str
    problem: Problem
    threads: int = 1
    # The file for the solvers' proofs, if a certificate is wanted.
    proof_path: Path | None = None
    # The reductions of the encoding that are switched off.
    without: frozenset[str] = frozenset()


class CubeTask(NamedTuple):
    """A request to refute one cube of one horizon."""

    horizon: int
    # None asks the solver only to write the horizon's steps.
    cube: Cube | None
    # CaDiCaL cannot be interrupted, so it reports after this many.
    conflicts: int
    # What the other solvers have learned since this one's last task.
    lemmas: list[list[int]]
    # The formula must have this many steps, since the cube and the lemmas may speak of them.
    steps: int
    # Whether a plan is known. If none is, the board may be lost.
    has_plan: bool


class Outcome(NamedTuple):
    """What a solver has built and done so far, and what became of its latest task."""

    # The lower bound that the opening position gives.
    opening_bound: int
    recipe: Recipe
    counts: dict[str, int]
    # The new steps of its proof, and the lemmas among them that are worth sharing.
    proof: bytes | None
    lemmas: list[list[int]]
    is_refuted: bool = False
    # Whether the refutation holds for plans of every length.
    is_lost: bool = False
    plan: list[Move] | None = None
    # How a cube that is still open could be split.
    halves: tuple[Cube, Cube] | None = None


class Solver(Protocol):
    """What a worker process holds. It is made from a `Job`."""

    def outcome(self) -> Outcome:
        """Reports on the formula, before any task."""

    def work_on(self, task: CubeTask) -> Outcome: ...

    def interrupt(self) -> None:
        """Asks `work_on` to return soon. It is called from another thread."""
