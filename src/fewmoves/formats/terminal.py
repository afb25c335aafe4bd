"""Text on its way to a terminal."""

from fewmoves.cards.errors import printable


def printable_lines(text: str) -> str:
    """Whatever a file or its name held, it cannot steer the terminal."""
    return "\n".join(map(printable, text.split("\n")))
