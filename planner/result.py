"""What a run of the planner established."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fewmoves.cards.problem import Problem, Status
from fewmoves.limits import Limit
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.history import History

StopReason = Literal["proved", "fast", "interrupted", Limit]


@dataclass(frozen=True, kw_only=True)
class Result:
    """Bounds count whole solutions in `metric`. `moves` has passed the verifier."""

    status: Status
    lower_bound: int | None
    upper_bound: int | None
    moves: tuple[str, ...]
    metric: str
    # What gave the last lower bound, or showed that there is no solution.
    proved_by: str | None
    # None while the run goes on.
    stop_reason: StopReason | None
    seconds: float
    states: int
    # Whether the auditor confirmed the claim; None if it was not asked.
    audited: bool | None = None
    # Whether a certificate was written, and the lower bound that it proves.
    certified: bool = False
    certified_bound: int | None = None
    # For each change of a bound: the time, both bounds, the engine and its counts.
    history: tuple[dict[str, Any], ...] = field(default=(), compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves solve --json` prints."""
        record = asdict(self) | {"seconds": round(self.seconds, 3)}
        record |= {"moves": list(self.moves), "history": [dict(change) for change in self.history]}
        if self.audited is None:
            del record["audited"]
        return record


OnProgress = Callable[[Result], None]


def result_of(
    problem: Problem,
    bounds: Bounds,
    budget: Budget,
    history: History,
    stop_reason: StopReason | None = None,
    audited: bool | None = None,
) -> Result:
    return Result(
        status=bounds.status,
        lower_bound=bounds.lower.finite if bounds.lower else None,
        upper_bound=bounds.upper,
        moves=tuple(map(str, bounds.plan or ())),
        metric=problem.metric,
        proved_by=bounds.lower.proved_by if bounds.lower else None,
        stop_reason=stop_reason,
        seconds=budget.seconds(),
        states=budget.states(),
        audited=audited,
        history=tuple(history.changes),
    )
