"""A store that is shared, damaged, or oddly named."""

import lzma
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import STORED, run, run_json

import fewmoves

# Each thread adds its own deals to the store, and another reads the store all the while.
READ_AND_WRITE = """
import sys, threading, fewmoves
from concurrent.futures import ThreadPoolExecutor
store, *tables = sys.argv[1:]
done = threading.Event()

def read():
    while not done.is_set():
        fewmoves.report(store)

fewmoves.import_table(tables[0], store)
with ThreadPoolExecutor(2) as readers, ThreadPoolExecutor(3) as writers:
    reading = [readers.submit(read) for _ in range(2)]
    try:
        list(writers.map(lambda table: fewmoves.import_table(table, store), tables))
    finally:
        done.set()
    for future in reading:
        future.result()
"""


def table_of(path, deals):
    rows = "".join(f"{deal},unknown,60,,\n" for deal in deals)
    path.write_text("deal,status,lower_bound,length,moves\n" + rows)
    return path


@pytest.mark.parametrize(
    "attempt", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 20))]
)
def test_threads_of_two_processes_share_a_store(tmp_path, attempt):
    store = tmp_path / "store"
    tables = [table_of(tmp_path / str(n), range(n + 1, 1201, 40)) for n in range(40)]
    processes = [
        subprocess.Popen([sys.executable, "-P", "-c", READ_AND_WRITE, store, *tables[half::2]])
        for half in range(2)
    ]
    assert [process.wait() for process in processes] == [0, 0]
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert fewmoves.report(store).deals == 1200


def test_a_damaged_store_is_refused_and_can_be_salvaged(tmp_path):
    """Two writers without locks made this one. Some of its pages are reached twice."""
    damaged, new = tmp_path / "damaged", tmp_path / "new"
    content = lzma.decompress(Path(__file__).with_name("damaged.sqlite.xz").read_bytes())
    damaged.write_bytes(content)
    table = STORED / "table-1.tsv"
    for words in (["report"], ["batch", 1, "--store"], ["import", table, "--store"]):
        done = run(*words, damaged)
        assert (done.returncode, "fewmoves salvage" in done.stderr) == (2, True)
        assert "unchanged" not in done.stderr
    saved = run_json("salvage", damaged, "--store", new)[0]["saved"]
    assert fewmoves.report(new).deals == saved >= 3947
    assert damaged.read_bytes() == content


@pytest.mark.parametrize("damage", ["two pages of zeros", "cut short"])
def test_salvage_reads_past_lost_pages(tmp_path, damage):
    store = tmp_path / "store"
    fewmoves.import_table(table_of(tmp_path / "table", range(1, 2001)), store)
    content = bytearray(store.read_bytes())
    if damage == "cut short":
        del content[-3 * 4096 :]
    else:
        for page in (10, 30):
            content[page * 4096 : (page + 1) * 4096] = bytes(4096)
    store.write_bytes(content)
    with pytest.raises(fewmoves.InputError, match="the store is damaged"):
        fewmoves.report(store)
    assert 1800 < fewmoves.salvage(store, tmp_path / "new") < 2000


@pytest.mark.parametrize("name", [":memory:", "file:x?mode=memory", "a#b%41"])
def test_no_name_of_a_store_is_special(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert run("import", STORED / "table-1.tsv", "--store", name).returncode == 0
    assert fewmoves.report(tmp_path / name).deals == 3


@pytest.mark.parametrize("content", [b"\n", b"notes"])
def test_a_tiny_file_is_not_taken_for_an_empty_store(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(fewmoves.InputError, match="left untouched"):
        fewmoves.import_table(STORED / "table-1.tsv", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == content


def test_a_store_is_never_opened_as_an_input(tmp_path):
    store = tmp_path / "store"
    fewmoves.import_table(STORED / "table-1.tsv", store)
    for command in ("import", "batch", "salvage"):
        assert "name the same file" in run(command, store, "--store", store).stderr


def test_a_small_table_needs_little_memory():
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))

    assert run("import", STORED / "table-1.tsv", preexec_fn=limit_memory).returncode == 0


@pytest.mark.parametrize("suffix", [".xz", ".gz", ".bz2"])
def test_compressed_exports_read_back(tmp_path, suffix):
    table = tmp_path / f"table.tsv{suffix}"
    fewmoves.report(STORED / "store-2.db", table=table)
    assert not table.read_bytes().startswith(b"deal")
    assert fewmoves.import_table(table).total_moves == 167
