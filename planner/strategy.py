"""What the user asks of a run, the engine that will prove it, and whether it needs a time limit."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from fewmoves.cards import scopes
from fewmoves.cards.errors import InputError, Remedy, check_choice
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.options import EngineName
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines.quick import QuickSearch
from fewmoves.planner.engines.search import SearchSeries

if TYPE_CHECKING:
    from fewmoves.planner.model import Require

# What `solve`, `bound`, a fast `solve` and `decide` are after.
Goal = Literal["optimum", "lower_bound", "good_plan", "verdict"]


@dataclass(frozen=True)
class Strategy:
    """How a run is to go about its problem. A field with an option's name gets its value."""

    goal: Goal = "optimum"
    engine: EngineName = "auto"
    audit: bool = False
    require: "Require | None" = None
    # The words of the command.
    solver: tuple[str, ...] | None = None
    # If set, lower bounds come with proofs: the search's as closed sets, and SAT's in this file.
    proof_path: Path | None = None
    # If set, the run stops once it is known whether the optimum is below this length.
    threshold: int | None = None
    # Without the beams and the decision searches, the proving engine must find plans by itself.
    uses_beams: bool = True
    # The reductions to switch off, in the searches or else in the formula. See reductions.py.
    without: frozenset[str] = frozenset()


class WarmStart(NamedTuple):
    """What is known of a problem before its run."""

    plan: Collection[Move] | None = None
    # A lower bound that was proved elsewhere, such as from a neighbouring position.
    bound: LowerBound | None = None
    # Earlier searches of the same game, for this one to learn from and add to.
    series: SearchSeries | None = None
    # A quick search that has found no plan. The run counts its states, and does not repeat them.
    quick: QuickSearch | None = None


def choose_engine(problem: Problem, strategy: Strategy) -> str:
    """Returns the engine that will prove the lower bound: the fastest, unless one is named.

    Raises:
        InputError: The request cannot be met. It names another engine only if that one would do.
    """
    name = check_choice("engine", strategy.engine, get_args(EngineName))
    scopes.SEARCH.require(problem)
    if strategy.audit and (reason := scopes.CLOSED_SET.why_not(problem)):
        raise InputError(f"the auditor builds closed sets, and {reason}")
    if strategy.goal == "good_plan" and strategy.proof_path:
        raise InputError("a fast run stops before its proof, so it cannot write a certificate")
    if strategy.goal == "good_plan" and name in ("sat", "cpsat"):
        raise InputError(f"a fast run stops before the {name} engine would start")
    if strategy.require or strategy.solver:
        _check_own_model(strategy)
    if name in ("auto", "search") and not _obstacle("search", problem, strategy):
        return "search"
    obstacles = {each: _obstacle(each, problem, strategy) for each in ("search", "sat", "cpsat")}
    able = [engine for engine, obstacle in obstacles.items() if obstacle is None]
    if not able and strategy.proof_path:
        raise InputError(f"no engine can certify this: {obstacles['search']}; {obstacles['sat']}")
    name = (able or ["sat"])[0] if name == "auto" else name
    if obstacle := obstacles[name if able else "sat"]:
        raise InputError(obstacle, *(Remedy("engine", (engine,)) for engine in able[:1]))
    if name == "sat" and strategy.proof_path:
        from fewmoves.encode.sat_solver import require_proof_log

        require_proof_log()
    return name


def _check_own_model(strategy: Strategy) -> None:
    """Refuses the options that do not go with the user's own clauses or solver."""
    if strategy.proof_path:
        own = "a run with required clauses" if strategy.require else "an outside solver"
        raise InputError(f"{own} writes no certificate")
    if strategy.solver and strategy.goal == "good_plan":
        raise InputError("a run with an outside solver has no fast mode")
    if strategy.require and strategy.audit:
        raise InputError("the auditor knows nothing of required clauses")


def _obstacle(engine: str, problem: Problem, strategy: Strategy) -> str | None:
    """Says why the engine cannot do the job, or returns None if it can."""
    if engine != "sat" and strategy.solver:
        return f"the {engine} engine is not for an outside solver"
    if strategy.require:
        return scopes.PLAIN_MODEL.why_not(problem)
    if engine == "search":
        return scopes.CLOSED_SET.why_not(problem) if strategy.proof_path else None
    if engine == "cpsat" and strategy.proof_path:
        return "the cpsat engine writes no certificates"
    return scopes.SOLVERS.why_not(problem)


def is_sat_unasked(problem: Problem, strategy: Strategy) -> bool:
    """Whether SAT is needed only because the search cannot write the certificate."""
    is_free = strategy.engine == "auto" and strategy.proof_path is not None
    return is_free and choose_engine(problem, strategy) == "sat"


def limit_if_endless(
    budget: Budget, problem: Problem, strategy: Strategy, *, has_plan: bool = False
) -> None:
    """Gives the budget the default time limit if the run might never end, and else lifts that."""
    is_search = choose_engine(problem, strategy) == "search"
    is_stopped_by_states = is_search and budget.limits.state_limit is not None
    budget.limit_by_default(
        (not scopes.SEARCH_TO_THE_END.takes(problem) and not is_stopped_by_states)
        # An outside solver may hang.
        or strategy.solver is not None
        or is_sat_unasked(problem, strategy)
        # If the user's demands allow no plan, then no horizon is the last.
        or (not has_plan and bool(strategy.require or (problem.constraints and not is_search)))
    )
