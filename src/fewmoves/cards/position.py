"""A position that changes in place: its legal moves, and what each does.

The verifier has a referee of its own, and the tests compare the two.
"""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from fewmoves.cards.card import Card, make_card, rank_of, suit_of
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, DEAL, FOUNDATION_NAMES, HOME, WASTE, Move
from fewmoves.cards.rules import Autoplay, Metric

if TYPE_CHECKING:
    from fewmoves.cards.board import Board

# Here a place has a number. The columns come first, and then the cells, whatever the game has.
_PLACES = [*COLUMN_NAMES, *CELL_NAMES, HOME, WASTE, *FOUNDATION_NAMES]
_NUMBERS = {place: number for number, place in enumerate(_PLACES)}
_FIRST_CELL, _HOME, _WASTE, _FIRST_FOUNDATION = (
    _NUMBERS[place] for place in (CELL_NAMES[0], HOME, WASTE, FOUNDATION_NAMES[0])
)
# Every move of one card, by source and target. To look one up is far quicker than to make it.
_MOVES = [[Move(source, target) for target in _PLACES] for source in _PLACES]
_ACES = frozenset(range(4))


@cache
def _neighbours(rank: int, ranks: int) -> frozenset[Card]:
    """Returns the cards that are a rank above or below this one. Kings are next to aces."""
    return frozenset(c for c in range(4 * ranks) if (rank_of(c) - rank) % ranks in (1, ranks - 1))


