"""The structure that a board's text states is used before any guess, and no line is dropped."""

import json
import re
from pathlib import Path

import pytest
from helpers import CRAMPED, run

import fewmoves
from fewmoves.cards.card import RANKS
from fewmoves.cards.shuffles import DealNumber, microsoft_number, shuffle_one_deck

CASES = Path(__file__).parents[1] / "cases"
# No Microsoft deal, so only the text can tell its layout.
DEAL = fewmoves.deal("pysol50000")
COLUMNS = DEAL.to_dict()["columns"]
LINES = [" ".join(column) for column in COLUMNS]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("nested-list.txt", {}),
        ("one-line-separators.txt", {}),
        ("labelled-columns.txt", {}),
        ("zero-based-misread.txt", {}),
        ("zero-based-small.txt", {}),
        ("generator-task.pddl", {"cells": 3}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_cases(name, sizes):
    right = fewmoves.read_board((CASES / name).with_suffix(".right"), **sizes)
    assert fewmoves.read_board(CASES / name) == right


@pytest.mark.parametrize(
    "text",
    [
        *(mark.join(LINES) for mark in (";", " | ", "/", ", ", "\t", ":", " : ", "   ", " - ")),
        "".join(f"{line}; " for line in LINES),
        " ".join(map("".join, COLUMNS)),
        "/".join(map("".join, COLUMNS)),
        "\n\n".join(map("\n".join, COLUMNS)),
        f"|{'|'.join(LINES)}|",
        ";".join(map(",".join, COLUMNS)),
        " ".join(f"[{line}]" for line in LINES),
        "; ".join(f"Pile {number}: {line}" for number, line in enumerate(LINES, 1)),
        str(COLUMNS),
        str(tuple(map(tuple, COLUMNS))),
        json.dumps(COLUMNS, indent=2),
        json.dumps({"name": "mine", "cascades": COLUMNS, "freecells": []}),
        "Tableau:\n" + "\n".join(f"Stack {number}: {line}" for number, line in enumerate(LINES)),
        "\n".join(f"cascade: {line}  # as dealt" for line in LINES),
        "\n".join(reversed([f"{number}. {line}" for number, line in enumerate(LINES, 1)])),
    ],
)
@pytest.mark.filterwarnings("error")
def test_separators_nesting_and_labels_mark_the_columns(text):
    assert fewmoves.parse_board(text) == DEAL


def test_an_empty_group_is_an_empty_column():
    board = fewmoves.parse_board(CRAMPED)
    header, columns = "".join(CRAMPED.splitlines(keepends=True)[:2]), board.to_dict()["columns"]
    for text in (json.dumps(columns), ";".join(map(" ".join, columns))):
        assert fewmoves.parse_board(header + text) == board


def test_groups_that_are_no_columns_are_refused_unless_they_are_a_deck():
    cards = fewmoves.format_board(DEAL, "golf").split()
    text = "; ".join(" ".join(cards[start : start + 13]) for start in range(0, 52, 13))
    with pytest.raises(fewmoves.InputError, match=r"4 columns.*format='golf'"):
        fewmoves.parse_board(text)
    with pytest.raises(fewmoves.InputError, match=r"4 groups.*format='golf'"):
        fewmoves.parse_board(text.replace(";", " "))
    assert fewmoves.parse_board(text, format="golf") == DEAL


@pytest.mark.filterwarnings("default")
def test_each_line_is_read_as_it_would_be_alone():
    done = run("solve", CASES / "joined-columns.txt", "--each", "--json", "--fast")
    assert fewmoves.verify_solution(2, json.loads(done.stdout)["moves"]).valid
    assert "--board-format golf" in done.stderr


@pytest.mark.parametrize("number", [*range(1, 60), 999_999, 1_000_000, 1_000_001])
def test_a_deck_is_traced_to_its_number(number):
    found = microsoft_number(shuffle_one_deck(DealNumber(number), 13))
    assert found == (number if number <= 1_000_000 else None)


def test_an_indent_that_may_be_an_empty_column_is_refused():
    text = (CASES / "indented-rows.txt").read_text()
    lines = text.splitlines()
    tabbed = ["\t".join(row[i : i + 2].strip() for i in range(0, len(row), 3)) for row in lines[2:]]
    for rows in (lines[2:], tabbed):
        with pytest.raises(
            fewmoves.InputError, match="line 3: if these lines are rows, it is uncl"
        ):
            fewmoves.parse_board("\n".join(lines[:2] + rows))
    right = fewmoves.read_board(CASES / "indented-rows.right")
    assert fewmoves.parse_board(text.replace("\n   ", "\n")) == right


@pytest.mark.parametrize("ranks", range(1, 14))
@pytest.mark.parametrize("ace", [0, 1])
def test_suit_first_decks_of_every_size(ranks, ace):
    board = fewmoves.deal(9, ranks=ranks)
    text = "\n".join(" ".join(column) for column in board.to_dict()["columns"] if column)
    spelt = re.sub(r"(\w)(\w)", lambda card: f"{card[2]}{RANKS.index(card[1]) + ace}", text)
    assert fewmoves.parse_board(spelt) == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(["the KS is home", *LINES]), "line 1: card 1: 'the' is not a card"),
        ("\n".join([*LINES, "kings are home"]), "line 9: 'kings are home' is not part of a board"),
        ("\n".join(["Played with 5 cells", *LINES]), "this board has 5 cells"),
        (
            "\n".join(f"Column {n % 7 + 1}: {line}" for n, line in enumerate(LINES)),
            "numbered 1 to 8",
        ),
        (json.dumps({"columns": COLUMNS, "reserve": ["KS"]}), "key 'reserve' is not part"),
        (json.dumps({"columns": COLUMNS}) + "\nFreecells: KS", "line 2: 'Freecells: KS' stands"),
        (json.dumps([COLUMNS, []]), "a list of cards for each column"),
    ],
)
def test_what_is_not_understood_is_refused(text, message):
    with pytest.raises(fewmoves.InputError, match=message):
        fewmoves.parse_board(text)
