"""The `fewmoves` process: every way in which it can end, and the exit status of each."""

import re
import signal
import sys
import warnings
from types import FrameType

from fewmoves import InputError, InternalError
from fewmoves.cli.commands import app
from fewmoves.cli.output import Exit, as_flag, tell
from fewmoves.cli.streams import guard_streams
from fewmoves.formats.deal_numbers import find_deal_number


def main() -> None:
    guard_streams()
    warnings.showwarning = lambda message, *_: tell(f"warning: {message}")
    received = _stop_on_signals()
    status = _run()
    sys.exit(128 + received[0] if received else status)


def _stop_on_signals() -> list[int]:
    """Makes these do what Ctrl-C does. The list gets those that arrive."""
    received: list[int] = []

    def stop(number: int, _: FrameType | None) -> None:
        received.append(number)
        # `timeout` sends its signal twice, and the second must not cut the report short.
        if len(received) == 1:
            raise KeyboardInterrupt

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    return received


def _run() -> int | str | None:
    try:
        # A negative deal number would be taken for an unknown option.
        if len(sys.argv) > 2 and re.fullmatch(r"-\d+", sys.argv[2]):
            find_deal_number(sys.argv[2])
        try:
            app(prog_name="fewmoves")
        finally:
            sys.stdout.flush()
    except SystemExit as exit_:
        return exit_.code
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except InputError as error:
        tell(error.describe(as_flag))
        return Exit.BAD_INPUT
    except OSError as error:
        tell(str(error))
        return Exit.BAD_INPUT
    except InternalError as error:
        tell(f"INTERNAL ERROR, please report it: {error}")
        return Exit.INTERNAL_ERROR
    except MemoryError:
        tell("out of memory")
        return Exit.LIMIT
    return Exit.DONE
