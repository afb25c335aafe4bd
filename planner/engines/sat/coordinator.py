"""Has a pool of solvers refute ever longer horizons, cube by cube."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fewmoves.encode.games import families_of
from fewmoves.encode.recipe import ProofChunk, Refutation
from fewmoves.planner.bounds import NO_PLAN, LowerBound
from fewmoves.planner.engines import Progress
from fewmoves.planner.engines.sat.cubes import Cube, CubeQueue
from fewmoves.planner.engines.sat.horizons import Horizons
from fewmoves.planner.engines.sat.messages import CubeTask, Job, Outcome
from fewmoves.planner.engines.sat.workers import WorkerPool
from fewmoves.planner.result import StopReason

# The conflicts between a solver's reports: fewer while another may be waiting for a cube. Each
# report costs as much as 30, since CaDiCaL then passes over all its clauses.
_CONFLICTS = 1000
_CONFLICTS_WHILE_OTHERS_WAIT = 50
_POLL_S = 0.05

# Gets what the solvers have found, and their counts by then.
Report = Callable[[Progress, Mapping[str, float]], None]


class Coordinator:
    """Hands out cubes, passes lemmas between the solvers, and reports bounds and plans."""

    def __init__(
        self,
        job: Job,
        pool: WorkerPool,
        report: Report,
        seconds_left: Callable[[], float] | None = None,
    ) -> None:
        """`seconds_left` is as in `Horizons`."""
        self._job = job
        self._pool = pool
        self._report = report
        self._log = _ProofLog(job.proof_path)
        self._lower_bound = -1  # Until the first horizon is refuted.
        # The longest horizons that the planner's plans, and the solvers' own, leave open.
        self.planner_horizon: int | None = None
        self._own_horizon = NO_PLAN
        # The lemmas that each living worker has not been sent yet.
        self._unsent: dict[int, list[list[int]]] = {worker: [] for worker in range(pool.size)}
        self._idle: set[int] = set()
        self._busy: set[int] = set()
        self._latest: dict[int, Outcome] = {}
        self._last_death: StopReason | None = None
        self._order = Horizons(-1, seconds_left)
        self._conflicts_at_last_bound = 0

    def run(self) -> None:
        """Returns when the bounds have met, or when every worker has died."""
        while self._unsent and not self._latest:
            self._receive()
        for horizon in self._horizons():
            self._refute(horizon)
        if not self._unsent:
            self._report(Progress(failure=self._last_death), self.counts())

    @property
    def _horizon(self) -> int | None:
        """The length of the longest plan that would be an improvement; None if any would."""
        known = NO_PLAN if self.planner_horizon is None else self.planner_horizon
        horizon = min(known, self._own_horizon)
        return None if horizon == NO_PLAN else horizon

    def _is_open(self, horizon: int) -> bool:
        """Whether no plan within this horizon is known."""
        return self._horizon is None or horizon <= self._horizon

    def _horizons(self) -> Iterator[int]:
        while self._unsent and self._lower_bound < NO_PLAN and self._is_open(self._lower_bound):
            last = self._horizon
            if self._lower_bound < 0:
                first = max(outcome.opening_bound for outcome in self._latest.values()) - 1
                yield first if last is None else min(first, last)
            else:
                yield self._order.next(last)

    def _refute(self, horizon: int) -> None:
        """Reports the bound once every cube is refuted. Gives up if a plan within it turns up."""
        cubes, is_lost = CubeQueue(), True
        # While one solver starts on the whole horizon, the others write its steps too.
        for worker in sorted(self._idle)[1:]:
            self._assign(worker, horizon, None, 0)
        while not cubes.is_done:
            if self._unsent and self._is_open(horizon):
                self._assign_cubes(horizon, cubes)
            elif self._busy:
                self._pool.interrupt()
            else:
                return
            if (reply := self._receive()) is None:
                continue
            worker, outcome = reply
            if outcome is None:
                cubes.take_back(worker)
                continue
            if outcome.plan is not None:
                self._own_horizon = min(len(outcome.plan) - 1, self._own_horizon)
                self._report(Progress(plan=outcome.plan), self.counts())
            if outcome.is_refuted:
                cubes.refute(worker)
                is_lost &= outcome.is_lost
            elif outcome.plan is None and len(self._unsent) > 1:
                cubes.share(worker, outcome.halves)
        self._report_bound(None if is_lost else horizon, cubes)

    def _assign_cubes(self, horizon: int, cubes: CubeQueue) -> None:
        for worker in sorted(self._idle):
            if cube := cubes.cube_for(worker):
                others_wait = len(self._unsent) > 1 and not cubes.has_spare_cube
                conflicts = _CONFLICTS_WHILE_OTHERS_WAIT if others_wait else _CONFLICTS
                self._assign(worker, horizon, cube, conflicts)

    def _assign(self, worker: int, horizon: int, cube: Cube | None, conflicts: int) -> None:
        self._idle.remove(worker)
        self._busy.add(worker)
        lemmas, self._unsent[worker] = self._unsent[worker], []
        steps, has_plan = self.counts()["steps"], self._horizon is not None
        self._pool.send(worker, CubeTask(horizon, cube, conflicts, lemmas, steps, has_plan))

    def _receive(self) -> tuple[int, Outcome | None] | None:
        """Waits briefly for a reply: a worker and its outcome, which is None if it has died."""
        reply = self._pool.receive(_POLL_S)
        if reply is None:
            return None
        worker, outcome = reply
        self._busy.discard(worker)
        if isinstance(outcome, str):
            self._last_death = outcome
            self._idle.discard(worker)
            del self._unsent[worker]
            return worker, None
        self._latest[worker] = outcome
        self._idle.add(worker)
        # A lemma is in the log before any other solver can use it.
        self._log.append(worker, outcome.proof)
        for other in self._unsent.keys() - {worker}:
            self._unsent[other] += outcome.lemmas
        return worker, outcome

    def counts(self) -> dict[str, int]:
        """Returns the size of the largest formula, and all solvers' conflicts."""
        counts = [outcome.counts for outcome in list(self._latest.values())]
        largest = max(counts, key=lambda count: count["steps"], default={})
        return largest | {"conflicts": sum(count["conflicts"] for count in counts)}

    def _report_bound(self, horizon: int | None, cubes: CubeQueue) -> None:
        """Reports that the horizon is refuted, with what that took. None stands for a loss."""
        self._lower_bound = NO_PLAN if horizon is None else horizon + 1
        self._order.refute(self._lower_bound - 1)
        counts = self.counts()
        cost = {
            "horizon_conflicts": counts["conflicts"] - self._conflicts_at_last_bound,
            "horizon_seconds": round(self._order.seconds, 3),
        }
        self._conflicts_at_last_bound = counts["conflicts"]
        bound = LowerBound(self._lower_bound, self._job.engine, self._refutation(horizon, cubes))
        self._report(Progress(bound), {**counts, **cost})

    def _refutation(self, horizon: int | None, cubes: CubeQueue) -> Refutation | None:
        if not self._log.path:
            return None
        # More steps only add clauses, so the longest formula fits every solver's proof.
        recipe = max((outcome.recipe for outcome in self._latest.values()), key=lambda r: r.steps)
        refuted = tuple(cubes.refuted.get(worker, []) for worker in range(max(self._latest) + 1))
        chunks = tuple(self._log.chunks)
        families = families_of(self._job.problem, self._job.without)
        return Refutation(
            replace(recipe, horizon=horizon), families, self._log.path, chunks, refuted
        )


class _ProofLog:
    """The one file to which all the solvers' proofs are appended, in the order of arrival."""

    def __init__(self, path: Path | None) -> None:
        # None once any part of the proof is lost, or if none is wanted.
        self.path = path
        self.chunks: list[ProofChunk] = []

    def append(self, solver: int, steps: bytes | None) -> None:
        if steps is None:
            self.path = None
        if not (self.path and steps):
            return
        try:
            with self.path.open("ab" if self.chunks else "wb") as file:
                file.write(steps)
        except OSError:
            self.path = None
        size = len(steps)
        if self.chunks and self.chunks[-1].solver == solver:
            size += self.chunks.pop().size
        self.chunks.append(ProofChunk(solver, size))
