"""Spider's boards and wins, as other programs write them."""

import json
import re
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import pytest
from helpers import run

import fewmoves
from fewmoves import InputError

CASES = Path(__file__).parents[1] / "cases"
LAYOUTS = ("fc-solve", "pysol", "rows", "solvitaire", "drawing")
DEAL = fewmoves.deal(72001, game="spider", suits=2)
WIN = (CASES / "spider-removals-implied.sol").read_text().split()
ORDER = fewmoves.format_board(DEAL, "golf").split()[-104:]


def parse(text, suits=2, **options):
    return fewmoves.parse_board(text, game="spider", suits=suits, **options)


def in_suits(board, suits):
    """Returns the board with these suits in place of clubs and hearts."""
    new = dict(zip("CH", suits, strict=False))
    text = re.sub(r"\b(\w)([CH])\b", lambda m: m[1] + new[m[2]], fewmoves.format_board(board))
    return parse(text, len(suits), ranks=board.rules.ranks, columns=board.rules.columns)


def unmarked(board, layout):
    text = fewmoves.format_board(board, layout).replace("<", "").replace(">", "")
    return re.sub(r"\b(10|[2-9atjqk])[cdhs]\b", lambda card: card[0].upper(), text, flags=re.I)


def with_long_columns(long):
    """Returns DEAL with its four long columns at these indexes."""
    *header, rest = fewmoves.format_board(DEAL).split("\n", 2)
    columns = sorted(rest.splitlines(), key=len)
    lines = [columns.pop(-1 if index in long else 0) for index in range(10)]
    return parse("\n".join([*header, *lines]))


@pytest.mark.parametrize(("name", "suits"), [("unmarked", 2), ("spades-1", 1), ("spades-2", 2)])
def test_boards_of_other_programs(name, suits):
    path = CASES / f"spider-{name}.txt"
    done = run("show", path, "--game", "spider", "--suits", suits, "--format", "fc-solve")
    assert (done.stdout, done.stderr) == (path.with_suffix(".right").read_text(), "")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("long", [(0, 3, 6, 9), (0, 1, 2, 3), (6, 7, 8, 9)])
def test_an_unmarked_deal_is_face_down_in_every_layout(long, layout):
    board = with_long_columns(long)
    assert parse(unmarked(board, layout)) == board


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("moves", [1, 2, 60])
def test_an_unmarked_game_in_progress_is_refused(moves, layout):
    position = fewmoves.verify_solution(DEAL, WIN[:moves]).position
    with pytest.raises(InputError, match="write each face-down card as in <7H>"):
        parse(unmarked(position, layout))


def test_counts_of_zero_turn_a_deal_face_up():
    board = parse(json.dumps(DEAL.to_dict() | {"face_down": [0] * 10}))
    assert board.to_dict()["face_down"] == [0] * 10
    with pytest.raises(InputError, match="cannot say that all these cards are face up"):
        fewmoves.format_board(board)


@pytest.mark.parametrize("layout", ["auto", "line", "columns"])
@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_bare_list_of_cards_is_refused(layout, separator):
    with pytest.raises(InputError, match="programs deal Spider in different orders"):
        parse(separator.join(ORDER), format=layout)
    assert parse(separator.join(ORDER), format="golf") == DEAL


def test_a_list_of_deals_needs_the_label_too(tmp_path):
    with pytest.raises(InputError, match="line 1: programs deal Spider in different orders"):
        fewmoves.deal_many(CASES / "spider-one-line.txt", game="spider")
    (tmp_path / "decks").write_text(fewmoves.format_board(DEAL, "golf"))
    assert [*fewmoves.deal_many(tmp_path / "decks", game="spider", suits=2)] == [DEAL]


def test_a_deck_in_a_table_gets_a_verdict_only_if_the_moves_fit():
    def grade(order):
        table = f"deck,moves\n{' '.join(order)},{' '.join(WIN)}\n"
        return fewmoves.grade(table, game="spider", suits=2)

    assert grade(ORDER).counts == {"won": 1}
    with pytest.raises(InputError, match="programs deal Spider in others"):
        grade(ORDER[:40] + ORDER[44:54] + ORDER[40:44] + ORDER[54:])


