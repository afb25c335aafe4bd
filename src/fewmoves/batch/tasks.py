"""What a worker does with a chunk of deals."""

import json
import math
import resource
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from fewmoves.analysis.opening import choose_opening
from fewmoves.batch.records import HERE, IMPORTED, Ablation, Record, Variant
from fewmoves.cards import scopes
from fewmoves.cards.constraints import check_constraints, read_constraints
from fewmoves.cards.errors import InternalError, errors_at
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_lists import DealKey, DealList
from fewmoves.limits import Limits, default_memory_mb
from fewmoves.planner.bounds import LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.auditor import RefutedError
from fewmoves.planner.engines.quick import QuickSearch
from fewmoves.planner.games import relaxation
from fewmoves.planner.result import Result
from fewmoves.planner.run import Run, run_planner
from fewmoves.planner.strategy import Strategy, WarmStart, limit_if_endless
from fewmoves.request import Request
from fewmoves.stopping import StopToken

# A chunk that turns out hard hands the rest back, so that its results are stored soon.
_LONGEST_CHUNK_S = 4.0
# Free memory varies a little from run to run, which is no reason to try a deal again.
_MEMORY_NOISE = 1.1
_LIMIT_OF_CAUSE = {
    "time_limit": "time_limit_s",
    "memory_limit": "memory_limit_mb",
    "state_limit": "state_limit",
}

_compact_json = json.JSONEncoder(separators=(",", ":")).encode

# Each worker process has a token for each batch, by the batch's id.
_stop_tokens: defaultdict[str, StopToken] = defaultdict(StopToken)


@dataclass(frozen=True)
class BatchRequest(Request):
    """A `Request` for each deal of a batch, with the rules that the deals are dealt under."""

    rules: Rules
    # Whether imported bounds are to be proved again.
    reprove: bool = False
    # The time limit in `limits`, if it is one that the user did not set.
    default_time_limit_s: float | None = None

    @staticmethod
    def for_deals(request: Request, deals: DealList, reprove: bool) -> "BatchRequest":
        """Checks the request on the first deal. Each deal gets one core, and any default limit."""
        first = board_from_text(str(next(iter(deals))), deals.rules)
        budget = Budget(replace(request.limits, jobs=1))
        limit_if_endless(budget, request.problem(first), request.strategy)
        # Where cards go home as they are dealt, any deal may break an order from the start.
        if request.constraints and request.constraints.home_before and any(first.foundations):
            for deal in deals:
                with errors_at(source=f"deal {deal}"):
                    board = board_from_text(str(deal), deals.rules)
                    check_constraints(request.constraints, board, parse_card)
        return BatchRequest(
            **vars(replace(request, limits=budget.limits)),
            rules=deals.rules,
            reprove=reprove,
            default_time_limit_s=budget.default_time_limit_s,
        )

    @cached_property
    def variant(self) -> Variant:
        ablation = Ablation.of(self.strategy.without, self.strategy.engine)
        constraints = read_constraints(self.constraints, parse_card).in_order()
        return Variant(self.rules, self.metric, self.autoplay, ablation, constraints)

    @cached_property
    def takes_any_win(self) -> bool:
        """Whether any winning plan is the answer, with no audit, ablation or autoplay to follow."""
        is_plain = self.strategy in (Strategy("verdict"), Strategy("verdict", "search"))
        return is_plain and self.autoplay == "none"

    def doubts(self, record: Record) -> bool:
        return self.reprove and record.proved_by == IMPORTED

    def can_improve(self, record: Record, limits: Limits | None = None) -> bool:
        """Whether work is left on the deal, and no limit as large has already stopped that work."""
        needs_audit = self.strategy.audit and record.audited != HERE
        if not needs_audit and not self.doubts(record) and self._meets_goal(record):
            return False
        before, name = json.loads(record.limits or "{}"), _LIMIT_OF_CAUSE.get(record.cause or "")
        if not name or before.get(name) is None or before["engine"] != self.strategy.engine:
            return True
        # A limit that stopped one goal says nothing of another. Early stores do not name the goal.
        if before.get("goal", "optimum") != self.strategy.goal:
            return True
        if needs_audit and not before.get("audit"):
            return True
        is_default = name == "memory_limit_mb" and self.limits.memory_limit_mb is None
        now = getattr(limits or self.limits, name) or math.inf
        return bool(now > before[name] * (_MEMORY_NOISE if is_default else 1))

    def _meets_goal(self, record: Record) -> bool:
        """Whether the record has what is asked. A fast run must have run to its end."""
        goal = self.strategy.goal
        is_enough = goal == "verdict" or (goal == "good_plan" and record.cause == "fast")
        return record.is_settled or (is_enough and record.moves is not None)


class DealTask(NamedTuple):
    deal: DealKey
    # The deal's record in the store, whose plan is the first upper bound.
    known: Record | None = None
    # How often a worker has died while it held this deal alone.
    deaths: int = 0


# Dask goes through every item of a tuple that it sends, so these two are no named tuples.
@dataclass(frozen=True)
class Chunk:
    batch_id: str
    request: BatchRequest
    tasks: list[DealTask]
    # How many chunks are worked on at once on one machine, and so share its memory.
    threads_per_host: int


@dataclass(frozen=True)
class ChunkResult:
    # One for each task that was worked on, in order; the chunk's other tasks are handed back.
    # None stands for a deal that has already been stopped by as much memory as this worker has.
    records: list[Record | None]
    seconds: float


