"""What, beside the board, determines a formula."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Recipe:
    """Every recipe gives a formula that each plan within the horizon satisfies, so a checker need
    not trust the solver that chose it."""

    # None stands for plans of any length.
    horizon: int | None
    # The time steps that are written out. What happens after them is relaxed.
    steps: int
    # Groups of cost literals that are summed first, in order. See `Encoding.regroup`.
    groups: tuple[tuple[int, ...], ...] = ()


# Literals that are assumed together.
Cube = tuple[int, ...]


class ProofChunk(NamedTuple):
    """A stretch of a proof, of `size` bytes, that one solver wrote."""

    solver: int
    size: int


@dataclass(frozen=True)
class Refutation:
    """A proof that a formula is unsatisfiable: the log refutes cubes that cover all assignments."""

    recipe: Recipe
    # The families of clauses and the options that the formula was written with.
    families: tuple[str, ...]
    log: Path
    chunks: tuple[ProofChunk, ...]
    # For each solver, the cubes that it refuted.
    cubes: tuple[list[Cube], ...]