def test_a_stock_without_its_label_is_named():
    with pytest.raises(InputError, match=r"last 50 cards .* 'Stock:'"):
        fewmoves.read_board(CASES / "spider-stock-lines.txt", game="spider")


@pytest.mark.parametrize("suits", [*combinations("CDHS", 2), "SH"], ids="".join)
def test_any_two_suits_keep_their_names_to_the_end_of_the_game(suits):
    board = in_suits(DEAL, suits)
    moves = fewmoves.verify_solution(board, WIN).moves
    steps = fewmoves.format_solution(board, moves)
    assert set(re.findall(r"\. \w([CDHS])", steps)) == set(suits)
    assert fewmoves.verify_solution(board, steps).valid
    for made in (0, 100, len(moves) - 1):
        position = fewmoves.verify_solution(board, moves[:made], autoplay="none").position
        for layout in LAYOUTS:
            assert parse(fewmoves.format_board(position, layout)) == position


@pytest.mark.slow
@pytest.mark.parametrize("suits", ["S", "D", "HD"])
def test_a_certificate_holds_the_users_own_suits(tmp_path, suits):
    usual = fewmoves.deal(2, game="spider", suits=len(suits), ranks=2, columns=4)
    result = fewmoves.solve(in_suits(usual, suits), certificate=tmp_path / "proof")
    assert result.upper_bound == fewmoves.solve(usual).upper_bound
    assert run("check", tmp_path / "proof").returncode == 0


def test_a_stray_suit_is_blamed_and_a_whole_deck_names_the_option():
    text = (CASES / "spider-spades-1.txt").read_text()
    with pytest.raises(InputError, match=r"KH \(line 1, card 1\) is not in this deck; KS is miss"):
        parse(text.replace("KS", "KH", 1), 1)
    with pytest.raises(InputError, match="has 1 suit, not 4; give suits=1"):
        parse(text, 4)


@pytest.mark.parametrize("notation", ["golf", "steps"])
@pytest.mark.parametrize("omitted", [range(8), [0], [7], [1, 2, 5]])
def test_the_game_removes_the_finished_runs_that_a_win_leaves(omitted, notation):
    moves = fewmoves.verify_solution(DEAL, WIN).moves
    removals = [index for index, move in enumerate(moves) if move.endswith("F")]
    words = moves
    if notation == "steps":
        words = re.findall(r"\. (.*)", fewmoves.format_solution(DEAL, moves))
    kept = [word for i, word in enumerate(words) if i not in [removals[k] for k in omitted]]
    text = "".join(f"{number}. {word}\n" for number, word in enumerate(kept, 1))
    verdict = fewmoves.verify_solution(DEAL, text)
    assert (verdict.valid, verdict.moves_written, len(verdict.moves)) == (True, len(kept), 136)
    assert verdict.notes[0].startswith(f"the game removed {len(omitted)} finished run")
    assert not fewmoves.verify_solution(DEAL, text, autoplay="none").valid


def test_finished_runs_may_stay_on_the_table_until_the_end():
    board = parse("Foundations: S-6\n: 2S AS\n: AS 2S\n:\n", 1, ranks=2, columns=3)
    assert fewmoves.verify_solution(board, "13x2 21 21").moves == ("13x2", "21", "21", "1F", "3F")
    assert fewmoves.verify_solution(board, "13x2 21").moves == ("13x2", "21")


def test_implied_removals_excuse_no_other_fault():
    assert fewmoves.verify_solution(DEAL, WIN[:-1]).outcome == "unfinished"
    assert fewmoves.verify_solution(DEAL, [*WIN[:100], "11", *WIN[100:]]).failed_move == 101
    assert fewmoves.verify_solution(DEAL, [*WIN[:100], "1F", *WIN[100:]]).failed_move == 101


def test_one_pair_of_brackets_may_hold_several_cards():
    position = fewmoves.verify_solution(DEAL, WIN[:20]).position
    assert parse(fewmoves.format_board(position).replace("> <", " ")) == position


