"""The boards that are printed in a solution."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import MAX_CELLS, Rules
from fewmoves.formats.boards.headers import HEADER
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.boards.tokens import LABEL
from fewmoves.formats.card_names import find_card
from fewmoves.formats.remarks import without_comment
from fewmoves.formats.solutions.short import is_move
from fewmoves.formats.text import Passage
from fewmoves.verify.referee import Referee

# The cards in each column and cell, by its name in a move.
Piles = dict[str, list[Card]]

# The sizes that a board above a solution may set. It may not add cells to the game.
DECK_SIZES = ("ranks", "columns")

# A line of a position, as fc-solve prints or draws it.
POSITION_LINE = re.compile(
    r"(?:Foundations:|Freecells:|:)?(?:\s*+(?:(?:10|[2-9ATJQK])[CDHS]|[CDHS]-(?:10|[0-9ATJQK])|-))*+",
    re.I,
)
_COLUMN = re.compile(r"^[ \t]*+:", re.MULTILINE)
_OVER_ROWS = re.compile(r"^[ \t]*+--[ \t]++--", re.MULTILINE)
_WORD = re.compile(r"[^\s,;:|<>\-]+")
# An opening board ends within so many lines.
_MAX_BOARD_LINES = 60
# So many words that are cards but no moves must be a board. Fewer may be mistyped moves.
_MIN_PLAIN_CARDS = 3
_FOUNDATIONS = re.compile(r"^[ \t]*+found(?:ation)?s?\b", re.I | re.MULTILINE)
# The lines of our drawing that hold no cards.
_CAPTION = re.compile(r"\s*+(?:Removed +\d runs?.*|1\s++2\s++3[\d\s]*+)")


def positions_in(blocks: Iterable[Passage]) -> Iterator[Passage]:
    """Yields the blocks in which fc-solve prints a position."""
    return (
        block for block in blocks if _COLUMN.search(block.text) or _OVER_ROWS.search(block.text)
    )


def read_position(
    block: Passage, rules: Rules, given: Collection[str] = DECK_SIZES, layout: str | None = None
) -> Board:
    """Reads a printed board, by default in one of fc-solve's two layouts."""
    layout = layout or ("rows" if _OVER_ROWS.search(block.text) else "columns")
    try:
        return board_from_text(block.text, rules, layout, given, first_line=block.first_line)
    except InputError as error:
        error.line = error.line or block.first_filled_line()
        raise


def piles_of(block: Passage, rules: Rules) -> Piles:
    # Allow every cell, so that using one too many is reported as an illegal move, not as bad text.
    board = read_position(block, replace(rules, cells=MAX_CELLS))
    return Referee(board).piles


def split_opening_board(
    passage: Passage, rules: Rules, given: Collection[str]
) -> tuple[Board | None, Passage]:
    """Returns the board above a solution's moves, if there is one, and the rest of the text.

    The board sets those of DECK_SIZES that are not `given`.
    """
    lines = passage.text.split("\n", _MAX_BOARD_LINES)[:_MAX_BOARD_LINES]
    if len(lines) == 1:
        return None, passage
    plain = [_count_plain_cards(line) for line in lines]
    # The board's last lines may be empty, or hold only cards that spell moves, such as 4H.
    ends = [max((index + 1 for index, count in enumerate(plain) if count), default=0)]
    if ends == [0]:
        return None, passage
    while ends[-1] < len(lines) and plain[ends[-1]] is not None:
        ends.append(ends[-1] + 1)

    def split_at(end: int) -> tuple[Board, Passage]:
        text = "\n".join(lines[:end]) + "\n"
        board = read_position(replace(passage, text=text), rules, given, "auto")
        return board, passage.part(len(text))

    # A hole game's moves may be cards too, so its board may end on any line.
    for end in range(ends[-1], 0 if rules.foundations == "hole" else ends[0] - 1, -1):
        with suppress(InputError):
            return split_at(end)
    if sum(filter(None, plain)) < _MIN_PLAIN_CARDS and not _FOUNDATIONS.search("\n".join(lines)):
        return None, passage
    # This fails again, with the error of the likeliest end.
    return split_at(next((end for end in ends[1:] if not lines[end - 1].strip()), ends[0]))


def closing_board_start(text: str) -> int | None:
    """Returns where the board starts with which the text ends, or None if it ends otherwise."""
    start, end, has_cards, below = None, len(text), False, ""
    for line in reversed(text.rsplit("\n", _MAX_BOARD_LINES)[-_MAX_BOARD_LINES:]):
        plain = _count_plain_cards(without_comment(line))
        if plain is None:
            break
        has_cards |= bool(plain)
        # All the cards of a first row may spell moves.
        is_row_above = start == end + 1 and len(line.split()) >= len(below.split())
        if plain or is_row_above or LABEL.match(line) or HEADER.match(line):
            start = end - len(line)
        end, below = end - len(line) - 1, line
    return start if has_cards else None


def _count_plain_cards(line: str) -> int | None:
    """Returns how many of the line's cards could not be moves; None if it is no line of a board."""
    if header := HEADER.match(line):
        # Every card of a small deck may spell a move, but no solution has a stock.
        return int(header[1].lower() in ("stock", "talon", "waste"))
    if _CAPTION.fullmatch(line):
        return 0
    label = LABEL.match(line)
    words = [word[0] for word in islice(_WORD.finditer(line, label.end() if label else 0), 200)]
    if any(find_card(word) is None for word in words):
        return None
    return sum(not is_move(word) for word in words)