def solve_chunk(chunk: Chunk, stop: StopToken | None = None) -> ChunkResult:
    """Works on the chunk's deals in turn, until it has taken too long or the batch is stopped."""
    started, request, stop = time.monotonic(), chunk.request, stop or _stop_tokens[chunk.batch_id]
    memory_mb = request.limits.memory_limit_mb or default_memory_mb() / chunk.threads_per_host
    solver = _DealSolver(request, replace(request.limits, memory_limit_mb=memory_mb), stop)
    records = []
    for task in chunk.tasks:
        if stop.is_set() or time.monotonic() - started > _LONGEST_CHUNK_S:
            break
        records.append(solver.work_on(task))
    return ChunkResult(records, time.monotonic() - started)


def stop_batch(batch_id: str) -> None:
    """Makes this worker's chunks of the batch return at once, with the bounds that they have."""
    _stop_tokens[batch_id].set()


@dataclass(frozen=True)
class _DealSolver:
    request: BatchRequest
    # The request's limits, with the memory that this machine allows.
    limits: Limits
    stop: StopToken

    def work_on(self, task: DealTask) -> Record | None:
        request, known, cpu_before = self.request, task.known, _cpu_seconds()
        if known and not request.can_improve(known, self.limits):
            return None
        problem = request.variant.problem(task.deal)
        if known and known.is_settled and not request.doubts(known):
            if audited := self._audit(known, problem):
                cpu_seconds = _cpu_seconds() - cpu_before
                # The store sums times and counts, so the known ones must not be sent again.
                return replace(audited, cpu_seconds=cpu_seconds, states=None, conflicts=None)
            if known.proved_by != IMPORTED:
                raise InternalError(f"the audit refutes the bound of deal {task.deal}")
        plan = known.plan if known else None
        if request.takes_any_win and plan is None and scopes.QUICK_SEARCH.takes(problem):
            result = self._decide(problem)
        else:
            result = self._run(problem, request.strategy, WarmStart(plan))
        cpu_seconds = _cpu_seconds() - cpu_before
        lattice = result.lower_bound if result.proved_by == "lattice" else relaxation(problem).moves
        history = [[c["seconds"], c["lower_bound"], c["upper_bound"]] for c in result.history]
        return Record(
            task.deal,
            result.status,
            result.lower_bound,
            result.upper_bound,
            None if result.upper_bound is None else " ".join(result.moves),
            result.proved_by,
            cpu_seconds=cpu_seconds,
            proof_seconds=cpu_seconds if result.status in ("optimal", "unsolvable") else None,
            audited=HERE if result.audited else None,
            states=result.states,
            conflicts=result.conflicts,
            lattice_bound=lattice,
            history=_compact_json(history),
            **self._cause_of(result),
        )

    def _decide(self, problem: Problem) -> Result:
        """Returns what `_run` would, but sets up a schedule only if the quick search does not win.

        Its plan is not replayed here, since the store replays each one before it takes it.
        """
        budget, quick = Budget(self.limits, self.stop), QuickSearch(problem)
        work = budget.allow(Slice(math.inf))
        if budget.reason_to_stop() or (plan := quick.advance(None, work).plan) is None:
            return self._run(problem, self.request.strategy, WarmStart(quick=quick), budget)
        run, bound = Run(problem, budget), relaxation(problem)
        run.bounds.raise_lower(bound)
        run.record(bound.proved_by)
        run.bounds.update_incumbent(plan)
        run.record(budget.add_engine(quick).name)
        run.stop_reason = "proved" if run.bounds.have_met else "decided"
        return run.result()

    def _audit(self, known: Record, problem: Problem) -> Record | None:
        """Returns the record after its audit, finished or not; or None if its bound is false."""
        if known.length is None:
            # A loss is audited through its proof, which is quick to find again.
            result = self._run(problem, Strategy("verdict", audit=True), WarmStart())
            return None if result.upper_bound is not None else self._after_audit(known, result)
        # A quick plan refutes a bound that is far too high. The auditor would run out of memory.
        if known.is_refuted_by(self._run(problem, Strategy("good_plan"), WarmStart()).upper_bound):
            return None
        claim = LowerBound(known.length, "the store")
        try:
            result = self._run(problem, Strategy(audit=True), WarmStart(known.plan, claim))
        except RefutedError:
            return None
        return self._after_audit(known, result)

    def _after_audit(self, known: Record, result: Result) -> Record:
        if result.audited and result.status == known.status:
            prover = "auditor" if known.proved_by == IMPORTED else known.proved_by
            known = replace(known, proved_by=prover, audited=HERE)
        return replace(known, **self._cause_of(result))

    def _run(
        self, problem: Problem, strategy: Strategy, start: WarmStart, budget: Budget | None = None
    ) -> Result:
        run = run_planner(problem, strategy, budget or Budget(self.limits, self.stop), start=start)
        choose_opening(run, may_search=strategy.goal == "optimum")
        return run.result()

    def _cause_of(self, result: Result) -> dict[str, Any]:
        """Returns the fields that say what cut the run short, for a rerun to skip the deal."""
        if result.stop_reason == "proved":
            return {"cause": None, "limits": None}
        return {"cause": result.stop_reason, "limits": self._asked}

    @cached_property
    def _asked(self) -> str:
        """The limits, the goal and the engine, as a record has them."""
        strategy = self.request.strategy
        asked = {"goal": strategy.goal, "engine": strategy.engine, "audit": strategy.audit}
        return json.dumps(asdict(self.limits) | asked, sort_keys=True)


def _cpu_seconds() -> float:
    """Returns the CPU time of this process, and of the solvers' processes that it has ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
