"""The list of commands."""

from typing import Annotated

import typer

from fewmoves.cli import analyzing, batches, proofs, showing, solving, verifying
from fewmoves.cli.groups import with_groups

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
    analyzing.analyze,
    analyzing.hint,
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
