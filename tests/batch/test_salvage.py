"""What `salvage` saves of a store with lost pages, and what it says of the rest."""

import json
import pickle
import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from itertools import product

import pytest
from helpers import STORED, each_seed, run, run_json

import fewmoves
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.store import Store
from fewmoves.cards.rules import make_rules

PAGE = 4096
VARIANTS = [Variant(make_rules(cells=cells)) for cells in (4, 5, 6)]


def rows_of(path, columns="*"):
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute(f"SELECT {columns} FROM results"))


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    """Three sets of rules, with decks as keys, rows that overflow a page, and freed pages."""
    path, chance = tmp_path_factory.mktemp("salvage") / "store", random.Random(0)
    deck = fewmoves.format_board(fewmoves.deal("pysol50000"), "golf").strip()
    with Store(path, may_create=True) as store:
        store._database.execute("PRAGMA secure_delete = OFF")
        for variant in VARIANTS:
            records = [Record(deck, "unknown", 52 + variant.rules.cells, None, None, "lattice")]
            for deal in chance.sample(range(1, 5000), 100):
                moves = fewmoves.published(deal).moves
                history = json.dumps([[0.5, 60, 99]] * chance.choice([1, 1, 99, 800]))
                record = Record(deal, "solved", 52 + variant.rules.cells, len(moves), None, "sat")
                records.append(
                    replace(record, moves=" ".join(moves), history=history.replace(" ", ""))
                )
            store.save(variant, records)
            store.save(variant, [replace(r, cpu_seconds=2.0, history="[]") for r in records[:30]])
    return path


def damaged_copy(intact, folder, pages):
    content = bytearray(intact.read_bytes())
    for page in pages:
        content[(page - 1) * PAGE : page * PAGE] = bytes(PAGE)
    (folder / "damaged").write_bytes(content)
    return folder / "damaged"


