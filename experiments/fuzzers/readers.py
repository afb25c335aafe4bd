"""Fuzzes a reader with atheris: `python readers.py board|solution|many -max_total_time=600`.

Anything but our own input error is a fault, and so is an input that takes too long.
atheris cannot instrument an editable installation.
"""

import contextlib
import json
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fewmoves"]):
    import fewmoves
    from fewmoves.api import boards, solutions  # noqa: F401
    from fewmoves.choices import READ_FORMATS, WRITE_FORMATS
    from fewmoves.formats.boards.writing import board_to_text
    from fewmoves.formats.solutions.notations import NOTATIONS, OUTPUT_FORMATS
    from fewmoves.formats.text import decode

# For one input, under instrumentation. A later -timeout on the command line overrides it.
TIME_LIMIT_S = 5
GAMES = ["freecell", "seahaven", "eight-off", "worm-hole", "spider", "simple-simon", "klondike"]
BOARDS = [fewmoves.deal(2, game=game) for game in GAMES]


def pick(data: bytes, names: list[str]) -> tuple[int, str, str]:
    """The first two bytes choose the game and the format, and the rest is the file."""
    game, name = data[:2].ljust(2)
    return game % len(GAMES), [*names, *["auto"] * 256][name], decode(data[2:])


def read_board(data: bytes) -> None:
    with contextlib.suppress(fewmoves.InputError):
        game, name, text = pick(data, list(READ_FORMATS))
        board = fewmoves.parse_board(text, game=GAMES[game], format=name)
        assert len(board.columns) == board.rules.columns


def read_solution(data: bytes) -> None:
    with contextlib.suppress(fewmoves.InputError):
        game, name, text = pick(data, list(NOTATIONS))
        fewmoves.verify_solution(BOARDS[game], text, format=name).position.to_dict()


def read_many(data: bytes) -> None:
    with contextlib.suppress(fewmoves.InputError):
        game, name, text = pick(data, list(NOTATIONS))
        deals = "1-3" if len(data) % 2 else None
        fewmoves.grade(text, deals=deals, game=GAMES[game], format=name).to_dict()


READERS = {"board": read_board, "solution": read_solution, "many": read_many}


def examples(reader: str, board: fewmoves.Board) -> list[str]:
    moves = fewmoves.solve(board, fast=True).moves
    texts = []
    if reader == "board":
        for position in (board, fewmoves.verify_solution(board, moves[:30]).position):
            texts.append(json.dumps(position.to_dict()))
            for name in WRITE_FORMATS:
                with contextlib.suppress(fewmoves.InputError):
                    texts.append(board_to_text(position, name))
        return texts
    for name in OUTPUT_FORMATS:
        with contextlib.suppress(fewmoves.InputError):
            texts.append(fewmoves.format_solution(board, moves[:25], name))
    after = board_to_text(fewmoves.verify_solution(board, moves[:1]).position)
    return [
        *texts,
        json.dumps({"moves": moves}),
        "2:1h1r1h2r2h6212\n2, 3, 1h 1a 1h, 5\n2couldn't solve",
        "#2 Attempt: 1 NumFcs=3\n1h 4a\n4b\n#3\n",
        "AS out\n3H to temp\nAD to 2H\nJH to empty pile\n1|28|5S-4H|6H|AC-2C;AD\n",
        "1|1h|AS|h|AC-2C;AD\n2|28|5S-4H|6H|\n",
        f"Success!\n--------\n{board_to_text(board)}\n==\nColumn 0 -> Freecell 1\n{after}END",
        f"{board_to_text(board)}1h 4a",
        "Playing Deck: 2\nSolution: (2,[(0,13),(0,8)])",
        f"-=-=-=\n{board_to_text(board)}=====\nMove: 1h\n{after}=====\nThis game is solveable.",
        "-=-=-=\n 3D     H-0\n--- ---\n -- --\n KH  KC\n QC\n=====\n\n--- ---\n -- --\n KH  KC\n",
    ]


def main() -> None:
    reader = sys.argv.pop(1)
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as corpus:
        for game, board in enumerate(BOARDS):
            for index, text in enumerate(examples(reader, board)):
                Path(corpus, f"{game}-{index}").write_bytes(bytes([game, 99]) + text.encode())
        arguments = [sys.argv[0], f"-timeout={TIME_LIMIT_S}", *sys.argv[1:], corpus]
        atheris.Setup(arguments, READERS[reader])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
