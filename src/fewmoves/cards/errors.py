"""The errors that the package raises on purpose."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line, and names the cause and the place."""

    def __init__(self, message: str = "") -> None:
        super().__init__(printable(message))


class InternalError(RuntimeError):
    """Two parts of the program contradict each other, so no result can be trusted."""


def quote(text: str) -> str:
    """A piece of the user's text, short and safe to print."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def printable(text: str) -> str:
    """One line, with anything that could steer a terminal spelt out."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )
