"""The commands `batch`, `report` and `import`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import fewmoves
from fewmoves.choices import Metric
from fewmoves.cli import options as o
from fewmoves.cli.output import even_if_cut_short, print_json, say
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
    audit: Annotated[
        bool, Option("--audit", help="Audit each proof, stored or imported ones too.")
    ] = False,
    reprove: Annotated[
        bool, Option("--reprove", help="Do not count imported bounds as settled.")
    ] = False,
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

    def run() -> "fewmoves.BatchTotals":
        with batch_bar() as on_progress:
            return fewmoves.run_batch(
                deals,
                store,
                metric=metric,
                engine=engine,
                fast=fast,
                audit=audit,
                reprove=reprove,
                scheduler=scheduler,
                jobs=jobs,
                on_progress=on_progress,
                **rules.keywords(),
                **limits.keywords(),
            )

    with even_if_cut_short(run) as totals:
        if as_json:
            print_json(totals.to_dict())
            return
        _print_totals(totals)
        if totals.skipped:
            say(
                f"Skipped {plural(totals.skipped, 'deal')}: settled, or tried with limits as large."
            )
        if totals.deals < totals.asked:
            say("Stopped early. Run the same command again to go on.")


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
    run = partial(
        fewmoves.report,
        store,
        game=game,
        metric=metric,
        plots=plots,
        csv=csv,
        golf=golf,
        table=table,
        **size.keywords(),
    )
    with even_if_cut_short(run) as totals:
        if as_json:
            print_json(totals.to_dict())
        else:
            _print_report(totals)


def _print_report(totals: "fewmoves.Totals") -> None:
    say(str(totals.variant), "bold")
    _print_totals(totals)
    for name in ("longest", "shortest"):
        listed = ", ".join(f"{record.deal} ({record.length})" for record in totals.extremes(name))
        say(f"{name.capitalize()}: {listed or 'none'}")
    # An imported row took no time here.
    if timed := [record for record in totals.extremes("hardest") if record.cpu_seconds]:
        hardest = (f"{r.deal} ({r.cpu_seconds:.1f} s, {r.status})" for r in timed)
        say(f"Hardest: {', '.join(hardest)}")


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
    say(f"{plural(totals.deals, 'deal')}: {_listed(totals.counts)}", "bold")
    say(
        f"Total: {totals.total_moves:,} moves, and at least {totals.total_lower_bound:,} are needed"
    )
    if totals.deals:
        low, high = totals.win_rate_interval()
        say(f"Won: {totals.wins / totals.deals:.3%} (95% interval {low:.3%} to {high:.3%})")
    if totals.causes:
        say(f"Stopped by: {_listed(totals.causes).replace('_', ' ')}")
    if totals.imported:
        say(f"Proved here: {_listed(totals.counts - totals.claimed) or 'none'}")
        say(f"Imported claims, not proved here: {_listed(+totals.claimed)}")
    if totals.audited:
        say(f"Audited here: {totals.audited:,}")
    if totals.audit_claimed:
        say(f"Imported as audited, and not audited here: {totals.audit_claimed:,}")
    if totals.cpu_seconds:
        say(f"CPU time: {totals.cpu_seconds:,.1f} s")


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
