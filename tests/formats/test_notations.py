"""Other programs' solutions: their conventions, their notations, and files of many."""

from pathlib import Path

import pytest
from helpers import ENDGAME, run, run_json

import fewmoves

CASES = Path(__file__).parents[1] / "cases"


def case(name):
    return (CASES / name).read_text()


def outcomes(book):
    return [grade.verdict.outcome for grade in book.grades]


def deals(book):
    return [int(grade.board.name.split()[-1]) for grade in book.grades]


@pytest.fixture(scope="module")
def plans():
    return {number: fewmoves.solve(number, fast=True).moves for number in (1, 2, 3)}


@pytest.mark.parametrize(
    ("deal", "name", "notation", "written"),
    [
        (40104, "autoplay-start.sol", "standard", 46),
        (47001, "patsolve-solution.txt", "patsolve", 84),
        (47002, "hart-solution.txt", "hart", 41),
        (47102, "dbm-solution.txt", "dbm", 92),
    ],
)
def test_notations(deal, name, notation, written):
    for given in ("auto", notation):
        verdict = fewmoves.verify_solution(deal, CASES / name, format=given)
        assert (verdict.valid, verdict.format) == (True, notation)
        assert (
            verdict.moves_written == verdict.winning_move == len(verdict.written_moves) == written
        )


@pytest.mark.parametrize("autoplay", ["auto", "horne"])
def test_autoplay_may_wait_for_the_first_move(autoplay):
    verdict = fewmoves.verify_solution(40104, CASES / "autoplay-start.sol", autoplay=autoplay)
    assert (verdict.valid, verdict.autoplay, verdict.written_numbers[0]) == (True, "horne", 1)
    assert "until after the first move" in verdict.notes[0]


def test_a_rejection_says_which_conventions_were_tried():
    verdict = fewmoves.verify_solution(40104, "8h 1a 1a")
    assert verdict.failed_move == 3
    assert "none, horne, raymond and greedy, from the deal and from the first" in verdict.notes[-1]


def test_moves_after_the_win(plans):
    verdict = fewmoves.verify_solution(46000, CASES / "after-win.sol")
    assert (verdict.valid, verdict.winning_move, verdict.moves_written) == (True, 54, 55)
    assert verdict.notes == ("the game is won at move 54, and 1 more move follows",)
    verdict = fewmoves.verify_solution(1, [*plans[1], "1A", "2B"])
    assert (verdict.moves, verdict.winning_move) == (plans[1], len(plans[1]))


def test_autoplay_alone_does_not_make_a_wrong_move_right():
    board = fewmoves.parse_board(ENDGAME.replace("QS KS", "KS QS"))
    assert fewmoves.verify_solution(board, "5a").failed_move == 1


@pytest.mark.parametrize(
    ("deal", "name", "right", "wrong", "reason"),
    [
        (47001, "patsolve-solution.txt", "6D to temp", "KD to temp", "move 3: KD lies under"),
        (47001, "patsolve-solution.txt", "9H to TS", "9H to TC", "move 4: 9H cannot go on TC"),
        (47001, "patsolve-solution.txt", "6D to temp", "6D to empty pile", "there is none"),
        (47001, "patsolve-solution.txt", "AS out", "AC out", "move 2: AC is not in play"),
        (47002, "hart-solution.txt", "2|6h|3C", "2|7h|3C", "move 2: 3C is not in column 7"),
        (47002, "hart-solution.txt", "AC-2C", "AC-4C", "move 1: 4C is said to go home"),
        (47102, "dbm-solution.txt", "Column 6 -> Column 0", "Column 6 -> Column 1", "7S cannot"),
    ],
)
def test_a_named_card_that_cannot_move(deal, name, right, wrong, reason):
    verdict = fewmoves.verify_solution(deal, case(name).replace(right, wrong, 1))
    assert verdict.outcome == "illegal"
    assert reason in verdict.reason


def test_a_damaged_line_is_not_skipped():
    text = case("patsolve-solution.txt").replace("6D to temp", "6D to tmep")
    with pytest.raises(fewmoves.InputError, match="line 3: '6D to tmep'"):
        fewmoves.verify_solution(47001, text)


