"""Finds a plan of the same length whose first move is legal in every program.

In our game, autoplay sends cards home before the first move. In Microsoft FreeCell and FreeCell Pro
it waits until after that move. The bounds are for our game: this only chooses among its plans.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import partial

from fewmoves.analysis.positions import Node, PositionGraph
from fewmoves.analysis.repair import adapt_plan_to_children
from fewmoves.cards import autoplay
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import placements_of
from fewmoves.cards.problem import Problem
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.engines import Slice, Turn
from fewmoves.planner.engines.search import ExactSearch, SearchSeries
from fewmoves.planner.games import relaxation
from fewmoves.planner.loop import tighten, verified
from fewmoves.planner.run import Run

# A search from a child needs about so many states to sweep to the end of the game a few times.
_FIRST_STATES = 16_000
# After a quick proof the searches may still take this many, which is about a second's work.
_MIN_STATES_IN_ALL = 1_000_000


def choose_opening(run: Run, may_search: bool) -> None:
    """Swaps the run's plan for one that is no longer and opens either way, if one is found.

    Most plans need only make a later move first. If that fails and `may_search`, an exact search
    follows each first move that would do, within the run's budget.
    """
    problem, plan = run.problem, list(run.bounds.plan or ())
    if not plan or not autoplay.home_first(problem, plan):
        return
    graph, listed = PositionGraph(problem), autoplay.listed_automatic_moves(problem)
    choice = graph.add_game(listed, run.budget)[-1]
    choice.update_incumbent(plan[len(listed) :])
    children = {move: graph.add_child(choice, move) for move in _safe_moves(problem, choice)}
    list(adapt_plan_to_children(choice))
    # If the run could not prove its own optimum, an exact search might take far longer than it did.
    may_search &= run.bounds.have_met
    if may_search and not plan_opening_either_way(problem, len(plan), children):
        with suppress(MemoryError):
            _search_children(choice, len(plan) - len(listed) - 1, run)
    run.bounds.plan = plan_opening_either_way(problem, len(plan), children) or plan
    run.record("opening")


def plan_opening_either_way(
    problem: Problem, length: int, children: Mapping[Move, Node]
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


def _safe_moves(problem: Problem, choice: Node) -> list[Move]:
    """Lists the first moves that open either way. Empty places are alike, so one stands for all."""
    by_placement: dict[tuple[int, int], Move] = {}
    for move in autoplay.legal_moves(choice.problem):
        if autoplay.opens_either_way(problem, move):
            by_placement.setdefault(placements_of(choice.problem.board, [move])[0], move)
    return list(by_placement.values())


def _search_children(choice: Node, horizon: int, run: Run) -> None:
    """Searches from each child in turn, until one has a plan of at most `horizon` moves.

    A plan is usually found soon, while to show that there is none takes several times as long as
    the run's own proof. So the children get short searches, and then longer ones, until those have
    taken as many states as the proof did.
    """
    # The series gets an eighth of the memory, and each search three eighths. The other half may
    # hold the run's proof, which is yet to be written.
    budget = run.budget
    series = SearchSeries(choice.problem, budget.working_bytes // 8)
    share = partial(budget.fraction, 3 / 8)
    bounds = {child: relaxation(child.problem).moves for child in choice.children}
    waiting = sorted((each for each in bounds if bounds[each] <= horizon), key=bounds.__getitem__)
    end = budget.states() + max(budget.states(), _MIN_STATES_IN_ALL)
    last_limit = 0
    while waiting:
        limit = min(4 * last_limit or _FIRST_STATES, (end - budget.states()) // len(waiting))
        if limit <= last_limit:
            return
        unfinished = []
        for child in waiting:
            problem, found = child.problem, Bounds(horizon=horizon)
            search = ExactSearch(problem, share, frozenset(), reports_bounds=False, series=series)
            with closing(budget.add_engine(search)):
                turns = _until_a_plan(search, found, limit)
                is_stopped = tighten(problem, found, turns, budget, lambda _: run.report())
            if found.plan is not None:
                child.update_incumbent(found.plan)
                return
            if not (search.is_spent or is_stopped):
                unfinished.append(child)
        waiting, last_limit = unfinished, limit


def _until_a_plan(search: ExactSearch, bounds: Bounds, max_states: int) -> Iterator[Turn]:
    while not search.is_spent and bounds.plan is None and search.states < max_states:
        yield Turn(search, Slice(states=max_states - search.states))
