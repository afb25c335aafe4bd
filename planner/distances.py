"""The exact distance of every position that a small deck can reach."""

from collections.abc import ItemsView, Iterator, Mapping
from dataclasses import replace

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.card import suit_of
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.problem import Problem
from fewmoves.limits import MB, Meter
from fewmoves.planner import _kernel


class Distances(Mapping[Board, int | None]):
    """Maps each reachable position to the length of its shortest plan, or to None if it is lost.

    Positions that differ only in the order of their cells or columns are one key.
    """

    def __init__(self, board: Board, meter: Meter) -> None:
        scopes.DISTANCES.require(Problem(board))
        self._start, self._meter = replace(board, name=""), meter
        self._table = table = _kernel.distance_table(board, meter.working_bytes)
        # The slices are short, so that Ctrl-C is noticed.
        while (outcome := table.advance(0, 0.05, 1 << 62)) == _kernel.Outcome.RUNNING:
            pass
        if outcome == _kernel.Outcome.OUT_OF_MEMORY:
            raise InputError(
                f"over {table.size:,} positions can be reached, which do not fit in "
                f"{meter.working_bytes // MB:,} MB",
                Remedy("ranks"),
                Remedy("memory_limit_mb"),
            )

    def __reduce__(self) -> tuple[type["Distances"], tuple[Board, Meter]]:
        # The kernel's table is built again, which is no slower than reading millions of boards.
        return Distances, (self._start, self._meter)

    def __len__(self) -> int:
        return self._table.size

    def __getitem__(self, board: Board) -> int | None:
        number = None
        if isinstance(board, Board) and board.rules == self._start.rules:
            number = self._table.find([*board.columns, board.cards_in_cells()])
        if number is None:
            raise KeyError(board)
        return self._table.distance(number)

    def __iter__(self) -> Iterator[Board]:
        return map(self._board, range(len(self)))

    def items(self) -> ItemsView[Board, int | None]:
        return _Items(self)

    def _board(self, number: int) -> Board:
        *columns, held = self._table.position(number)
        rules = self._start.rules
        foundations = [rules.ranks] * 4
        for pile in (*columns, held):
            for card in pile:
                foundations[suit_of(card)] -= 1
        cells = (*held, *[None] * (rules.cells - len(held)))
        return Board(rules, tuple(map(tuple, columns)), cells, tuple(foundations))


class _Items(ItemsView[Board, int | None]):
    """Goes through the table in order, which spares looking each position up again."""

    _mapping: Distances

    def __iter__(self) -> Iterator[tuple[Board, int | None]]:
        table = self._mapping._table
        return zip(self._mapping, map(table.distance, range(table.size)), strict=True)
