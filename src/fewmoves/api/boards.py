"""Making boards, and writing them."""

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints, check_constraints
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import Problem, choose_autoplay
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
    """Deals a board by its number.

    Args:
        number: The deal's number. "ms617" and "pysol617" also name the numbering, which is
            otherwise Microsoft's for the FreeCell family and PySolFC's for the other games.
        game: "freecell", "bakers", "seahaven", "eight-off", "black-hole", "worm-hole",
            "unstable-worm-hole", "strict-worm-hole" or "spider".
        cells: The number of free cells, from 0 to 10, if not the game's own.
        suits: Spider's suits: 1, 2 or 4.
        ranks: The highest rank, for a smaller deck.
        columns: The number of columns, if not the game's own.

    Returns:
        The board before any move.

    Raises:
        InputError: The number or the rules are not valid.
    """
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
    """Reads a board from text.

    Args:
        text: A position in any known format, or a deal's number.
        format: The format's name, if it is not to be recognised: "columns", "rows", "fc-solve",
            "pysol", "golf", "line", "solvitaire" or "pddl".
        game: As for `deal`. So are `cells`, `suits`, `ranks` and `columns`.

    Returns:
        The board.

    Raises:
        InputError: The text is not a position of that game, or could be read in two ways.
    """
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
    """Reads a board from a file, in any Unicode encoding.

    Args:
        path: The file, or "-" for standard input. The keywords are those of `parse_board`.

    Returns:
        The board.

    Raises:
        InputError: The file cannot be read, or `parse_board` refuses its text.
    """
    rules = make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns)
    text = read_text(path, MAX_BOARD_BYTES)
    with naming(path):
        return board_from_text(
            text, rules, format, _given(cells=cells, ranks=ranks, columns=columns)
        )


def format_board(board: Board | int, format: str = "fc-solve") -> str:
    """Writes a board as text.

    Args:
        board: A board, or the number of a FreeCell deal.
        format: "fc-solve", "pysol", "rows", "golf", "solvitaire", "drawing", "pddl" or
            "pddl-domain".

    Returns:
        The text that `fewmoves show --format` prints.

    Raises:
        InputError: The format cannot hold this board.
    """
    return board_to_text(as_board(board), format)


def as_board(board: Board | int) -> Board:
    return board if isinstance(board, Board) else deal(board)


def as_problem(
    board: Board | int,
    metric: Metric,
    constraints: Constraints | None,
    autoplay: str | None = "none",
) -> Problem:
    board = as_board(board)
    checked = check_constraints(constraints, board, parse_card)
    return Problem(board, metric, checked, choose_autoplay(autoplay, metric))


def _given(**sizes: int | None) -> list[str]:
    return [name for name, size in sizes.items() if size is not None]