class Position:
    """Plays on from a board. It does not check the moves that it is given.

    Programs call `Board.legal_moves` and `Board.play` millions of times, and each makes a position.
    So it shares the board's columns, and a move replaces only those that it changes.
    """

    def __init__(self, board: "Board", autoplay: Autoplay = "none") -> None:
        self._start, self._rules, self._autoplay = board, board.rules, autoplay
        self._columns, self._cells = [*board.columns], [*board.cells]
        self._heights = [*board.foundations]
        self._hole, self._stock, self._face_down = board.hole, board.stock, board.face_down
        self._waste = board.waste

    def board(self) -> "Board":
        """Returns the position as a board. That is no longer the deal, so it has no name."""
        return type(self._start)(
            self._rules,
            tuple(self._columns),
            tuple(self._cells),
            tuple(self._heights),
            self._hole,
            self._stock,
            self._face_down,
            self._waste,
        )

    def pile(self, place: str) -> Sequence[Card]:
        """Returns the cards of a place that they may leave, buried card first."""
        number = _NUMBERS.get(place, _HOME)
        if number < len(self._columns):
            return self._columns[number]
        if number == _WASTE:
            return self._waste
        if number >= _FIRST_FOUNDATION and self._rules.take_back:
            # A win ends the game.
            if min(self._heights) == self._rules.ranks:
                return ()
            suit = number - _FIRST_FOUNDATION
            return [make_card(rank + 1, suit) for rank in range(self._heights[suit])]
        if not 0 <= number - _FIRST_CELL < len(self._cells):
            return ()
        card = self._cells[number - _FIRST_CELL]
        return () if card is None else (card,)

    def is_home(self, card: Card) -> bool:
        return rank_of(card) <= self._heights[suit_of(card)]

    def legal_moves(self, metric: Metric, only_from: str | None = None) -> list[Move]:
        """Lists the legal moves, or those from one place. It takes no account of autoplay.

        Each empty cell and each empty column is a target of its own.
        """
        rules, columns, cells = self._rules, self._columns, self._cells
        ends = [column[-1] if column else None for column in columns]
        uncovered = {*ends}
        if only_from is None:
            sources = [*enumerate(ends), *enumerate(cells, _FIRST_CELL)]
            if rules.stock == "waste":
                sources += self._top_cards(_PLACES[_WASTE:])
        else:
            sources = self._top_cards([only_from])
        free_cells = []
        if None in cells:
            free_cells = [place for place, card in enumerate(cells, _FIRST_CELL) if card is None]
        may_fill = None in uncovered and rules.fill != "none"
        moves_runs = metric != "cards" or rules.run_moves != "limited"
        due, parents = self._due_cards(), rules.parents

        moves = []
        for source, card in sources:
            if card is None:
                continue
            if card in due and self._may_send_home(source):
                moves.append(_MOVES[source][_HOME])
            if may_fill or not parents[card].isdisjoint(uncovered):
                for target in self._targets(card, ends):
                    moves.append(_MOVES[source][target])
            if moves_runs and source < _FIRST_CELL:
                column = columns[source]
                if len(column) > 1 and column[-2] in parents[card]:
                    moves += self._moves_of_runs(source, ends, len(free_cells))
            for target in free_cells:
                moves.append(_MOVES[source][target])
        if self._waste or (self._stock and (rules.stock == "waste" or None not in uncovered)):
            moves.append(DEAL)
        return moves

    def _top_cards(self, places: Iterable[str]) -> list[tuple[int, Card | None]]:
        return [(_NUMBERS[place], pile[-1]) for place in places if (pile := self.pile(place))]

    def _targets(self, card: Card, ends: list[Card | None]) -> list[int]:
        """Lists the columns that take the card, given the last card of each."""
        parents, fills = self._rules.parents[card], None in ends and self._rules.fills(card)
        return [i for i, end in enumerate(ends) if end in parents or (fills and end is None)]

    def _moves_of_runs(self, source: int, ends: list[Card | None], free_cells: int) -> list[Move]:
        """Lists the moves of two cards or more from a column."""
        rules, moves = self._rules, []
        for size in range(2, self._run_length(source) + 1):
            for target in self._targets(self._columns[source][-size], ends):
                # Each other empty column that any card can fill doubles the length that can move.
                spare = ends.count(None) - (ends[target] is None) if rules.fill == "any" else 0
                if rules.run_moves != "limited" or size <= (free_cells + 1) << spare:
                    moves.append(Move(_PLACES[source], _PLACES[target], size))
        return moves

    def _run_length(self, source: int) -> int:
        """Counts the face-up cards at the end of a column that may move together, given room."""
        rules, column, length = self._rules, self._columns[source], 1
        face_up = len(column) - (self._face_down[source] if self._face_down else 0)
        while length < face_up:
            card, below = column[-length], column[-length - 1]
            if below not in rules.parents[card]:
                break
            if rules.run_moves == "in_suit" and suit_of(card) != suit_of(below):
                break
            length += 1
        return length

    def _due_cards(self) -> Container[Card]:
        """Returns the cards that the foundations take next. In Spider, those that end a run."""
        if self._hole is not None:
            return _neighbours(rank_of(self._hole), self._rules.ranks)
        if self._rules.foundations == "runs":
            return _ACES
        clubs, diamonds, hearts, spades = self._heights
        return {4 * clubs, 4 * diamonds + 1, 4 * hearts + 2, 4 * spades + 3}

    def _may_send_home(self, source: int) -> bool:
        """Whether a place's last card, which is due, can leave."""
        rules = self._rules
        if rules.foundations == "runs":
            return self._run_length(source) == rules.ranks
        return not (rules.cell_plays_last and source >= _FIRST_CELL and any(self._columns))

    def make(self, move: Move) -> Sequence[Card]:
        """Makes the move, and returns its cards."""
        rules, columns = self._rules, self._columns
        if move == DEAL:
            return self._draw() if rules.stock == "waste" else self._deal_row()
        source, target = _NUMBERS[move.source], _NUMBERS[move.target]
        if source < _FIRST_CELL:
            count = rules.ranks if target == _HOME and rules.foundations == "runs" else move.cards
            cards, columns[source] = columns[source][-count:], columns[source][:-count]
            hidden, last = self._face_down, len(columns[source]) - 1
            if hidden and hidden[source] > last >= 0:
                self._face_down = (*hidden[:source], last, *hidden[source + 1 :])
        elif source < _HOME:
            cards, self._cells[source - _FIRST_CELL] = tuple(self.pile(move.source)), None
        elif source == _WASTE:
            cards, self._waste = self._waste[-1:], self._waste[:-1]
        else:
            cards = (self.pile(move.source)[-1],)
            self._heights[suit_of(cards[0])] -= 1
        if target < _FIRST_CELL:
            columns[target] += cards
        elif target < _HOME:
            self._cells[target - _FIRST_CELL] = cards[0]
        elif self._hole is None:
            self._heights[suit_of(cards[0])] += 1
        else:
            self._hole = cards[0]
        if rules.cell_uses and source >= _FIRST_CELL and any(columns):
            # An empty cell would pass for an unused one. So the game goes on as one with no cell.
            self._rules, self._cells = rules.with_cell_spent(), []
        return cards

    def _deal_row(self) -> Sequence[Card]:
        cards, self._stock = self._stock[: len(self._columns)], self._stock[len(self._columns) :]
        self._columns = [(*column, card) for column, card in zip(self._columns, cards, strict=True)]
        return cards

    def _draw(self) -> Sequence[Card]:
        if not self._stock:
            self._stock, self._waste = self._waste, ()
        cards, self._stock = self._stock[: self._rules.draw], self._stock[self._rules.draw :]
        self._waste += cards
        return cards

    def waiting_moves(self) -> list[Move]:
        """Lists the automatic moves that can be made at once."""
        if self._autoplay == "none":
            return []
        ends, due = [column[-1] if column else None for column in self._columns], self._due_cards()
        return [
            _MOVES[source][_HOME]
            for source, card in (*enumerate(ends), *enumerate(self._cells, _FIRST_CELL))
            if card is not None and card in due and self._leaves(card)
        ]

    def make_automatic_moves(self) -> list[Move]:
        """Makes automatic moves until there are none, and returns them."""
        made: list[Move] = []
        while waiting := self.waiting_moves():
            for move in waiting:
                self.make(move)
            made += waiting
        return made

    def _leaves(self, card: Card) -> bool:
        """Whether the autoplay rule takes this card, which is uncovered and due."""
        children = self._rules.children[card]
        if self._autoplay == "greedy" or rank_of(card) <= 2 or all(map(self.is_home, children)):
            return True
        # Raymond's rule is content if the children are due, and the cards that could lie on them.
        followers = children + [c for child in children for c in self._rules.children[child]]
        return self._autoplay == "raymond" and all(self.is_home(other - 4) for other in followers)


def board_after(board: "Board", moves: Iterable[Move]) -> "Board":
    """Returns the board after these legal moves, with no autoplay."""
    position = Position(board)
    for move in moves:
        position.make(move)
    return position.board()
