"""Writes a file whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from fewmoves.cards.errors import InputError

FilePath = str | os.PathLike[str]


class OutputError(InputError):
    """A file could not be written. If work had been done by then, `result` is its record."""

    result: Any = None


@contextmanager
def keeping(result: object) -> Iterator[None]:
    """If a file of the block fails, its error carries the result."""
    try:
        yield
    except OutputError as failure:
        failure.result = result
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Once the block has ended, the whole file is on disk. A failure leaves what was there."""
    with _explaining(path):
        if _is_special(path):
            with path.open("wb") as file:
                yield file
            return
        with _draft_of(path) as draft:
            with draft.open("wb") as file:
                yield file
            # Shared disks report a failed write only now.
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(os.path.realpath(path))


def require_writable(path: Path) -> None:
    """For output that follows long work."""
    with _explaining(path):
        if path.is_dir() or (path.exists() and not os.access(path, os.W_OK)):
            cause = errno.EISDIR if path.is_dir() else errno.EACCES
            raise OSError(cause, os.strerror(cause))
        if not _is_special(path):
            with _draft_of(path) as draft:
                draft.touch()


def make_folder(path: Path) -> None:
    with _explaining(path):
        path.mkdir(parents=True, exist_ok=True)


def _is_special(path: Path) -> bool:
    """A pipe or a device cannot be replaced, and has no old content to lose."""
    return path.exists() and not path.is_file()


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = Path(os.path.realpath(path)).with_name(f".fewmoves-{os.urandom(8).hex()}")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror}") from None
