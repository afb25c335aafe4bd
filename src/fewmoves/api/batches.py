"""Many deals, and the store of their results."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Unpack, get_args

from fewmoves.api.problems import Deals, as_deal_list, rules_of
from fewmoves.arguments import checks_arguments
from fewmoves.batch.choosing import choose_ablations, choose_variant
from fewmoves.batch.comparison import (
    Measure,
    StoreComparison,
    StoredRun,
    compare,
    different_problems,
    label_runs,
    write_rows,
)
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.salvage import Salvaged, find_records
from fewmoves.batch.store import Store
from fewmoves.batch.summary import BatchTotals, Totals
from fewmoves.batch.table import export, read_table
from fewmoves.cards.constraints import read_constraints
from fewmoves.cards.errors import (
    InputError,
    InputWarning,
    Remedy,
    check_choice,
    errors_at,
    printable,
)
from fewmoves.cards.rules import respelt
from fewmoves.files import FilePath, keeping_result, make_folder
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.words import plural
from fewmoves.options import BatchOptions, PlotFormat, ReportOptions, VariantOptions
from fewmoves.paths import (
    FOLDER,
    OUTPUT,
    STORE_INPUT,
    InputPath,
    OutputPath,
    PathArgument,
    StorePath,
    check_paths,
)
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
    # Reports and imports start sooner without the planner.
    from fewmoves.batch.runner import Batch
    from fewmoves.batch.tasks import BatchRequest
    from fewmoves.request import Request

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
    plots: Annotated[FilePath, FOLDER] | None = None,
    csv: OutputPath | None = None,
    golf: OutputPath | None = None,
    table: OutputPath | None = None,
    **options: Unpack[ReportOptions],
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
    names = ("lengths", "gaps", "times", "bounds")
    plot_paths = _plot_paths(plots, names, options, [store], exports)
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

                draw_plots(opened.records(variant), variant, plot_paths)
    return totals


@checks_arguments
def compare_stores(
    stores: Annotated[FilePath, STORE_INPUT] | Iterable[FilePath],
    *,
    label: Sequence[str] | None = None,
    mixed: bool = False,
    measure: Measure | None = None,
    plots: Annotated[FilePath, FOLDER] | None = None,
    csv: OutputPath | None = None,
    **options: Unpack[ReportOptions],
) -> StoreComparison:
    """Compares batches on the deals that they all hold. Each ablation in a store is one batch.

    It warns of each way in which the batches are not alike, and if they contradict each other.
    The options choose among the rules in each store.

    Args:
        stores: The stores, of which the first is the baseline; or one with several ablations.
        label: A name for each store that is compared, in order. By default, that of its file.
        mixed: Compare stores even if their rules, counting or side constraints differ.
        measure: What the plots of a comparison show: CPU "seconds", by default; the searches'
            "states"; or the solvers' "conflicts".
        plots: A folder for the cactus plot, and a scatter plot of each batch against the first.
        csv: A file for a row for each deal of each batch.

    Returns:
        The table of what each batch settled, and any contradictions.

    Raises:
        InputError: A store is damaged or not a store, the problems differ, or no deal is shared.
        OutputError: A plot or the CSV file could not be written.
    """
    given = [stores] if isinstance(stores, str | os.PathLike) else list(stores)
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise InputError("`stores` must hold the paths of stores")
    paths = [os.fspath(path) for path in given]
    if label is not None and len(label) != len(paths):
        raise InputError(f"{plural(len(label), 'label')} cannot name {plural(len(paths), 'store')}")
    if measure is not None and plots is None:
        raise InputError("a measure has no effect without plots", Remedy("plots"))
    check_choice("measure", measure or "seconds", get_args(Measure))
    stems = [Path(path).stem for path in paths]
    labels = label or (stems if len(set(stems)) == len(stems) else paths)
    with ExitStack() as exits:
        runs, opened = [], []
        for path, name in zip(paths, labels, strict=True):
            store = exits.enter_context(Store(Path(path)))
            with errors_at(source=path):
                for variant in choose_ablations(store.variants(), _named(options)):
                    runs.append(StoredRun(printable(name), path, variant, store.records(variant)))
                    opened.append(store)
        if len(runs) < 2:
            raise InputError("a comparison needs two stores, or one that holds several ablations")
        if not mixed and (problems := different_problems(runs)):
            remedy = Remedy("mixed", condition="to compare them all the same")
            raise InputError(f"the stores are of different problems: {problems}", remedy)
        label_runs(runs, are_named=label is not None)
        comparison = compare(runs, opened)
    names = ["cactus", "scatter", *(f"scatter-{number}" for number in range(3, len(runs) + 1))]
    plot_paths = _plot_paths(plots, names, options, paths, {"csv": csv})
    for note in comparison.notes:
        warnings.warn(InputWarning(note), stacklevel=3)
    if found := comparison.contradictions:
        reason = f"THE STORES CONTRADICT EACH OTHER: {found[0]['reason']}"
        more = f"; and {len(found) - 1:,} more" if found[1:] else ""
        warnings.warn(InputWarning(reason + more), stacklevel=3)
    with keeping_result(comparison):
        if plots is not None:
            from fewmoves.batch.comparison_plots import draw_comparison

            make_folder(Path(plots))
            draw_comparison(comparison, measure or "seconds", [*plot_paths.values()])
        if csv is not None:
            write_rows(comparison, Path(csv))
    return comparison


def _plot_paths(
    folder: FilePath | None,
    names: Iterable[str],
    options: ReportOptions,
    stores: Iterable[FilePath],
    exports: Mapping[str, FilePath | None],
) -> dict[str, Path]:
    """Returns the file of each plot. It refuses any that is also a store or an export."""
    if folder is None and options["plot_format"]:
        raise InputError("a format has no effect without plots", Remedy("plots"))
    suffix = check_choice("plot format", options["plot_format"] or "png", get_args(PlotFormat))
    files = {name: f"{name}.{suffix}" for name in names}
    outputs = [PathArgument(f"`{kind}`", path, OUTPUT) for kind, path in exports.items() if path]
    if folder is not None:
        outputs.append(
            PathArgument("`plots`", folder, replace(FOLDER, contents=(*files.values(),)))
        )
    check_paths([*outputs, *(PathArgument("a store", path, STORE_INPUT) for path in stores)])
    return {} if folder is None else {name: Path(folder, file) for name, file in files.items()}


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
    values: Mapping[str, Any] = options
    named = VariantOptions.__annotations__
    given = {name: values[name] for name in named if values[name] not in (None, "auto")}
    if constraints := read_constraints(given.pop("constraints", None), parse_card):
        given["constraints"] = constraints.in_order().to_dict()
    if "without" in given:
        from fewmoves.planner.reductions import reduction_names

        given["without"] = tuple(sorted(reduction_names(options["without"])))
    return given | {name: respelt(given[name]) for name in given.keys() & {"game", "build", "fill"}}
