"""Decides which cards of a board lie face down, where its text may not have marked all.

A card that lies on one that is not of the next rank makes a break. No move makes one, and a row
from the stock makes at most one in each column. So a column with more breaks hides cards.
Klondike's stock makes none.
"""

from dataclasses import replace
from itertools import chain, pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import card_name
from fewmoves.cards.deals import deck_of, lay_out
from fewmoves.cards.errors import InputError
from fewmoves.formats.boards.sheet import Token

# The editor in page/setup.js replaces these words with its own.
_HOW_TO_MARK = "write each face-down card as in <7H>"


class FaceDownError(InputError):
    """The cards make a whole board, but it is unknown which of them lie face down."""


def count_face_down(columns: list[list[Token]]) -> tuple[int, ...]:
    """Counts the cards of each column that the text marks as face down.

    If no card has a sure mark, square brackets that only some cards have set the two kinds apart.
    Lower case may be careless typing, so it counts only if all such cards lie under the others.
    """
    marks = [[token.is_face_down for token in column] for column in columns]
    brackets = [[token.is_in_brackets for token in column] for column in columns]
    lower = [[token.is_lower_case for token in column] for column in columns]
    if not any(chain(*marks)):
        if any(chain(*brackets)) and not all(chain(*brackets)):
            is_on_top = all(pile[-1] for pile in brackets if pile)
            marks = [[mark != is_on_top for mark in pile] for pile in brackets]
        elif all(_misplaced(pile) is None for pile in lower):
            marks = lower
    for column, pile in zip(columns, marks, strict=True):
        if (depth := _misplaced(pile)) is not None:
            raise column[depth].place.error("a face-down card must lie under a face-up one")
    return tuple(map(sum, marks))


def _misplaced(marks: list[bool]) -> int | None:
    """Returns the index of a marked card that ends its column, or lies over a face-up one."""
    first_up = [*marks[:-1], False].index(False)
    return next((depth for depth in range(first_up, len(marks)) if marks[depth]), None)


def with_runs_face_up(board: Board, *, may_be_deal: bool) -> Board:
    """Returns a Klondike board whose face-up cards are runs, or else the deal of that shape.

    Raises:
        FaceDownError: It is neither.
    """
    heights = [*map(len, board.columns)]
    for number, (column, hidden) in enumerate(zip(board.columns, board.face_down, strict=True), 1):
        for below, card in pairwise(column[hidden:]):
            if board.rules.builds_on(card, below):
                continue
            if (
                may_be_deal
                and heights == [*range(1, len(heights) + 1)]
                and not any(board.foundations)
            ):
                return replace(board, face_down=tuple(range(len(heights))))
            raise FaceDownError(
                f"{card_name(card)} lies on {card_name(below)} in column {number}, but the face-up "
                f"cards of a column must be a run; {_HOW_TO_MARK}"
            )
    return board


def with_face_down_settled(board: Board, has_header: bool = True) -> Board:
    """Returns the position that is meant by a board with these cards marked as face down.

    Raises:
        FaceDownError: Other cards must be face down too, and it is unknown which.
    """
    rules, is_marked = board.rules, any(board.face_down)
    if rules.kind == "klondike":
        return with_runs_face_up(board, may_be_deal=not is_marked)
    deal = lay_out(rules, deck_of(rules))
    breaks = [
        [not rules.builds_on(card, below) for below, card in pairwise(column[hidden:])]
        for column, hidden in zip(board.columns, board.face_down, strict=True)
    ]
    rows_dealt = (len(deal.stock) - len(board.stock)) // rules.columns
    hiding = [number for number, pile in enumerate(breaks, 1) if sum(pile) > rows_dealt]
    heights, dealt = [*map(len, board.columns)], [*map(len, deal.columns)]
    looks_dealt = not is_marked and not rows_dealt and sorted(heights) == sorted(dealt)
    if looks_dealt and (hiding or not has_header):
        # Programs deal the long columns as PySolFC does, or first. One elsewhere may have grown by
        # a move, unless it ends in a break.
        is_usual = heights in (dealt, sorted(dealt, reverse=True))
        if is_usual or all(pile[-1] for pile in breaks if len(pile) >= max(1, min(dealt))):
            return replace(board, face_down=tuple(max(0, height - 1) for height in heights))
    # With no stock, a small deck or an endgame may be a composed puzzle, which no deal leads to.
    may_be_composed = not board.stock and (rules.departures() or any(board.foundations))
    if hiding and not may_be_composed:
        raise FaceDownError(
            f"{'too few cards are' if is_marked else 'no card is'} marked as face down, "
            f"and no play turns up all the others in column {hiding[0]}; {_HOW_TO_MARK}"
        )
    return board
