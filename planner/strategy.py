"""How a run is to go about its problem."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import check_choice
from fewmoves.choices import EngineName
from fewmoves.encode.recipe import why_not_encodable
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.engines.series import Series
from fewmoves.planner.games import why_not_searchable
from fewmoves.verify.closed_sets import why_no_closed_set


@dataclass(frozen=True)
class Strategy:
    engine: EngineName = "auto"
    fast: bool = False
    start_plan: list[Move] | None = None
    # A lower bound that was proved elsewhere, such as from a neighbouring position.
    start_bound: LowerBound | None = None
    # Earlier searches of the same game, for this one to learn from and add to.
    series: Series | None = None
    # The lower bound is what is wanted, so every quick one counts.
    is_bound_first: bool = False
    # Whether the auditor is to prove the final lower bound again.
    audit: bool = False
    # Lower bounds are to come with proofs: the search's as closed sets, and SAT's in this log.
    proof_path: Path | None = None
    # Tests switch the beams off, so that each engine must find plans by itself.
    use_beams: bool = True
    # Reductions of the chosen engine to switch off, for tests and benchmarks.
    without: frozenset[str] = frozenset()


def choose_engine(problem: Problem, strategy: Strategy) -> str:
    """Refuses, before any work is done, an engine that cannot do what is asked."""
    name = check_choice("engine", strategy.engine, get_args(EngineName))
    lack = why_no_closed_set(problem)
    if strategy.audit and lack:
        raise InputError(f"the auditor plays {lack}")
    if strategy.proof_path and (name == "cpsat" or strategy.fast):
        raise InputError("certificates come from the sat engine or the search, and not with --fast")
    if strategy.proof_path and name == "search" and lack:
        advice = "" if why_not_encodable(problem) else ": use --engine sat"
        raise InputError(f"the search's certificates are for {lack}{advice}")
    if name == "auto":
        name = "sat" if strategy.proof_path or why_not_searchable(problem) else "search"
    if (
        reason := why_not_searchable(problem)
        if name == "search"
        else why_not_encodable(problem, name)
    ):
        raise InputError(reason)
    return name
