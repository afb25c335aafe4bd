"""Compares the batches in several stores, deal by deal."""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from fewmoves.batch.records import IMPORTED, Record, Variant
from fewmoves.batch.store import Store
from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import STATUSES
from fewmoves.files import replacing_text
from fewmoves.formats.deal_lists import DealKey
from fewmoves.formats.words import as_csv_text, listing, plural

Measure = Literal["seconds", "states", "conflicts"]

_GOALS_IN_WORDS = {"optimum": "optima", "verdict": "verdicts", "good_plan": "fast plans"}
# The cause that a store gives where a batch met a goal short of the optimum.
_CAUSE_OF_GOAL = {"verdict": "decided", "good_plan": "fast"}
_GOAL_OF_CAUSE = {cause: goal for goal, cause in _CAUSE_OF_GOAL.items()}
# A deal may run a little past its limit.
_OVERRUN = 1.1


class Outcome(NamedTuple):
    """What a comparison needs of a record. It leaves the plan out, to save memory."""

    status: str
    lower_bound: int | None
    length: int | None
    cause: str | None
    is_imported: bool
    # The CPU time of the try that settled the deal, or else of all tries. None if there was none.
    seconds: float | None
    states: int | None
    conflicts: int | None
    has_other_tries: bool

    @staticmethod
    def of(record: Record) -> "Outcome":
        is_imported, proof_s = record.proved_by == IMPORTED, record.proof_seconds
        is_proved_here = record.is_settled and not is_imported
        return Outcome(
            sys.intern(record.status),
            record.lower_bound,
            record.length,
            record.cause and sys.intern(record.cause),
            is_imported,
            proof_s if is_proved_here else record.cpu_seconds if record.cause else None,
            record.states,
            record.conflicts,
            proof_s is not None and record.cpu_seconds > proof_s,
        )

    def meets(self, goal: str) -> bool:
        """Whether the batch itself, and not a table, has answered what `goal` asks."""
        is_settled = self.status in ("optimal", "unsolvable") and not self.is_imported
        return is_settled or (self.cause is not None and self.cause == _CAUSE_OF_GOAL.get(goal))


class StoredRun:
    """The rows of one store under one set of rules and one ablation."""

    def __init__(self, label: str, store: str, variant: Variant, records: Iterable[Record]) -> None:
        self.label = label
        self.store = store
        self.variant = variant
        self.outcomes: dict[DealKey, Outcome] = {}
        # A store has the goal and the limits only of deals that ended without a proof.
        self.goals: set[str] = set()
        # The limits that stopped some deal, by what they measure.
        self.limits: dict[str, set[float]] = {"seconds": set(), "states": set()}
        for record in records:
            self.outcomes[record.deal] = Outcome.of(record)
            if record.limits:
                self._note_limits(record.cause, _parsed(record.limits))
        if not self.goals and any(each.status == "optimal" for each in self.outcomes.values()):
            self.goals.add("optimum")

    def _note_limits(self, cause: str | None, limits: dict[str, Any]) -> None:
        # Early stores do not name the goal. The cause shows it only where the goal was met.
        goal = str(limits.get("goal", _GOAL_OF_CAUSE.get(cause or "")))
        self.goals |= {goal} & _GOALS_IN_WORDS.keys()
        for limit, name, measure in (
            ("time_limit", "time_limit_s", "seconds"),
            ("state_limit", "state_limit", "states"),
        ):
            if cause == limit and isinstance(limits.get(name), int | float):
                self.limits[measure].add(limits[name])


@lru_cache(maxsize=16)
def _parsed(limits: str) -> dict[str, Any]:
    try:
        return dict(json.loads(limits))
    except ValueError:
        return {}