def test_the_dbm_solver_re_sorts_its_columns_and_leaves_out_safe_moves(plans):
    def position(board):
        lines = fewmoves.format_board(board).splitlines()
        return lines[:2], sorted(lines[2:])

    def place(name, board):
        if not name.isdigit():
            return "Foundation 0" if name == "F" else f"Freecell {'ABCD'.index(name)}"
        line = fewmoves.format_board(board).splitlines()[1 + int(name)]
        return f"Column {position(board)[1].index(line)}"

    board, text = fewmoves.deal(2), "Success!\n"
    for move in [*plans[2], None]:
        if move is None or move[1] != "F" or board == fewmoves.deal(2):
            header, columns = position(board)
            arrow = f"{place(move[0], board)} -> {place(move[1], board)}" if move else "END"
            text += "\n".join(["--------", *header, *columns, "", "==", arrow, ""])
        board = fewmoves.verify_solution(board, [move]).position if move else board
    verdict = fewmoves.verify_solution(2, text)
    assert (verdict.valid, len(verdict.moves)) == (True, len(plans[2]))
    assert verdict.moves_written < len(plans[2])


def test_a_solution_with_its_own_board_needs_no_other():
    book = fewmoves.grade(case("own-board-in-solution.txt") + case("own-board-in-solution.txt"))
    assert (outcomes(book), deals(book)) == (["won", "won"], [47302, 47302])


@pytest.mark.parametrize("layout", ["fc-solve", "pysol", "rows", "drawing"])
@pytest.mark.parametrize("notation", ["golf", "standard", "steps"])
def test_any_board_may_open_any_notation(plans, layout, notation):
    board = fewmoves.verify_solution(3, plans[3][:40]).position
    moves = fewmoves.format_solution(board, plans[3][40:], notation)
    [grade] = fewmoves.grade(fewmoves.format_board(board, layout) + moves).grades
    assert (grade.board, grade.verdict.moves) == (board, plans[3][40:])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "My games\n\n" + text.replace("#", "Game #"),
        lambda text: text.replace(" practice run", ":").replace("#", ""),
        lambda text: text.replace("\n\n#", " #").replace("practice run", "Attempt: 1 NumFcs=4"),
    ],
)
def test_headers_start_solutions(save):
    book = fewmoves.grade(save(case("deal-headers.txt")))
    assert (outcomes(book), deals(book)) == (["won"] * 3, [45000, 45001, 45002])


def test_a_board_picks_its_solution_from_many():
    assert fewmoves.verify_solution(45001, CASES / "deal-headers.txt").moves_written == 51


def test_a_header_gives_the_cells_and_the_command_must_agree():
    text = case("deal-headers.txt").replace("practice run", "NumFcs=3")
    assert "there is no cell d" in fewmoves.grade(text).grades[0].verdict.reason
    for options in ({"cells": 4}, {"board": 45000}, {"deals": "45000-45002"}):
        with pytest.raises(fewmoves.InputError, match="for 3 cells, but the game has 4"):
            fewmoves.grade(text, **options)


def test_a_header_names_the_deal_even_if_the_moves_win_another(plans):
    moves = " ".join(plans[2])
    assert fewmoves.verify_solution(2, f"# 1 of my tries\n{moves}").valid
    with pytest.raises(fewmoves.InputError, match="first is for deal '1'"):
        fewmoves.verify_solution(2, f"#1 of my tries\n{moves}")


def test_deals_with_no_entry_fail_the_run():
    record, status = run_json("verify", "1-100", CASES / "two-of-100.txt")
    assert (record["valid"], record["won"], record["missing"], status) == (False, 2, 98, 1)
    book = fewmoves.grade(CASES / "two-of-100.txt", deals="2-3,3,2-1000000000")
    assert (deals(book), book.missing, book.missing_deals[0]) == ([2], 999_999_998, "3")


