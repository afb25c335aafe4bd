"""Finds a plan of the same length whose first move is legal in every program.

In our game, autoplay sends cards home before the first move. In Microsoft FreeCell and FreeCell Pro
it waits until after that move. The bounds are for our game: this only chooses among its plans.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import closing

from fewmoves.cards import autoplay
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import placements_of
from fewmoves.cards.problem import Problem
from fewmoves.planner.analysis.positions import Position, PositionGraph
from fewmoves.planner.analysis.repair import adapt_plan_to_children
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Slice
from fewmoves.planner.engines.search import Search, SearchSeries
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import verified


def with_safe_opening(
    problem: Problem,
    plan: Collection[Move],
    budget: Budget,
    may_search: bool,
    report: Callable[[], object],
) -> Collection[Move]:
    """Returns a plan that is no longer and opens either way, or else the verified plan as it is.

    Most plans need only make a later move first. If that fails and `may_search`, an exact search
    follows each first move that would do, within the budget. `report` is called between its slices.
    """
    moves = list(plan)
    graph, listed = PositionGraph(problem), autoplay.listed_automatic_moves(problem)
    choice = graph.add_game(listed, budget)[-1]
    choice.update_incumbent(moves[len(listed) :])
    children = {move: graph.add_child(choice, move) for move in _safe_moves(problem, choice)}
    list(adapt_plan_to_children(choice))
    if may_search and not plan_opening_either_way(problem, len(moves), children):
        _search_children(choice, len(moves) - len(listed) - 1, budget, report)
    return plan_opening_either_way(problem, len(moves), children) or plan


def plan_opening_either_way(
    problem: Problem, length: int, children: Mapping[Move, Position]
) -> list[Move] | None:
    """Returns a plan of at most that length that opens either way, if one is known.

    `children` has the positions after some of the player's first moves.
    """
    listed = autoplay.listed_automatic_moves(problem)
    plans = [
        [*listed, move, *child.bounds.plan]
        for move, child in children.items()
        if child.bounds.plan is not None and autoplay.opens_either_way(problem, move)
    ]
    best = min(plans, key=len, default=None)
    return verified(problem, best) if best and len(best) <= length else None


def _safe_moves(problem: Problem, choice: Position) -> list[Move]:
    """Lists the first moves that open either way. Empty places are alike, so one stands for all."""
    by_placement: dict[tuple[int, int], Move] = {}
    for move in autoplay.legal_moves(choice.problem):
        if autoplay.opens_either_way(problem, move):
            by_placement.setdefault(placements_of(choice.problem.board, [move])[0], move)
    return list(by_placement.values())


def _search_children(
    choice: Position, horizon: int, budget: Budget, report: Callable[[], object]
) -> None:
    """Searches from each child in turn, until one has a plan of at most `horizon` moves."""
    # Half of the memory is left alone, since the run may hold a proof that is yet to be written.
    series = SearchSeries(choice.problem, budget.working_bytes // 8)
    bounds = {child: relaxation(child.problem).moves for child in choice.children}
    for child in sorted(bounds, key=bounds.__getitem__):
        if bounds[child] > horizon:
            return
        search = Search(
            child.problem,
            lambda: budget.fraction(3 / 8),
            frozenset(),
            reports_bounds=False,
            series=series,
        )
        with closing(budget.add_engine(search)):
            while not (search.is_spent or budget.reason_to_stop()):
                plan = search.advance(horizon, budget.allow(Slice())).plan
                if plan is not None:
                    child.update_incumbent(autoplay.fit_to_autoplay(child.problem, plan))
                    return
                report()
