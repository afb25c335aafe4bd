"""Every word of a solution is accounted for, and what an entry says about itself must agree."""

import json
import lzma
from functools import cache
from pathlib import Path

import pytest
from helpers import ENDGAME, run

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.grading.pairing import pair_with_deals, the_solution_for
from fewmoves.grading.verdict import JudgingStoppedError, judge
from fewmoves.verify.referee import Referee

CASES = Path(__file__).parents[1] / "cases"


@cache
def plan(deal):
    return fewmoves.published(deal).moves


def golf(deal):
    return " ".join(plan(deal))


def standard(deal):
    return golf(deal).lower().replace("f", "h")


def rows(book):
    return [(grade.board.name.split()[-1:], grade.verdict.outcome) for grade in book.grades]


def won(*deals):
    return [([str(deal)], "won") for deal in deals]


def refusal(call, *arguments, **options):
    with pytest.raises(fewmoves.InputError) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.parametrize(
    ("deal", "name", "outcome", "moves"),
    [
        (61000, "count-first.sol", "won", 77),
        (61200, "spaced-pairs.sol", "won", 89),
        (24, "intractable-hint.sol", "unfinished", 74),
    ],
)
def test_single_solutions(deal, name, outcome, moves):
    [grade] = fewmoves.grade(CASES / name, board=deal).grades
    assert (grade.verdict.outcome, grade.verdict.moves_written) == (outcome, moves)


@pytest.mark.parametrize(
    ("name", "listed", "deals", "moves"),
    [
        ("id-column.csv", None, (61300, 61301, 61302), 248),
        ("extra-columns.csv", None, (61310, 61311, 61312), 253),
        ("own-report.csv", None, (61320, 61321), 157),
        ("own-each.jsonl", "61330-61331", (61330, 61331), 164),
        ("own-each.jsonl", None, (61330, 61331), 164),
    ],
)
def test_files_that_name_their_fields(name, listed, deals, moves):
    book = fewmoves.grade(CASES / name, deals=listed)
    assert (rows(book), book.moves_written) == (won(*deals), moves)


def test_an_unknown_notation_is_refused_at_its_first_line():
    done = run("verify", 61100, CASES / "word-lines-dropped.sol")
    assert done.returncode == 2
    assert "line 2: 'place S11 on top of H12' is not in a notation" in done.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("other-board.txt", "line 2: the solution starts from another position"),
        (
            "five-cells.txt",
            "line 1: the solution is for 5 cells, but the game has 4; give --cells 5",
        ),
    ],
)
def test_entries_that_contradict_the_command(name, message):
    done = run("verify", "2,3", CASES / name, "--table", "--max-gap", 0)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_header_and_its_board_must_agree_without_any_listed_deal():
    assert "another position" in refusal(fewmoves.grade, CASES / "other-board.txt").reason


def test_an_entry_is_read_under_the_cells_that_it_states():
    book = fewmoves.grade(CASES / "ten-cells.txt")
    assert rows(book) == won(2, 3)
    assert [grade.board.rules.cells for grade in book.grades] == [10, 10]
    assert fewmoves.grade(CASES / "five-cells.txt", deals="2,3", cells=5).valid


@pytest.mark.parametrize(
    "template",
    [
        "{count}\n{moves}",
        "{count} {moves}",
        "{moves}\n{count}",
        "{count}\n{lines}",
        "{lines}\n{count}\n",
        "Moves: {count}\n{moves}",
        "{count} moves\n{moves}",
        "Solution Length: {count}\nSolution: {moves}",
        "Solution found! ({count} steps)\n{lines}\nTime: 3s",
        "{moves}\nSolved in {count} moves.\nGoodbye",
        "Solution of deal {deal}, in {count} moves\n{moves}",
        "{deal}: {count} {moves}",
        "{deal}\n{count}\n{lines}",
        "Deal {deal} ({count} moves): {moves}",
        "{deal},{count},{moves}",
        '{{"deal": {deal}, "length": {count}, "moves": "{moves}"}}',
        "deal,moves,solution\n{deal},{count},{moves}",
    ],
)
@pytest.mark.parametrize("deal", [1, 2, 5])
def test_a_stated_length_is_checked_and_never_played(template, deal):
    def text(count):
        moves = standard(deal)
        return template.format(count=count, deal=deal, moves=moves, lines=moves.replace(" ", "\n"))

    verdict = fewmoves.verify_solution(deal, text(len(plan(deal))))
    assert (verdict.moves, verdict.moves_written) == (plan(deal), len(plan(deal)))
    assert refusal(fewmoves.verify_solution, deal, text(190)).line


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_wrong_count_that_spells_a_move_is_refused(separator):
    error = refusal(fewmoves.verify_solution, 1, "86\n" + standard(1).replace(" ", separator))
    assert str(error) == "line 1: the length is given as 86, but there are 87 moves"