@pytest.mark.parametrize("damage", ["2: 1h 4a 4b zz", "2; 1h 4a ?", "0: 1h", "x2 1h 4a 4b"])
def test_one_unreadable_entry_leaves_the_rest_judged(damage):
    text = case("one-garbled.txt").replace("2: 1h 4a 4b zz", damage)
    book = fewmoves.grade(text, gap=True, state_limit=1)
    assert (outcomes(book), book.valid) == (["won", "unreadable", "won"], False)
    assert book.to_dict()["unreadable"] == 1


@pytest.mark.parametrize(
    "text",
    [
        case("all-gave-up.txt"),
        "#1\n\n#2 by hand\nno solution\n#3\n",
        "1: unsolvable\n2: I could not solve this game.\n3: unknown\n",
        "unsolvable\nunknown\nunknown\n",
    ],
)
def test_an_empty_entry_means_that_the_solver_gave_up(text):
    book = fewmoves.grade(text, deals="1-3")
    assert outcomes(book) == ["no_solution"] * 3
    assert all(grade.verdict.format != "macroxue" for grade in book.grades)


@pytest.mark.parametrize(
    "row", ["{},{},{}", ",{},{},{},", "{},,{},,{},,7", "{0};;{2}", '"{0}"\t"{2}"']
)
def test_empty_columns_change_nothing(plans, row):
    rows = [row.format(number, len(plan), " ".join(plan)) for number, plan in plans.items()]
    header = row.format("deal", "length", "moves").replace("7", "seconds")
    book = fewmoves.grade("\n".join([header, *rows, row.format(11982, "", "")]))
    assert (outcomes(book), deals(book)) == (["won"] * 3 + ["no_solution"], [1, 2, 3, 11982])
    assert outcomes(fewmoves.grade("\n".join(rows))) == ["won"] * 3


def test_a_row_that_lost_its_deal_is_not_taken_for_another(plans):
    moves = " ".join(plans[1])
    book = fewmoves.grade(f"1,{len(plans[1])},{moves}\n,{len(plans[1])},{moves}\n")
    assert outcomes(book) == ["won", "unreadable"]


def test_the_gap_of_an_unfinished_game_covers_the_position_reached():
    board = fewmoves.parse_board(ENDGAME)
    record = fewmoves.grade("1A AB", board=board, gap=True, format="golf").grades[0].to_dict()
    assert (record["upper_bound"], record["position_upper_bound"]) == (3, 2)
    done = run("verify", 1, "-", "--gap", "--state-limit", 2000, stdin="1A 1B 1C 2D")
    assert "The position reached is lost" in done.stdout


def test_side_constraints_bind_the_rest_of_an_unfinished_game():
    board = fewmoves.parse_board(ENDGAME)
    cap = fewmoves.Constraints(max_cell_moves=1, home_before=[("QS", "KS")])
    book = fewmoves.grade("1A 1F", board=board, gap=True, constraints=cap)
    assert book.grades[0].position_result.upper_bound == 1


def test_a_cell_that_is_used_up_stays_so():
    text = "Foundations: 2C\n: 3C\n: 4C\n: 5C 6C\n"
    board = fewmoves.parse_board(text, game="unstable-worm-hole", columns=3)
    [grade] = fewmoves.grade("1A AF", board=board, gap=True).grades
    assert (grade.result.status, grade.position_result.status) == ("optimal", "unsolvable")


@pytest.mark.parametrize("run_of", [" ", "\t", ",", "\n", "- ", "=\n"])
def test_long_runs_of_separators_are_refused(run_of):
    """Any pattern that backtracks would keep this test running for hours."""
    with pytest.raises(fewmoves.InputError):
        fewmoves.verify_solution(1, f"1{run_of * 100_000}x")
    with pytest.raises(fewmoves.InputError):
        fewmoves.parse_board(f"{run_of * 100_000}x")


def test_files_of_spaces_and_tabs_are_refused():
    with pytest.raises(fewmoves.InputError, match="is not a card"):
        fewmoves.read_board(CASES / "spaces1000.txt")
    with pytest.raises(fewmoves.InputError, match="is not a move"):
        fewmoves.verify_solution(1, CASES / "tabs800.txt")
