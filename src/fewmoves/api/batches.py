"""Many deals, and the store of their results."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Unpack

from fewmoves.api.problems import Deals, as_deal_list, rules_of
from fewmoves.arguments import checks_arguments
from fewmoves.batch.choosing import choose_variant
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.salvage import Salvaged, find_records
from fewmoves.batch.store import Store
from fewmoves.batch.summary import BatchTotals, Totals
from fewmoves.batch.table import export, read_table
from fewmoves.batch.tasks import BatchRequest
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import respelt
from fewmoves.files import FilePath, keeping_result, make_folder
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.options import BatchOptions, VariantOptions
from fewmoves.paths import PLOTS, STORE_INPUT, InputPath, OutputPath, StorePath
from fewmoves.planner.reductions import reduction_names
from fewmoves.request import Request
from fewmoves.stopping import StopToken, interruptible

_SAVED_AT_ONCE = 5000


@checks_arguments
def run_batch(
    deals: Deals,
    store: StorePath,
    *,
    decide: bool = False,
    reprove: bool = False,
    scheduler: str | None = None,
    on_progress: Callable[[BatchTotals], None] | None = None,
    **options: Unpack[BatchOptions],
) -> BatchTotals:
    """Solves many deals into a store. A rerun takes up only what is left.

    The limits hold for each deal, and `audit` covers stored and imported bounds too.
    Local workers import the calling script, so it needs the `if __name__ == "__main__"` guard.

    Args:
        deals: Deal numbers; or text such as "1-1000" or "1,5,10-20"; or a file with a
            deck or a number on each line.
        store: The SQLite file of results, on a local disk. It is made if it is missing.
        decide: Find only whether each deal can be won.
        reprove: Do not count imported bounds as settled.
        scheduler: The address of a Dask scheduler on a trusted network. By default the workers
            run on this machine.
        on_progress: Gets the totals whenever they change.

    Returns:
        The totals over `deals`.

    Raises:
        InputError: An argument is not valid, or the store is damaged or not a store.
        OutputError: The store, the scheduler or a worker failed. The results so far are stored.
        Interrupted: Ctrl-C stopped the batch, after the work in progress was stored.
    """
    # Dask takes seconds to load.
    from fewmoves.batch.runner import Batch

    rules, request = rules_of(options)[0], Request.of(options, "verdict" if decide else "optimum")
    listed = read_deal_list(as_deal_list(deals), rules)
    if decide and (options["fast"] or options["engine"] not in ("auto", "search")):
        raise InputError("a batch that only decides its deals takes neither fast nor a SAT engine")
    for_each_deal = BatchRequest.for_deals(request, listed, reprove)

    def work(stop: StopToken) -> BatchTotals:
        with Store(Path(store), may_create=True) as opened:
            batch = Batch(listed, opened, for_each_deal, stop, on_progress)
            with keeping_result(batch.totals):
                batch.run(scheduler, request.limits.jobs)
        return batch.totals

    return interruptible(work)


@checks_arguments
def report(
    store: Annotated[FilePath, STORE_INPUT],
    *,
    plots: Annotated[FilePath, PLOTS] | None = None,
    csv: OutputPath | None = None,
    golf: OutputPath | None = None,
    table: OutputPath | None = None,
    **options: Unpack[VariantOptions],
) -> Totals:
    """Totals a store, and writes the exports that are given a path.

    The options choose among the rules in the store, and are needed only if it holds several.

    Args:
        store: A store that a batch or an import made.
        plots: A folder for plots of the lengths, the gaps and the times.
        csv: A file for every record. A name that ends in .xz, .gz or .bz2 is compressed.
        golf: A file for the solutions, as Code Golf lines.
        table: A file for the table that can be imported. It may be compressed too.

    Returns:
        The totals.

    Raises:
        InputError: The store is damaged or not a store, or the rules are not chosen.
        OutputError: An export could not be written.
    """
    exports = {"csv": csv, "golf": golf, "table": table}
    with Store(Path(store)) as opened:
        if plots is not None:
            make_folder(Path(plots))
        variant = choose_variant(opened.variants(), _named(options))
        totals = Totals(variant, opened.records(variant))
        with keeping_result(totals):
            for kind, path in exports.items():
                if path is not None:
                    export(opened.records(variant), variant, kind, Path(path))
            if plots is not None:
                from fewmoves.batch.plots import draw_plots

                draw_plots(opened.records(variant), variant, Path(plots))
    return totals


@checks_arguments
def import_table(
    table: InputPath,
    store: StorePath | None = None,
    **options: Unpack[VariantOptions],
) -> Totals:
    """Replays every plan of a table, and then adds its rows to a store.

    The options give the rules of a table that does not state them. One that does must agree.

    Args:
        table: The table or the CSV file of a report.
        store: The store, which is made if it is missing. Without one, the plans are only replayed.

    Returns:
        The table's totals. Its bounds cannot be checked, so they count as imported claims.

    Raises:
        InputError: A row is not valid or has other rules, and nothing was stored; or the store
            is damaged.
    """
    variant, records = read_table(Path(table), _named(options))
    if store is not None:
        _add_to_store(store, {variant: records})
    return Totals(variant, records)


@checks_arguments
def salvage(damaged: Annotated[FilePath, STORE_INPUT], store: StorePath) -> Salvaged:
    """Copies what can be saved of a damaged store into another. The damaged one is only read.

    Args:
        damaged: The store that was refused as damaged.
        store: The store to add the rows to, which is made if it is missing.

    Returns:
        The number of rows saved: those that could be read, and whose plans replay. It is an `int`
        whose attributes say what was left behind.

    Raises:
        InputError: Either file is not a store.
    """
    found, salvaged = find_records(Path(damaged))
    _add_to_store(store, {variant: [*by_deal.values()] for variant, by_deal in found.items()})
    return salvaged


def _add_to_store(path: FilePath, by_variant: dict[Variant, list[Record]]) -> None:
    """Saves many records in parts, so as not to keep a batch on the same store waiting."""
    with Store(Path(path), may_create=True) as store:
        for variant, records in by_variant.items():
            for start in range(0, len(records), _SAVED_AT_ONCE):
                store.save(variant, records[start : start + _SAVED_AT_ONCE])


def _named(options: VariantOptions) -> dict[str, object]:
    """Returns the settings that the caller gave."""
    given = {name: value for name, value in options.items() if value not in (None, "auto")}
    if "without" in given:
        given["without"] = tuple(sorted(reduction_names(options["without"])))
    return given | {name: respelt(given[name]) for name in given.keys() & {"game", "build", "fill"}}
