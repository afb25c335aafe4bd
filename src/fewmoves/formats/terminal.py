"""Text on its way to a terminal."""

from fewmoves.cards.errors import printable


def printable_lines(text: str) -> str:
    """Escapes the control characters in each line, so that no input can steer the terminal."""
    if text.isprintable():
        return text
    return "\n".join(map(printable, text.split("\n")))
