"""Checks a command's paths before its work starts, so that no output destroys another file.

Each parameter that may name a file has a `PathRole`. The API's decorator and the command line's
dispatcher both pass all such arguments to `check_paths`.
"""

import glob
import os
import re
import shlex
import stat
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

from fewmoves.cards.errors import InputError
from fewmoves.files import STORE_SUFFIXES, FilePath, descriptor_named, require_writable

# Where the deal goes in a file's name: `{}`, or `{:05}` for leading zeros.
DEAL_IN_NAME = re.compile(r"\{(?::0(\d)d?)?\}")


@dataclass(frozen=True)
class PathRole:
    """What a command does with the file that an argument names."""

    is_written: bool = False
    # A store is changed in place, and SQLite keeps files of its own beside it.
    is_store: bool = False
    # Each word of a command may name a file.
    is_command: bool = False
    # For a folder, the names of the files that are written in it.
    contents: tuple[str, ...] | None = None
    # Other arguments decide whether it is a file, so the function that gets it tries to write it.
    may_be_folder: bool = field(default=False, compare=False)

    def __call__(self, typed: str) -> str:
        """Returns the text as it is. This lets a role stand as an argument's type in argparse."""
        return typed


INPUT = PathRole()
COMMAND = PathRole(is_command=True)
OUTPUT = PathRole(is_written=True)
STORE_INPUT = PathRole(is_store=True)
STORE = PathRole(is_written=True, is_store=True)
FOLDER = PathRole(is_written=True, contents=())
SUITE = PathRole(is_written=True, contents=("manifest.csv",))
FILE_OR_FOLDER = PathRole(is_written=True, may_be_folder=True)

InputPath: TypeAlias = Annotated[FilePath, INPUT]
OutputPath: TypeAlias = Annotated[FilePath, OUTPUT]
StorePath: TypeAlias = Annotated[FilePath, STORE]


class PathArgument(NamedTuple):
    # The argument as the user would name it, such as "--html".
    label: str
    path: FilePath
    role: PathRole


def check_paths(arguments: Iterable[PathArgument]) -> None:
    """Refuses an output that is also an input or another output, or that cannot be written.

    Raises:
        InputError: Two of the arguments name one file; `OutputError` if one cannot be written.
    """
    arguments = list(arguments)
    outputs = [argument for argument in arguments if argument.role.is_written]
    if not outputs:
        return
    inputs = [argument for argument in arguments if not argument.role.is_written]
    # Results are printed there, so it is an output of every command.
    printed = PathArgument("standard output", "/dev/stdout", OUTPUT)
    writers: dict[Hashable, PathArgument] = {}
    for argument in [*outputs, printed, *inputs]:
        for path in _files_of(argument):
            if (identity := _identity(path, argument.role)) is None:
                continue
            writer = writers.get(identity, argument)
            if writer is not argument and not _are_one_stream(writer, argument):
                raise InputError(
                    f"{writer.label} and {argument.label} name the same file; "
                    f"give {writer.label} another",
                    source=os.fspath(writer.path),
                )
            if argument in outputs:
                writers[identity] = argument
    for argument in outputs:
        if argument.role == OUTPUT and not argument.role.may_be_folder:
            require_writable(Path(argument.path))
        for name in argument.role.contents or ():
            if os.path.lexists(file := Path(argument.path, name)):
                require_writable(file)


def _files_of(argument: PathArgument) -> Iterator[str]:
    """Yields the name of each file that the argument may stand for."""
    name, role = os.fspath(argument.path), argument.role
    if role.is_written and "\0" not in name:
        # The writer goes by the real path, so `board/` and `missing/../board` both reach `board`.
        yield name if descriptor_named(Path(name)) is not None else os.path.realpath(name)
    else:
        yield "/dev/stdin" if name == "-" else name
    if role.is_command:
        with suppress(ValueError):
            yield from shlex.split(name)
    yield from (os.path.realpath(Path(name, file)) for file in role.contents or ())
    if role.is_store and "\0" not in name:
        yield from (os.path.realpath(name) + suffix for suffix in STORE_SUFFIXES)
    if not role.is_written and len(name) < 4096 and DEAL_IN_NAME.search(name):
        yield from glob.iglob("*[0-9]".join(map(glob.escape, DEAL_IN_NAME.split(name)[::2])))


def _identity(name: str, role: PathRole) -> Hashable | None:
    """Returns a key that all names of one file share, or None if it has no content to lose."""
    try:
        status = os.stat(name)
    except FileNotFoundError:
        return os.path.realpath(name) if role.is_written or role.is_store else None
    except (OSError, ValueError):
        # An input may be the cards or the moves themselves, which are no valid name.
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _are_one_stream(first: PathArgument, second: PathArgument) -> bool:
    """Whether both are written to one open file, where the second follows the first."""
    return all(
        argument.role == OUTPUT and descriptor_named(Path(argument.path)) is not None
        for argument in (first, second)
    )
