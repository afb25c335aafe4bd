"""Autoplay as a rule of the game: the cards that it sends home, and plans that allow for them.

The verifier has an autoplay of its own, and the tests compare the two.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fewmoves.cards import play
from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.problem import Problem


def automatic_moves(problem: Problem) -> list[Move]:
    """Lists the moves that the game makes by itself from the problem's board."""
    return [] if problem.autoplay == "none" else list(_Table(problem).automatic_moves())


def legal_moves(problem: Problem) -> list[Move]:
    """Lists the moves that a plan may start with. An automatic move leaves no choice."""
    return play.legal_moves(problem.board, problem.metric, problem.autoplay)


def listed_automatic_moves(problem: Problem) -> list[Move]:
    """Returns the automatic moves with which every plan starts. The `player` metric lists none."""
    return [] if problem.omits_automatic_moves else automatic_moves(problem)


def before_first_move(problem: Problem) -> Board:
    """Returns the board on which the player first has a choice."""
    return _after(problem.board, automatic_moves(problem))


def cards_leaving_at_once(problem: Problem) -> tuple[str, ...]:
    """Names the cards that autoplay sends home before the player's first move, in that order."""
    table = _Table(problem)
    return tuple(card_name(table.make(move)[0]) for move in automatic_moves(problem))


def opens_either_way(problem: Problem, move: Move) -> bool:
    """Whether the player's first move does the same if autoplay waits until after it.

    Some programs wait so. The two games are alike from then on, so the rest of a plan fits both.
    """

    def outcome(board: Board) -> Board | None:
        if move not in play.legal_moves(board, problem.metric, "none"):
            return None
        return before_first_move(replace(problem, board=play.after(board, move)))

    return outcome(problem.board) == outcome(before_first_move(problem))


def home_first(problem: Problem, moves: Sequence[Move]) -> tuple[str, ...]:
    """Names the cards to send home by hand before a legal plan, in a program whose autoplay waits.

    There are none if the plan opens either way.
    """
    if not automatic_moves(problem):
        return ()
    own = moves[len(listed_automatic_moves(problem)) :]
    return () if own and opens_either_way(problem, own[0]) else cards_leaving_at_once(problem)


def after(problem: Problem, moves: Iterable[Move]) -> Board:
    """Returns the board after legal moves, and after any automatic ones that the metric omits."""
    return _after(problem.board, write_out(problem, moves))


def write_out(problem: Problem, moves: Iterable[Move]) -> list[Move]:
    """Returns a legal plan with the automatic moves that its metric omits."""
    if not problem.omits_automatic_moves:
        return list(moves)
    table = _Table(problem)
    plan = list(table.automatic_moves())
    for move in moves:
        table.make(move)
        plan += [move, *table.automatic_moves()]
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
    given, table = _Table(problem), _Table(problem)

    def automatic(number: int) -> list[tuple[int, Move]]:
        made = [(number, move) for move in table.automatic_moves()]
        return [] if problem.omits_automatic_moves else made

    yield from automatic(0)
    for number, move in numbered:
        parent = given.piles.get(move.target, [])[-1:]
        cards = [card for card in given.make(move) if not table.is_home(card)]
        if cards and not (parent and table.is_home(parent[0])):
            table.make(move := move._replace(cards=len(cards)))
            yield number, move
            yield from automatic(number)
            continue
        for card in reversed(cards):
            if table.is_home(card):
                continue
            if not table.is_home(card - 4):
                return
            table.make(Move(move.source, HOME))
            yield number, Move(move.source, HOME)
            yield from automatic(number)


def _after(board: Board, moves: Iterable[Move]) -> Board:
    for move in moves:
        board = play.after(board, move)
    return board


class _Table:
    """A position of the FreeCell family that changes in place. It does not check moves."""

    def __init__(self, problem: Problem) -> None:
        board = problem.board
        self._rule, self._is_in_suit = problem.autoplay, board.rules.builds_in_suit
        self._heights = list(board.foundations)
        self.piles = dict(zip(COLUMN_NAMES, map(list, board.columns), strict=False))
        for name, card in zip(CELL_NAMES, board.cells, strict=False):
            self.piles[name] = [] if card is None else [card]

    def is_home(self, card: Card) -> bool:
        return rank_of(card) <= self._heights[suit_of(card)]

    def make(self, move: Move) -> list[Card]:
        """Makes the move, and returns its cards."""
        source = self.piles[move.source]
        cards = source[-move.cards :]
        del source[-move.cards :]
        if move.target == HOME:
            self._heights[suit_of(cards[0])] += 1
        else:
            self.piles[move.target] += cards
        return cards

    def automatic_moves(self) -> Iterator[Move]:
        """Makes the automatic moves, and yields each."""
        while places := [name for name, pile in self.piles.items() if self._leaves(pile)]:
            for name in places:
                self.make(Move(name, HOME))
                yield Move(name, HOME)

    def _leaves(self, pile: list[Card]) -> bool:
        """Whether the rule takes the pile's last card."""
        return bool(pile) and play.goes_home(pile[-1], self._heights, self._rule, self._is_in_suit)
