"""Boards in the formats of other programs."""

import json
from itertools import zip_longest
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, card_names, make_card
from fewmoves.cards.deals import fresh_order
from fewmoves.cards.drawing import drawing
from fewmoves.cards.errors import InputError, check_choice
from fewmoves.choices import WRITE_FORMATS
from fewmoves.formats.boards.games import BOARD_TEXTS, unmarked_spider


def board_to_text(board: Board, board_format: str = "fc-solve") -> str:
    """Returns the board in one of WRITE_FORMATS, which reads back as the same board."""
    check_choice("board format", board_format, WRITE_FORMATS)
    if board_format.startswith("pddl"):
        from fewmoves.formats.pddl.writing import domain_text, task_text

        return task_text(board) if board_format == "pddl" else domain_text(board.rules)
    if board_format == "drawing":
        return "".join(span.text for span in drawing(board))
    if board.face_down and not any(board.face_down) and not _reads_as_face_up(board):
        raise InputError(f"the {board_format} format cannot say that all these cards are face up")
    if board_format == "solvitaire":
        return _solvitaire_json(board)
    if board_format == "golf":
        # Programs deal Spider in different orders, so a bare list would not be read back.
        label = "Playing Deck: " if board.rules.layout == "spider" else ""
        return f"{label}{deck_line(board)}\n"
    header = BOARD_TEXTS[board.rules.foundations].header(board)
    columns = [
        [f"<{name}>" if depth < hidden else name for depth, name in enumerate(card_names(column))]
        for column, hidden in zip_longest(board.columns, board.face_down, fillvalue=0)
        if not isinstance(column, int) and isinstance(hidden, int)
    ]
    if board_format == "rows":
        lines = [" ".join(row) for row in zip_longest(*columns, fillvalue="--")]
        is_plainly_a_deal = fresh_order(board) and len(lines) != len(columns)
        is_plainly_a_deal = is_plainly_a_deal and "columns" not in board.rules.departures()
        if is_plainly_a_deal and board.rules.game in ("freecell", "bakers"):
            header, lines = [], [line.rstrip(" -") for line in lines]
        elif lines and "--" not in lines[-1] and not is_plainly_a_deal:
            # Without any gap, the rows would pass for columns.
            lines.append(" ".join(["--"] * len(columns)))
    elif board_format == "pysol" and board.rules.foundations == "suits":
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
    if order is None:
        raise InputError("only a fresh deal can be written as a Code Golf line")
    return " ".join(card_names(order)).replace("T", "10")


def _reads_as_face_up(board: Board) -> bool:
    try:
        return unmarked_spider(board) == board
    except InputError:
        return False


def _solvitaire_json(board: Board) -> str:
    def name(card: Card, is_face_down: bool = False) -> str:
        text = card_name(card).replace("T", "10")
        return text[:-1] + text[-1].lower() if is_face_down else text

    hidden = board.face_down or (0,) * len(board.columns)
    record: dict[str, Any] = {
        "tableau piles": [
            [name(card, depth < count) for depth, card in enumerate(column)]
            for column, count in zip(board.columns, hidden, strict=True)
        ]
    }
    if board.hole is not None:
        record["hole"] = name(board.hole)
    if board.stock:
        record["stock"] = [name(card) for card in reversed(board.stock)]
    if any(card is not None for card in board.cells):
        record["cells"] = ["" if card is None else name(card) for card in board.cells]
    if any(board.foundations):
        whole_run = [*range(1, board.rules.ranks + 1)]
        record["foundations"] = [
            name(make_card(rank, suit))
            for suit, height in enumerate(board.foundations)
            for rank in (whole_run * height if board.face_down else whole_run[:height])
        ]
    return json.dumps(record) + "\n"
