"""Plays a written solution, filling in the moves and counts that it implies."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.errors import InputError, InputWarning, Remedy
from fewmoves.cards.moves import (
    CELL_NAMES,
    COLUMN_INDEX,
    DEAL,
    FOUNDATION_INDEX,
    HOME,
    Move,
    place_name,
)
from fewmoves.formats.card_names import find_card
from fewmoves.formats.solutions.conventions import Convention, Conventions, Play
from fewmoves.formats.solutions.solution import (
    ANY_CELL,
    ANY_COLUMN,
    ANYWHERE,
    IMPLIED,
    LISTED,
    Written,
)
from fewmoves.verify.autoplay import automatic_moves, waiting_moves
from fewmoves.verify.referee import IllegalMoveError, Referee

# The search for a solution's counts gives up after so many moves, which take a few seconds.
MAX_TRIED_MOVES = 300_000
MOVES_PER_POLL = 256


def best_play(
    board: Board, written: Written, tried: Sequence[Convention], poll: Callable[[], None]
) -> Play:
    """Returns the play of the first convention that wins, or else of the one that gets furthest.

    `poll` is called after every MOVES_PER_POLL moves, and may raise to stop the work.
    """
    best, is_complete = None, True
    for convention in tried:
        play = _Interpreter(board, written, convention, poll).read()
        is_complete &= play.is_complete
        if best is None or play.merit > best.merit:
            best = play
        if play.is_exact_win:
            break
    assert best
    return replace(best, is_complete=best.is_won or is_complete)


def play_with_counts(
    board: Board, written: Written, conventions: Conventions, poll: Callable[[], None]
) -> Play:
    """Plays the moves as they are written. Where runs move whole, counts may be left out.

    Raises:
        InputError: They get further with counts, but do not win, and the counts are not certain.
    """
    reading, play = _best_reading(board, written, conventions, poll)
    _warn_of_runs_left(board, reading, play, poll)
    return play


def _best_reading(
    board: Board, written: Written, conventions: Conventions, poll: Callable[[], None]
) -> tuple[Written, Play]:
    """Returns the solution, as written or with its counts implied, and its play."""
    play = best_play(board, written, conventions.to_try(board, written), poll)
    if written.marks_omitted_counts:
        if not play.is_complete:
            raise InputError(
                "the moves give no counts, and there are too many readings of those to empty "
                "columns to try; write a count as in 13v4, as fc-solve does with -snx"
            )
        return written, play
    states_counts = written.cards or any(move.cards > 1 for move in written.moves)
    moves_runs = board.rules.kind in ("spider", "klondike")
    is_longest = conventions.empty_column == "longest"
    if not moves_runs or states_counts or play.is_won or not (play.error or is_longest):
        if IMPLIED not in written.counts():
            play.convention = play.convention._replace(empty_column="one")
        return written, play
    implied = with_counts_implied(written)
    again = best_play(board, implied, conventions.to_try(board, implied), poll)
    if again.merit <= play.merit and again.is_complete and not is_longest:
        return written, play
    is_settled = conventions.empty_column in ("one", "longest")
    if again.has_open_count and not again.is_won and not is_settled:
        raise InputError(
            "the moves give no counts, and no reading of those to empty columns wins; "
            "write a run's count as in 13x4",
            Remedy("empty_column", ("one", "longest"), "if one rule holds for them all"),
        )
    return implied, again


def with_counts_implied(written: Written) -> Written:
    """Returns the solution in which each move to a column may take a run."""
    moves = [m._replace(cards=IMPLIED) if m.target in COLUMN_INDEX else m for m in written.moves]
    return replace(written, moves=moves, empty_column=("longest", "one", "search"))


def _warn_of_runs_left(
    board: Board, written: Written, play: Play, poll: Callable[[], None]
) -> None:
    """Warns of an unfinished game that leaves a finished run in play, and then uses its column.

    Our own plans may do that. The moves from a program that removes runs itself look the same.
    """
    if play.is_won or play.error or play.convention.removals != "at the end":
        return
    other = best_play(board, written, [play.convention._replace(removals="at once")], poll)
    if other.error:
        return
    removals = [(number, move) for number, move in other.whole if move.target == HOME]
    for number, removal in removals:
        later = (move for when, move in play.whole if when > number)
        uses = (m for m in later if m == DEAL or removal.source in (m.source, m.target))
        if next(uses, removal) != removal:
            reason = (
                f"move {number} finishes a run in {place_name(removal.source)}, which was left in "
                f"play; if the game removed it, write {removal.source}{HOME} after that move"
            )
            remedy = Remedy("autoplay", ("none",), "if it stayed")
            warnings.warn(InputWarning(reason, remedy), stacklevel=2)


def _removal_from_one(move: Move) -> Move:
    is_removal = move.target == HOME and move.source.isdigit()
    return move._replace(source=str(int(move.source) + 1)) if is_removal else move


class _Fork(NamedTuple):
    """A count that is yet to be tried for a move, and the state before that move."""

    cards: int
    done: int
    board: Board
    arrivals: tuple[str, ...]
    unwritten_removals: tuple[tuple[str, Card], ...]
    singles: int
    whole: int


class _Interpreter:
    """Plays a solution under one convention, going back to try other counts if that allows it."""

    def __init__(
        self, board: Board, written: Written, convention: Convention, poll: Callable[[], None]
    ) -> None:
        if convention.removals_from == 0:
            written = replace(written, moves=[*map(_removal_from_one, written.moves)])
        self._written = written
        self._poll = poll
        self._convention = convention
        self._referee = Referee(board, "runs")
        # The cells in use, in order of arrival: macroxue's letters count these.
        self._arrivals = [name for name, cell in self._referee.cells.items() if cell]
        self._play = Play(convention)
        self._forks: list[_Fork] = []
        self._seen: set[tuple[int, Board]] = set()
        self._tried = 0

    def read(self) -> Play:
        """Returns the winning reading if there is one, or else the one that gets furthest."""
        if not self._convention.waits:
            self._autoplay(0)
        self._play_on()
        best = self._play.copy()
        while self._forks and not best.is_exact_win and self._tried <= MAX_TRIED_MOVES:
            fork = self._forks.pop()
            self._return_to(fork)
            self._play_on(fork.cards)
            if self._play.merit > best.merit:
                best = self._play.copy()
        best.is_complete = best.is_won or not self._forks
        return best

    def _play_on(self, forced_count: int = 0) -> None:
        play = self._play
        try:
            while play.done < len(self._written.moves):
                self._tried += 1
                if self._tried % MOVES_PER_POLL == 0:
                    self._poll()
                if self._is_removed_already(play.done):
                    play.done += 1
                    continue
                move = self._locate(play.done)
                counts = [forced_count] if forced_count else self._counts(move)
                forced_count = 0
                if len(counts) > 1 and not self._fork(counts[1:]):
                    break
                for part in self._parts(move._replace(cards=counts[0])):
                    self._make(part, play.done + 1)
                self._autoplay(play.done + 1)
                play.done += 1
            else:
                if self._convention.removals == "at the end":
                    self._remove_finished_runs(play.done)
                    if self._referee.cards_left():
                        # The game goes on, so its player may want these runs on the table.
                        kept = len(play.whole) - len(play.unwritten_removals)
                        del play.whole[kept:], play.singles[kept:]
                        play.unwritten_removals = ()
        except IllegalMoveError as error:
            play.error = str(error)
        # A solution whose first move is illegal does not win, even if autoplay alone has won.
        play.is_won = not self._referee.cards_left() and bool(play.done or not play.error)

    def _fork(self, counts: list[int]) -> bool:
        """Saves the other counts for later. False if this position was met at this move before."""
        play, board = self._play, self._referee.board()
        if (play.done, board) in self._seen:
            return False
        self._seen.add((play.done, board))
        state = play.done, board, tuple(self._arrivals), play.unwritten_removals
        lengths = len(play.singles), len(play.whole)
        self._forks += [_Fork(count, *state, *lengths) for count in reversed(counts)]
        return True

    def _return_to(self, fork: _Fork) -> None:
        play = self._play
        play.done, play.error, play.unwritten_removals = fork.done, None, fork.unwritten_removals
        del play.singles[fork.singles :], play.whole[fork.whole :]
        self._referee, self._arrivals = Referee(fork.board, "runs"), [*fork.arrivals]

    def _named_card(self, index: int) -> Card | None:
        return self._written.cards[index] if self._written.cards else None

    def _locate(self, index: int) -> Move:
        """Returns the written move, with the places that it means."""
        move, cells = self._written.moves[index], self._referee.cells
        if (card := self._named_card(index)) is not None:
            move = self._from_card(move, card, index + 1)
        elif self._written.format == "macroxue" and move.source in cells:
            arrival = list(cells).index(move.source)
            if arrival >= len(self._arrivals):
                raise IllegalMoveError(f"there is no card in cell {move.source.lower()}")
            move = move._replace(source=self._arrivals[arrival])
        if move.target in self._referee.piles or move.target == HOME or move == DEAL:
            return move
        return move._replace(target=self._target(move))

    def _from_card(self, move: Move, card: Card, number: int) -> Move:
        """Returns the move of a named card, which takes the cards on top of it along."""
        rules = self._referee.rules
        if move == DEAL:
            drawn = (self._referee.stock or self._referee.waste)[: rules.draw]
            if drawn and drawn[-1] != card:
                raise IllegalMoveError(
                    f"the draw shows {card_name(drawn[-1])}, not {card_name(card)}"
                )
            return move
        if rules.hides_cards:
            # The card may have twins, or be in the stock. So its name can only confirm the move.
            is_removal = move.target == HOME and rules.foundations == "runs"
            cards = rules.ranks if is_removal else move.cards
            found = self._referee.source(move._replace(cards=cards))[-cards]
            if found != card:
                where = place_name(move.source)
                raise IllegalMoveError(
                    f"{where} would move {card_name(found)}, not {card_name(card)}"
                )
            return move
        source = self._place_of(card)
        if move.source not in (ANYWHERE, source):
            raise IllegalMoveError(f"{card_name(card)} is not in {place_name(move.source)}")
        pile = self._referee.piles[source]
        if self._written.format == "cards" and rules.cells and pile[-2:-1] == [card]:
            # The list has only the moves to the hole, so the card above goes to the cell unsaid.
            self._make(Move(source, CELL_NAMES[0]), number)
        cards = len(pile) - pile.index(card)
        if cards > min(self._referee.run_length(source), move.cards or cards):
            raise IllegalMoveError(f"{card_name(card)} lies under {card_name(pile[-1])}")
        if cards < move.cards:
            raise IllegalMoveError(f"{card_name(card)} has fewer than {move.cards - 1} cards on it")
        return Move(source, move.target, cards)

    def _place_of(self, card: Card) -> str:
        for name, pile in self._referee.piles.items():
            if card in pile:
                return name
        raise IllegalMoveError(f"{card_name(card)} is not in play")

    def _target(self, move: Move) -> str:
        referee = self._referee
        card = referee.source(move._replace(cards=move.cards or 1))[-(move.cards or 1)]
        name = card_name(card)
        if move.target in FOUNDATION_INDEX:
            if suit_of(card) != FOUNDATION_INDEX[move.target]:
                raise IllegalMoveError(f"{name} cannot go to the foundation of another suit")
            return HOME
        if move.target in (ANY_CELL, ANY_COLUMN):
            is_cell = move.target == ANY_CELL
            for place, pile in (referee.cells if is_cell else referee.columns).items():
                if not pile:
                    return place
            where = "a cell: none is free" if is_cell else "an empty column: there is none"
            raise IllegalMoveError(f"{name} cannot go to {where}")
        if (below := find_card(move.target)) is None:
            return move.target
        place = self._place_of(below)
        if referee.columns.get(place, [])[-1:] != [below]:
            raise IllegalMoveError(f"{name} cannot go on {move.target}: it does not end a column")
        return place

    def _counts(self, move: Move) -> list[int]:
        referee = self._referee
        source, target = referee.piles.get(move.source), referee.piles.get(move.target)
        if move.cards != IMPLIED or not source or target is None:
            return [move.cards or 1]
        run = referee.run_length(move.source)
        longest = min(run, referee.capacity(move.target))
        if runs := self._runs_in_sequence(move.source):
            run, longest = sum(runs), sum(runs[: 1 << len(referee.spare_places(move.target)[1])])
        if target:
            needed = rank_of(target[-1]) - rank_of(source[-1])
            return [needed if 1 <= needed <= run else 1]
        if referee.rules.fill == "kings":
            return [run if rank_of(source[-run]) == referee.rules.ranks else 1]
        self._play.has_open_count |= longest > 1
        if self._convention.empty_column == "search":
            return list(dict.fromkeys([longest, *range(1, longest)]))
        return [longest if self._convention.empty_column == "longest" else 1]

    def _runs_in_sequence(self, place: str, most: int = 13) -> list[int]:
        """Lists the sizes of the runs of one suit that end a column in sequence, last run first.

        It looks at no more than `most` cards, and lists nothing unless a move may carry several.
        """
        rules, pile = self._referee.rules, self._referee.columns.get(place)
        if not (pile and self._written.has_false_sequences and rules.run_moves == "in_suit"):
            return []
        sizes = [1]
        for card, below in pairwise(reversed(pile[-most:])):
            if not rules.builds_on(card, below):
                break
            if suit_of(card) != suit_of(below):
                sizes.append(0)
            sizes[-1] += 1
        return sizes

    def _parts(self, move: Move) -> list[Move]:
        """Returns the moves of runs that carry a false sequence. Any other move stays as it is."""
        referee, runs = self._referee, self._runs_in_sequence(move.source, move.cards)
        if len(runs) < 2 or sum(runs) < move.cards or move.target not in referee.columns:
            return [move]
        # Before any part is moved, make sure that all can be.
        card, target = referee.columns[move.source][-move.cards], referee.columns[move.target]
        if target and not referee.rules.builds_on(card, target[-1]):
            raise IllegalMoveError(
                f"{card_name(card)} cannot go on {card_name(target[-1])}: it must be one rank lower"
            )
        spare = referee.spare_places(move.target)[1]
        if len(runs) > 1 << len(spare):
            raise IllegalMoveError(
                f"the sequence from {card_name(card)} has {len(runs)} runs of one suit, but the "
                f"other empty columns can move only {1 << len(spare)}"
            )
        # Each run travels as a single card would.
        piles, parts = defaultdict(list, {move.source: runs[::-1]}), []
        for step in expand_run(move._replace(cards=len(runs)), (), spare):
            piles[step.target].append(piles[step.source].pop())
            parts.append(step._replace(cards=piles[step.target][-1]))
        return parts

    def _make(self, move: Move, number: int) -> None:
        referee, play = self._referee, self._play
        stands_for_singles = move.cards > 1 and referee.rules.run_moves == "limited"
        spare = referee.spare_places(move.target) if stands_for_singles else None
        referee.play(move)
        singles = expand_run(move, *spare) if spare else [move]
        play.singles += [(number, single) for single in singles]
        play.whole.append((number, move))
        if move.source in referee.cells:
            self._arrivals.remove(move.source)
        if move.target in referee.cells:
            self._arrivals.append(move.target)

    def _autoplay(self, number: int) -> None:
        """Makes the automatic moves that follow the written move of this number."""
        if self._convention.removals == "at once":
            self._remove_finished_runs(number)
        elif self._convention.autoplay == LISTED:
            self._send_home(self._written.homes[number - 1] if number else frozenset(), number)
        elif self._convention.autoplay != "none":
            for move in automatic_moves(self._referee, self._convention.autoplay):
                self._make(move, number)

    def _send_home(self, cards: frozenset[Card], number: int) -> None:
        """Sends home the cards that the solution lists, in any order that is legal."""
        referee, piles = self._referee, self._referee.piles
        while due := [m for m in waiting_moves(referee, "greedy") if piles[m.source][-1] in cards]:
            self._make(due[0], number)
        for card in sorted(cards):
            if rank_of(card) > referee.foundations[suit_of(card)]:
                raise IllegalMoveError(f"{card_name(card)} is said to go home after it, but cannot")

    def _remove_finished_runs(self, number: int) -> None:
        referee = self._referee
        for name, column in referee.columns.items():
            while referee.run_length(name) == referee.rules.ranks:
                self._play.unwritten_removals += ((name, column[-referee.rules.ranks]),)
                self._make(Move(name, HOME), number)

    def _is_removed_already(self, index: int) -> bool:
        """Whether the written move removes a run that the game has. It then counts as written."""
        move, removals = self._written.moves[index], self._play.unwritten_removals
        for place, (column, card) in enumerate(removals if move.target == HOME else ()):
            if column == move.source and self._named_card(index) in (None, card):
                self._play.unwritten_removals = removals[:place] + removals[place + 1 :]
                return True
        return False


@cache
def _best_split(cards: int, cells: int, columns: int) -> tuple[float, int]:
    """Returns the fewest moves, and how many cards to set aside on an empty column first, or 0."""
    if cards <= cells + columns + 1:
        return 2 * cards - 1, 0
    if not columns:
        return float("inf"), 0
    return min(
        (
            2 * _best_split(aside, cells, columns - 1)[0]
            + _best_split(cards - aside, cells, columns - 1)[0],
            aside,
        )
        for aside in range(1, cards)
    )


def expand_run(move: Move, cells: Sequence[str], columns: Sequence[str]) -> list[Move]:
    """Returns the single moves that carry a run through these free cells and empty columns.

    The run must fit: see `Referee.capacity`.
    """
    source, target, cards = move
    aside = _best_split(cards, len(cells), len(columns))[1]
    if aside:
        parts = (
            Move(source, columns[0], aside),
            Move(source, target, cards - aside),
            Move(columns[0], target, aside),
        )
        return [single for part in parts for single in expand_run(part, cells, columns[1:])]
    parking = [*cells, *columns][: cards - 1]
    return [
        *(Move(source, place) for place in parking),
        Move(source, target),
        *(Move(place, target) for place in reversed(parking)),
    ]
