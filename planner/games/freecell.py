"""The FreeCell family in the kernel."""

from fewmoves.cards.placements import spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel

RELAXATION = "lattice"
HAS_BOUNDED_PLAY = False
CAN_SETTLE_WHOLE_DEALS = True
HAS_SEARCH_SERIES = True
HAS_DECISION_SEARCH = True
FIRST_WIDTH = 32
FAST_WIDTH = 640
SEARCH_SHARE = 12.0
MAX_GAP_FOR_SWEEPS = 30

moves = spell_moves


def game(problem: Problem, without: frozenset[str]) -> _kernel.Game:
    board, rules = problem.board, problem.board.rules
    constraints, cap = problem.constraints, problem.constraints.max_cell_moves
    return _kernel.freecell(
        columns=board.columns,
        cell_cards=[card for card in board.cells if card is not None],
        cells=rules.cells,
        ranks=rules.ranks,
        same_suit=rules.builds_in_suit,
        kings_only=rules.kings_only,
        runs=problem.metric != "cards",
        without=sorted(without),
        never_in_cell=sum(1 << card for card in constraints.never_in_cell),
        home_before=constraints.home_before,
        # No deal is known to need so many. Bounds hold without the cap, and plans are verified.
        max_cell_moves=-1 if cap is None or cap > _kernel.MAX_CELL_MOVES else cap,
        autoplay=_rule_to_play(problem),
    )


def _rule_to_play(problem: Problem) -> str:
    """Returns the autoplay rule that the kernel must know of.

    Horne's and Raymond's rules take only safe cards. Unless those moves are free, the optimum is
    that of the plain game, and its plan is fitted to the rule afterwards.
    """
    if not problem.omits_automatic_moves and problem.autoplay != "greedy":
        return "none"
    return "greedy" if problem.takes_every_due_card else problem.autoplay
