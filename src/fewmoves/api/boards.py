"""Making boards, and writing them."""

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints, check_constraints
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_numbers import find_deal
from fewmoves.formats.text import MAX_BOARD_BYTES, naming, read_text


def deal(
    number: int | str,
    *,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
) -> Board:
    """A numbered deal. "ms617" and "pysol617" name the numbering."""
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    found = find_deal(rules, str(number))
    if found is None:
        raise InputError(f"{quote(str(number))} is not a deal number")
    return deal_board(rules, found)


def parse_board(
    text: str,
    *,
    format: str = "auto",
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
) -> Board:
    """A board from text in any known format."""
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    return board_from_text(text, rules, format, _given(cells=cells, ranks=ranks, columns=columns))


def read_board(
    path: FilePath,
    *,
    format: str = "auto",
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
) -> Board:
    """A board from a file in any known format and encoding."""
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    text = read_text(path, MAX_BOARD_BYTES)
    with naming(path):
        return board_from_text(
            text, rules, format, _given(cells=cells, ranks=ranks, columns=columns)
        )


def format_board(board: Board | int, format: str = "fc-solve") -> str:
    """The text that `fewmoves show --format` prints."""
    return board_to_text(as_board(board), format)


def as_board(board: Board | int) -> Board:
    return board if isinstance(board, Board) else deal(board)


def as_problem(board: Board | int, metric: Metric, constraints: Constraints | None) -> Problem:
    board = as_board(board)
    return Problem(board, metric, check_constraints(constraints, board, parse_card))


def _given(**sizes: int | None) -> list[str]:
    return [name for name, size in sizes.items() if size is not None]
