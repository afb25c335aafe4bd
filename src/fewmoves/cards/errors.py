"""The errors that the package raises on purpose."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line, and names the cause and the place."""


class InternalError(RuntimeError):
    """Two parts of the program contradict each other, so no result can be trusted."""


def quote(text: str) -> str:
    """A piece of the user's text, short and safe to print."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