def test_a_first_move_that_looks_like_a_count_is_played():
    deal = next(d for d in range(1, 5000) if plan(d)[0] == str(len(plan(d)) - 1))
    for separator in " \n":
        assert fewmoves.verify_solution(deal, separator.join(plan(deal))).moves == plan(deal)


def test_a_length_may_count_the_moves_that_are_implied():
    board = fewmoves.parse_board(ENDGAME)
    assert fewmoves.verify_solution(board, "Length: 3\n1a").valid
    assert refusal(fewmoves.verify_solution, board, "Length: 2\n1a").line == 1


@pytest.mark.parametrize(
    "line",
    [
        "park S13",
        "ace of spades goes up",
        "from column 3",
        "3 to 5",
        "t3 c1",
        "so/1a/2b",
        "x" * 200,
        "7 8 9 0",
    ],
)
@pytest.mark.parametrize("index", [0, 1, 2])
def test_no_line_that_looks_like_data_is_skipped(line, index):
    lines = [" ".join(plan(2)[:40]), " ".join(plan(2)[40:])]
    lines.insert(index, line)
    assert refusal(fewmoves.verify_solution, 2, "\n".join(lines)).line == index + 1


def test_prose_is_a_title_only_above_the_moves():
    first, rest = " ".join(plan(2)[:40]), " ".join(plan(2)[40:])
    assert fewmoves.verify_solution(2, f"My 2nd try\n{first}\n# undo that\n{rest}").valid
    assert refusal(fewmoves.verify_solution, 2, f"{first}\nundo that\n{rest}").line == 2
    assert refusal(fewmoves.verify_solution, 2, f"{first}\nand so forth").line == 2
    assert refusal(fewmoves.verify_solution, 2, "turn it over\n" * 6 + first).line == 1


@pytest.mark.parametrize(
    "spell",
    [
        lambda n, move: f"{move[0]} {move[1]}\n",
        lambda n, move: f"{move[0]},{move[1]}\n",
        lambda n, move: f"{move[0]} {move[1]}, ",
        lambda n, move: f"{n}. {move[0]} -> {move[1]}\n",
        lambda n, move: f"{n - 1}: {move}\n",
        lambda n, move: f"{n}) {move} ",
    ],
)
def test_moves_with_spaces_and_step_numbers(spell):
    text = "".join(spell(n, move) for n, move in enumerate(standard(3).split(), 1))
    assert fewmoves.verify_solution(3, text).moves == plan(3)


def test_numbered_lines_are_steps_below_a_header_and_deals_below_comments():
    lines = [f"{start + 1}: {' '.join(plan(3)[start : start + 10])}" for start in range(0, 73, 10)]
    assert rows(fewmoves.grade("\n".join(["#3", *lines]))) == won(3)
    assert rows(fewmoves.grade("# a remark\n" * 300 + f"3: {golf(3)}")) == won(3)


