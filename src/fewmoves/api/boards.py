"""Reading boards, and writing them."""

from typing import Unpack

from fewmoves.api.problems import BoardLike, as_board, rules_of
from fewmoves.arguments import checks_arguments
from fewmoves.cards.board import Board
from fewmoves.files import FilePath
from fewmoves.formats.boards.reading import board_from_file, board_from_text
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.options import RulesOptions


@checks_arguments
def parse_board(text: str, *, format: str = "auto", **options: Unpack[RulesOptions]) -> Board:
    """Reads a board from text.

    Args:
        text: A position in any known format, or a deal's number.
        format: The format's name, if it is not to be recognised: "columns", "rows", "fc-solve",
            "pysol", "golf", "line", "solvitaire", "minimal-klondike" or "pddl".

    Returns:
        The board.

    Raises:
        InputError: The text is not a position of that game, or could be read in two ways.
    """
    rules, given = rules_of(options)
    return board_from_text(text, rules, format, given)


@checks_arguments
def read_board(path: FilePath, *, format: str = "auto", **options: Unpack[RulesOptions]) -> Board:
    """Reads a board from a file, in any Unicode encoding.

    Args:
        path: The file, or "-" for standard input.
        format: As for `parse_board`.

    Returns:
        The board.

    Raises:
        InputError: The file cannot be read, or `parse_board` refuses its text.
    """
    rules, given = rules_of(options)
    return board_from_file(path, rules, format, given)


@checks_arguments
def format_board(board: BoardLike, format: str = "fc-solve") -> str:
    """Writes a board as text.

    Args:
        board: A board, the number of a FreeCell deal, or the `Path` of a board.
        format: "fc-solve", "pysol", "rows", "golf", "solvitaire", "minimal-klondike", "drawing",
            "pddl" or "pddl-domain".

    Returns:
        The text that `fewmoves show --format` prints.

    Raises:
        InputError: The format cannot hold this board.
    """
    return board_to_text(as_board(board), format)
