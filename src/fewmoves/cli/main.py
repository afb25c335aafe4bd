"""The `fewmoves` process: it finds the command, and turns each way of ending into a status."""

import gc
import os
import re
import signal
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from importlib import import_module
from types import FrameType
from typing import NoReturn

import fewmoves
from fewmoves import InputError, InternalError
from fewmoves.cli.commands import COMMANDS
from fewmoves.cli.inputs import is_deal
from fewmoves.cli.output import Exit, as_flag, complain
from fewmoves.cli.progress import logging_turns
from fewmoves.cli.streams import guard_streams
from fewmoves.paths import PathArgument, PathRole, check_paths

_SUMMARY = "Shortest solutions of FreeCell and its relatives, with checkable proofs."


def main() -> None:
    guard_streams()
    received = _interrupt_on_signals()
    status = run(sys.argv[1:])
    # The last collection, of all that was imported, would take a tenth of a short command's time.
    gc.freeze()
    sys.exit(128 + received[0] if received else status)


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and returns its exit status."""
    try:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return _dispatch(arguments)
        finally:
            sys.stdout.flush()
    except SystemExit as exit_:
        return int(exit_.code or 0)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except InputError as error:
        complain(error.describe(as_flag))
        return Exit.BAD_INPUT
    except OSError as error:
        complain(str(error))
        return Exit.BAD_INPUT
    except InternalError as error:
        complain(f"INTERNAL ERROR, please report it: {error}")
        return Exit.INTERNAL_ERROR
    except MemoryError:
        complain("out of memory")
        return Exit.LIMIT


def _dispatch(arguments: Sequence[str]) -> Exit:
    name = arguments[0] if arguments else None
    if name == "--version":
        print(f"fewmoves {fewmoves.__version__}")
        return Exit.DONE
    if name in (None, "-h", "--help"):
        print(_overview())
        return Exit.DONE if name else Exit.BAD_INPUT
    if name not in COMMANDS:
        raise InputError(_unknown_command(arguments))
    module, summary = COMMANDS[name]
    command = import_module(f"fewmoves.cli.commands.{module}")
    parser = _Parser(f"fewmoves {name}", description=summary, allow_abbrev=False)
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(arguments[1:])
    check_paths(_paths(parser, args))
    with logging_turns() if getattr(args, "verbose", False) else nullcontext():
        status: Exit = command.run(args)
    return status


def _paths(parser: ArgumentParser, args: Namespace) -> Iterator[PathArgument]:
    """Yields the arguments that may name files, as their types say."""
    for action in parser._actions:
        value = getattr(args, action.dest, None)
        if isinstance(action.type, PathRole) and value and not is_deal(args, action.dest):
            label = (*action.option_strings, str(action.metavar))[0]
            for path in value if isinstance(value, list) else [value]:
                yield PathArgument(label, path, action.type)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if re.match(r"unrecognized arguments: \w\w\w?\b", message):
            raise InputError(f"{message:.60}; put cards or moves in quotes, or in a file")
        raise InputError(f"{message}; see `{self.prog} --help`")


def _overview() -> str:
    commands = [f"  {name:<9} {summary}" for name, (_, summary) in COMMANDS.items()]
    return "\n".join(
        [
            "usage: fewmoves COMMAND [ARGUMENTS], or fewmoves --version",
            "",
            _SUMMARY,
            "",
            *commands,
            "",
            "`fewmoves COMMAND --help` lists a command's options. Try `fewmoves solve 617`.",
        ]
    )


def _unknown_command(arguments: Sequence[str]) -> str:
    import difflib
    import shlex

    name = arguments[0]
    if close := difflib.get_close_matches(name, COMMANDS, n=1):
        guess = [*close, *arguments[1:]]
    elif name[:1].isdigit() or os.path.isfile(name):
        guess = ["solve", *arguments]
    else:
        guess = ["--help"]
    return f"{name!r:.40} is not a command; try `fewmoves {shlex.join(guess):.200}`"


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    text = message.describe(as_flag) if isinstance(message, InputError) else message
    complain(f"warning: {text}")


def _interrupt_on_signals() -> list[int]:
    """Makes SIGTERM and SIGHUP do what Ctrl-C does. Returns a list that gets those that arrive."""
    received: list[int] = []

    def interrupt(number: int, _: FrameType | None) -> None:
        received.append(number)
        # `timeout` sends its signal twice, and the second must not cut the report short.
        if len(received) == 1:
            raise KeyboardInterrupt

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
    return received
