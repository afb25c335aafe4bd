"""A position that changes in place: its legal moves, and what each does.

The verifier has a referee of its own, and the tests compare the two.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from fewmoves.cards.card import Card, rank_of, suit_of
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, DEAL, HOME, Move
from fewmoves.cards.rules import Autoplay, Metric

if TYPE_CHECKING:
    from fewmoves.cards.board import Board


class Position:
    """Plays on from a board. It does not check the moves that it is given."""

    def __init__(self, board: "Board", autoplay: Autoplay = "none") -> None:
        self._start, self._rules, self._autoplay = board, board.rules, autoplay
        self.columns = dict(zip(COLUMN_NAMES, map(list, board.columns), strict=False))
        cells = zip(CELL_NAMES, board.cells, strict=False)
        self.cells = {name: [] if card is None else [card] for name, card in cells}
        self.piles = self.columns | self.cells
        self._heights = list(board.foundations)
        self._hole, self._stock = board.hole, board.stock
        self._face_down = dict(zip(COLUMN_NAMES, board.face_down, strict=False))

    def board(self) -> "Board":
        """Returns the position as a board. That is no longer the deal, so it has no name."""
        return type(self._start)(
            self._rules,
            tuple(map(tuple, self.columns.values())),
            tuple([cell[0] if cell else None for cell in self.cells.values()]),
            tuple(self._heights),
            self._hole,
            self._stock,
            tuple(self._face_down.values()),
        )

    def is_home(self, card: Card) -> bool:
        return rank_of(card) <= self._heights[suit_of(card)]

    def legal_moves(self, metric: Metric, sources: Iterable[str] | None = None) -> Iterator[Move]:
        """Yields the legal moves, or those from some piles. It takes no account of autoplay.

        Each empty cell and each empty column is a target of its own.
        """
        rules, columns = self._rules, self.columns.items()
        free_cells = [name for name, cell in self.cells.items() if not cell]
        empty_columns = [name for name, column in columns if not column]
        # The columns on whose last card each card may be put.
        landings: dict[Card, list[str]] = {}
        for name, column in columns:
            for child in rules.children[column[-1]] if column else ():
                landings.setdefault(child, []).append(name)
        # Each empty column that any card can fill doubles the length of a run that can move.
        spare_columns = len(empty_columns) if rules.fill == "any" else 0

        def has_room(size: int, target: str) -> bool:
            if size == 1 or rules.run_moves != "limited":
                return True
            spare = spare_columns - (spare_columns > 0 and target in empty_columns)
            return metric != "cards" and size <= (len(free_cells) + 1) << spare

        for source in self.piles if sources is None else sources:
            if not (pile := self.piles.get(source)):
                continue
            length = self._run_length(source)
            if self._can_go_home(source, length):
                yield Move(source, HOME)
            for size in range(1, length + 1):
                targets = landings.get(pile[-size], [])
                if empty_columns and rules.fills(pile[-size]):
                    targets = sorted(targets + empty_columns, key=int)
                yield from (Move(source, to, size) for to in targets if has_room(size, to))
            yield from (Move(source, cell) for cell in free_cells)
        if self._stock and not empty_columns:
            yield DEAL

    def _run_length(self, source: str) -> int:
        """Counts the face-up cards at the end of the pile that may move together, given room."""
        rules, pile, length = self._rules, self.piles[source], 1
        while length < len(pile) - self._face_down.get(source, 0):
            card, below = pile[-length], pile[-length - 1]
            breaks_suit = rules.run_moves == "in_suit" and suit_of(card) != suit_of(below)
            if breaks_suit or card not in rules.children[below]:
                break
            length += 1
        return length

    def _can_go_home(self, source: str, run_length: int) -> bool:
        rules, card = self._rules, self.piles[source][-1]
        if rules.foundations == "runs":
            return run_length == rules.ranks
        if self._hole is None:
            return self.is_home(card - 4)
        if rules.cell_plays_last and source in self.cells and any(self.columns.values()):
            return False
        return (rank_of(card) - rank_of(self._hole)) % rules.ranks in (1, rules.ranks - 1)

    def make(self, move: Move) -> list[Card]:
        """Makes the move, and returns its cards."""
        rules = self._rules
        if move == DEAL:
            cards, self._stock = [*self._stock[: rules.columns]], self._stock[rules.columns :]
            for column, card in zip(self.columns.values(), cards, strict=True):
                column.append(card)
            return cards
        source = self.piles[move.source]
        count = rules.ranks if move.target == HOME and rules.foundations == "runs" else move.cards
        cards = source[-count:]
        del source[-count:]
        if move.target != HOME:
            self.piles[move.target] += cards
        elif self._hole is None:
            self._heights[suit_of(cards[0])] += 1
        else:
            self._hole = cards[0]
        if self._face_down.get(move.source):
            self._face_down[move.source] = min(self._face_down[move.source], len(source) - 1)
        if rules.cell_uses and move.source in self.cells and any(self.columns.values()):
            # An empty cell would pass for an unused one. So the game goes on as one with no cell.
            self._rules = rules.with_cell_spent()
            self.cells, self.piles = {}, self.columns
        return cards

    def waiting_moves(self) -> list[Move]:
        """Lists the automatic moves that can be made at once."""
        if self._autoplay == "none":
            return []
        piles = self.piles.items()
        return [Move(name, HOME) for name, pile in piles if pile and self._leaves(pile[-1])]

    def make_automatic_moves(self) -> list[Move]:
        """Makes automatic moves until there are none, and returns them."""
        made: list[Move] = []
        while waiting := self.waiting_moves():
            for move in waiting:
                self.make(move)
            made += waiting
        return made

    def _leaves(self, card: Card) -> bool:
        """Whether the autoplay rule takes this uncovered card."""
        if not self.is_home(card - 4):
            return False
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
