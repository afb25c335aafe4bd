"""What the user asks of a run, and the choice of the engine that will prove it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import check_choice
from fewmoves.choices import EngineName
from fewmoves.encode.recipe import why_no_plain_model, why_not_encodable
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.engines.search import SearchSeries
from fewmoves.planner.games import why_not_searchable
from fewmoves.verify.closed_sets import why_no_closed_set

if TYPE_CHECKING:
    from fewmoves.planner.model import Require

# What `solve`, `bound`, a fast `solve` and `decide` are after.
Goal = Literal["optimum", "lower_bound", "good_plan", "verdict"]


@dataclass(frozen=True)
class Strategy:
    """The user's choices for a run."""

    goal: Goal = "optimum"
    engine: EngineName = "auto"
    # Whether the auditor is to prove the final lower bound again.
    audit: bool = False
    # If set, lower bounds come with proofs: the search's as closed sets, and SAT's in this file.
    proof_path: Path | None = None
    # If set, the run stops once it is known whether the optimum is below this length.
    threshold: int | None = None
    # The user's own clauses over the plain model, which every plan must satisfy.
    require: "Require | None" = None
    # The words of a command that runs an outside SAT solver, in place of ours.
    solver: tuple[str, ...] | None = None


class WarmStart(NamedTuple):
    """What is known of a problem before its run."""

    plan: Collection[Move] | None = None
    # A lower bound that was proved elsewhere, such as from a neighbouring position.
    bound: LowerBound | None = None
    # Earlier searches of the same game, for this one to learn from and add to.
    series: SearchSeries | None = None


class Switches(NamedTuple):
    """Parts of the planner that tests and benchmarks switch off."""

    # Without the beams and the decision searches, each engine must find plans by itself.
    use_beams: bool = True
    # The names of reductions that the proving engine is to do without.
    without: frozenset[str] = frozenset()


def choose_engine(problem: Problem, strategy: Strategy) -> str:
    """Returns the engine that will prove the lower bound: the fastest, unless one is named.

    Raises:
        InputError: The request cannot be met. It names another engine only if that one would do.
    """
    name = check_choice("engine", strategy.engine, get_args(EngineName))
    if reason := why_not_searchable(problem):
        raise InputError(reason)
    if strategy.audit and (lack := why_no_closed_set(problem)):
        raise InputError(f"the auditor plays {lack}")
    if strategy.proof_path and strategy.goal == "good_plan":
        raise InputError("a fast run stops before its proof, so it cannot write a certificate")
    if strategy.goal == "good_plan" and name in ("sat", "cpsat"):
        raise InputError(f"a fast run stops before the {name} engine would start")
    if strategy.require or strategy.solver:
        return _engine_for_own_model(name, problem, strategy)
    obstacles = {
        engine: _obstacle(engine, problem, strategy) for engine in ("search", "sat", "cpsat")
    }
    able = [engine for engine, obstacle in obstacles.items() if obstacle is None]
    if not able:
        raise InputError(f"no engine can certify this: {obstacles['search']}; {obstacles['sat']}")
    name = able[0] if name == "auto" else name
    if obstacle := obstacles[name]:
        raise InputError(obstacle, Remedy("engine", (able[0],)))
    if name == "sat" and strategy.proof_path:
        from fewmoves.encode.sat_solver import require_proof_log

        require_proof_log()
    return name


def _engine_for_own_model(name: str, problem: Problem, strategy: Strategy) -> str:
    """Chooses between the solvers, for a run with the user's own clauses or solver."""
    what = "a run with required clauses" if strategy.require else "an outside solver"
    if strategy.proof_path or strategy.goal == "good_plan":
        raise InputError(f"{what} writes no certificate, and has no fast mode")
    if strategy.require and strategy.audit:
        raise InputError("the auditor knows nothing of required clauses")
    if name == "search" or (name == "cpsat" and strategy.solver):
        raise InputError(f"the {name} engine is not for {what}", Remedy("engine", ("sat",)))
    engine = "sat" if name == "auto" else name
    reason = why_no_plain_model(problem) if strategy.require else why_not_encodable(problem, engine)
    if reason:
        raise InputError(reason)
    return engine


def _obstacle(engine: str, problem: Problem, strategy: Strategy) -> str | None:
    """Says why the engine cannot do the job, or returns None if it can."""
    certifies = strategy.proof_path is not None
    if engine == "search":
        lack = why_no_closed_set(problem) if certifies else None
        return lack and f"the search's certificates are for {lack}"
    if engine == "cpsat" and certifies:
        return "the cpsat engine writes no certificates"
    return why_not_encodable(problem, engine)
