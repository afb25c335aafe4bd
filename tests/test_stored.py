"""Files that users stored with a release open in this one. Those in stored/ never change."""

import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from helpers import STORED, run_json

import fewmoves
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.store import Store
from fewmoves.cards.rules import make_rules


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.cert")))
def test_certificates_still_check(name):
    """A DRAT proof fails if its formula changes: that needs a new format, beside the old."""
    assert fewmoves.check_certificate(STORED / name).valid


@pytest.mark.parametrize(("command", "name"), [("report", "store-1.db"), ("import", "table-1.tsv")])
def test_stores_and_tables_of_format_1_still_open(command, name):
    record, _ = run_json(command, STORED / name)
    assert [record[key] for key in ("optimal", "solved", "unsolvable")] == [1, 1, 1]


def test_a_store_of_format_1_is_migrated_by_an_audit(tmp_path):
    path = Path(shutil.copy(STORED / "store-1.db", tmp_path))
    before = fewmoves.report(path, csv=tmp_path / "before")
    assert path.read_bytes() == (STORED / "store-1.db").read_bytes()
    record, _ = run_json("batch", "2,11982", "--store", path, "--audit", "--jobs", 1)
    assert (record["audited"], record["skipped"]) == (2, 0)
    assert fewmoves.run_batch([2, 11982], path, audit=True).skipped == 2
    after = fewmoves.report(path, csv=tmp_path / "after", table=tmp_path / "table")
    assert (after.counts, after.audited) == (before.counts, 2)
    old, new = ((tmp_path / name).read_text().splitlines() for name in ("before", "after"))
    assert [line.split(",")[:7] for line in old] == [line.split(",")[:7] for line in new]
    marks = [line.split("\t")[5] for line in (tmp_path / "table").read_text().splitlines()]
    assert marks == ["audited", "yes", "no", "yes"]


def test_a_store_of_format_2_and_a_table_with_audits_still_open(tmp_path):
    stored = fewmoves.report(STORED / "store-2.db", table=tmp_path / "table")
    assert (stored.deals, stored.total_moves, stored.audited) == (3, 167, 2)
    rows = [line.rpartition("\t")[0] for line in (tmp_path / "table").read_text().splitlines()]
    assert rows == (STORED / "table-2.tsv").read_text().splitlines()
    imported = fewmoves.import_table(STORED / "table-2.tsv")
    assert (imported.counts, imported.audited, imported.audit_claimed) == (stored.counts, 0, 2)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_store_of_any_format_takes_a_row_with_the_latest_columns(tmp_path, version):
    path = Path(shutil.copy(STORED / f"store-{version}.db", tmp_path))
    variant = fewmoves.report(path).variant
    new = Record(9, "unknown", 70, None, None, "sat", states=5, conflicts=7, lattice_bound=69)
    with Store(path) as store:
        before = list(store.records(variant))
        store.save(variant, [new])
        assert [row for row in store.records(variant) if row != new] == before
    fewmoves.report(path, csv=tmp_path / "rows", plots=tmp_path if version == 3 else None)
    assert "\n9,unknown,70,,,sat,,0.0,no,5,7,69," in (tmp_path / "rows").read_text()


def test_a_table_of_format_3_brings_its_rules():
    totals = fewmoves.import_table(STORED / "table-3.tsv")
    assert str(totals.variant) == "game freecell, cells 2, metric player, autoplay horne"
    assert (totals.counts["optimal"], totals.counts["unsolvable"]) == (2, 1)


@pytest.mark.parametrize(
    ("name", "game", "bound"),
    [
        ("closed-set", "forecell", 41),
        ("loss", "forecell", None),
        ("forecell", "forecell", 26),
        ("worm-hole", "worm-hole", 11),
    ],
)
def test_a_certificate_of_format_7_brings_its_rules(name, game, bound):
    check = fewmoves.check_certificate(STORED / f"{name}-7.cert")
    assert (check.valid, check.position.rules.game, check.lower_bound) == (True, game, bound)


@pytest.mark.parametrize(
    ("settings", "total"),
    [
        ({"game": "forecell"}, 148),
        ({"game": "spider", "suits": 1, "ranks": 3, "columns": 5}, 62),
        ({"game": "freecell", "ranks": 6, "metric": "player"}, 18),
    ],
)
def test_a_store_of_format_4_holds_several_sets_of_rules(tmp_path, settings, total):
    path = Path(shutil.copy(STORED / "store-4.db", tmp_path))
    assert fewmoves.report(path, **settings).total_moves == total
    assert fewmoves.run_batch("1-3", path, **settings).skipped == 3
    assert fewmoves.salvage(path, tmp_path / "new").is_complete
    assert fewmoves.report(tmp_path / "new", **settings).total_moves == total


@pytest.mark.parametrize("version", [1, 2, 3])
def test_new_rows_join_the_old_ones_under_their_key(tmp_path, version):
    path = Path(shutil.copy(STORED / f"store-{version}.db", tmp_path))
    with Store(path) as store:
        store.save(Variant(make_rules()), [Record(9, "unknown", 70, None, None)])
    with closing(sqlite3.connect(path)) as database:
        assert len(database.execute("SELECT DISTINCT game, rules FROM results").fetchall()) == 1


def test_pickled_boards_of_version_0_3_keep_their_games():
    boards = pickle.loads((STORED / "boards-0.3.pickle").read_bytes())
    assert boards == [
        fewmoves.deal(4, game="bakers", ranks=6, columns=4, cells=2),
        fewmoves.deal(1, game="strict-worm-hole", ranks=5),
        fewmoves.deal(1, game="spider", suits=2, ranks=3),
        fewmoves.deal(1, game="seahaven", ranks=4),
    ]


def test_a_store_with_a_later_game_serves_the_others(tmp_path):
    path = tmp_path / "store"
    fewmoves.run_batch([1, 2, 3], path, ranks=3, jobs=1)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE results SET game = 'later' WHERE deal = 1")
    assert fewmoves.run_batch([4], path, ranks=3, jobs=1).deals == 1
    with pytest.warns(UserWarning, match="need a newer fewmoves .*'later'"):
        assert fewmoves.report(path).deals == 3
