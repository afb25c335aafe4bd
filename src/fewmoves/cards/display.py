"""How a board shows itself at a prompt and in a notebook. No program reads this back."""

import html
from itertools import zip_longest

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, card_name, card_names, make_card

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
_EMPTY = "--"


def as_text(board: Board) -> str:
    lines = [f"{label}: {' '.join(words)}" for label, words in _shelves(board).items()]
    lines += [" ".join(f"{word:>2}" for word in row).rstrip() for row in _rows(board)]
    return "\n  ".join([f"<Board: {_heading(board)}", *lines]) + ">"


def as_html(board: Board) -> str:
    shelves = "".join(
        f"<div>{label}: {' '.join(map(_marked_up, words))}</div>"
        for label, words in _shelves(board).items()
    )
    rows = "".join(
        "<tr>" + "".join(f"<td>{_marked_up(word)}</td>" for word in row) + "</tr>"
        for row in _rows(board)
    )
    return f"<div><b>{html.escape(_heading(board))}</b>{shelves}<table>{rows}</table></div>"


def _heading(board: Board) -> str:
    return f"{board.name} ({board.rules.game})" if board.name else board.rules.game


def _shelves(board: Board) -> dict[str, list[str]]:
    """The places beside the columns."""
    shelves = {"cells": [_EMPTY if card is None else card_name(card) for card in board.cells]}
    if board.hole is not None:
        shelves["hole"] = [card_name(board.hole)]
    elif board.face_down:
        shelves["runs removed"] = [str(sum(board.foundations))]
        shelves["stock"] = card_names(board.stock)
    else:
        shelves["foundations"] = [
            card_name(make_card(height, suit)) if height else _EMPTY
            for suit, height in enumerate(board.foundations)
        ]
    return {label: words for label, words in shelves.items() if words}


def _rows(board: Board) -> list[tuple[str, ...]]:
    """The columns under their numbers. A card that lies face down is in lower case."""
    columns = []
    for index, column in enumerate(board.columns):
        names, hidden = card_names(column), board.face_down[index] if board.face_down else 0
        columns.append([str(index + 1), *map(str.lower, names[:hidden]), *names[hidden:]])
    return list(zip_longest(*columns, fillvalue=""))


def _marked_up(word: str) -> str:
    rank, suit = word[:-1].upper(), word[-1:].upper()
    if suit not in _SYMBOLS:
        return word
    style = "color:#d32f2f;" if suit in "DH" else ""
    if word.islower():
        style += "opacity:0.5;"
    return f'<span style="{style}">{rank}{_SYMBOLS[suit]}</span>'
