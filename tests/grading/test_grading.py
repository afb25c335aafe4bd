"""Grading a whole solver."""

import csv
import json
from unittest.mock import patch

import pytest
from helpers import ROOT, STORED, racing_clock, run, run_json
from known import OPTIMA

import fewmoves

CASES = ROOT / "tests" / "cases"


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
        with pytest.raises(
            fewmoves.InputError, match=r"not the JSON output|not in the runs metric"
        ):
            fewmoves.grade(pattern, deals="2", **options)


def test_a_false_loss_fails_the_run_and_giving_up_does_not():
    record, status = run_json("verify", CASES / "false-loss.txt", "--gap")
    assert (status, record["valid"], record["false_losses"]) == (1, False, ["2"])
    text = run("verify", CASES / "false-loss.txt", "--gap").stdout
    assert [line[22:34].strip() for line in text.splitlines()[1:3]] == ["false loss", "no solution"]
    assert run("verify", "-", "--gap", stdin="11982: unsolvable\n3: unknown").returncode == 0
    claims = "2: unsolvable\n3: unknown"
    assert run("verify", "-", "--gap", "--state-limit", 1, stdin=claims).returncode == 4


def test_a_deal_counts_once():
    record, _ = run_json("verify", "2,3", CASES / "doubled-entries.txt", "--table")
    assert (record["deals"], record["solved_share"], record["solutions"]) == (2, 0.5, 10)
    book = fewmoves.grade(
        f"2: {padded(2, 4)}\n3: {padded(3, 2)}\n" + f"2: {padded(2, 0)}\n" * 3, table=True
    )
    assert book.marks()["mean_gap"] == 1


def test_rules_other_than_the_default_show_in_each_row():
    assert run("verify", CASES / "ten-cells.txt").stdout.count("freecell, 10 cells") == 2
    assert [row["cells"] for row in run_json("verify", CASES / "ten-cells.txt")[0]["rows"]] == [
        10,
        10,
    ]


@pytest.mark.parametrize(
    ("options", "status", "failed"),
    [
        (["--max-mean-gap", 2], 0, None),
        (["--max-mean-gap", 1.9], 1, "3, 7"),
        (["--min-solved", "75%"], 0, None),
        (["--min-solved", 0.76], 1, "11982"),
        (["--max-gap", 2], 1, "3"),
        (["--min-solved", 75], 2, None),
        (["--max-mean-gap", "nan"], 2, None),
        (["--max-worse", 0], 2, None),
    ],
)
def test_a_failed_gate_names_its_deals(folder, options, status, failed):
    done = run("verify", "2,3,7,11982", folder / "{}.sol", "--table", *options)
    assert (done.returncode, "Passed" in done.stdout) == (status, status == 0)
    assert not failed or f"Deals: {failed}." in done.stdout


def test_no_gate_is_passed_beside_an_illegal_solution(folder):
    (folder / "7.sol").write_text("1F")
    done = run("verify", "2,3,7", folder / "{}.sol", "--min-solved", 0.5)
    assert (done.returncode, "Passed" in done.stdout, "Deals: 7." in done.stdout) == (
        1,
        False,
        True,
    )


def test_the_share_solved_allows_for_missing_deals(folder):
    assert run("verify", "1-3,7", folder / "{}.sol", "--min-solved", 0.75).returncode == 0
    assert run("verify", "1-4,7", folder / "{}.sol", "--min-solved", 0.75).returncode == 1


def test_the_number_of_deals_that_got_worse(folder):
    pattern, earlier = folder / "{}.sol", folder / "earlier.json"
    earlier.write_text(run("verify", "2,3", pattern, "--json").stdout)
    (folder / "2.sol").write_text(padded(2, 2))

    def status(deals, most):
        return run("verify", deals, pattern, "--against", earlier, "--max-worse", most).returncode

    assert [status("2,3", 0), status("2,3", 1), status("7", 5)] == [1, 0, 1]


@pytest.mark.parametrize(
    "options", [["--cells", 5], ["--game", "bakers"], ["--never-in-cell", "KS"], ["--columns", 9]]
)
def test_a_run_under_other_rules_is_no_baseline(folder, options):
    earlier = folder / "earlier.json"
    earlier.write_text(run("verify", "2,3", folder / "{}.sol", "--json", *options).stdout)
    done = run("verify", "2,3", folder / "{}.sol", "--against", earlier)
    assert (done.returncode, "earlier.json: that run" in done.stderr) == (2, True)


def test_an_earlier_run_that_states_no_rules_is_read_and_its_game_noticed():
    earlier = STORED / "verify-black-hole.json"
    done = run("verify", CASES / "freecell-run.txt", "--against", earlier)
    assert (done.returncode, "another game" in done.stderr) == (2, True)
    assert len(fewmoves.grade("2:\n3:", game="black-hole", against=earlier).comparison.worse) == 2