@dataclass(frozen=True)
class StoreComparison:
    """How the batches in several stores did on the deals that they all hold.

    Attributes:
        goal: When a deal counts as finished. "optimum": it is proved optimal or unsolvable. If all
            the batches only decided their deals, "verdict"; if all were fast, "good_plan".
        deals: The deals that every batch holds. All but `contradictions` is about these alone.
        table: A row for each batch: its `label`, `store` and `settings`; a count for each status;
            how many bounds were `imported`; how many deals it `finished`, and `only` it finished;
            the `causes` that stopped the rest, with any `time_limits_s`; and its `seconds`,
            `states` and `conflicts` on the deals that all finished, or None if a store lacks them.
        finished_by_all: How many deals every batch finished.
        notes: Each way in which the batches are not alike, such as in their deals or limits.
        contradictions: For each bound that another batch's plan refutes: the `deal`, the labels
            `claimed_by` and `refuted_by`, and the `reason` in words.
    """

    goal: str
    deals: tuple[DealKey, ...]
    table: tuple[dict[str, Any], ...]
    finished_by_all: int
    notes: tuple[str, ...]
    contradictions: tuple[dict[str, Any], ...]
    _runs: tuple[StoredRun, ...]

    def __repr__(self) -> str:
        counts = ", ".join(f"{row['label']} finished {row['finished']}" for row in self.table)
        return f"<StoreComparison of {plural(len(self.deals), 'deal')}: {counts}>"

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each deal of each batch, as `--csv` writes them."""
        shown = ("status", "lower_bound", "length", "cause", *get_args(Measure))
        for run in self._runs:
            for deal in self.deals:
                outcome = run.outcomes[deal]
                row = {"label": run.label, "deal": deal, "finished": outcome.meets(self.goal)}
                yield row | {name: getattr(outcome, name) for name in shown}

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves report A B --json` prints."""
        return {
            "goal": self.goal,
            "deals": len(self.deals),
            "finished_by_all": self.finished_by_all,
            "table": list(self.table),
            "notes": list(self.notes),
            "contradictions": list(self.contradictions),
        }


def write_rows(comparison: StoreComparison, path: Path) -> None:
    """Writes the comparison's rows as CSV."""
    with replacing_text(path) as file:
        writer = csv.DictWriter(file, [*next(comparison.rows())], lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | {"label": as_csv_text(row["label"])} for row in comparison.rows())


def label_runs(runs: Sequence[StoredRun], *, are_named: bool) -> None:
    """Adds to each label the settings that set its run apart, and then makes the labels unique.

    A label that the user has named stays as it is, unless its store holds several runs.
    """
    settings, counts = [run.variant.settings() for run in runs], Counter(r.label for r in runs)
    seen: Counter[str] = Counter()
    for run, own in zip(runs, settings, strict=True):
        apart = [f"{k} {v}" for k, v in own.items() if any(each.get(k) != v for each in settings)]
        if apart and not (are_named and counts[run.label] == 1):
            run.label += f" ({', '.join(apart)})"
        seen[run.label] += 1
        if seen[run.label] > 1:
            run.label += f" #{seen[run.label]}"


def compare(runs: Sequence[StoredRun], stores: Sequence[Store]) -> StoreComparison:
    """Compares the runs. `stores` has the open store of each, from which to replay a plan."""
    deals = [deal for deal in runs[0].outcomes if all(deal in run.outcomes for run in runs)]
    if not deals:
        raise InputError("no deal is in all of the stores, so there is nothing to compare")
    goals = set().union(*(run.goals for run in runs))
    goal = min(goals) if len(goals) == 1 else "optimum"
    finishers = {deal: sum(run.outcomes[deal].meets(goal) for run in runs) for deal in deals}
    by_all = [deal for deal in deals if finishers[deal] == len(runs)]

    def row(run: StoredRun) -> dict[str, Any]:
        outcomes = [run.outcomes[deal] for deal in deals]
        finished = [deal for deal in deals if run.outcomes[deal].meets(goal)]
        counts = Counter(outcome.status for outcome in outcomes)
        return {
            "label": run.label,
            "store": run.store,
            "settings": run.variant.settings(),
            **run.variant.rules.caveats(),
            **{status: counts[status] for status in STATUSES},
            "imported": sum(outcome.is_imported for outcome in outcomes),
            "finished": len(finished),
            "only": sum(finishers[deal] == 1 for deal in finished),
            "causes": dict(Counter(o.cause for o in outcomes if o.cause and not o.meets(goal))),
            "time_limits_s": sorted(run.limits["seconds"]),
            **{
                measure: _total([getattr(run.outcomes[deal], measure) for deal in by_all])
                for measure in get_args(Measure)
            },
        }

    notes = (*_unlike_runs(runs, goal, deals), *(n for run in runs for n in _caveats(run, deals)))
    contradictions = tuple(_contradictions(runs, stores))
    table = tuple(map(row, runs))
    return StoreComparison(goal, (*deals,), table, len(by_all), notes, contradictions, (*runs,))


