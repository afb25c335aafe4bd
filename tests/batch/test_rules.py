"""Rows keep their rules: in exports, in imports, and when a report chooses among them."""

import re

import pytest
from helpers import STORED, run, run_json

import fewmoves
from fewmoves.batch.choosing import choose_variant
from fewmoves.batch.records import Record, Variant
from fewmoves.batch.store import Store
from fewmoves.cards.rules import make_rules

TABLE = STORED / "table-3.tsv"


def variant_of(metric="cards", autoplay=None, **rules):
    usual = "horne" if metric == "player" else "none"
    return Variant(make_rules(**rules), metric, autoplay or usual)


def solved_store(path, deals, **settings):
    variant = variant_of(**settings)
    with Store(path, may_create=True) as store:
        for deal in deals:
            board = variant.problem(deal).board
            result = fewmoves.solve(board, metric=variant.metric, autoplay=variant.autoplay)
            bounds = result.lower_bound, result.upper_bound
            moves = None if result.upper_bound is None else " ".join(result.moves)
            store.save(variant, [Record(deal, result.status, *bounds, moves, "search")])
    return path


@pytest.mark.parametrize("kind", ["table", "csv"])
@pytest.mark.parametrize(
    "settings",
    [
        {"cells": 2},
        {"game": "bakers", "metric": "runs"},
        {"metric": "player", "autoplay": "greedy", "ranks": 6, "columns": 5},
        {"metric": "player", "autoplay": "none", "ranks": 6},
        {"game": "black-hole"},
        {"game": "spider", "suits": 1, "ranks": 2, "columns": 3},
    ],
)
def test_an_export_brings_its_rules(tmp_path, kind, settings):
    store, export = solved_store(tmp_path / "store", [1, 2], **settings), tmp_path / "export"
    before = fewmoves.report(store, **{kind: export})
    assert run("import", export, "--store", tmp_path / "new").returncode == 0
    after = fewmoves.report(tmp_path / "new")
    assert (after.variant, after.counts) == (before.variant, before.counts)
    assert fewmoves.import_table(export, **settings).variant == before.variant
    options = [f"--{name}={value}" for name, value in settings.items() if name != "autoplay"]
    assert run_json("verify", export, *options)[0]["won"] == before.wins


@pytest.mark.parametrize(
    "option", ["--cells=4", "--game=bakers", "--metric=runs", "--autoplay=none"]
)
def test_other_rules_than_the_tables_are_refused(tmp_path, option):
    done = run("import", TABLE, "--store", tmp_path / "store", option)
    assert (done.returncode, f"not {option[2:].replace('=', ' ')}" in done.stderr) == (2, True)
    assert not (tmp_path / "store").exists()


def test_verify_reads_a_tables_rules():
    book = fewmoves.grade(TABLE, metric="player", gap=True)
    assert (book.counts["won"], book.valid) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('cells"":2', 'cells"":3', "line 3: .* not cells 3"),
        ('format"":3', 'format"":4', "has format 4"),
        ('"ranks"', '"jokers"', "no rule 'jokers'"),
        ("microsoft", "pysol", "numbering must be microsoft in freecell, not 'pysol'"),
        ("player", "time", "unknown metric"),
        ("{", "[", "not a JSON object"),
    ],
)
def test_rules_that_are_mixed_or_unknown_are_refused(tmp_path, old, new, reason):
    (tmp_path / "table").write_text(TABLE.read_text().replace(old, new, 1))
    with pytest.raises(fewmoves.InputError, match=reason):
        fewmoves.import_table(tmp_path / "table")


def test_a_rule_that_is_left_out_has_its_default(tmp_path):
    (tmp_path / "table").write_text(TABLE.read_text().replace('""ranks"":13,', ""))
    assert fewmoves.import_table(tmp_path / "table").variant.rules.ranks == 13


@pytest.mark.parametrize(
    ("deals", "made_under", "taken_as"),
    [
        ([1, 2, 3], {"cells": 2}, {}),
        ([1, 6], {"cells": 2}, {"cells": 4}),
        ([2, 3, 6], {"cells": 3}, {}),
        ([2, 3, 4, 6, 7, 8, 10], {"autoplay": "greedy"}, {}),
        ([2, 3, 6], {}, {"metric": "runs"}),
        (range(1, 9), {"game": "black-hole"}, {"game": "worm-hole"}),
    ],
)
def test_an_old_table_of_stricter_rules_is_refused(tmp_path, deals, made_under, taken_as):
    table = tmp_path / "table"
    fewmoves.report(solved_store(tmp_path / "store", deals, **made_under), table=table)
    lines = table.read_text().splitlines()
    table.write_text("".join("\t".join(line.split("\t")[:6]) + "\n" for line in lines))
    with pytest.raises(fewmoves.InputError, match="was not made under"):
        fewmoves.import_table(table, tmp_path / "new", **taken_as)
    assert not (tmp_path / "new").exists()
    assert fewmoves.import_table(table, **made_under).deals == len(deals)


PLAYER, HORNE = {"metric": "player"}, {"autoplay": "horne"}