def test_a_missing_step_is_refused():
    lines = fewmoves.format_solution(3, plan(3)).splitlines()
    error = refusal(fewmoves.verify_solution, 3, "\n".join(lines[:9] + lines[10:]))
    assert str(error) == "line 10: step 10 is numbered 11"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",Deal,Moves", "{index},{deal},{moves}"),
        ("Solution;Game number", "{moves};{deal}"),
        ("seed\tnodes\tplan\tlength", "{deal}\t12\t{moves}\t{count}"),
        ("seed,deal,game,cells,moves", "7,{deal},FreeCell,4,{moves}"),
        ("| deal | moves |\n|---|---|", "| {deal} | {moves} |"),
        ("My run\n# of today\ndeal,moves", '{deal}.0,"{listed}"'),
        ("deck,deal,moves", "{deck},{deal},{moves}"),
        ("Spiel;Züge", "{deal};{moves}"),
        ("", '{{"seed": {deal}, "solution": {listed_json}}}'),
        ("", "{deal},astar,0.25,{count},{moves},True"),
    ],
)
def test_fields_are_found_by_name(header, row):
    def fields(index, deal):
        return {
            "index": index,
            "deal": deal,
            "deck": fewmoves.format_board(deal, "golf").strip(),
            "count": len(plan(deal)),
            "moves": golf(deal),
            "listed": list(plan(deal)),
            "listed_json": json.dumps(plan(deal)),
        }

    lines = [row.format(**fields(index, deal)) for index, deal in enumerate((7, 3, 5))]
    assert rows(fewmoves.grade("\n".join([header, *lines]))) == won(7, 3, 5)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_of_many(indent):
    for value in (
        [{"deal": deal, "moves": plan(deal)} for deal in (3, 4)],
        {deal: golf(deal) for deal in (3, 4)},
        [plan(3), plan(4)],
        {"solver": "mine", "results": [{"deal": deal, "moves": golf(deal)} for deal in (3, 4)]},
    ):
        assert rows(fewmoves.grade(json.dumps(value, indent=indent), deals="3-4")) == won(3, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,moves\n1,{moves}", "unclear which field gives the deal"),
        ("0,7,{count},{moves}", "name the columns in a header"),
        ("1,7,{moves}", "the length is given as 7"),
        ("deal,seconds\n7,12", "names no column of moves"),
        ("deal,moves\n7,82", "the length is given as 82, but no moves follow"),
        ("7: 82", "the length is given as 82, but no moves follow"),
        ("deal,moves\n7,4A,4B", "3 fields, but the header names 2"),
        ("deal,deal,moves\n1,7,{moves}", "two columns named 'deal'"),
        ("deal,status,moves\n7,unsolvable,{moves}", "called unsolvable, but the entry has moves"),
        ("deal,solved,moves\n7,True,", "called solved, but no moves follow"),
        ("deal,game,moves\n7,bakers,{moves}", "for bakers, not freecell"),
        ('{{"deal": 7, "board": "Microsoft deal 8", "moves": "{moves}"}}', "is for deal ms8"),
        ('{{"deal": 7, "deal": 8, "moves": "{moves}"}}', "gives 'deal' twice"),
        ("#7 Baker's Game\n{moves}", "for bakers, not freecell"),
        ("#7 (1 free cell)\n{moves}", "says 1 cell, but uses 4"),
        ('{{"deal": 7, "rules": {{"game": "bakers"}}, "moves": "{moves}"}}', "for bakers"),
        ('{{"deal": 7, "moves": [["4", "a"]]}}', "each move must be a string"),
        ("deal,status,moves\n7,lost?,", "its status 'lost?' is not understood"),
        ("1A 2B\n#7\n{moves}", "stands above the first header"),
    ],
)
def test_unclear_and_contradictory_entries(text, message):
    text = text.format(moves=golf(7), count=len(plan(7)))
    assert message in refusal(fewmoves.grade, text).reason


def test_a_field_that_may_be_the_deal_gives_no_false_verdict():
    text = f"id,moves\n7,{golf(7)}\n8,{golf(8)}\nTotal,15\n"
    assert rows(fewmoves.grade(text.replace("\n7,", "\n0,"), deals="7,8")) == won(7, 8)
    assert "which field gives the deal" in refusal(fewmoves.grade, text, deals="8,7").reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"24 {golf(24)}", "line 1: the solution is for deal 24"),
        (f"11 {golf(25)}", "line 1: the length is given as 11"),
        (f"{golf(24)}\n{golf(25)}", "line 2: several lines each hold a whole solution"),
        (f"{golf(25)[:60]}\n11\n{golf(25)[60:]}", "line 2: the number 11 is no move here"),
        (f"# Deal 24\n{golf(24)}", "the first is for deal '24'"),
    ],
    ids=range(5),
)
def test_numbers_and_joined_solutions_are_not_played_as_one_game(text, message):
    assert message in str(refusal(fewmoves.verify_solution, 25, text))


