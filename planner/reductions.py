"""Which reductions a run can switch off by name, and the refusal of any other name.

The names come from the kernel's bindings and from the encoders, so a new one needs no entry here.
"""

import re
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from fewmoves.cards import scopes
from fewmoves.cards.errors import InputError, InputWarning, Remedy, quote
from fewmoves.cards.problem import Problem
from fewmoves.planner.engines.decision import decision_reductions
from fewmoves.planner.games import kernel_for
from fewmoves.planner.strategy import Strategy, choose_engine, is_sat_unasked


class _Switches(NamedTuple):
    """The reductions of one engine."""

    owner: str
    # The value of the option `engine` under which it runs.
    engine: str
    names: Collection[str]
    # The scopes of those that do not hold for every problem.
    scopes: Mapping[str, scopes.Scope]


def reduction_names(given: str | Iterable[str] | None) -> frozenset[str]:
    """Reads the option `without`. One text may hold several names, and `-` may stand for `_`."""
    text = given if isinstance(given, str) else ",".join(given or ())
    return frozenset(re.findall(r"[^\s,]+", text.replace("-", "_")))


def check_without(problem: Problem, strategy: Strategy) -> None:
    """Refuses any name in `strategy.without` that would switch nothing off in this run."""
    if not strategy.without:
        return
    searches = _searches(problem)
    if strategy.goal == "verdict":
        searches.reverse()
    formula = [_formula(problem)] if scopes.SOLVERS.takes(problem) else []
    is_search = choose_engine(problem, strategy) == "search"
    if is_search and strategy.require:
        from fewmoves.planner.timetable import REDUCTIONS

        own = _Switches("the search under clauses", "search", REDUCTIONS, scopes.SEARCH_REDUCTIONS)
        _check(problem, strategy.without, [own])
    elif is_search:
        may_use_solver = strategy.goal in ("optimum", "lower_bound")
        _check(problem, strategy.without, searches, formula if may_use_solver else [])
        if aside := strategy.without.difference(searches[0].names):
            reason = (
                f"{searches[0].owner} does most of this run's work, and has no "
                f"{', '.join(sorted(aside))}; that is off only in {searches[1].owner}"
            )
            warnings.warn(InputWarning(reason), stacklevel=2)
    elif strategy.require:
        raise InputError("required clauses go into the plain model, which has no reductions")
    elif is_sat_unasked(problem, strategy):
        _check(problem, strategy.without, searches + formula)
    else:
        _check(problem, strategy.without, formula, searches)
    if "open_parents" in strategy.without and (strategy.audit or strategy.proof_path):
        raise InputError(
            "a certificate or an audit needs open_parents, since the checker of a loss moves a "
            "card onto all its parents at once"
        )


def check_families(problem: Problem, without: frozenset[str]) -> None:
    """Refuses any name that is no family of clauses in the problem's formula."""
    _check(problem, without, [_formula(problem)])


def _searches(problem: Problem) -> list[_Switches]:
    exact = _Switches(
        "the search", "search", kernel_for(problem).reductions, scopes.SEARCH_REDUCTIONS
    )
    decision = _Switches("the decision search", "search", decision_reductions(problem.board), {})
    return [exact, decision] if scopes.DECISION.takes(problem) else [exact]


def _formula(problem: Problem) -> _Switches:
    # Only runs that switch something off pay for loading the encoders.
    from fewmoves.encode.games import families_of

    return _Switches("the formula", "sat", families_of(problem), scopes.FORMULA_REDUCTIONS)


def _check(
    problem: Problem,
    without: frozenset[str],
    used: Sequence[_Switches],
    unused: Sequence[_Switches] = (),
) -> None:
    """Checks each name against the first of the `used` engines that has it."""
    for name in sorted(without):
        if own := next((each for each in used if name in each.names), None):
            if name in own.scopes and (reason := own.scopes[name].why_not(problem)):
                raise InputError(f"{name} is off already, since {reason}")
        elif other := next((each for each in unused if name in each.names), None):
            raise InputError(
                f"{name} is a reduction of {other.owner}, which does not prove this run's bound "
                f"({_listed(used)})",
                Remedy("engine", (other.engine,)),
            )
        else:
            known = _listed([*used, *unused])
            raise InputError(f"no reduction is named {quote(name)} here; {known}")


def _listed(engines: Iterable[_Switches]) -> str:
    return "; ".join(
        f"{each.owner} has {', '.join(sorted(each.names)) or 'none'}" for each in engines
    )
