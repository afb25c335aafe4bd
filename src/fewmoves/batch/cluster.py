"""A Dask client, on a cluster of our own or on the user's."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker

import dask.config
from distributed import Client, LocalCluster

from fewmoves.cards.errors import InputError, quote
from fewmoves.signals import shielded_from_signals

_CONNECT_S = 10
_LOCAL_SETTINGS = {
    # A deal that kills its worker is retried by the batch, alone, and not by the scheduler.
    "distributed.scheduler.allowed-failures": 0,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # These samplers would cost each worker a few percent of its time.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.low-level-log-length": 100,
}


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    with ExitStack() as exits:
        exits.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
        if scheduler is not None:
            try:
                client = Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
            except (OSError, ValueError) as error:
                reason = str(error).splitlines()[0] if str(error) else type(error).__name__
                raise InputError(f"no scheduler at {quote(scheduler)}: {reason}") from None
        else:
            client = Client(_start_local_cluster(workers, exits), set_as_default=False)
        yield exits.enter_context(client)


def _start_local_cluster(workers: int, exits: ExitStack) -> LocalCluster:
    folder = tempfile.TemporaryDirectory(prefix="fewmoves-", ignore_cleanup_errors=True)
    scratch = {"temporary-directory": exits.enter_context(folder)}
    exits.enter_context(dask.config.set(_LOCAL_SETTINGS | scratch))
    # Starting the tracker would let the signals through again, so that comes first.
    resource_tracker.ensure_running()
    with shielded_from_signals():
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # With no dashboard the scheduler still opens an HTTP port.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            # Each deal keeps to its own memory limit, and keeps its bounds when it gets there.
            memory_limit=0,
            silence_logs=logging.CRITICAL + 1,
        )
        exits.enter_context(cluster)
    return cluster