def test_a_step_must_name_the_card_that_it_moves():
    text = fewmoves.format_solution(3, plan(3)).replace("AH", "KS", 1)
    assert fewmoves.verify_solution(3, text).reason == "move 1: KS is not in column 5"


@pytest.mark.parametrize(
    ("words", "is_claim"),
    [
        *((words, True) for words in ("unsolvable", "Impossible.", "No solution exists")),
        *((words, False) for words in ("", "unknown", "intractable", "timeout after 5s")),
        ("I could not solve this game.", False),
        ("no solution found", False),
        ("unsolvable within the limit", False),
    ],
)
def test_a_claim_of_a_loss_is_told_from_giving_up(words, is_claim):
    for text in (f"2: {words}", f"#2\n{words}", f"deal,moves\n2,{words}"):
        [grade] = fewmoves.grade(text).grades
        record = grade.verdict.to_dict()
        assert (record["outcome"], record["claims_unsolvable"]) == ("no_solution", is_claim)


def test_a_false_loss_and_a_deal_given_up():
    book = fewmoves.grade(CASES / "false-loss.txt")
    assert [grade.verdict.claims_unsolvable for grade in book.grades] == [True, False]


def test_everything_that_a_batch_exports_reads_back(tmp_path):
    decks = tmp_path / "decks"
    decks.write_text(f"3\n11982\n{fewmoves.format_board(fewmoves.deal('pysol50000'), 'golf')}")
    run("batch", decks, "--fast", "--jobs", 1, "--store", tmp_path / "store")
    for option, name in [("--csv", "r.csv"), ("--table", "r.tsv.xz"), ("--golf", "r.txt")]:
        run("report", tmp_path / "store", option, tmp_path / name)
        for listed in (None, str(decks)):
            book = fewmoves.grade(tmp_path / name, deals=listed)
            assert (book.counts["won"], book.counts["no_solution"], book.valid) == (2, 1, True)


@pytest.mark.parametrize("options", [["--json"], ["--format", "golf"], ["--format", "standard"]])
def test_what_solve_prints_for_each_line_reads_back(tmp_path, options):
    decks = tmp_path / "decks"
    decks.write_text(f"3\n{fewmoves.format_board(fewmoves.deal('pysol50000'), 'golf')}11982\n")
    text = run("solve", decks, "--each", "--fast", "--jobs", 1, *options).stdout
    verdicts = [grade.verdict for grade in fewmoves.grade(text, deals=str(decks)).grades]
    assert [(v.valid, v.claims_unsolvable) for v in verdicts] == [(True, False)] * 2 + [
        (False, True)
    ]


@pytest.mark.parametrize("rule", ["horne", "raymond", "greedy"])
@pytest.mark.parametrize("notation", ["steps", "golf"])
def test_a_plan_in_the_players_count_reads_back_with_no_option(rule, notation):
    options = ["--metric", "player", "--autoplay", rule, "--format", notation]
    text = run("solve", 8, "--fast", *options).stdout
    verdict = fewmoves.verify_solution(8, text)
    assert verdict.valid
    assert verdict.autoplay == rule or notation == "golf"


def test_golf_with_a_run_is_still_illegal_if_autoplay_does_not_make_it_win():
    moves = fewmoves.solve(8, metric="player", fast=True).moves
    assert any("x" in move for move in moves)
    assert fewmoves.verify_solution(8, " ".join(moves)).valid
    assert fewmoves.verify_solution(8, " ".join(moves[:-1])).outcome == "illegal"
    assert fewmoves.verify_solution(8, " ".join(moves), autoplay="none").outcome == "illegal"


def test_golf_of_single_cards_must_write_every_move():
    lines = run("solve", 2, "--fast", "--autoplay", "horne", "--format", "standard").stdout
    assert fewmoves.verify_solution(2, lines).autoplay == "horne"
    text = " ".join(lines.split()).upper().replace("H", "F")
    verdict = fewmoves.verify_solution(2, text, format="golf")
    assert verdict.outcome == "illegal"
    assert "win with horne autoplay" in verdict.notes[-1]
    assert fewmoves.verify_solution(2, text, format="golf", autoplay="horne").valid


