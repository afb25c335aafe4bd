"""Boards in the formats of other programs."""

import json
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import RANKS, SUITS, Card, card_name, card_names
from fewmoves.cards.deals import fresh_order
from fewmoves.cards.drawing import drawing
from fewmoves.cards.errors import InputError, check_choice
from fewmoves.choices import WRITE_FORMATS
from fewmoves.formats.boards.face_down import FaceDownError, with_face_down_settled
from fewmoves.formats.boards.klondike import digits_of
from fewmoves.formats.boards.piles import cards_at_home


def board_to_text(board: Board, board_format: str = "fc-solve") -> str:
    """Returns the board in one of WRITE_FORMATS, which reads back as the same board."""
    check_choice("board format", board_format, WRITE_FORMATS)
    if board_format.startswith("pddl"):
        from fewmoves.formats.pddl.writing import domain_text, task_text

        return task_text(board) if board_format == "pddl" else domain_text(board.rules)
    if board_format == "drawing":
        return "".join(span.text for span in drawing(board))
    if board_format == "minimal-klondike":
        return f"{digits_of(board)}\n"
    if board.face_down and not _reads_back(board):
        raise InputError(f"the {board_format} format cannot say that all these cards are face up")
    if board_format == "solvitaire":
        return _solvitaire_json(board)
    if board_format == "golf":
        # Programs deal these games in different orders, so a bare list would not be read back.
        label = "Playing Deck: " if board.rules.hides_cards else ""
        return f"{label}{deck_line(board)}\n"
    header, columns = _header(board), _named_columns(board, _name_in_text)
    if board_format == "rows":
        lines = [" ".join(row) for row in zip_longest(*columns, fillvalue="--")]
        is_plainly_a_deal = fresh_order(board) and len(lines) != len(columns)
        is_plainly_a_deal = is_plainly_a_deal and "columns" not in board.rules.departures()
        is_bare = not board.cards_in_cells() and not any(board.foundations)
        if is_plainly_a_deal and board.rules.kind == "open" and is_bare:
            header, lines = [], [line.rstrip(" -") for line in lines]
        elif lines and "--" not in lines[-1] and not is_plainly_a_deal:
            # Without any gap, the rows would pass for columns.
            lines.append(" ".join(["--"] * len(columns)))
    elif board_format == "pysol" and board.rules.kind == "klondike" and fresh_order(board):
        header, lines = [" ".join(["Talon:", *card_names(board.stock)])], [*map(" ".join, columns)]
    elif board_format == "pysol" and board.rules.kind == "open":
        started = [item for item in header[0].split()[1:] if not item.endswith("-0")]
        founds = [" ".join(["Founds:", *started])] if started else []
        header = [*founds, header[1].replace("Freecells:", "FC:")]
        lines = [" ".join(column) for column in columns]
    else:
        # black-hole-solve takes no colons.
        mark = [] if board.hole is not None and all(columns) else [":"]
        lines = [" ".join(mark + column) for column in columns]
    return "".join(line + "\n" for line in header + lines)


def deck_line(board: Board) -> str:
    """Returns a deal's cards in dealing order, as the Code Golf challenge spells them."""
    order = fresh_order(board)
    if order is None and board.rules.layout == "due_cards_home":
        raise InputError(f"a board of {board.rules.game} does not show the order of its deck")
    if order is None:
        raise InputError("only a fresh deal can be written as a Code Golf line")
    return " ".join(card_names(order)).replace("T", "10")


def _named_columns(board: Board, name: Callable[[Card, bool], str]) -> list[list[str]]:
    """Spells the columns. `name` takes a card, and whether it lies face down."""
    hidden = board.face_down or (0,) * len(board.columns)
    return [
        [name(card, depth < count) for depth, card in enumerate(column)]
        for column, count in zip(board.columns, hidden, strict=True)
    ]


def _name_in_text(card: Card, is_face_down: bool) -> str:
    return f"<{card_name(card)}>" if is_face_down else card_name(card)


def _reads_back(board: Board) -> bool:
    try:
        return with_face_down_settled(board) == board
    except FaceDownError:
        return False


def _header(board: Board) -> list[str]:
    """Returns the lines above the columns, as fc-solve and black-hole-solve write them."""
    rules, counts = board.rules, board.foundations
    if board.hole is not None:
        home = [card_name(board.hole)]
    elif rules.stock == "rows":
        home = [f"{suit}-{runs}" for suit, runs in zip(SUITS, counts, strict=True)]
    else:
        size = rules.cards_home_at_once()
        home = [f"{SUITS[suit]}-{('0' + RANKS)[size * counts[suit]]}" for suit in (2, 0, 1, 3)]
    lines = [["Foundations:", *home]]
    if rules.kind == "open" or board.cards_in_cells():
        lines.append(["Freecells:", *("-" if c is None else card_name(c) for c in board.cells)])
    if rules.stock != "none":
        lines.append(["Stock:", *card_names(board.stock)])
    if rules.stock == "waste":
        lines.append(["Waste:", *card_names(board.waste)])
    return [*map(" ".join, lines)]


def _solvitaire_json(board: Board) -> str:
    def name(card: Card, is_face_down: bool = False) -> str:
        text = card_name(card).replace("T", "10")
        return text[:-1] + text[-1].lower() if is_face_down else text

    record: dict[str, Any] = {"tableau piles": _named_columns(board, name)}
    if board.hole is not None:
        record["hole"] = name(board.hole)
    if board.stock:
        record["stock"] = [name(card) for card in reversed(board.stock)]
    if board.waste:
        record["waste"] = [*map(name, board.waste)]
    if any(card is not None for card in board.cells):
        record["cells"] = ["" if card is None else name(card) for card in board.cells]
    if any(board.foundations):
        record["foundations"] = [*map(name, cards_at_home(board))]
    return json.dumps(record) + "\n"
