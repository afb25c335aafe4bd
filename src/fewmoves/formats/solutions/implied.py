"""Plays a solution of Spider or of a hole game, filling in the moves that it implies."""

from collections.abc import Callable

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name
from fewmoves.cards.moves import CELL_NAMES, HOME, Move
from fewmoves.formats.solutions.conventions import Convention, Play
from fewmoves.formats.solutions.interpreter import MOVES_PER_POLL
from fewmoves.formats.solutions.solution import Written
from fewmoves.verify.referee import IllegalMoveError, Referee


def play_with_implied_moves(board: Board, written: Written, poll: Callable[[], None]) -> Play:
    """Returns the play that wins, or else the one that gets furthest.

    Some Spider programs remove a finished run at once, and others leave it to the player. The moves
    must fit one kind of program throughout.
    """
    play = _play(board, written, poll, removes_at_once=False)
    if play.is_exact_win or board.rules.foundations != "runs":
        return play
    return max(play, _play(board, written, poll, removes_at_once=True), key=lambda p: p.merit)


def _play(
    board: Board, written: Written, poll: Callable[[], None], *, removes_at_once: bool
) -> Play:
    referee, play = Referee(board, "runs"), Play(Convention())
    play.singles = play.whole
    # The removals that the game has made, and that the writer may yet write down.
    unwritten: list[Move] = []

    def make(move: Move, number: int) -> None:
        referee.play(move)
        play.whole.append((number, move))

    def remove_finished_runs() -> None:
        for column in referee.columns:
            while _ends_in_finished_run(referee, column):
                make(Move(column, HOME), play.done)
                unwritten.append(Move(column, HOME))

    try:
        for number, move in enumerate(written.moves, 1):
            if number % MOVES_PER_POLL == 0:
                poll()
            if removes_at_once:
                remove_finished_runs()
            if written.cards:
                for step in _moves_to_hole(referee, written.cards[number - 1]):
                    make(step, number)
            elif move.target == HOME and Move(move.source, HOME) in unwritten:
                unwritten.remove(Move(move.source, HOME))
            else:
                make(move, number)
            play.done = number
        made = len(play.whole)
        remove_finished_runs()
        if referee.cards_left() and not removes_at_once:
            # The game goes on, so its player may still want to remove these runs.
            del play.whole[made:], unwritten[:]
    except IllegalMoveError as error:
        play.error = str(error)
    play.is_won = not referee.cards_left() and bool(play.done or not play.error)
    play.unwritten_removals = len(unwritten)
    return play


def _ends_in_finished_run(referee: Referee, column: str) -> bool:
    return referee.rules.foundations == "runs" and referee.run_length(column) == referee.rules.ranks


def _moves_to_hole(referee: Referee, card: Card) -> list[Move]:
    """Returns the card's move to the hole. One card that lies on it must first go to the cell."""
    for place, pile in referee.piles.items():
        if pile[-1:] == [card]:
            return [Move(place, HOME)]
        if pile[-2:-1] == [card] and referee.cells:
            return [Move(place, CELL_NAMES[0]), Move(place, HOME)]
        if card in pile:
            raise IllegalMoveError(f"{card_name(card)} lies under {card_name(pile[-1])}")
    raise IllegalMoveError(f"{card_name(card)} is not in play")
