"""The boards that are printed in a solution."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES
from fewmoves.cards.rules import MAX_CELLS, Rules
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.boards.tokens import LABEL
from fewmoves.formats.card_names import find_card
from fewmoves.formats.solutions.short import is_move
from fewmoves.formats.text import Passage

# The cards in each column and cell, by its name in a move.
Piles = dict[str, tuple[Card, ...]]

# A line of a position, as fc-solve prints or draws it.
POSITION_LINE = re.compile(
    r"(?:Foundations:|Freecells:|:)?(?:\s*+(?:(?:10|[2-9ATJQK])[CDHS]|[CDHS]-(?:10|[0-9ATJQK])|-))*+",
    re.I,
)
_COLUMN = re.compile(r"^[ \t]*+:", re.MULTILINE)
_OVER_ROWS = re.compile(r"^[ \t]*+--[ \t]++--", re.MULTILINE)
_WORD = re.compile(r"[^\s,;:|<>\-]+")
# An opening board ends within so many lines, and shows so many words that are cards but no moves.
_MAX_BOARD_LINES = 60
_MIN_PLAIN_CARDS = 12
_FOUNDATIONS = re.compile(r"^[ \t]*+found(?:ation)?s?\b", re.I | re.MULTILINE)


def positions_in(blocks: Iterable[Passage]) -> Iterator[Passage]:
    """Yields the blocks in which fc-solve prints a position."""
    return (
        block for block in blocks if _COLUMN.search(block.text) or _OVER_ROWS.search(block.text)
    )


def read_position(block: Passage, rules: Rules) -> Board:
    layout = "rows" if _OVER_ROWS.search(block.text) else "columns"
    return _read_board(block, rules, layout)


def _read_board(block: Passage, rules: Rules, layout: str) -> Board:
    try:
        # With the cells not among the given sizes, a board that shows more is refused.
        given = ("ranks", "columns")
        return board_from_text(block.text, rules, layout, given, first_line=block.first_line)
    except InputError as error:
        error.line = error.line or next(block.lines(), (block.first_line,))[0]
        raise


def piles_of(block: Passage, rules: Rules) -> Piles:
    # A cell too many is a fault of the move that fills it, not of the text.
    board = read_position(block, replace(rules, cells=MAX_CELLS))
    cells = [() if card is None else (card,) for card in board.cells]
    return dict(zip(COLUMN_NAMES, board.columns, strict=False)) | dict(
        zip(CELL_NAMES, cells, strict=True)
    )


def split_opening_board(passage: Passage, rules: Rules) -> tuple[Board | None, Passage]:
    """Returns the board above a solution's moves, if there is one, and the rest of the text."""
    lines = passage.text.split("\n", _MAX_BOARD_LINES)[:_MAX_BOARD_LINES]
    if len(lines) == 1:
        return None, passage
    plain = [_count_plain_cards(line) for line in lines]
    if sum(filter(None, plain)) < _MIN_PLAIN_CARDS and not _FOUNDATIONS.search("\n".join(lines)):
        return None, passage
    # The board's last lines may be empty, or hold only cards that spell moves, such as 4H.
    ends = [max((index + 1 for index, count in enumerate(plain) if count), default=0)]
    if ends == [0]:
        return None, passage
    while ends[-1] < len(lines) and plain[ends[-1]] is not None:
        ends.append(ends[-1] + 1)

    def split_at(end: int) -> tuple[Board, Passage]:
        text = "\n".join(lines[:end]) + "\n"
        return _read_board(replace(passage, text=text), rules, "auto"), passage.part(len(text))

    for end in reversed(ends[1:]):
        with suppress(InputError):
            return split_at(end)
    return split_at(ends[0])


def _count_plain_cards(line: str) -> int | None:
    """Returns how many of the line's cards could not be moves; None unless it has only cards."""
    label = LABEL.match(line)
    words = [word[0] for word in islice(_WORD.finditer(line, label.end() if label else 0), 200)]
    if any(find_card(word) is None for word in words):
        return None
    return sum(not is_move(word) for word in words)
