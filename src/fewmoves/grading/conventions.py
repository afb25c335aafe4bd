"""Plays a written FreeCell solution under one set of conventions, filling in what it implies."""

from collections.abc import Callable
from dataclasses import dataclass, field

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.moves import HOME, Move
from fewmoves.formats.solutions.written import ANY_CELL, IMPLIED, Written
from fewmoves.grading import runs
from fewmoves.verify.games.freecell import FreeCellReferee
from fewmoves.verify.referee import IllegalMoveError

# Moves played, over all the counts that are tried for one solution. A few seconds' worth.
MOST_TRIED_MOVES = 300_000


@dataclass
class Play:
    """The moves made, each with the number of the written move that it is part of or follows."""

    singles: list[tuple[int, Move]] = field(default_factory=list)
    whole: list[tuple[int, Move]] = field(default_factory=list)
    # Written moves that were made.
    done: int = 0
    error: str | None = None
    is_won: bool = False
    # False if the search for counts was cut short.
    is_complete: bool = True

    @property
    def merit(self) -> tuple[bool, int]:
        return self.is_won and not self.error, self.done


def _horne(rank: int, opposite: int, twin: int) -> bool:
    return rank <= 2 or opposite >= rank - 1


# Each takes a card's rank, the lower foundation of the other colour, and the other of its own.
_AUTOPLAY: dict[str, Callable[[int, int, int], bool]] = {
    "horne": _horne,
    "raymond": lambda r, opposite, twin: (
        _horne(r, opposite, twin) or (opposite >= r - 2 and twin >= r - 3)
    ),
    "greedy": lambda *_: True,
}


class Interpreter:
    def __init__(self, board: Board, written: Written, autoplay: str, empty_column: str) -> None:
        self._written = written
        self._goes_home = _AUTOPLAY.get(autoplay)
        self._empty_column = empty_column
        self._referee = FreeCellReferee(board, "runs")
        # The cells in use, in order of arrival: macroxue's letters count these.
        self._arrivals = [name for name, cell in self._referee.cells.items() if cell]
        self._play = Play()

    def read(self) -> Play:
        """The winning reading if there is one, or else the one that gets furthest."""
        moves, play = self._written.moves, self._play
        best: Play | None = None
        # Choices not yet tried: the move's index, its count, and the state before it.
        forks: list[tuple[int, int, Board, list[str], int, int]] = []
        seen: set[tuple[int, Board]] = set()
        self._autoplay()
        forced = tried = 0
        while True:
            try:
                while play.done < len(moves):
                    tried += 1
                    move = self._locate(moves[play.done])
                    counts = [forced] if forced else self._counts(move)
                    forced = 0
                    if len(counts) > 1:
                        board = self._referee.board()
                        if (play.done, board) in seen:
                            break
                        seen.add((play.done, board))
                        state = (board, [*self._arrivals], len(play.singles), len(play.whole))
                        forks += [(play.done, count, *state) for count in reversed(counts[1:])]
                    play.done += 1
                    self._make(move._replace(cards=counts[0]))
                    self._autoplay()
            except _RefusedError as error:
                play.done, play.error = error.index, str(error)
            play.is_won = not self._referee.cards_left()
            if best is None or play.merit > best.merit:
                best = Play([*play.singles], [*play.whole], play.done, play.error, play.is_won)
            if best.merit[0] or not forks or tried > MOST_TRIED_MOVES:
                best.is_complete = best.merit[0] or not forks
                return best
            play.done, forced, board, arrivals, singles, whole = forks.pop()
            del play.singles[singles:], play.whole[whole:]
            self._referee, self._arrivals, play.error = (
                FreeCellReferee(board, "runs"),
                [*arrivals],
                None,
            )

    def _locate(self, move: Move) -> Move:
        cells = self._referee.cells
        if self._written.format == "macroxue" and move.source in cells:
            index = list(cells).index(move.source)
            if index >= len(self._arrivals):
                reason = f"there is no card in cell {move.source.lower()}"
                raise _RefusedError(self._play.done, reason)
            move = move._replace(source=self._arrivals[index])
        if move.target == ANY_CELL:
            free = [name for name, cell in cells.items() if not cell]
            pile = self._referee.piles.get(move.source)
            if not free and pile:
                reason = f"{card_name(pile[-1])} cannot go to a cell: none is free"
                raise _RefusedError(self._play.done, reason)
            move = move._replace(target=[*free, "A"][0])
        return move

    def _counts(self, move: Move) -> list[int]:
        referee = self._referee
        source, target = referee.piles.get(move.source), referee.piles.get(move.target)
        if move.cards != IMPLIED or not source or target is None:
            return [move.cards or 1]
        run = referee.run_length(move.source)
        if target:
            needed = rank_of(target[-1]) - rank_of(source[-1])
            return [needed if 1 <= needed <= run else 1]
        longest = min(run, referee.capacity(move.target))
        if referee.rules.kings_only:
            return [run if rank_of(source[-run]) == referee.rules.ranks else 1]
        if self._empty_column == "search":
            return list(dict.fromkeys([longest, *range(1, longest)]))
        return [longest if self._empty_column == "longest" else 1]

    def _make(self, move: Move) -> None:
        referee, play = self._referee, self._play
        spare = referee.spare_places(move.target) if move.cards > 1 else None
        try:
            referee.play(move)
        except IllegalMoveError as error:
            raise _RefusedError(play.done - 1, str(error)) from None
        singles = runs.expand(move, *spare) if spare else [move]
        play.singles += [(play.done, single) for single in singles]
        play.whole.append((play.done, move))
        if move.source in referee.cells:
            self._arrivals.remove(move.source)
        if move.target in referee.cells:
            self._arrivals.append(move.target)

    def _autoplay(self) -> None:
        is_moving = self._goes_home is not None
        while is_moving:
            is_moving = False
            for name, pile in self._referee.piles.items():
                if pile and self._is_played(pile[-1]):
                    self._make(Move(name, HOME))
                    is_moving = True

    def _is_played(self, card: Card) -> bool:
        heights, rank, suit = self._referee.foundations, rank_of(card), suit_of(card)
        if heights[suit] != rank - 1 or not self._goes_home:
            return False
        opposite = min(heights[suit ^ 1], heights[suit ^ 2])
        return self._referee.rules.builds_in_suit or self._goes_home(
            rank, opposite, heights[suit ^ 3]
        )


class _RefusedError(Exception):
    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index
