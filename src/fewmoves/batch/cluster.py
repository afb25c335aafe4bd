"""A Dask cluster as an executor: one of our own on this machine, or the user's."""

import logging
import multiprocessing
import os
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import dask.config
import distributed.utils
from distributed import Client, LocalCluster
from distributed.client import ClosedClientError

from fewmoves.cards.errors import InputError, quote
from fewmoves.files import OutputError
from fewmoves.stopping import shielded_from_signals

_CONNECT_S = 10
_REFRESH_S = 2.0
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


def _renew_dask_thread() -> None:
    """Replaces Dask's helper thread. A fork does not copy it, so Dask would wait for ever.

    Dask has no public way to do this, or to do without the thread: its scheduler hands it every
    submitted task, whatever `distributed.comm.offload` says. `test_a_batch_runs_in_a_forked_pool`
    fails if the private name changes.
    """
    distributed.utils._offload_executor = ThreadPoolExecutor(1, "Dask-Offload")


os.register_at_fork(after_in_child=_renew_dask_thread)


class Cluster(Executor):
    """Sends work only to the workers that have this fewmoves. They may come and go at any time."""

    def __init__(self, client: Client, scheduler: str | None) -> None:
        """`scheduler` is the address of the user's, or None for a cluster of our own."""
        self._client = client
        self._scheduler = scheduler
        # The workers that may take work. None means any: those of our own cluster are all alike.
        self._addresses: list[str] | None = None
        # The unfinished futures, each with the workers that may take it.
        self._restricted: dict[Future[Any], list[str]] = {}
        self._has_our_version: dict[str, bool] = {}
        self._refreshed_at = -_REFRESH_S
        self._has_said_it_waits = False
        self.threads = 0
        # The most threads that share one machine's memory.
        self.threads_per_host = 1
        if scheduler is not None:
            self._addresses = []
            self._our_version = _fingerprinter()()
            # The scheduler unpickles the tasks that it passes on.
            if (found := client.run_on_scheduler(_fingerprinter())) != self._our_version:
                raise InputError(f"the scheduler {_mismatch(found, self._our_version)}")

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with _noticing_lost_scheduler():
            executor = self._client.get_executor(pure=False, workers=self._addresses)
            future: Future[Any] = executor.submit(fn, *args, **kwargs)
        if self._addresses:
            self._restricted[future] = self._addresses
        return future

    def tell_workers(self, function: Callable[..., None], *arguments: object) -> None:
        """Calls the function on each worker that can be reached at once, beside its task."""
        if self._client.status == "running":
            with suppress(Exception):
                self._client.run(function, *arguments, callback_timeout=2, on_error="ignore")

    def refresh(self) -> None:
        """Looks which workers there are now, and cancels the work that none is left to take."""
        if self.threads and time.monotonic() - self._refreshed_at < _REFRESH_S:
            return
        self._refreshed_at = time.monotonic()
        with _noticing_lost_scheduler():
            threads: dict[str, int] = self._client.nthreads()
            if self._addresses is not None:
                self._addresses = self._with_our_version(list(threads))
                threads = {address: threads[address] for address in self._addresses}
        by_host: Counter[str] = Counter()
        for address, count in threads.items():
            by_host[address.rpartition(":")[0]] += count
        self.threads = by_host.total()
        self.threads_per_host = max(by_host.values(), default=1)
        for future, workers in list(self._restricted.items()):
            if future.done() or threads.keys().isdisjoint(workers):
                future.cancel()
                del self._restricted[future]
        if not self.threads:
            time.sleep(0.2)

    def _with_our_version(self, present: list[str]) -> list[str]:
        if new := [address for address in present if address not in self._has_our_version]:
            answers = self._client.run(_fingerprinter(), workers=new, on_error="return")
            for address, found in answers.items():
                self._has_our_version[address] = found == self._our_version
                if found != self._our_version:
                    fault = _mismatch(found, self._our_version)
                    warnings.warn(f"worker {address} {fault}, so it gets no work", stacklevel=1)
        usable = [address for address in present if self._has_our_version.get(address)]
        if not usable and not self._has_said_it_waits:
            wanted = f"a worker with this fewmoves to join {self._scheduler}"
            warnings.warn(f"waiting for {wanted}", stacklevel=1)
        self._has_said_it_waits = not usable
        return usable


@contextmanager
def _noticing_lost_scheduler() -> Iterator[None]:
    """Turns a failed call to the scheduler into an `OutputError`. Tasks' errors go elsewhere."""
    try:
        yield
    except (OSError, RuntimeError, AttributeError, ClosedClientError):
        raise OutputError("the scheduler has gone; the results so far are stored") from None


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Cluster]:
    """Joins the cluster of this scheduler, or else starts one with so many workers."""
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
        yield Cluster(exits.enter_context(client), scheduler)


def _start_local_cluster(workers: int, exits: ExitStack) -> LocalCluster:
    folder = tempfile.TemporaryDirectory(prefix="fewmoves-", ignore_cleanup_errors=True)
    scratch = {"temporary-directory": exits.enter_context(folder)}
    exits.enter_context(dask.config.set(_LOCAL_SETTINGS | scratch))
    # Python forbids a pool's processes to have children, which might outlive them. Dask's
    # workers end with their parent, so the ban is lifted.
    process = multiprocessing.current_process()
    if process.daemon:
        process.daemon = False
        exits.callback(setattr, process, "daemon", True)
    # Python's resource tracker must be shielded from SIGHUP too. Starting it unblocks the other
    # signals, so it gets a block of its own.
    with shielded_from_signals():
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


def _fingerprinter() -> Callable[[], str | None]:
    """Returns a function that identifies the fewmoves of the process that calls it.

    A nested function is pickled with its code, so it runs even where fewmoves is missing.
    """

    def fingerprint() -> str | None:
        import glob
        import hashlib
        import importlib.metadata
        import importlib.util
        from pathlib import Path

        spec = importlib.util.find_spec("fewmoves")
        if spec is None or spec.origin is None:
            return None
        # Checkouts share a version number, so the source counts too.
        folder, digest = Path(spec.origin).parent, hashlib.sha256()
        for name in sorted(glob.glob("**/*.py", root_dir=folder, recursive=True)):
            digest.update((folder / name).read_text("utf-8").encode())
        versions = [found.version for found in importlib.metadata.distributions(name="fewmoves")]
        return " ".join([*versions[:1], f"({digest.hexdigest()[:8]})"])

    return fingerprint


def _mismatch(fingerprint: object, ours: str | None) -> str:
    if fingerprint is None:
        return "has no fewmoves"
    if isinstance(fingerprint, str):
        return f"has fewmoves {fingerprint}, and not {ours}"
    return f"cannot name its fewmoves: {fingerprint!r}"