def _total(values: Sequence[float | None]) -> float | None:
    return None if None in values else round(sum(value or 0 for value in values), 6)


def _unlike_runs(runs: Sequence[StoredRun], goal: str, deals: list[DealKey]) -> Iterator[str]:
    """Yields a sentence for each difference between the runs that bears on the comparison."""
    if problems := different_problems(runs):
        yield f"the problems differ: {problems}"
    if any(len(run.outcomes) > len(deals) for run in runs):
        held = listing(f"{run.label} has {len(run.outcomes):,}" for run in runs)
        yield f"the deals differ: {held}; only the {len(deals):,} in all are compared"
    if any(run.goals - {goal} for run in runs):
        sought = "; ".join(
            f"{run.label} sought {listing(_GOALS_IN_WORDS[each] for each in sorted(run.goals))}"
            for run in runs
            if run.goals
        )
        yield f"the goals differ, so only proofs count as finished: {sought}"
    for run in runs:
        # A plan from an early store may have been meant as a step towards the optimum.
        may_differ = goal != "optimum" and not run.goals
        if may_differ and any(run.outcomes[deal].status == "solved" for deal in deals):
            yield f"{run.label} does not say what it sought, so only its proofs count as finished"
    for name, measure, unit in (("time", "seconds", "s"), ("state", "states", "states")):
        limits = [(run.label, limit) for run in runs for limit in sorted(run.limits[measure])]
        sizes = {limit for _, limit in limits}
        # A run that no limit stopped states none, but its dearest proof shows a larger one.
        outcomes = (run.outcomes[deal] for run in runs for deal in deals)
        most = max((getattr(o, measure) or 0 for o in outcomes if o.meets(goal)), default=0)
        if len(sizes) > 1 or (sizes and most > _OVERRUN * min(sizes)):
            stopped = listing(f"{label} was stopped at {n:,.12g} {unit}" for label, n in limits)
            dearest = f"a finished deal took up to {round(most, 2):,} {unit}"
            yield f"the {name} limits differ: {stopped}; {dearest}"


def different_problems(runs: Sequence[StoredRun]) -> str | None:
    """Says which problem each run is of, unless they are all of one."""
    if len({run.variant.without_ablation() for run in runs}) == 1:
        return None
    return "; ".join(dict.fromkeys(f"{r.store} has {r.variant.without_ablation()}" for r in runs))


def _caveats(run: StoredRun, deals: list[DealKey]) -> Iterator[str]:
    """Yields a sentence for each kind of deal whose time is not that of one whole try."""
    outcomes = [run.outcomes[deal] for deal in deals]
    if count := sum(outcome.seconds is None for outcome in outcomes):
        yield f"{run.label} has no time for {plural(count, 'imported deal')}, which the plots omit"
    if count := sum(outcome.has_other_tries for outcome in outcomes):
        yield (
            f"{run.label} worked more than once on {plural(count, 'deal')}; the time is that of "
            "the try that settled each, and the states are those of all tries"
        )
    if count := sum(outcome.cause == "interrupted" for outcome in outcomes):
        yield f"{run.label} was interrupted on {plural(count, 'deal')}; run its batch again"


def _contradictions(runs: Sequence[StoredRun], stores: Sequence[Store]) -> Iterator[dict[str, Any]]:
    """Holds each run's bounds against each other's plans, on every deal that the two share."""
    for (claimer, _), (refuter, store) in permutations(zip(runs, stores, strict=True), 2):
        if claimer.variant.without_ablation() != refuter.variant.without_ablation():
            continue
        for deal, claim in claimer.outcomes.items():
            length = refuter.outcomes[deal].length if deal in refuter.outcomes else None
            is_loss = claim.status == "unsolvable"
            if length is None or not (is_loss or (claim.lower_bound or 0) > length):
                continue
            record = store.get(refuter.variant, deal)
            fault = record and record.fault(refuter.variant)
            claimed = "no solution" if is_loss else f"no solution under {claim.lower_bound} moves"
            reason = (
                f"{claimer.label} {'imported' if claim.is_imported else 'proved'} that deal {deal} "
                f"has {claimed}, but {refuter.label} has one of {length}, which "
                + (f"does not replay: {fault}" if fault else "replays")
            )
            labels = {"claimed_by": claimer.label, "refuted_by": refuter.label}
            yield {"deal": deal, **labels, "reason": reason}
