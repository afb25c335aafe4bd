"""Settles the distances of many linked positions with as little search as it can.

Refuting a horizon costs far more than finding a plan, and more still if the plan in hand is not a
shortest one. So a narrow beam first runs from every position, and each plan found is adapted to
the neighbours. Then horizons are refuted, but only at the *roots*: the positions that no other
position's proof would settle. Both passes start from the end of the game, where searches are cheap
and their plans serve all earlier positions.
"""

from collections.abc import Callable
from contextlib import closing
from itertools import repeat, takewhile

from fewmoves.analysis.positions import Node, PositionGraph
from fewmoves.analysis.repair import adapt_plan_to_children
from fewmoves.cards import scopes
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Turn
from fewmoves.planner.engines.search import SearchSeries
from fewmoves.planner.engines.spider_beams import beams_for
from fewmoves.planner.games import kernel_for, relaxation
from fewmoves.planner.loop import tighten
from fewmoves.planner.result import StopReason
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Goal, Strategy, WarmStart, limit_if_endless

# How many times narrower the first pass's beams are than the first beam of a solve.
_NARROWING = 3
# A search that a limit cut short starts again from nothing, so its next share is much larger.
_SHARE_GROWTH = 4
# The budget is divided as if there were so many more roots, to keep some for later positions.
_SPARE_SHARES = 3
_REPORT_EVERY_S = 0.1


class Survey:
    """Tightens the bounds of every position of a graph, within one budget."""

    def __init__(self, graph: PositionGraph, budget: Budget, report: Callable[[], object]) -> None:
        self._graph = graph
        self._budget = budget
        self._report = report
        self._report_at = _REPORT_EVERY_S
        self._out_of_memory: set[Node] = set()
        self._series: SearchSeries | None = None
        problem = graph.start.problem
        limit_if_endless(budget, problem, Strategy())
        if scopes.SERIES.takes(problem):
            # A quarter of the memory holds what earlier searches proved.
            self._series = SearchSeries(problem, budget.working_bytes // 4)
            budget.working_bytes -= budget.working_bytes // 4

    def settle(self, *, start_first: bool = False) -> StopReason:
        """Does the work, and says why it ended. The bounds are valid even after a limit."""
        positions = self._graph.in_order()
        if start_first:
            # Any plan gives a move to name, however little time there is.
            self._prove(self._graph.start, share=1, goal="verdict")
        for position in positions:
            if not self._budget.reason_to_stop():
                self._graph.add_undo_edges(position)
                position.raise_lower(relaxation(position.problem))
        for position in reversed(positions):
            self._run_narrow_beam(position)
        if start_first:
            self._prove(self._graph.start, share=1)
        self._prove_all(positions)
        if all(position.is_settled for position in positions):
            return "proved"
        return self._budget.reason_to_stop() or "memory_limit"

    def _prove_all(self, positions: list[Node]) -> None:
        """Proves the roots. They share what is left, so that a hard one cannot starve the easy."""
        shares = 2
        while waiting := [p for p in positions if not (p.is_settled or p in self._out_of_memory)]:
            while waiting:
                if self._budget.reason_to_stop():
                    return
                roots = _roots(waiting)
                root = roots[-1]
                self._prove(root, share=min(1, shares / (len(roots) + _SPARE_SHARES)))
                put_off = set() if root.is_settled else _first_half_of_chain(root)
                waiting = [p for p in waiting if not (p.is_settled or p in put_off)]
            shares *= _SHARE_GROWTH

    def _run_narrow_beam(self, position: Node) -> None:
        if position.is_settled or self._budget.reason_to_stop():
            return
        problem, bounds = position.problem, Bounds(horizon=position.bounds.horizon)
        with closing(self._budget.part()) as budget:
            beams = budget.add_engine(beams_for(problem, budget.all_that_is_free))
            beams.next_width = kernel_for(problem).first_width // _NARROWING
            turns = takewhile(lambda _: not beams.finished_width, repeat(Turn(beams)))
            tighten(problem, bounds, turns, budget, lambda _: self._report_if_due())
        self._take(position, bounds)

    def _prove(self, position: Node, share: float, goal: Goal = "optimum") -> None:
        if position.is_settled or self._budget.reason_to_stop():
            return
        run = run_planner(
            position.problem,
            Strategy(goal, "search"),
            self._budget.part(share),
            lambda _: self._report_if_due(),
            WarmStart(position.bounds.plan, position.lower, self._series),
        )
        self._take(position, run.bounds)
        if run.stop_reason == "memory_limit":
            self._out_of_memory.add(position)

    def _take(self, position: Node, found: Bounds) -> None:
        """Gives the position the bounds that were found, and fits a new plan to its neighbours."""
        if found.lower:
            position.raise_lower(found.lower)
        if found.plan is None or found.upper == position.upper:
            return
        position.update_incumbent(found.plan)
        improved = [position]
        while improved and self._budget.reason_to_stop() in (None, "state_limit"):
            improved += adapt_plan_to_children(improved.pop())

    def _report_if_due(self) -> None:
        if (start := self._budget.seconds()) >= self._report_at:
            self._budget.stop.catching_interrupts(self._report)
            # A report on a very long game is slow, and must not take most of the time.
            self._report_at = start + max(_REPORT_EVERY_S, 10 * (self._budget.seconds() - start))


def _roots(positions: list[Node]) -> list[Node]:
    implied = {child for position in positions for child in position.implied_children()}
    return [position for position in positions if position not in implied]


def _first_half_of_chain(root: Node) -> set[Node]:
    """Returns a root that proved too hard and the nearer half of those it implies, to put off."""
    chain = [root]
    while children := chain[-1].implied_children():
        chain.append(children[0])
    return set(chain[: (len(chain) + 1) // 2])
