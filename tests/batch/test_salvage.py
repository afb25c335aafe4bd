"""What `salvage` saves of a store with lost pages, and what it says of the rest."""

import json
import pickle
import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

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
