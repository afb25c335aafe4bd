"""What a worker does with a chunk of deals."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from fewmoves.batch.records import HERE, IMPORTED, Record, Variant
from fewmoves.cards.errors import InternalError
from fewmoves.cards.problem import Problem
from fewmoves.choices import EngineName
from fewmoves.formats.deal_lists import DealKey
from fewmoves.limits import Limits, safe_memory_mb
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines.auditor import RefutedError
from fewmoves.planner.result import Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy

# A chunk that turns out hard hands the rest back, so that its results are stored soon.
_LONGEST_CHUNK_S = 4.0

Run = Callable[[Problem, Strategy], Result]

_cancelled_batches: set[str] = set()


class Task(NamedTuple):
    deal: DealKey
    # What the store has, to start from.
    known: Record | None = None
    # How often a worker has died while it held this deal alone.
    deaths: int = 0


@dataclass(frozen=True)
class Settings:
    variant: Variant
    engine: EngineName = "auto"
    fast: bool = False
    limits: Limits = Limits()  # noqa: RUF009
    audit: bool = False
    reprove: bool = False

    def limits_text(self) -> str:
        return json.dumps(asdict(self.limits) | {"engine": self.engine}, sort_keys=True)

    def doubts(self, record: Record) -> bool:
        return self.reprove and record.proved_by == IMPORTED

    def can_improve(self, record: Record) -> bool:
        """False if the deal is settled, or the limit that stopped it last time is no larger now."""
        if self.doubts(record) or (self.audit and record.audited != HERE):
            return True
        if record.is_settled or (self.fast and record.moves is not None):
            return False
        before = json.loads(record.limits or "{}")
        name = {"time_limit": "time_limit_s", "memory_limit": "memory_limit_mb"}.get(
            record.cause or "", record.cause
        )
        if not name or before.get(name) is None or before["engine"] != self.engine:
            return True
        return bool((getattr(self.limits, name) or math.inf) > before[name])


def solve_chunk(
    settings: Settings, tasks: list[Task], batch_id: str, neighbours: int
) -> tuple[list[Record], float]:
    """Records for the first tasks, and the time spent. `neighbours` share this machine's memory."""
    started = time.monotonic()
    memory_mb = settings.limits.memory_limit_mb or safe_memory_mb() / neighbours
    limits = replace(settings.limits, memory_limit_mb=memory_mb)

    def stop_if_cancelled(_: Result) -> None:
        if batch_id in _cancelled_batches:
            raise KeyboardInterrupt

    def run(problem: Problem, strategy: Strategy) -> Result:
        return run_planner(problem, strategy, Budget(limits), stop_if_cancelled).result

    records = []
    for task in tasks:
        records.append(_work_on(task, settings, run))
        if time.monotonic() - started > _LONGEST_CHUNK_S or batch_id in _cancelled_batches:
            break
    return records, time.monotonic() - started


def cancel(batch_id: str) -> None:
    _cancelled_batches.add(batch_id)


def _work_on(task: Task, settings: Settings, run: Run) -> Record:
    cpu_before, known = time.process_time(), task.known
    problem = settings.variant.problem(task.deal)
    if known and known.is_settled and not settings.doubts(known):
        if audited := _audit(known, problem, run):
            return replace(audited, cpu_seconds=time.process_time() - cpu_before)
        if known.proved_by != IMPORTED:
            raise InternalError(f"the audit refutes the bound of deal {task.deal}")
    plan = known.plan if known else None
    result = run(problem, Strategy(settings.engine, settings.fast, plan, audit=settings.audit))
    return _record(task.deal, result, settings, time.process_time() - cpu_before)


def _audit(known: Record, problem: Problem, run: Run) -> Record | None:
    """The record after its audit, even one that a limit stopped; None if its bound is false."""
    # Against a bound that is far too high, the auditor would fill the memory before it won.
    if known.is_refuted_by(run(problem, Strategy(fast=True)).upper_bound):
        return None
    claim = LowerBound(NO_PLAN if known.length is None else known.length, "the store")
    try:
        result = run(problem, Strategy(start_plan=known.plan, start_bound=claim, audit=True))
    except RefutedError:
        return None
    prover = "auditor" if known.proved_by == IMPORTED else known.proved_by
    return replace(known, proved_by=prover, audited=HERE) if result.audited else known


def _record(deal: DealKey, result: Result, settings: Settings, cpu_seconds: float) -> Record:
    is_settled = result.status in ("optimal", "unsolvable")
    return Record(
        deal,
        result.status,
        result.lower_bound,
        result.upper_bound,
        None if result.upper_bound is None else " ".join(result.moves),
        result.proved_by,
        cause=None if is_settled else result.stop_reason,
        limits=None if is_settled else settings.limits_text(),
        cpu_seconds=cpu_seconds,
        proof_seconds=cpu_seconds if is_settled else None,
        audited=HERE if result.audited else None,
    )