def test_no_autoplay_rule_is_tried_in_a_game_that_has_none():
    verdict = fewmoves.verify_solution(fewmoves.deal(2, game="spider"), "S S S S S S")
    assert (verdict.outcome, verdict.failed_move, verdict.notes) == ("illegal", 6, ())


def test_a_loss_that_we_print_under_a_rule_is_a_claim_under_that_rule():
    text = run("decide", 22, "--game", "bakers", "--autoplay", "greedy").stdout
    verdict = fewmoves.verify_solution(fewmoves.deal(22, game="bakers"), text)
    assert (verdict.claims_unsolvable, verdict.autoplay) == (True, "greedy")


@pytest.mark.parametrize("options", [[], ["--fewest-cells"], ["--metric", "player"]])
def test_the_win_that_decide_prints_reads_back(options):
    assert fewmoves.verify_solution(2, run("decide", 2, *options).stdout).valid


def test_our_json_states_a_smaller_deck():
    text = run("solve", 3, "--ranks", 4, "--json").stdout
    assert fewmoves.grade(text, ranks=4).valid
    assert "for 4 ranks, but the game has 13" in refusal(fewmoves.grade, text).reason


def test_reports_that_were_joined_read_back():
    text = "".join(run("solve", deal, "--fast").stdout for deal in (3, 11982, 4))
    assert rows(fewmoves.grade(text)) == [*won(3), (["11982"], "no_solution"), *won(4)]


def test_a_file_is_read_only_as_far_as_it_is_drawn(tmp_path):
    path = tmp_path / "solutions"
    path.write_bytes(f"2: {golf(2)}\n".encode() * 10_000 + b"\0")
    pairs = iter(pair_with_deals(make_rules(), None, path, "auto", given=()).pairs)
    assert next(pairs)[0] == fewmoves.deal(2)


def test_entries_and_their_lines_survive_the_cuts_between_reads(tmp_path, monkeypatch):
    monkeypatch.setattr("fewmoves.formats.text._BLOCK_SIZE", 301)
    entries = [
        f"#{deal}\n{fewmoves.format_solution(deal, plan(deal), 'standard')}" for deal in range(1, 9)
    ]
    text = "".join(entries) + "#9\nzz9"
    (tmp_path / "packed").write_bytes(lzma.compress(text.replace("\n", "\r\n").encode("utf-16")))
    rules = make_rules()
    deals = read_deal_list("1-10", rules)
    pairing = pair_with_deals(rules, deals, tmp_path / "packed", "auto", given=())
    *good, last = [written for _, written in pairing.pairs]
    assert [len(written.moves) for written in good] == [len(plan(deal)) for deal in range(1, 9)]
    assert last.unreadable.line == text.count("\n") + 1
    assert (pairing.missing, pairing.missing_deals) == (1, ("10",))


def test_an_unreadable_row_keeps_its_error():
    text = f"#2\n{golf(2)}\n#3 NumFcs=5\n{golf(3)}"
    error = fewmoves.grade(text, deals="2,3").grades[1].verdict.error
    assert (error.line, error.remedies[0].setting, error.remedies[0].values) == (3, "cells", (5,))


@pytest.mark.parametrize("moves", ["1A AB BA", "1a ab ba"])
def test_judging_can_be_stopped(moves):
    board, polls = fewmoves.deal(1), []
    first, *cycle = moves.split()
    written = the_solution_for(board, " ".join([first, *cycle * 2000]), "auto")

    def should_stop():
        polls.append(None)
        return len(polls) == 3

    with pytest.raises(JudgingStoppedError):
        judge(Problem(board, "cards"), written, should_stop=should_stop)


def test_judging_can_be_stopped_while_the_referee_plays(monkeypatch):
    board, made, play = fewmoves.deal(1), [], Referee.play
    written = the_solution_for(board, " ".join(["1A", *["AB", "BA"] * 2000]), "auto")
    monkeypatch.setattr(Referee, "play", lambda *args: made.append(play(*args)))
    with pytest.raises(JudgingStoppedError):
        judge(Problem(board), written, should_stop=lambda: bool(made))
    assert len(made) < 1000
