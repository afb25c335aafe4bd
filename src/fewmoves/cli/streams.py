"""Standard output and error that may be closed, full or a broken pipe."""

import io
import os
import sys
from typing import Any, TextIO

from fewmoves.cli.output import Exit
from fewmoves.files import OutputError


class _Stream(io.FileIO):
    """A stream that raises no `OSError`, which argparse would swallow and Rich would misreport."""

    has_failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.has_failed else super().write(data)
        except OSError as error:
            self.has_failed = True
            self.on_failure(error)
            return len(data)

    def on_failure(self, error: OSError) -> None:
        """Does nothing: lost progress is no reason to lose the result."""


class _Results(_Stream):
    def on_failure(self, error: OSError) -> None:
        if isinstance(error, BrokenPipeError):
            sys.exit(Exit.BROKEN_PIPE)
        raise OutputError(f"cannot write: {error.strerror}", source="standard output")


def guard_streams() -> None:
    sys.stdout = _reopened(sys.stdout, _Results)
    sys.stderr = _reopened(sys.stderr, _Stream)


def _reopened(stream: TextIO | None, kind: type[_Stream]) -> TextIO:
    raw = kind(stream.fileno(), "w", closefd=False) if stream else kind(os.devnull, "w")
    encoding, is_by_line = stream.encoding if stream else None, kind is _Stream or raw.isatty()
    return io.TextIOWrapper(
        io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=is_by_line
    )
