"""Writing a file whole or not at all, and the compression that a file's name asks for."""

import errno
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, TextIO

from fewmoves.cards.errors import InputError

FilePath = str | os.PathLike[str]

# For each suffix: the standard library's module, and the bytes with which its files start.
COMPRESSIONS = {
    ".xz": ("lzma", b"\xfd7zXZ\0"),
    ".gz": ("gzip", b"\x1f\x8b"),
    ".bz2": ("bz2", b"BZh9"),
}
# SQLite keeps a store's latest changes in files with these endings.
STORE_SUFFIXES = ("-wal", "-shm", "-journal")
# Each row of a store opens with its game and then its rules as JSON, with nothing between them.
_ROW_OF_STORE = re.compile(rb'[a-z]\{"[ -z]{,400}"metric": ?"')
_STORE_PAGE_BYTES = 4096


class OutputError(InputError):
    """A file could not be written. Its `result` is the record of the work done by then."""


@contextmanager
def keeping_result(result: object) -> Iterator[None]:
    """Attaches the result to any `OutputError` from the block, so that the work is not lost."""
    try:
        yield
    except OutputError as failure:
        failure.result = result
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a draft that replaces the file when the block ends. A failure leaves what was there."""
    with _explaining(path):
        if (descriptor := descriptor_named(path)) is not None:
            # Opening it by name would empty the file to which the shell is appending.
            if sys.stdout:
                sys.stdout.flush()
            with open(os.dup(descriptor), "wb") as file:
                yield file
            return
        if _is_special(path):
            with path.open("wb") as file:
                yield file
            return
        with _draft_of(path) as draft:
            with draft.open("wb") as file:
                _copy_access(path, file)
                yield file
            # Shared disks report a failed write only now.
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(os.path.realpath(path))


@contextmanager
def replacing_text(path: Path) -> Iterator[TextIO]:
    """As `replacing`, for text. A name that ends in .xz, .gz or .bz2 gets a compressed file."""
    with replacing(path) as file:
        if compression := COMPRESSIONS.get(path.suffix.lower()):
            file = import_module(compression[0]).open(file, "wb")
        with io.TextIOWrapper(file, "utf-8", newline="") as text:
            yield text


def decompressed(file: io.BufferedReader) -> io.BufferedIOBase:
    """Returns a reader of the file's content, whether or not the file is compressed."""
    for module, start in COMPRESSIONS.values():
        if file.peek(len(start)).startswith(start):
            reader: io.BufferedIOBase = import_module(module).open(file)
            return reader
    return file


def require_writable(path: Path) -> None:
    """Raises `OutputError` now if the file could not be written after long work, or is a store."""
    with _explaining(path):
        if "\0" in str(path):
            raise OSError(errno.EINVAL, "the name holds a null character")
        if _is_store(path):
            raise OSError(errno.EEXIST, "it holds a store, which this would destroy")
        if (descriptor := descriptor_named(path)) is not None:
            # This raises unless the descriptor is open for writing.
            os.write(descriptor, b"")
            return
        # This raises for a name that is too long, which `is_dir` may pass over.
        with suppress(FileNotFoundError):
            path.stat()
        if path.is_dir() or (path.exists() and not os.access(path, os.W_OK)):
            cause = errno.EISDIR if path.is_dir() else errno.EACCES
            raise OSError(cause, os.strerror(cause))
        if not _is_special(path):
            with _draft_of(path) as draft:
                draft.touch()


def make_folder(path: Path) -> None:
    with _explaining(path):
        path.mkdir(parents=True, exist_ok=True)


def descriptor_named(path: Path) -> int | None:
    """Returns the open file that a name such as /dev/stdout or /dev/fd/3 stands for, if any."""
    seen = set()
    while path not in seen:
        seen.add(path)
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if os.path.islink(path):
            path = Path(os.path.realpath(path.parent), os.readlink(path))
    return None


def _is_store(path: Path) -> bool:
    """Whether it is an SQLite database, or one of the files that SQLite keeps beside one."""
    name = os.path.realpath(path)
    names = {name.removesuffix(suffix) for suffix in ("", *STORE_SUFFIXES)}
    # SQLite takes a file that is shorter than its header for an empty database.
    return any(os.path.isfile(n) and os.path.getsize(n) >= 100 and _is_database(n) for n in names)


def _is_database(name: str) -> bool:
    """Asks SQLite, since to open and close a store ourselves would drop this process's locks."""
    import sqlite3

    try:
        uri = f"{Path(name).as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, timeout=0, uri=True)) as database:
            database.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        # A store may also be in use or damaged, or need a write that was cut short rolled back.
        is_known = error.sqlite_errorname.split("_")[1] in ("BUSY", "CORRUPT", "READONLY")
        return is_known or holds_rows_of_a_store(name)
    return True


def holds_rows_of_a_store(path: FilePath) -> bool:
    """Recognises a store whose header is lost, by a page of rows anywhere in the file.

    This opens the file, so it is only for one that cannot be open as a store in this process.
    """
    with suppress(OSError), open(path, "rb") as file:
        while page := file.read(_STORE_PAGE_BYTES):
            # SQLite's pages of rows start with one of these bytes, and are not text.
            if page[0] in b"\x02\x0a" and 0 in page and _ROW_OF_STORE.search(page):
                return True
    return False


def _copy_access(path: Path, draft: BinaryIO) -> None:
    """Gives the draft the owner and the mode of the file that it replaces, as far as allowed."""
    with suppress(FileNotFoundError):
        status = path.stat()
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.fchown(draft.fileno(), owner, status.st_gid)
        with suppress(OSError):
            os.fchmod(draft.fileno(), stat.S_IMODE(status.st_mode))


def _is_special(path: Path) -> bool:
    """Whether it is a pipe or a device, which cannot be replaced and has no content to lose."""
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
        raise OutputError(f"cannot write: {error.strerror}", source=str(path)) from None
