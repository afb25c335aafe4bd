"""Reading boards, and writing them."""

from fewmoves.api.problems import BoardLike, as_board, given_sizes
from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.cards.rules import make_rules
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_file, board_from_text
from fewmoves.formats.boards.writing import board_to_text


@checks_arguments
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
    return board_from_text(
        text, rules, format, given_sizes(cells=cells, ranks=ranks, columns=columns)
    )


@checks_arguments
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
    return board_from_file(
        path, rules, format, given_sizes(cells=cells, ranks=ranks, columns=columns)
    )


@checks_arguments
def format_board(board: BoardLike, format: str = "fc-solve") -> str:
    """Writes a board as text.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        format: "fc-solve", "pysol", "rows", "golf", "solvitaire", "drawing", "pddl" or
            "pddl-domain".

    Returns:
        The text that `fewmoves show --format` prints.

    Raises:
        InputError: The format cannot hold this board.
    """
    return board_to_text(as_board(board), format)
