"""The boards that are printed in a solution."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES
from fewmoves.cards.rules import MAX_CELLS, Rules
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.card_names import find_card
from fewmoves.formats.solutions.short import is_move
from fewmoves.formats.text import Passage

# The cards in each column and cell, by its name in a move.
Piles = dict[str, tuple[Card, ...]]

_COLUMN = re.compile(r"^[ \t]*+:", re.MULTILINE)
_OVER_ROWS = re.compile(r"^[ \t]*+--[ \t]++--", re.MULTILINE)
_WORD = re.compile(r"[^\s,;:|\-]+")
# An opening board ends within so many lines, and shows so many words that are cards but no moves.
_MAX_BOARD_LINES = 60
_LEAST_PLAIN_CARDS = 12
_FOUNDATIONS = re.compile(r"^[ \t]*+found(?:ation)?s?\b", re.I | re.MULTILINE)


def positions_in(blocks: Iterable[Passage]) -> Iterator[Passage]:
    """Those of the blocks in which fc-solve prints a position."""
    return (
        block for block in blocks if _COLUMN.search(block.text) or _OVER_ROWS.search(block.text)
    )


def read_position(block: Passage, rules: Rules) -> Board:
    layout = "rows" if _OVER_ROWS.search(block.text) else "columns"
    try:
        return board_from_text(block.text, rules, layout)
    except InputError as error:
        raise InputError(f"in the position from line {block.first_line}: {error}") from None


def piles_of(block: Passage, rules: Rules) -> Piles:
    # A cell too many is a fault of the move that fills it, not of the text.
    board = read_position(block, replace(rules, cells=MAX_CELLS))
    cells = [() if card is None else (card,) for card in board.cells]
    return dict(zip(COLUMN_NAMES, board.columns, strict=False)) | dict(
        zip(CELL_NAMES, cells, strict=True)
    )


def split_opening_board(passage: Passage, rules: Rules) -> tuple[Board | None, Passage]:
    """The board above a solution's moves, if there is one, and the rest."""
    lines = passage.text.split("\n", _MAX_BOARD_LINES)[:_MAX_BOARD_LINES]
    plain = [_plain_cards(line) for line in lines]
    counted = [index for index, count in enumerate(plain) if count]
    if not counted:
        return None, passage
    last = counted[-1]
    if sum(filter(None, plain)) < _LEAST_PLAIN_CARDS and not _FOUNDATIONS.search("\n".join(lines)):
        return None, passage
    # The board's last lines may be empty, or hold only cards that spell moves, such as 4H.
    ends = [last + 1]
    while ends[-1] < len(lines) and plain[ends[-1]] is not None:
        ends.append(ends[-1] + 1)
    faults = []
    for end in reversed(ends):
        text = "\n".join(lines[:end]) + "\n"
        try:
            return board_from_text(text, rules, "auto"), passage.part(len(text))
        except InputError as error:
            faults.append(error)
    raise InputError(f"in the board from line {passage.first_line}: {faults[-1]}")


def _plain_cards(line: str) -> int | None:
    """How many of the line's cards could not be moves; None unless all its words are cards."""
    words = [word[0] for word in islice(_WORD.finditer(line), 200)]
    if any(find_card(word) is None for word in words):
        return None
    return sum(not is_move(word) for word in words)