@pytest.mark.parametrize(
    ("held", "named", "chosen"),
    [
        ([HORNE, PLAYER], HORNE, None),
        ([{}, PLAYER], HORNE, None),
        ([{"ranks": 5}, {"game": "bakers"}], {}, None),
        ([HORNE, {"cells": 2}], {}, None),
        ([{}, {"cells": 2, "metric": "runs"}], {"metric": "runs"}, None),
        ([{}, {"game": "bakers", "cells": 2}], {"cells": 2}, None),
        ([{}], {"cells": 2}, None),
        ([HORNE, PLAYER], HORNE | {"metric": "cards"}, HORNE),
        ([{}, HORNE, PLAYER], PLAYER, PLAYER),
        ([{}, HORNE, {"ranks": 5}], {}, {}),
        ([{}, {"game": "bakers", "cells": 2}], {"game": "bakers"}, {"game": "bakers", "cells": 2}),
        ([PLAYER], {}, PLAYER),
    ],
)
def test_a_report_does_not_guess_the_rules(tmp_path, held, named, chosen):
    with Store(tmp_path / "store", may_create=True) as store:
        for settings in held:
            store.save(variant_of(**settings), [Record(1, "unknown", 1, None, None)])
    if chosen is None:
        with pytest.raises(fewmoves.InputError, match="choose among"):
            fewmoves.report(tmp_path / "store", **named)
    else:
        assert fewmoves.report(tmp_path / "store", **named).variant == variant_of(**chosen)


@pytest.mark.parametrize(
    ("game", "change", "default"),
    [
        ("klondike", {"take_back": False}, "take_back True"),
        ("freecell", {"fill": "kings"}, "fill any"),
        ("freecell", {"autoplay": "horne"}, "autoplay none"),
    ],
)
def test_the_choices_name_each_rule_in_which_they_differ(game, change, default):
    stored = [variant_of(game=game), variant_of(game=game, **change), variant_of(game="bakers")]
    with pytest.raises(fewmoves.InputError) as refusal:
        choose_variant(stored, {"metric": "runs"})
    choices = refusal.value.reason.partition(": ")[2].split("; ")
    assert choices == [f"{stored[0]}, {default}", str(stored[1]), str(stored[2])]


def test_golf_lines_say_what_to_send_home_first(tmp_path):
    store, golf = tmp_path / "store", tmp_path / "golf"
    fewmoves.report(solved_store(store, range(1, 60), ranks=5, metric="player"), golf=golf)
    lines = golf.read_text().splitlines()
    assert any("# First send" in line for line in lines)
    for deal, line in enumerate(lines, 1):
        result = fewmoves.solve(fewmoves.deal(deal, ranks=5), metric="player")
        moves, _, note = line.partition(": ")[2].partition("# ")
        assert (tuple(moves.split()), bool(note)) == (result.moves, bool(result.home_first))
        assert all(card in note for card in result.home_first)
    assert run("verify", "1-59", golf, "--ranks", 5, "--metric", "player").returncode == 0


def test_a_deal_that_autoplay_wins_survives_a_table(tmp_path):
    store = solved_store(tmp_path / "store", [1], ranks=3, metric="player")
    assert fewmoves.report(store, table=tmp_path / "table").total_moves == 0
    assert fewmoves.import_table(tmp_path / "table").counts["optimal"] == 1


def test_a_store_holds_the_dashed_moves_of_a_wide_game(tmp_path):
    rules = {"game": "bakers-dozen", "ranks": 8}
    fewmoves.run_batch([1, 2, 3], tmp_path / "store", jobs=1, **rules)
    totals = fewmoves.report(tmp_path / "store", table=tmp_path / "table")
    assert re.search(r" \d+-\d+ ", (tmp_path / "table").read_text())
    assert fewmoves.import_table(tmp_path / "table").total_moves == totals.total_moves


@pytest.mark.slow
def test_a_store_keeps_each_set_of_side_constraints_apart(tmp_path):
    store, table, small = tmp_path / "store", tmp_path / "table", {"ranks": 5, "columns": 5}
    pairs = [("3D", "AC"), ("2S", "AH")]
    ordered = fewmoves.Constraints(never_in_cell=["5S"], home_before=pairs)
    capped = fewmoves.Constraints(max_cell_moves=0)
    for constraints in (None, ordered, capped):
        assert not fewmoves.run_batch(
            "1-4", store, jobs=1, constraints=constraints, **small
        ).skipped
    totals = []
    for constraints in (None, ordered, capped):
        boards = fewmoves.deal_many("1-4", **small)
        results = fewmoves.solve_many(boards, constraints=constraints, jobs=1)
        totals.append(sum(result.upper_bound or 0 for result in results))
        assert fewmoves.report(store, constraints=constraints).total_moves == totals[-1]
    assert len(set(totals)) == 3
    # The order of the pairs makes no difference, and the flags in a report choose its rows.
    flags = ["--never-in-cell", "5s", "--home-before", "3D,AC", "--home-before", "2S,AH"]
    heading = run("report", store, *flags, "--table", table).stdout.splitlines()[0]
    assert heading.endswith("--never-in-cell 5S --home-before 2S,AH/3D,AC")
    assert run_json("report", store, *heading.split())[0]["total_moves"] == totals[1]
    imported = fewmoves.import_table(table, tmp_path / "new")
    assert (imported.variant.constraints.to_dict()["never_in_cell"]) == ["5S"]
    with pytest.raises(fewmoves.InputError, match="and not the expected side constraints"):
        fewmoves.import_table(table, constraints=capped)
    with pytest.raises(fewmoves.InputError, match="different problems"):
        fewmoves.compare_stores([store, tmp_path / "new"])


def test_a_batch_names_the_deal_that_breaks_an_order_from_the_start(tmp_path):
    constraints = fewmoves.Constraints(home_before=[("KH", "3S")])
    home = [n for n in range(1, 20) if fewmoves.deal(n, game="citadel").foundations[3] > 2]
    first = min(set(range(1, 20)) - set(home))
    later = next(n for n in home if n > first)
    with pytest.raises(fewmoves.InputError, match=f"deal {later}: .*3S is home already"):
        fewmoves.run_batch([first, later], tmp_path / "s", game="citadel", constraints=constraints)