@each_seed(30)
def test_every_row_that_a_look_up_can_read_is_saved(intact, tmp_path, seed):
    chance, columns = random.Random(seed), "game, rules, deal, status, lower_bound, moves"
    pages = chance.sample(range(3, intact.stat().st_size // PAGE + 1), chance.choice([1, 5, 40]))
    damaged = damaged_copy(intact, tmp_path, pages + [2] * (seed % 5 == 0))
    saved = fewmoves.salvage(damaged, tmp_path / "new")
    before, after = rows_of(intact, columns), rows_of(tmp_path / "new", columns)
    query = f"SELECT {columns} FROM results WHERE game = ? AND rules = ? AND deal = ?"
    with closing(sqlite3.connect(damaged)) as database:
        for row in before - after:
            with suppress(sqlite3.DatabaseError):
                assert database.execute(query, row[:3]).fetchone() != row
    assert after <= before
    assert saved == len(after) > 0
    assert after == before or not saved.is_complete


@pytest.mark.parametrize("pages", [[1], [2], [1, 2]])
def test_the_rows_outlive_the_header_and_the_root(intact, tmp_path, pages):
    damaged = damaged_copy(intact, tmp_path, pages)
    record, _ = run_json("salvage", damaged, "--store", tmp_path / "new")
    assert record["saved"] > 290
    assert [part["rules"]["cells"] for part in record["by_rules"]] == [4, 5, 6]
    assert rows_of(tmp_path / "new") <= rows_of(intact)


def test_an_intact_store_is_copied_whole(intact, tmp_path):
    done = run("salvage", intact, "--store", tmp_path / "new")
    assert (done.returncode, "Nothing was left behind" in done.stdout) == (0, True)
    assert rows_of(tmp_path / "new") == rows_of(intact)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_store_of_any_format_is_salvaged(tmp_path, version):
    store = STORED / f"store-{version}.db"
    saved = pickle.loads(pickle.dumps(fewmoves.salvage(store, tmp_path / "new")))
    assert saved.is_complete
    assert fewmoves.report(tmp_path / "new").to_dict() == fewmoves.report(store).to_dict()


def test_what_is_left_behind_is_named(tmp_path):
    with Store(tmp_path / "store", may_create=True) as store:
        store.save(VARIANTS[0], [Record(n, "unknown", 60, None, None) for n in range(1, 501)])
        store._database.execute("UPDATE results SET moves = '1F' WHERE deal = 2")
    done = run(
        "salvage", damaged_copy(tmp_path / "store", tmp_path, [5]), "--store", tmp_path / "new"
    )
    lost = sorted(set(range(3, 501)) - {deal for (deal,) in rows_of(tmp_path / "new", "deal")})
    assert done.returncode == 1
    assert f"none for deals 2, {lost[0]}-{lost[-1]}" in done.stdout
    assert "Left behind: 1 unreadable page" in done.stdout
    assert "Left behind: 1 row with" in done.stdout


@each_seed(9)
def test_noise_in_a_store_is_no_crash(intact, tmp_path, seed):
    chance, content = random.Random(seed), bytearray(intact.read_bytes())
    for _ in range(500):
        page = chance.randrange(1, len(content) // PAGE)
        content[page * PAGE + chance.randrange(chance.choice([20, PAGE]))] = chance.randrange(256)
    (tmp_path / "damaged").write_bytes(content[: -chance.randrange(1, 3 * PAGE)])
    assert not fewmoves.salvage(tmp_path / "damaged", tmp_path / "new").is_complete


def test_a_file_without_rows_of_ours_is_refused(tmp_path):
    (tmp_path / "notes").write_text("notes\n" * 5000)
    with pytest.raises(fewmoves.InputError, match="not a fewmoves store"):
        fewmoves.salvage(tmp_path / "notes", tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("start", "replacement"),
    [
        pytest.param(0, bytes(PAGE), id="first page zeroed"),
        pytest.param(0, b"text\n" * PAGE, id="first pages overwritten"),
        pytest.param(16, b"\x01\x23", id="page size"),
        pytest.param(47, b"\x63", id="schema format"),
        pytest.param(60, bytes(4), id="our format"),
        pytest.param(68, bytes(4), id="application id"),
        pytest.param(b"CREATE TABLE", b"CREATE \xff", id="schema is not UTF-8"),
        pytest.param(b"rules TEXT NOT NULL", b"rules TEXT NOT \xe9", id="constraint is not UTF-8"),
    ],
)
def test_a_store_with_a_damaged_first_page_is_still_known_for_one(
    intact, tmp_path, start, replacement
):
    content, damaged = bytearray(intact.read_bytes()), tmp_path / "damaged"
    start = start if isinstance(start, int) else content.index(start)
    content[start : start + len(replacement)] = replacement
    damaged.write_bytes(content)
    done = run("report", STORED / "store-3.db", "--csv", damaged)
    assert (done.returncode, "holds a store" in done.stderr) == (2, True)
    for words in (["report"], ["import", STORED / "table-3.tsv", "--store"]):
        done = run(*words, damaged)
        assert (done.returncode, "fewmoves salvage" in done.stderr) == (2, True)
    assert fewmoves.salvage(damaged, tmp_path / "new") > 250
    assert damaged.read_bytes() == content


@pytest.mark.parametrize("kind", ["csv", "table", "golf"])
def test_an_export_is_not_taken_for_a_store(intact, tmp_path, kind):
    for _ in range(2):
        fewmoves.report(intact, cells=4, **{kind: tmp_path / "export"})


def test_a_page_that_another_has_overwritten_is_missed(tmp_path):
    with Store(tmp_path / "store", may_create=True) as store:
        store.save(VARIANTS[0], [Record(n, "unknown", 60, None, None) for n in range(1, 201)])
    content = (tmp_path / "store").read_bytes()
    pages = [content[start : start + PAGE] for start in range(0, len(content), PAGE)]
    empty_leaf = b"\x0a".ljust(PAGE, b"\0")
    for number, page in product(range(2, len(pages)), [*pages, empty_leaf]):
        if page != pages[number]:
            damaged = tmp_path / "damaged"
            damaged.write_bytes(b"".join([*pages[:number], page, *pages[number + 1 :]]))
            done = run("salvage", damaged, "--store", tmp_path / "new")
            assert (done.returncode, "Left behind" in done.stdout) == (1, True)
