"""Autoplay as a rule of the game: the cards that it sends home, and plans that allow for them.

The verifier has an autoplay of its own, and the tests compare the two.
"""

from collections.abc import Iterable, Iterator, Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.card import card_name
from fewmoves.cards.moves import HOME, Move
from fewmoves.cards.position import Position, board_after
from fewmoves.cards.problem import Problem


def automatic_moves(problem: Problem) -> list[Move]:
    """Lists the moves that the game makes by itself from the problem's board."""
    return Position(problem.board, problem.autoplay).make_automatic_moves()


def legal_moves(problem: Problem) -> list[Move]:
    """Lists the moves that a plan may start with. An automatic move leaves no choice."""
    position = Position(problem.board, problem.autoplay)
    if problem.omits_automatic_moves:
        position.make_automatic_moves()
    return position.waiting_moves() or position.legal_moves(problem.metric)


def listed_automatic_moves(problem: Problem) -> list[Move]:
    """Returns the automatic moves with which every plan starts. The `player` metric lists none."""
    return [] if problem.omits_automatic_moves else automatic_moves(problem)


def before_first_move(problem: Problem) -> Board:
    """Returns the board on which the player first has a choice."""
    position = Position(problem.board, problem.autoplay)
    return position.board() if position.make_automatic_moves() else problem.board


def cards_leaving_at_once(problem: Problem) -> tuple[str, ...]:
    """Names the cards that autoplay sends home before the player's first move, in that order."""
    position = Position(problem.board)
    return tuple(card_name(position.make(move)[0]) for move in automatic_moves(problem))


def opens_either_way(problem: Problem, move: Move) -> bool:
    """Whether the player's first move does the same if autoplay waits until after it.

    Some programs wait so. The two games are alike from then on, so the rest of a plan fits both.
    """

    def outcome(board: Board) -> Board | None:
        position = Position(board, problem.autoplay)
        if move not in position.legal_moves(problem.metric, move.source):
            return None
        position.make(move)
        position.make_automatic_moves()
        return position.board()

    return outcome(problem.board) == outcome(before_first_move(problem))


def home_first(problem: Problem, moves: Sequence[Move]) -> tuple[str, ...]:
    """Names the cards to send home by hand before a legal plan, in a program whose autoplay waits.

    There are none if the plan opens either way.
    """
    if problem.autoplay == "none" or not automatic_moves(problem):
        return ()
    own = moves[len(listed_automatic_moves(problem)) :]
    return () if own and opens_either_way(problem, own[0]) else cards_leaving_at_once(problem)


def after(problem: Problem, moves: Iterable[Move]) -> Board:
    """Returns the board after legal moves, and after any automatic ones that the metric omits."""
    plan = write_out(problem, moves)
    return board_after(problem.board, plan) if plan else problem.board


def write_out(problem: Problem, moves: Iterable[Move]) -> list[Move]:
    """Returns a legal plan with the automatic moves that its metric omits."""
    if not problem.omits_automatic_moves:
        return list(moves)
    position = Position(problem.board, problem.autoplay)
    plan = position.make_automatic_moves()
    for move in moves:
        position.make(move)
        plan += [move, *position.make_automatic_moves()]
    return plan


def fit_to_autoplay(problem: Problem, moves: Iterable[Move]) -> list[Move]:
    """Turns a plan in which every move is written out into one for the problem's rule and metric.

    The rule may take a card sooner than the plan does. The card's later moves are then dropped,
    and any card that the plan puts on it goes home instead. Under Horne's and Raymond's rules that
    is always legal, and adds no move. Under the greedy rule it may not be, and the plan ends.
    """
    if problem.autoplay == "none":
        return list(moves)
    return [move for _, move in fit_numbered(problem, enumerate(moves))]


def fit_numbered(
    problem: Problem, numbered: Iterable[tuple[int, Move]]
) -> Iterator[tuple[int, Move]]:
    """Fits moves that have numbers. A new move takes the number of the move that caused it."""
    given, fitted = Position(problem.board), Position(problem.board, problem.autoplay)

    def automatic(number: int) -> list[tuple[int, Move]]:
        made = [(number, move) for move in fitted.make_automatic_moves()]
        return [] if problem.omits_automatic_moves else made

    yield from automatic(0)
    for number, move in numbered:
        parent = given.pile(move.target)[-1:]
        cards = [card for card in given.make(move) if not fitted.is_home(card)]
        if cards and not (parent and fitted.is_home(parent[0])):
            fitted.make(move := move._replace(cards=len(cards)))
            yield number, move
            yield from automatic(number)
            continue
        for card in reversed(cards):
            if fitted.is_home(card):
                continue
            if not fitted.is_home(card - 4):
                return
            fitted.make(Move(move.source, HOME))
            yield number, Move(move.source, HOME)
            yield from automatic(number)