@pytest.mark.parametrize(("extra", "max_gap", "passed"), [(40, 10, False), (0, 15, True)])
def test_the_greatest_gap_is_decided_without_the_optimum(extra, max_gap, passed):
    book = fewmoves.grade(padded(70, extra), board=70, max_gap=max_gap)
    assert (book.passed, book.grades[0].result.stop_reason) == (passed, "decided")
    assert book.grades[0].result.states < 100_000


def test_ctrl_c_keeps_the_grades_so_far_and_passes_nothing():
    def press_ctrl_c(grade):
        if grade.board.name.endswith(" 3"):
            raise KeyboardInterrupt

    text = "".join(f"{n}: {' '.join(fewmoves.published(n).moves)}\n" for n in range(1, 501))
    with pytest.raises(fewmoves.Interrupted) as caught:
        fewmoves.grade(text, table=True, max_gap=0, on_grade=press_ctrl_c)
    book = caught.value.result
    assert (3 <= len(book.grades) < 500, book.passed, book.valid) == (True, None, False)


@pytest.mark.parametrize("command", ["verify", "analyze"])
def test_a_long_replay_keeps_to_the_time_limit(command):
    with racing_clock():
        record, status = run_json(command, 2, "-", "--time-limit", 5, stdin=padded(2, 20_000))
    assert (record["outcome"], record["valid"], status) == ("unchecked", False, 4)


def test_a_time_limit_cuts_the_analysis_of_a_long_game_short():
    with racing_clock(), patch("fewmoves.analysis.positions._MOVES_PER_POLL", 10):
        analysis = fewmoves.analyze(2, padded(2, 40_000), time_limit_s=400)
    assert (analysis.verdict.valid, analysis.stop_reason) == (True, "time_limit")
    assert len(analysis.steps) < 40_000
    assert analysis.summary()[0].startswith("Won in 40,075 moves")


def test_the_waste_of_many_games_is_summed_by_kind(folder):
    (folder / "4.sol").write_text("?")
    record, status = run_json("analyze", "3,7", folder / "{}.sol", "--jobs", 2)
    assert (status, record["total_waste"], [row["gap"] for row in record["rows"]]) == (0, 6, [4, 2])
    worst = {"moves": 6, "mistakes": 6, "waste": 6, "losing_moves": 0}
    assert next(iter(record["by_kind"].items())) == ("cell to cell", worst)
    done = run("analyze", "4,7", folder / "{}.sol")
    assert (done.returncode, "2 games wasted 2 moves." in done.stdout) == (1, True)


def test_a_deal_is_the_same_by_its_number_and_by_its_cards(tmp_path):
    decks = {number: fewmoves.format_board(number, "golf").strip() for number in (2, 3)}
    moves = {number: " ".join(fewmoves.published(number).moves) for number in decks}
    (tmp_path / "decks").write_text("\n".join(decks.values()))
    by_number = "\n".join(f"{number}: {moves[number]}" for number in decks)
    by_cards = "deck,moves\n" + "\n".join(f"{decks[number]},{moves[number]}" for number in decks)
    for solutions, deals in [(by_number, tmp_path / "decks"), (by_cards, "2-3")]:
        book = fewmoves.grade(solutions, deals=deals)
        assert (book.counts["won"], book.missing) == (2, 0)


def test_the_table_and_the_search_take_turns_in_one_file():
    """Entries are graded at once until one needs a search, and on threads from then on."""
    plans = {number: fewmoves.published(number).moves for number in (2, 7, 33)}
    entries = [(2, plans[2]), (7, plans[7][:-3]), (33, plans[33]), (2, plans[2][1:])]
    text = "".join(f"{number}: {' '.join(moves)}\n" for number, moves in entries)
    grades = fewmoves.grade(text, gap=True, table=True).grades
    assert [grade.verdict.outcome for grade in grades] == ["won", "unfinished", "won", "illegal"]
    assert [grade.result.proved_by for grade in grades] == ["table"] * 4
    assert grades[1].position_result.upper_bound == 3


@pytest.mark.parametrize("notation", ["golf", "standard"])
def test_a_line_of_moves_is_judged_as_the_same_moves_on_several_lines(notation):
    for number in range(1, 40):
        moves = fewmoves.published(number).moves
        words = fewmoves.format_solution(number, moves, notation).split()
        for kept in (words, words[:-1], [str(len(words)), *words]):
            one_line, two_lines = " ".join(kept), f"{' '.join(kept[:9])}\n{' '.join(kept[9:])}"
            verdict = fewmoves.verify_solution(number, one_line)
            assert verdict == fewmoves.verify_solution(number, two_lines)
            assert verdict.valid or len(kept) < len(words)
