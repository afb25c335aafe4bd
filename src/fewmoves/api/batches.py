"""Many deals, and the store of their results."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from fewmoves.api.interrupted import Interrupted
from fewmoves.batch.records import Variant
from fewmoves.batch.store import Store
from fewmoves.batch.summary import BatchTotals, Totals
from fewmoves.batch.table import export, read_table
from fewmoves.batch.tasks import Settings
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Metric, make_rules
from fewmoves.choices import EngineName
from fewmoves.files import FilePath, OutputError, make_folder, require_writable
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.limits import Limits, usable_cores
from fewmoves.planner.strategy import Strategy, choose_engine

_SAVED_AT_ONCE = 5000


def run_batch(
    deals: str | Iterable[int],
    store: FilePath,
    *,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
    metric: Metric = "cards",
    engine: EngineName = "auto",
    fast: bool = False,
    audit: bool = False,
    reprove: bool = False,
    scheduler: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mb: float | None = None,
    state_limit: int | None = None,
    jobs: int | None = None,
    on_progress: Callable[[BatchTotals], None] | None = None,
) -> BatchTotals:
    """Solves `deals`, such as "1-1000", into the store. Limits hold for each deal.

    Local workers import the calling script, so it needs the `if __name__ == "__main__"` guard.
    """
    # Dask takes seconds to load.
    from fewmoves.batch.runner import Batch

    variant = Variant(
        make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns), metric
    )
    listed = read_deal_list(
        deals if isinstance(deals, str) else ",".join(map(str, deals)), variant.rules
    )
    workers = Limits(jobs=usable_cores() if jobs is None else jobs).jobs
    limits = Limits(time_limit_s, memory_limit_mb, state_limit)
    settings = Settings(variant, engine, fast, limits, audit, reprove)
    choose_engine(variant.problem(next(iter(listed))), Strategy(engine, fast, audit=audit))
    with Store(Path(store), may_create=True) as opened:
        batch = Batch(listed, opened, settings)
        try:
            batch.run(scheduler, workers, lambda: on_progress and on_progress(batch.totals))
        except KeyboardInterrupt:
            raise Interrupted(batch.totals) from None
        except OutputError as failure:
            failure.result = batch.totals
            raise
    return batch.totals


def report(
    store: FilePath,
    *,
    game: str | None = None,
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
    metric: Metric | None = None,
    plots: FilePath | None = None,
    csv: FilePath | None = None,
    golf: FilePath | None = None,
    table: FilePath | None = None,
) -> Totals:
    """Totals a store, and writes the exports that are given a path.

    The rules need naming only as far as the store holds several.
    """
    exports = {"csv": csv, "golf": golf, "table": table}
    paths = {kind: Path(path) for kind, path in exports.items() if path is not None}
    with Store(Path(store)) as opened:
        for path in paths.values():
            require_writable(path)
            if path.exists() and path.samefile(store):
                raise InputError(f"{path}: the export would overwrite the store")
        if plots is not None:
            make_folder(Path(plots))
        sizes = {"game": game, "cells": cells, "suits": suits, "ranks": ranks, "columns": columns}
        variant = _choose_variant(opened.variants(), sizes, metric)
        totals = Totals(variant, opened.records(variant))
        try:
            for kind, path in paths.items():
                export(opened.records(variant), kind, path)
            if plots is not None:
                from fewmoves.batch.plots import draw_plots

                draw_plots(opened.records(variant), variant, Path(plots))
        except OutputError as failure:
            failure.result = totals
            raise
    return totals


def import_table(
    table: FilePath,
    store: FilePath | None = None,
    *,
    game: str = "freecell",
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
    metric: Metric = "cards",
) -> Totals:
    """Replays every plan of a table, and then adds its rows to the store, if one is given."""
    variant = Variant(
        make_rules(game, cells=cells, suits=suits, ranks=ranks, columns=columns), metric
    )
    records = read_table(Path(table), variant)
    if store is not None:
        with Store(Path(store), may_create=True) as opened:
            # In parts, so that a batch on the same store is not kept waiting.
            for start in range(0, len(records), _SAVED_AT_ONCE):
                opened.save(variant, records[start : start + _SAVED_AT_ONCE])
    return Totals(variant, records)


def _choose_variant(
    stored: list[Variant], wanted: Mapping[str, object], metric: str | None
) -> Variant:
    matching = [
        variant
        for variant in stored or [Variant(make_rules())]
        if all(wanted[name] in (None, value) for name, value in variant.rules.parameters().items())
        and metric in (None, variant.metric)
    ]
    # Where the deck and the columns are not named, the game's own are meant.
    matching = [variant for variant in matching if not variant.rules.departures()] or matching
    if len(matching) != 1:
        raise InputError(f"choose among the rules in the store: {'; '.join(map(str, stored))}")
    return matching[0]
