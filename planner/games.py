"""Hands a problem to the kernel's search for its kind of game, and reads the plans back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, DEAL, HOME, Move
from fewmoves.cards.placements import spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GameKind
from fewmoves.planner import _kernel
from fewmoves.planner.bounds import LowerBound

KernelPlan = Sequence[tuple[int, int]]
# The kernel's mark on a face-down card.
_FACE_DOWN = 64


def _open_piles(board: Board) -> list[Sequence[Card]]:
    return [*board.columns, board.cards_in_cells()]


class KernelGame(NamedTuple):
    """One of the kernel's searches, and how the schedule should share out its time."""

    # Hands a problem over, with the names of the reductions to switch off.
    game: Callable[[Problem, frozenset[str]], _kernel.Game]
    moves: Callable[[Board, KernelPlan], list[Move]]
    # The names of all its reductions.
    reductions: Sequence[str]
    # The width of the first beam, and the widest that pays in a fast run.
    first_width: int
    fast_width: int
    # How many states the exact search expands for each one that the beams get.
    search_share: float
    # With the bounds this close, the exact search needs no more beams.
    max_gap_for_sweeps: int = 0
    # The name under which the quick lower bound is reported.
    relaxation: str = "relaxation"
    # A position as a series of searches takes it. The game's game.hpp says which piles.
    piles: Callable[[Board], Sequence[Sequence[int]]] = _open_piles


def _open_game(problem: Problem, without: frozenset[str]) -> _kernel.Game:
    # Horne's and Raymond's rules change no optimum unless their moves are free.
    is_played = problem.omits_automatic_moves or problem.autoplay == "greedy"
    rule = "greedy" if problem.takes_every_due_card else problem.autoplay
    return _kernel.freecell(
        problem.board,
        sorted(without | scopes.refusing(scopes.SEARCH_REDUCTIONS, problem)),
        runs=problem.moves_runs,
        autoplay=rule if is_played else "none",
        **side_constraints(problem),
    )


def side_constraints(problem: Problem) -> dict[str, Any]:
    """Returns the keywords that give the kernel a problem's side constraints."""
    constraints, cap = problem.constraints, problem.constraints.max_cell_moves
    # No deal is known to need so many. Bounds hold without the cap, and plans are verified.
    is_capped = cap is not None and cap <= _kernel.MAX_CELL_MOVES
    return {
        "never_in_cell": sum(1 << card for card in constraints.never_in_cell),
        "home_before": constraints.home_before,
        "max_cell_moves": cap if is_capped else None,
    }


def _hole_moves(board: Board, plan: KernelPlan) -> list[Move]:
    cell = CELL_NAMES[0]
    return [
        Move(cell if pile < 0 else COLUMN_NAMES[pile], cell if fills_cell else HOME)
        for pile, fills_cell in plan
    ]


def _spider_moves(board: Board, plan: KernelPlan) -> list[Move]:
    stock, removed = 10, 11

    def move(source: int, cards: int, target: int) -> Move:
        if source == stock:
            return DEAL
        if target == removed:
            return Move(COLUMN_NAMES[source], HOME)
        return Move(COLUMN_NAMES[source], COLUMN_NAMES[target], cards)

    return [move(source, *divmod(rest, 16)) for source, rest in plan]


def _klondike_piles(board: Board) -> list[Sequence[int]]:
    columns = (
        [card + _FACE_DOWN * (height < hidden) for height, card in enumerate(column)]
        for column, hidden in zip(board.columns, board.face_down, strict=True)
    )
    return [*columns, board.waste, board.stock]


_KERNEL_GAMES: Mapping[GameKind, KernelGame] = {
    "open": KernelGame(
        _open_game,
        spell_moves,
        _kernel.FREECELL_REDUCTIONS,
        first_width=32,
        fast_width=640,
        search_share=12,
        max_gap_for_sweeps=30,
        relaxation="lattice",
    ),
    "hole": KernelGame(
        lambda problem, without: _kernel.hole(problem.board, sorted(without)),
        _hole_moves,
        _kernel.HOLE_REDUCTIONS,
        first_width=100,
        fast_width=0,
        search_share=30,
    ),
    "spider": KernelGame(
        lambda problem, without: _kernel.spider(problem.board, sorted(without)),
        _spider_moves,
        _kernel.SPIDER_REDUCTIONS,
        first_width=32,
        fast_width=400,
        # The exact search can settle only endgames, and soon fills the memory on a whole deal.
        search_share=0.05,
    ),
    "klondike": KernelGame(
        lambda problem, without: _kernel.klondike(problem.board, sorted(without)),
        spell_moves,
        _kernel.KLONDIKE_REDUCTIONS,
        first_width=32,
        fast_width=512,
        search_share=4,
        max_gap_for_sweeps=40,
        piles=_klondike_piles,
    ),
}
# With no stock the bound is close, and the exact search settles a whole deal.
_SIMPLE_SIMON = _KERNEL_GAMES["spider"]._replace(
    first_width=300, fast_width=1200, search_share=4, max_gap_for_sweeps=40
)


def kernel_for(problem: Problem) -> KernelGame:
    rules = problem.board.rules
    is_simon = rules.kind == "spider" and rules.stock == "none"
    return _SIMPLE_SIMON if is_simon else _KERNEL_GAMES[rules.kind]


def kernel_game(problem: Problem, without: frozenset[str] = frozenset()) -> _kernel.Game:
    return kernel_for(problem).game(problem, without)


def cost_limit(problem: Problem, horizon: int | None) -> int:
    """Turns a horizon into the highest cost that the kernel need consider."""
    no_limit = _kernel.NO_COST_LIMIT
    return no_limit if horizon is None else min(horizon - problem.fixed_moves, no_limit)


def relaxation(problem: Problem, without: frozenset[str] = frozenset()) -> LowerBound:
    """Returns the lower bound that costs next to nothing: for FreeCell, the lattice bound.

    Side constraints only forbid plans, so this bound may ignore them.
    """
    detours = kernel_game(problem.unconstrained(), without).root_bound()
    name = kernel_for(problem).relaxation
    return LowerBound(problem.fixed_moves + detours, "relaxation" if name in without else name)
