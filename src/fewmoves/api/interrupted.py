"""Ctrl-C, with what had been established by then."""

from typing import Any


class Interrupted(KeyboardInterrupt):
    """`result` is the record that the call would have returned, as far as it had got."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type["Interrupted"], tuple[Any]]:
        return type(self), (self.result,)
