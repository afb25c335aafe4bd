"""The `fewmoves` command."""

import os
import re
import sys
from typing import Annotated

import typer

from fewmoves import InputError, InternalError
from fewmoves.cli import batches, proofs, showing, solving, verifying
from fewmoves.cli.groups import with_groups
from fewmoves.cli.output import Exit
from fewmoves.formats.deal_numbers import find_deal_number

app = typer.Typer(
    help="Shortest solutions of FreeCell and its relatives, with proofs that can be checked.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    solving.solve,
    solving.bound,
    verifying.verify,
    showing.show,
    showing.replay,
    proofs.check,
    proofs.encode,
    proofs.decode,
    batches.batch,
    batches.report,
):
    app.command()(with_groups(command))
app.command("import")(with_groups(batches.import_table))


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"fewmoves {version('fewmoves')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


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
