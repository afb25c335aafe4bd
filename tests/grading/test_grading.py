"""Grading a whole solver."""

import csv
import json

import pytest
from helpers import run, run_json
from known import OPTIMA

import fewmoves


def padded(number, extra):
    """A solution that is `extra` over the optimum."""
    moves = list(fewmoves.published(number).moves)
    filled = next(index for index, move in enumerate(moves, 1) if move[1] == "A")
    return " ".join([*moves[:filled], *["AD", "DA"] * (extra // 2), *moves[filled:]])


@pytest.fixture
def folder(tmp_path):
    for number, text in {2: padded(2, 0), 3: padded(3, 4), 7: padded(7, 2), 11982: ""}.items():
        (tmp_path / f"{number}.sol").write_text(text)
    return tmp_path


@pytest.mark.parametrize("options", [["--gap", "--jobs", 2], ["--gap", "--table"]])
def test_a_file_for_each_deal(folder, options):
    record, status = run_json("verify", "2,3,7,11982", folder / "{}.sol", *options)
    assert (status, record["won"], record["missing"], record["solved_share"]) == (0, 3, 0, 0.75)
    assert (record["total_gap"], record["mean_gap"], record["worst_gap"]) == (6, 2, 4)
    assert record["worst_deals"] == [{"deal": "3", "gap": 4}, {"deal": "7", "gap": 2}]
    assert record["from_table"] == 4 * ("--table" in options)


def test_missing_and_unreadable_files_get_their_rows(folder):
    (folder / "4.sol").write_bytes(b"\0\1\2\3\4\5")
    record, status = run_json("verify", "1-4", folder / "{}.sol", "--csv", folder / "rows")
    assert (status, record["missing"], record["unreadable"]) == (1, 1, 1)
    rows = list(csv.DictReader((folder / "rows").read_text().splitlines()))
    assert [(row["deal"], row["outcome"], row["length"]) for row in rows] == [
        *(("2", "won", "75"), ("3", "won", "77")),
        *(("4", "unreadable", ""), ("1", "missing", "")),
    ]
    assert rows[2]["reason"].startswith("'/")


def test_names_may_have_leading_zeros(folder):
    (folder / "2.sol").rename(folder / "deal-002.txt")
    assert fewmoves.grade(folder / "deal-{:03}.txt", deals="2").valid


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        (lambda: f"3: {padded(3, 4)}\n11982:", {"max_gap": 4}, True),
        (lambda: f"3: {padded(3, 4)}\n11982:", {"max_gap": 3}, False),
        (lambda: "1:\n2:\n3:", {"max_gap": 200, "table": True}, False),
        (lambda: f"2: {padded(2, 0)}\n3: 1A", {"max_gap": 200}, False),
        (lambda: f"1: {padded(1, 2)}", {"max_gap": 2, "state_limit": 1}, None),
        (lambda: f"1: {padded(1, 2)}", {"max_gap": 15, "state_limit": 1}, True),
        (lambda: "1:\n2:", {"max_gap": 2, "state_limit": 1}, None),
    ],
)
def test_the_gate(text, options, answer):
    assert fewmoves.grade(text(), **options).is_within_max_gap is answer


@pytest.mark.parametrize(
    ("options", "status"), [([2], 0), ([1], 1), ([2, "--state-limit", 1], 4), ([-1], 2)]
)
def test_the_gate_sets_the_exit_status(options, status):
    assert run("verify", 7, "-", "--max-gap", *options, stdin=padded(7, 2)).returncode == status


def test_the_table_serves_only_its_own_problems():
    def prover(board, **options):
        book = fewmoves.grade("1A", board=board, table=True, state_limit=1, **options)
        return book.grades[0].result.proved_by

    assert prover(2) == prover(fewmoves.parse_board(fewmoves.format_board(2))) == "table"
    others = [fewmoves.deal(2, cells=3), fewmoves.deal(2, game="bakers"), 32769]
    others += [fewmoves.deal("pysol32001"), fewmoves.deal(2).play("1F")]
    assert "table" not in [*map(prover, others), prover(2, metric="runs")]
    assert prover(2, constraints=fewmoves.Constraints(["KS"])) != "table"


def test_a_comparison_with_an_earlier_run(folder):
    pattern, earlier = folder / "{}.sol", folder / "earlier.json"
    earlier.write_text(json.dumps(fewmoves.grade(pattern, deals="1-3,7,11982").to_dict()))
    (folder / "1.sol").write_text(padded(1, 0))
    (folder / "2.sol").write_text(padded(2, 2))
    (folder / "3.sol").write_text(padded(3, 0))
    comparison = fewmoves.grade(pattern, deals="1-3,7", against=earlier).comparison
    assert comparison.better == (("1", None, OPTIMA[1]), ("3", OPTIMA[3] + 4, OPTIMA[3]))
    assert comparison.worse == (("2", OPTIMA[2], OPTIMA[2] + 2),)
    assert (comparison.same, comparison.unmatched, comparison.moves_saved) == (1, 1, 2)
    for options in ({"against": folder / "2.sol"}, {"against": earlier, "metric": "runs"}):
        with pytest.raises(fewmoves.InputError, match=r"not the output|not in the runs metric"):
            fewmoves.grade(pattern, deals="2", **options)
