"""Replays a plan. Every answer of ours passes through here."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name
from fewmoves.cards.constraints import CheckedConstraints
from fewmoves.cards.moves import CELL_INDEX, COLUMN_INDEX, HOME, Move, place_name
from fewmoves.cards.problem import Problem
from fewmoves.verify import _checkers
from fewmoves.verify.autoplay import automatic_moves, require_automatic_first, waiting_moves
from fewmoves.verify.closed_sets import claim_for
from fewmoves.verify.referee import IllegalMoveError, Referee

# The places, as replay.hpp numbers them.
_PILES: dict[str, int | None] = {
    **COLUMN_INDEX,
    **{name: -1 - index for name, index in CELL_INDEX.items()},
    HOME: None,
}


class Fault(NamedTuple):
    # From 1; None if every move is legal but the game is not won.
    move: int | None
    reason: str

    def __str__(self) -> str:
        return f"move {self.move}: {self.reason}" if self.move else self.reason


class Played(NamedTuple):
    """A legal move in its place in a plan."""

    move: Move
    # The first card that moved; None for a deal from the stock.
    card: Card | None
    before: Board
    after: Board
    # Whether the game made it by itself, under an autoplay rule.
    is_automatic: bool = False

    def in_words(self) -> str:
        """Describes the move, as in "7H: column 3 to cell a"."""
        move = self.move
        if self.card is None and self.before.rules.stock == "waste":
            turning = "" if self.before.stock else "turn the waste over, and "
            return f"{turning}draw: {card_name(self.after.waste[-1])} is on top"
        if self.card is None:
            return "deal a row from the stock"
        cards = card_name(self.card) + (f" and {move.cards - 1} more" if move.cards > 1 else "")
        is_to_hole = move.target == HOME and self.before.hole is not None
        target = "the hole" if is_to_hole else place_name(move.target)
        return f"{cards}: {place_name(move.source)} to {target}"


class ConstraintWatch:
    """Checks side constraints, move by move."""

    def __init__(self, constraints: CheckedConstraints) -> None:
        self._constraints = constraints
        self._cell_moves = 0
        self._home: set[Card] = set()

    def note(self, move: Move, card: Card | None) -> None:
        if card is None:
            return
        if move.target in CELL_INDEX:
            self._cell_moves += 1
            if card in self._constraints.never_in_cell:
                raise IllegalMoveError(f"{card_name(card)} may never enter a cell")
            cap = self._constraints.max_cell_moves
            if cap is not None and self._cell_moves > cap:
                raise IllegalMoveError(
                    f"{card_name(card)} passes the cap of {cap} moves into cells"
                )
        elif move.target == HOME:
            for first, second in self._constraints.home_before:
                if second == card and first not in self._home:
                    raise IllegalMoveError(
                        f"{card_name(first)} must go home before {card_name(card)}"
                    )
            self._home.add(card)


def unfinished(referee: Referee) -> Fault | None:
    left = referee.cards_left()
    cards = "1 card is" if left == 1 else f"{left} cards are"
    return Fault(None, f"the moves are legal, but {cards} still in play") if left else None


def find_fault(problem: Problem, moves: Iterable[Move]) -> Fault | None:
    """Returns the first fault, or None if the plan is legal, keeps the constraints and wins."""
    plan = list(moves)
    return None if is_plain_win(problem, plan) else referee_plan(problem, plan)


def is_plain_win(problem: Problem, plan: list[Move]) -> bool:
    """Whether the compiled rules of the closed sets confirm the win, in a twentieth of the time.

    They know only the open games, with no autoplay and no side constraints, and refuse a move that
    only changes one cell or empty column for another. So False says nothing of the plan.
    """
    is_plain = problem.board.rules.kind == "open" and problem.autoplay == "none"
    if not is_plain or problem.constraints or not scopes.CLOSED_SET.takes(problem):
        return False
    return _checkers.wins(claim_for(problem, None)[0], problem.board.cells, plan, _PILES)


def referee_plan(problem: Problem, moves: Iterable[Move]) -> Fault | None:
    """Has the referee make each move, and returns the first fault."""
    referee = Referee(problem.board, problem.metric)
    watch = ConstraintWatch(problem.constraints) if problem.constraints else None
    for number, move in _with_automatic_moves(problem, referee, moves):
        try:
            if problem.autoplay != "none":
                require_automatic_first(referee, problem.autoplay, move)
            card = referee.play(move)
            if watch:
                watch.note(move, card)
        except IllegalMoveError as error:
            return Fault(number, str(error))
    return unfinished(referee)


def _with_automatic_moves(
    problem: Problem, referee: Referee, moves: Iterable[Move]
) -> Iterator[tuple[int, Move]]:
    """Numbers the moves, and adds those that the metric omits. The caller makes each in turn."""
    omits = problem.omits_automatic_moves
    if omits:
        yield from ((1, automatic) for automatic in automatic_moves(referee, problem.autoplay))
    for number, move in enumerate(moves, 1):
        yield number, move
        if omits:
            for automatic in automatic_moves(referee, problem.autoplay):
                yield number, automatic


def play_out(problem: Problem, moves: Iterable[Move]) -> Iterator[Played]:
    """Yields each of these legal moves as it is played, and each automatic move that they omit."""
    referee, board = Referee(problem.board, "runs"), problem.board
    for _, move in _with_automatic_moves(problem, referee, moves):
        is_automatic = problem.autoplay != "none" and bool(waiting_moves(referee, problem.autoplay))
        before, card, board = board, referee.play(move), referee.board()
        yield Played(move, card, before, board, is_automatic)


def play_through(board: Board, moves: Iterable[Move]) -> Iterator[Played]:
    """Yields each of these legal moves as it is played, with no autoplay."""
    return play_out(Problem(board), moves)
