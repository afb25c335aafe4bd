"""Rows or columns: a position is read as itself or refused, and never read as another."""

import random
from functools import cache
from pathlib import Path

import pytest
from layouts import ALIGNED_ROWS, MARKED_COLUMNS, OTHERS

import fewmoves
from fewmoves.cards.deals import fresh_order

CASES = Path(__file__).parents[1] / "cases"


@cache
def positions():
    generator = random.Random(12)
    found = []
    for number in range(1, 26):
        moves = fewmoves.published(number).moves
        for count in generator.sample(range(1, len(moves)), 12):
            found.append(fewmoves.verify_solution(number, moves[:count]).position)
    return found


def share_read(write):
    read = 0
    for position in positions():
        text = write(position)
        try:
            board = fewmoves.parse_board(text)
        except fewmoves.InputError as error:
            board = error
        if isinstance(board, fewmoves.InputError):
            assert "board_format" in [remedy.setting for remedy in board.remedies], text
        else:
            # Once its last row has lost its gaps, this is the very text of a fresh deal.
            assert board == position or (fresh_order(board) and write(board) == text), text
            read += 1
    return read / len(positions())


@pytest.mark.slow
@pytest.mark.parametrize("layout", ALIGNED_ROWS)
def test_aligned_rows_are_mostly_read_and_never_misread(layout):
    assert share_read(ALIGNED_ROWS[layout]) >= 0.85


@pytest.mark.parametrize("layout", MARKED_COLUMNS)
def test_columns_with_colons_are_all_read(layout):
    assert share_read(MARKED_COLUMNS[layout]) == 1


@pytest.mark.parametrize(
    ("layout", "least"),
    [("bare columns", 0.9), ("columns in a spreadsheet", 0.9), ("rows that lost their gaps", 0)],
)
def test_bare_lines_are_never_misread(layout, least):
    assert share_read(OTHERS[layout]) >= least


@pytest.mark.parametrize("name", ["own-drawing", "own-rows", "top-row", "last-row-gaps"])
@pytest.mark.parametrize("layout", ["auto", "rows"])
def test_rows_with_gaps(name, layout):
    right = fewmoves.read_board(CASES / f"{name}.right")
    assert fewmoves.read_board(CASES / f"{name}.txt", format=layout) == right


def test_rows_that_show_no_gaps_need_the_setting():
    path = CASES / "rows-as-columns.txt"
    with pytest.raises(fewmoves.InputError, match="format='rows'"):
        fewmoves.read_board(path)
    assert fewmoves.read_board(path, format="rows") == fewmoves.read_board(
        path.with_suffix(".right")
    )


def test_a_lone_colon_under_a_header_is_an_empty_column():
    board = fewmoves.read_board(CASES / "columns-as-rows.txt")
    assert [*map(len, board.columns)] == [8, 8, 8, 8, 8, 8, 4, 0]
    assert fewmoves.solve(board).upper_bound == 52


def test_colons_do_not_outweigh_runs_that_lie_across_the_lines():
    rows = ["KH KD KS KC", "QS QC QD QH", "JH JD JS JC", "TS TC TH TD"]
    rows += ["9D 9H 9C 9S", "8C 8S 8D 8H", "7H 7D 7S 7C", "6C 6S 6D 6H"]
    with pytest.raises(fewmoves.InputError, match="could be columns, or rows"):
        fewmoves.parse_board("\n: ".join(["Foundations: H-5 C-5 D-5 S-5", *rows]))


def test_a_top_row_may_be_all_that_is_left():
    board = fewmoves.parse_board("KS          KC KD KH QS")
    assert (board.to_dict()["cells"], any(board.columns)) == (["KS", None, None, None], False)


def test_a_top_row_has_its_cells_on_the_left():
    board = fewmoves.verify_solution(1, "6a 6b 6h 6h bh").position
    rows = fewmoves.format_board(board, "rows").splitlines()[2:]
    assert fewmoves.parse_board("\n".join(["3D -- -- -- 2C -- -- AS", *rows])) == board
    with pytest.raises(fewmoves.InputError, match="first row as the cells"):
        fewmoves.parse_board("\n".join(["2C -- -- AS 3D -- -- --", *rows]))


def test_an_ace_that_may_be_in_a_cell_or_home_is_queried():
    text = (CASES / "top-row.txt").read_text().replace("7S             AD", "7S AD")
    with pytest.raises(fewmoves.InputError, match="'Freecells:' and 'Foundations:'"):
        fewmoves.parse_board(text)


def test_a_card_between_two_columns_is_queried():
    text = (CASES / "last-row-gaps.txt").read_text().replace("      AD", "    AD")
    with pytest.raises(fewmoves.InputError, match=r"line 7: .* unclear which column"):
        fewmoves.parse_board(text)
