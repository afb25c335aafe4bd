"""A damaged file gives the original result or a refusal, and never another verdict."""

import json
import random
from functools import cache
from pathlib import Path

import pytest
from helpers import each_seed
from layouts import ALIGNED_ROWS, MARKED_COLUMNS

import fewmoves

CASES = Path(__file__).parents[1] / "cases"
DEALS = (3, 24, 617)
# None is a move in any notation, since an inserted move would make another solution.
LINES = [
    *("", "-----", "# a comment", "// 1a 2b", "My best game", "Solved!", "Solution:", "undo"),
    *("park S13", "place 7H on 8S", "KS", "move the ace of spades home", "from column 3 to cell a"),
    *("Time: 0.3 s", "-=-=-=-=", "5 cells", "NumFcs=4", "Moves: 12", "90 moves", "unknown"),
    *("0", "3", "9", "100", "1644", "1,2,3", "12:30", "2024-03-12", "(fly c1 n2 n3)", "{}", "[]"),
]


@cache
def plan(deal):
    return fewmoves.published(deal).moves


def table(header, delimiter):
    rows = [(deal, len(plan(deal)), " ".join(plan(deal))) for deal in DEALS]
    return "".join(delimiter.join(map(str, row)) + "\n" for row in [*header, *rows])


@cache
def solution_files():
    """Returns each file's text, the keywords that grade it, and the delimiter of its columns."""
    files = []
    for deal in DEALS[:2]:
        for name in ("golf", "standard", "steps", "fc-solve", "pddl"):
            files.append((fewmoves.format_solution(deal, plan(deal), name), {"board": deal}, " "))
        files.append(("\n".join(plan(deal)), {"board": deal}, " "))
        files.append(("\n".join(plan(deal)[:50]), {"board": deal}, ","))
        files.append((fewmoves.format_board(deal) + " ".join(plan(deal)), {}, " "))
    for name, deal in [
        ("count-first.sol", 61000),
        ("spaced-pairs.sol", 61200),
        ("patsolve-solution.txt", 47001),
        ("hart-solution.txt", 47002),
        ("autoplay-start.sol", 40104),
    ]:
        files.append(((CASES / name).read_text(), {"board": deal}, " "))
    for options in ({}, {"deals": ",".join(map(str, DEALS))}):
        files += [
            (table([("deal", "length", "moves")], ","), options, ","),
            (table([], ","), options, ","),
            (table([], "\t"), options, "\t"),
            ("".join(f"{deal}: {' '.join(plan(deal))}\n" for deal in DEALS), options, " "),
            ("".join(f"#{deal}\n{' '.join(plan(deal))}\n" for deal in DEALS), options, " "),
            (
                "".join(json.dumps({"deal": d, "moves": plan(d)}) + "\n" for d in DEALS),
                options,
                " ",
            ),
        ]
    return [*files, ("".join(" ".join(plan(deal)) + "\n" for deal in DEALS), options, " ")]


@cache
def board_files():
    boards = [
        fewmoves.deal(617),
        fewmoves.verify_solution(3, plan(3)[:35]).position,
        fewmoves.deal(5, ranks=5),
    ]
    texts = [
        write(board) for board in boards[:2] for write in (ALIGNED_ROWS | MARKED_COLUMNS).values()
    ]
    texts += [
        fewmoves.format_board(b, name) for b in boards for name in ("pysol", "drawing", "pddl")
    ]
    names = ("nested-list", "one-line-separators", "zero-based-misread", "labelled-columns")
    return texts + [(CASES / f"{name}.txt").read_text() for name in names]


def damaged(text, delimiter, generator):
    """Inserts a line, a count or a column."""
    lines = text.splitlines()
    kind = generator.choice(["line", "line", "count", "column"])
    if kind == "line":
        index = generator.choice([0, len(lines), generator.randrange(len(lines) + 1)])
        lines.insert(index, generator.choice(LINES))
    elif kind == "count":
        counts = [len(lines), len(text.split()), generator.randrange(200)]
        lines[0] = str(generator.choice(counts)) + generator.choice("\n\n ") + lines[0]
    else:
        index, first = generator.randrange(3 if delimiter != " " else 1), generator.randrange(2)
        is_constant = generator.random() < 0.3
        for number, line in enumerate(lines):
            value = "id" if line.startswith("deal") else "0.5" if is_constant else number + first
            fields = line.split(delimiter)
            lines[number] = delimiter.join([*fields[:index], str(value), *fields[index:]])
    return "\n".join(lines) + "\n"


def verdicts(text, options):
    """Returns the verdicts that were given, and whether any entry was refused."""
    try:
        book = fewmoves.grade(text, **options)
    except fewmoves.InputError:
        return [], True
    given = [grade for grade in book.grades if grade.verdict.outcome != "unreadable"]
    results = [(g.board.columns, g.verdict.outcome, g.verdict.moves) for g in given]
    return results, len(given) < len(book.grades)


@each_seed(16)
def test_damaged_solutions(seed):
    generator = random.Random(seed)
    for text, options, delimiter in solution_files():
        original, is_refused = verdicts(text, options)
        assert not is_refused, text
        for _ in range(4):
            changed = damaged(text, delimiter, generator)
            results, is_refused = verdicts(changed, options)
            assert results == original or (is_refused and set(results) <= set(original)), changed


@pytest.mark.filterwarnings("ignore::UserWarning")
@each_seed(16)
def test_damaged_boards(seed):
    generator = random.Random(seed)
    for text in board_files():
        original = fewmoves.parse_board(text)
        for _ in range(3):
            changed = damaged(text, " ", generator)
            try:
                board = fewmoves.parse_board(changed)
            except fewmoves.InputError:
                continue
            assert board == original, changed
