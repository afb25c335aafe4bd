"""What a worker does with a chunk of deals."""

import json
import math
import time
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from fewmoves.batch.records import Record, Variant
from fewmoves.cards.moves import parse_moves
from fewmoves.formats.deal_lists import DealKey
from fewmoves.planner import loop
from fewmoves.planner.budget import Budget
from fewmoves.planner.limits import Limits, safe_memory_mb
from fewmoves.planner.result import Result
from fewmoves.planner.strategy import EngineName, Strategy

# A chunk that turns out hard hands the rest back, so that its results are stored soon.
_LONGEST_CHUNK_S = 4.0

_cancelled_batches: set[str] = set()


class Task(NamedTuple):
    deal: DealKey
    # The stored plan, to start from.
    moves: str | None = None
    # How often a worker has died while it held this deal alone.
    deaths: int = 0


@dataclass(frozen=True)
class Settings:
    variant: Variant
    engine: EngineName = "auto"
    fast: bool = False
    limits: Limits = Limits()  # noqa: RUF009

    def limits_text(self) -> str:
        return json.dumps(asdict(self.limits) | {"engine": self.engine}, sort_keys=True)

    def can_improve(self, record: Record) -> bool:
        """False if the deal is settled, or the limit that stopped it last time is no larger now."""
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

    records = []
    for task in tasks:
        cpu_before = time.process_time()
        start_plan = None if task.moves is None else parse_moves(task.moves.split())
        problem = settings.variant.problem(task.deal)
        strategy = Strategy(settings.engine, settings.fast, start_plan)
        result = loop.run(problem, strategy, Budget(limits), stop_if_cancelled).result
        records.append(_record(task.deal, result, settings, time.process_time() - cpu_before))
        if time.monotonic() - started > _LONGEST_CHUNK_S or batch_id in _cancelled_batches:
            break
    return records, time.monotonic() - started


def cancel(batch_id: str) -> None:
    _cancelled_batches.add(batch_id)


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
    )
