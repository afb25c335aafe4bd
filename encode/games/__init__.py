"""The time steps of each kind of game."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GameKind
from fewmoves.encode.formula import Formula
from fewmoves.encode.games.freecell import OPTIONS, FreeCellSteps
from fewmoves.encode.games.hole import HoleSteps
from fewmoves.encode.games.klondike import KlondikeSteps
from fewmoves.encode.games.spider import SpiderSteps
from fewmoves.encode.normal_form import RULES
from fewmoves.encode.steps import Steps


class _Encoder(NamedTuple):
    steps: Callable[[Problem, Formula, frozenset[str]], Steps]
    # The names of the families of clauses, and of the options in writing them. Any may be left
    # out. A certificate names those of its formula, so what a name stands for must never change.
    families: tuple[str, ...]


_ENCODERS: Mapping[GameKind, _Encoder] = {
    "open": _Encoder(FreeCellSteps, RULES + OPTIONS),
    "hole": _Encoder(HoleSteps, ("fused",)),
    "spider": _Encoder(SpiderSteps, ()),
    "klondike": _Encoder(KlondikeSteps, ()),
}


def families_of(problem: Problem, without: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Returns the names of the families and options in the formula that `steps_of` writes."""
    families = _ENCODERS[problem.board.rules.kind].families
    return tuple(name for name in families if name not in without)


def steps_of(problem: Problem, formula: Formula, without: frozenset[str] = frozenset()) -> Steps:
    encoder = _ENCODERS[problem.board.rules.kind]
    if unknown := without.difference(encoder.families):
        raise ValueError(f"no reduction is named {min(unknown)}")
    return encoder.steps(problem, formula, without)
