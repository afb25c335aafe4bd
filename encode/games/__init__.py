"""The time steps of each family of games."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Family
from fewmoves.encode.formula import Formula
from fewmoves.encode.games.freecell import FreeCellSteps
from fewmoves.encode.games.hole import HoleSteps
from fewmoves.encode.games.spider import SpiderSteps
from fewmoves.encode.normal_form import RULES
from fewmoves.encode.steps import Steps


class _Encoder(NamedTuple):
    steps: Callable[[Problem, Formula, frozenset[str]], Steps]
    # The reductions, which tests and benchmarks can switch off.
    reductions: tuple[str, ...]


_ENCODERS: Mapping[Family, _Encoder] = {
    "freecell": _Encoder(FreeCellSteps, RULES),
    "hole": _Encoder(HoleSteps, ("fused",)),
    "spider": _Encoder(SpiderSteps, ()),
}


def steps_of(problem: Problem, formula: Formula, without: frozenset[str] = frozenset()) -> Steps:
    encoder = _ENCODERS[problem.board.rules.family]
    if unknown := without.difference(encoder.reductions):
        raise ValueError(f"no reduction is named {min(unknown)}")
    return encoder.steps(problem, formula, without)
