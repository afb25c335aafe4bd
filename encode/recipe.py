"""What, beside the board, determines a formula."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fewmoves.cards.problem import Problem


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
    # By the solver that refuted them.
    cubes: tuple[list[Cube], ...]


# Spider's formula grows with the square of the cards in play.
MAX_SPIDER_CARDS = 40


def why_not_encodable(problem: Problem, engine: str = "sat") -> str | None:
    board, metric = problem.board, problem.metric
    family = board.rules.family
    if family == "freecell" and metric != "cards":
        return f"the {engine} engine lacks the {metric} metric"
    if problem.autoplay == "greedy":
        return f"the {engine} engine lacks greedy autoplay"
    if family == "spider" and len(board.cards_in_play()) > MAX_SPIDER_CARDS:
        return f"the {engine} engine takes Spider boards of at most {MAX_SPIDER_CARDS} cards"
    return None


def why_no_plain_model(problem: Problem) -> str | None:
    if problem.board.rules.family != "freecell":
        return f"the plain model is for the FreeCell family, not {problem.board.rules.game}"
    if problem.autoplay != "none":
        return "the plain model has no autoplay"
    return None if problem.metric == "cards" else "the plain model moves one card at a time"
