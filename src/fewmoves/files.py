"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fewmoves.cards.errors import InputError

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A failure leaves what was at `path` before."""
    target = Path(os.path.realpath(path))
    # A pipe or a device cannot be replaced, and has no old content to lose.
    is_special = path.exists() and not path.is_file()
    draft = path if is_special else target.with_name(f".fewmoves-{os.urandom(8).hex()}")
    try:
        with draft.open("wb") as file:
            yield file
        if not is_special:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
    finally:
        if not is_special and draft.exists():
            draft.unlink()


def require_writable(path: Path) -> None:
    """For output that follows long work."""
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot write a file there")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
