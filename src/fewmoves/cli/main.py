"""The `fewmoves` process: every way in which it can end, and the exit status of each."""

import os
import re
import sys

from fewmoves import InputError, InternalError
from fewmoves.cli.commands import app
from fewmoves.cli.output import Exit
from fewmoves.formats.deal_numbers import find_deal_number


def main() -> None:
    try:
        # A negative deal number would be taken for an unknown option.
        if len(sys.argv) > 2 and re.fullmatch(r"-\d+", sys.argv[2]):
            find_deal_number(sys.argv[2])
        try:
            app(prog_name="fewmoves")
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error), Exit.BAD_INPUT)
    except InternalError as error:
        _fail(f"INTERNAL ERROR, please report it: {error}", Exit.INTERNAL_ERROR)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except MemoryError:
        _fail("out of memory", Exit.LIMIT)
    except OSError as error:
        # Python would try again to flush the output as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(Exit.BROKEN_PIPE)
        _fail(str(error), Exit.BAD_INPUT)


def _fail(message: str, status: Exit) -> None:
    print(f"fewmoves: {message}", file=sys.stderr)
    sys.exit(status)