@pytest.mark.parametrize("count", [1, -1])
def test_a_bracket_that_is_not_closed_is_refused(count):
    with pytest.raises(InputError, match="line 3: a '<' is not closed"):
        parse(fewmoves.format_board(DEAL).replace(">", "", count))


def test_a_board_with_too_few_marks_is_refused():
    one_a_column = re.sub(r"(?<!: )<(..)>", r"\1", fewmoves.format_board(DEAL))
    with pytest.raises(InputError, match="too few cards are marked as face down"):
        parse(one_a_column)
    with pytest.raises(InputError, match="one for each column"):
        parse(json.dumps(DEAL.to_dict() | {"face_down": [5]}))


def test_an_unmarked_small_deck_with_a_stock_is_no_composed_puzzle():
    sizes = {"suits": 2, "ranks": 5, "columns": 5}
    position = fewmoves.deal(1, game="spider", **sizes).play("S")
    with pytest.raises(InputError, match="write each face-down card"):
        parse(unmarked(position, "fc-solve"), **sizes)


@pytest.mark.parametrize("suits", [1, 2, 4])
def test_an_unmarked_board_in_the_shape_of_a_deal_is_that_deal(suits):
    for number in range(1, 21):
        board = fewmoves.deal(number, game="spider", suits=suits)
        text = re.sub("[<>]", "", fewmoves.format_board(board))
        assert fewmoves.parse_board(text, game="spider", suits=suits) == board


@pytest.mark.filterwarnings("ignore:the lines were read as columns")
@pytest.mark.parametrize("number", range(1, 13))
def test_doubt_about_the_marks_does_not_turn_columns_into_rows(number):
    sizes = {"suits": 1, "ranks": 4, "columns": 4}
    board = fewmoves.deal(number, game="spider", **sizes)
    with suppress(InputError):
        assert parse(unmarked(board, "fc-solve"), **sizes).columns == board.columns


WITHOUT_COUNTS = [move.partition("x")[0] for move in WIN]


@pytest.mark.parametrize("solution", [WITHOUT_COUNTS, " ".join(WITHOUT_COUNTS)], ids=type)
def test_counts_that_are_left_out_are_worked_out(solution):
    verdict = fewmoves.verify_solution(DEAL, solution)
    assert verdict.moves == fewmoves.verify_solution(DEAL, WIN).moves
    assert "the moves give no counts" in verdict.notes[-1]


def test_open_counts_get_no_verdict_unless_the_moves_win():
    early = fewmoves.verify_solution(DEAL, WITHOUT_COUNTS[:5])
    assert (early.outcome, early.moves) == ("unfinished", tuple(WIN[:5]))
    with pytest.raises(InputError, match="the moves give no counts"):
        fewmoves.verify_solution(DEAL, WITHOUT_COUNTS[:-1])
    settled = fewmoves.verify_solution(DEAL, WITHOUT_COUNTS[:-1], empty_column="longest")
    assert settled.outcome == "unfinished"


@pytest.mark.parametrize("autoplay", ["auto", "none"])
@pytest.mark.parametrize("game", ["spider", "black-hole", "worm-hole"])
def test_the_cards_that_steps_name_are_compared_with_the_board(game, autoplay):
    board = DEAL if game == "spider" else fewmoves.deal(4, game=game)
    win = fewmoves.verify_solution(DEAL, WIN) if game == "spider" else fewmoves.solve(board)
    steps = fewmoves.format_solution(board, win.moves).splitlines()
    assert fewmoves.verify_solution(board, "\n".join(steps), autoplay=autoplay).valid
    first_home = next(index for index, move in enumerate(win.moves) if move.endswith("F"))
    for index in (2, first_home):
        wrong = re.sub(r"(?<=\. \w)\w", lambda s: "S" if s[0] == "D" else "D", steps[index])
        text = "\n".join([*steps[:index], wrong, *steps[index + 1 :]])
        assert fewmoves.verify_solution(board, text, autoplay=autoplay).failed_move == index + 1
