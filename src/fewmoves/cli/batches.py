"""The commands `batch`, `report` and `import`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import fewmoves
from fewmoves.api.choices import Metric
from fewmoves.cli import options as o
from fewmoves.cli.output import Exit, print_json, say
from fewmoves.cli.progress import batch_bar
from fewmoves.formats.words import plural


def batch(
    deals: Annotated[
        str, Argument(metavar="DEALS", help="1-32768, or 1,5,10-20, or a file of deck lines.")
    ],
    *,
    store: Annotated[Path, Option(metavar="FILE", help="The SQLite file of results.")],
    engine: o.Engine = "auto",
    fast: o.Fast = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Join a Dask cluster on a trusted network.")
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Local workers. By default, one a core.")
    ] = None,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
    limits: o.SearchLimitOptions,
) -> None:
    """Solve many deals into a store. Limits hold for each deal; a rerun takes up the rest."""
    status = Exit.DONE
    try:
        with batch_bar() as on_progress:
            totals = fewmoves.run_batch(
                deals,
                store,
                metric=metric,
                engine=engine,
                fast=fast,
                scheduler=scheduler,
                jobs=jobs,
                on_progress=on_progress,
                **rules.keywords(),
                **limits.keywords(),
            )
    except fewmoves.Interrupted as interruption:
        totals, status = interruption.result, Exit.INTERRUPTED
    if as_json:
        print_json(totals.to_dict())
    else:
        _print_totals(totals)
        if totals.skipped:
            say(
                f"Skipped {plural(totals.skipped, 'deal')}: settled, or tried with limits as large."
            )
        if status:
            say("Interrupted. Run the same command again to go on.")
    raise typer.Exit(status)


def report(
    store: Annotated[Path, Argument(metavar="FILE", help="A store that `batch` made.")],
    *,
    plots: Annotated[Path | None, Option(metavar="FOLDER", help="Draw three plots there.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Export every record.")] = None,
    golf: Annotated[Path | None, Option(metavar="FILE", help="Export Code Golf lines.")] = None,
    table: Annotated[
        Path | None, Option(metavar="FILE", help="Export the table; .xz compresses it.")
    ] = None,
    as_json: o.Json = False,
    game: Annotated[str | None, Option(help="Needed if the store holds several.")] = None,
    size: o.SizeOptions,
    metric: Annotated[Metric | None, Option(help="Needed if the store holds both.")] = None,
) -> None:
    """Totals, plots and exports from a store."""
    totals = fewmoves.report(
        store,
        game=game,
        metric=metric,
        plots=plots,
        csv=csv,
        golf=golf,
        table=table,
        **size.keywords(),
    )
    if as_json:
        print_json(totals.to_dict())
        return
    say(str(totals.variant), "bold")
    _print_totals(totals)
    for name in ("longest", "shortest"):
        listed = ", ".join(f"{record.deal} ({record.length})" for record in totals.extremes(name))
        say(f"{name.capitalize()}: {listed or 'none'}")
    hardest = [f"{r.deal} ({r.cpu_seconds:.1f} s, {r.status})" for r in totals.extremes("hardest")]
    say(f"Hardest: {', '.join(hardest) or 'none'}")


def import_table(
    table: Annotated[Path, Argument(metavar="TABLE", help="What `report --table` wrote.")],
    *,
    store: Annotated[
        Path | None, Option(metavar="FILE", help="Without it, only replay the table.")
    ] = None,
    as_json: o.Json = False,
    rules: o.RulesOptions,
    metric: o.MetricOption = "cards",
) -> None:
    """Replay every plan of a table, and add its rows to a store. Bounds are marked as imported."""
    totals = fewmoves.import_table(table, store, metric=metric, **rules.keywords())
    if as_json:
        print_json(totals.to_dict())
    else:
        _print_totals(totals)


def _print_totals(totals: "fewmoves.Totals") -> None:
    counts = ", ".join(f"{count:,} {status}" for status, count in totals.counts.items())
    say(f"{plural(totals.deals, 'deal')}: {counts}", "bold")
    say(
        f"Total: {totals.total_moves:,} moves, and at least {totals.total_lower_bound:,} are needed"
    )
    if totals.deals:
        low, high = totals.win_rate_interval()
        say(f"Won: {totals.wins / totals.deals:.3%} (95% interval {low:.3%} to {high:.3%})")
    if totals.causes:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in totals.causes.items())
        say(f"Stopped by: {causes.replace('_', ' ')}")
    if totals.imported:
        say(f"Imported bounds, not proved here: {totals.imported:,}")
    if totals.cpu_seconds:
        say(f"CPU time: {totals.cpu_seconds:,.1f} s")
