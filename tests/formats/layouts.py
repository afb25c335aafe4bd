"""The layouts in which people and programs write a FreeCell position."""

import re
from itertools import zip_longest

import fewmoves


def _header(board):
    return fewmoves.format_board(board).splitlines()[:2]


def _top_row(board):
    record = board.to_dict()
    tops = [n and "A23456789TJQK"[n - 1] + suit for suit, n in record["foundations"].items()]
    return [card or "" for card in record["cells"] + tops]


def _rows(board):
    return [*zip_longest(*board.to_dict()["columns"], fillvalue="")]


def _text(lines):
    return "".join(line + "\n" for line in lines)


def _aligned(rows, field="{:2} ", opening="", ten="T", strip=True):
    lines = [opening + "".join(field.format(c.replace("T", ten)) for c in row) for row in rows]
    return [line.rstrip() if strip else line for line in lines]


def _fields(rows, delimiter, gap="", border=""):
    return [border + delimiter.join(card or gap for card in row) + border for row in rows]


def _rows_under_header(write):
    return lambda board: _text(_header(board) + write(_rows(board)))


def _columns_under_header(write):
    return lambda board: _text([*_header(board), *map(write, board.to_dict()["columns"])])


def _as_fc_solve_draws(board):
    [cells] = _aligned([_top_row(board)[:4]], "{:>3} ", ten="10", strip=False)
    foundations = _header(board)[0].removeprefix("Foundations:")
    rows = _aligned([["--"] * 8, *_rows(board)], "{:>3} ", ten="10")
    return _text([f"{cells}       {foundations}", "--- " * 4, "", "", *rows])


ALIGNED_ROWS = {
    "narrow": _rows_under_header(_aligned),
    "wide": _rows_under_header(lambda rows: _aligned(rows, "{:4}")),
    "tens on the left": _rows_under_header(lambda rows: _aligned(rows, "{:4}", ten="10")),
    "tens on the right": _rows_under_header(lambda rows: _aligned(rows, "{:>4}", ten="10")),
    "tens that push": _rows_under_header(lambda rows: _aligned(rows, ten="10")),
    "behind colons": _rows_under_header(lambda rows: _aligned(rows, opening=": ")),
    "under PySolFC's headers": lambda board: _text(
        [*(line.replace("Freecells", "FC") for line in _header(board)), *_aligned(_rows(board)), ""]
    ),
    "indented": lambda board: _text(
        "    " + line for line in _header(board) + _aligned(_rows(board))
    ),
    "top row": lambda board: _text(_aligned([_top_row(board), *_rows(board)])),
    "padded top row": lambda board: _text(
        _aligned([_top_row(board), *_rows(board)], opening=" ", strip=False)
    ),
    "marked top row": lambda board: _text(_fields([_top_row(board), *_rows(board)], " ", "--")),
    "marked gaps": _rows_under_header(lambda rows: _fields(rows, " ", "-")),
    "commas": _rows_under_header(lambda rows: _fields(rows, ",")),
    "tabs": _rows_under_header(lambda rows: [line.rstrip() for line in _fields(rows, "\t")]),
    "table": _rows_under_header(lambda rows: _fields(rows, " | ", border="|")),
    "table with no border": _rows_under_header(lambda rows: _fields(rows, " | ")),
    "fc-solve's drawing": _as_fc_solve_draws,
}
MARKED_COLUMNS = {
    "colons": _columns_under_header(lambda cards: " ".join([":", *cards])),
    "colons and commas": _columns_under_header(lambda cards: ": " + ", ".join(cards)),
    "suit first": lambda board: re.sub(r"\b(\w)([CDHS])\b", r"\2\1", fewmoves.format_board(board)),
}
# These may be too bare to tell, and then must be refused.
OTHERS = {
    "bare columns": _columns_under_header(" ".join),
    "columns in a spreadsheet": _columns_under_header(lambda cards: ",".join(cards) or "-"),
    "rows that lost their gaps": _rows_under_header(
        lambda rows: [" ".join(filter(None, row)) for row in rows]
    ),
}
