"""A batch that gets SIGTERM, a full disk and a dead scheduler in turn, beside a calm one."""

import argparse
import json
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import fewmoves


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.2)


def results_of(store: Path) -> list[list[str]]:
    """A deal may have several shortest plans, so the moves are left out."""
    fewmoves.report(store, table=store.with_suffix(".tsv"))
    return [line.split("\t")[:4] for line in store.with_suffix(".tsv").read_text().splitlines()]


def disturb(batch: list[str], store: Path) -> None:
    def start(*more: str, **options: object) -> subprocess.Popen[bytes]:
        """Returns once the batch has stored more, or has ended."""
        size = store.stat().st_size if store.exists() else 20_000
        process = subprocess.Popen([*batch, str(store), *more], stdout=subprocess.PIPE, **options)
        wait_until(lambda: process.poll() or (store.exists() and store.stat().st_size > size))
        return process

    def note(name: str, process: subprocess.Popen[bytes]) -> None:
        process.communicate()
        print(f"{name}: status {process.returncode}, {fewmoves.report(store).deals} deals stored")

    process = start()
    process.send_signal(signal.SIGTERM)
    note("SIGTERM", process)

    room = store.stat().st_size + 50_000
    note(
        "A full disk",
        start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room,) * 2)),
    )

    address_file = store.with_suffix(".json")
    shared = ["--host", "127.0.0.1", "--scheduler-file", str(address_file), "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    cluster = [
        subprocess.Popen([sys.executable, "-m", "dask", *words, *shared], stderr=subprocess.DEVNULL)
        for words in (["scheduler", "--port", "0"], ["worker", "--nthreads", "1", "--no-nanny"])
    ]
    try:
        wait_until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        process = start("--scheduler", json.loads(address_file.read_text())["address"])
    finally:
        for member in cluster:
            member.kill()
            member.wait()
    note("A dead scheduler", process)
    note("The rerun", start())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-2000")
    parser.add_argument("--game", default="seahaven")
    options = parser.parse_args()
    batch = [sys.executable, "-m", "fewmoves", "batch", options.deals, "--game", options.game]
    with tempfile.TemporaryDirectory() as folder:
        disturbed, calm = Path(folder, "disturbed"), Path(folder, "calm")
        disturb([*batch, "--store"], disturbed)
        fewmoves.run_batch(options.deals, calm, game=options.game)
        assert results_of(disturbed) == results_of(calm)
    print("The results are the same.")


if __name__ == "__main__":
    main()
