"""Deal numbers and board formats."""

import json
import pickle
import random
import re
from pathlib import Path

import pytest
from helpers import CRAMPED, run, run_json
from oracle import after_random_moves

import fewmoves
from fewmoves.cards.card import RANKS
from fewmoves.cards.deals import fresh_order
from fewmoves.cards.drawing import drawing
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import GAMES
from fewmoves.choices import WRITE_FORMATS
from fewmoves.formats.boards.writing import board_to_text
from fewmoves.formats.solutions.notations import SCOPES
from fewmoves.formats.words import title

CASES = Path(__file__).parents[1] / "cases"
DEAL = fewmoves.deal(617)
COLUMNS = "".join(" ".join(column) + "\n" for column in DEAL.to_dict()["columns"])
ROWS = board_to_text(DEAL, "rows")


@pytest.mark.parametrize(
    ("number", "row"),
    [
        (1, "JD 2D 9H JC 5D 7H 7C 5H"),
        (1000000, "2D 6H 6S TH JC 3C 4D TD"),
        (2**31, "QH QC 2H 6S 2S 3D KS 8C"),
        (2**32, "TS 5S 2S TD 3C AD JC 6D"),
        (2**33 - 1, "TC 2S JS 5S 4D 6H 3H 7C"),
        (32001, "KC JH 3S 8S QS 5S TC QD"),
        ("pysol32001", "4C AC JD 8H 5S 6S 6D KH"),
        ("pysol617", "7D AD 5C 3S 5S 8C 2D AH"),
    ],
)
def test_deal_numbers(number, row):
    assert [column[0] for column in fewmoves.deal(number).to_dict()["columns"]] == row.split()


@pytest.mark.parametrize("number", [5, 123456])
@pytest.mark.parametrize(
    ("game", "name"),
    [
        (game, game.replace("kings-only-bakers", "ko_bakers_game").replace("-", "_"))
        for game in GAMES
        if game not in ("freecell", "bakers", "good-measure", "spider") and "worm" not in game
    ],
)
def test_other_games_are_dealt_as_in_pysolfc(game, name, number):
    from pysol_cards.cards import CardRenderer
    from pysol_cards.deal_game import Game
    from pysol_cards.random_base import RandomBase

    text = Game(name, number, RandomBase.DEALS_PYSOLFC).calc_layout_string(CardRenderer(True))
    assert fewmoves.parse_board(text, game=game) == fewmoves.deal(f"pysol{number}", game=game)


@pytest.mark.filterwarnings("ignore:the cards were read in dealing order")
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(12))
def test_every_format_round_trips(game, seed):
    generator = random.Random(seed)
    board = fewmoves.deal(seed + 1, game=game)
    if seed % 3 == 1:
        board = after_random_moves(board, generator.randrange(8), generator)
    elif seed % 3 == 2 and (GAMES[game].build == "rank" or game == "klondike"):
        # Some of these deals take long to decide.
        board = after_random_moves(board, 0 if game == "spider" else 50, generator)
    elif seed % 3 == 2:
        moves = fewmoves.solve(board, fast=True).moves
        board = fewmoves.verify_solution(board, moves[: generator.randrange(50)]).position
        # Once its cell is spent, Unstable Worm Hole is Black Hole.
        game = board.rules.game
    assert fewmoves.parse_board(json.dumps(board.to_dict()), game=game) == board
    for name in WRITE_FORMATS:
        lacks_it = {
            "golf": not fresh_order(board),
            "minimal-klondike": game != "klondike" or not fresh_order(board),
            "pddl": not SCOPES["pddl"].takes(Problem(board)),
        }
        if name != "pddl-domain" and not lacks_it.get(name):
            text = board_to_text(board, name)
            for layout in ("auto", name.replace("drawing", "rows")):
                assert fewmoves.parse_board(text, game=game, format=layout) == board, text
    on_screen = "".join(span.text for span in drawing(board, with_symbols=True))
    assert fewmoves.parse_board(f"{title(board)}\n{on_screen}\n", game=game) == board


@pytest.mark.parametrize("text", [COLUMNS, ROWS, board_to_text(DEAL, "golf"), board_to_text(DEAL)])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.lower().encode(),
        lambda text: text.replace("T", "10").encode(),
        lambda text: text.replace("H ", "♥ ").replace("S\n", "♠\ufe0f\n").encode(),
        lambda text: text.replace(" ", ", ").encode(),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace(" ", "\xa0").encode("cp1252"),
        lambda text: f"Partie n° 617 – “été”\n{text}".encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("7D", "\x1b[1;31m7D\x1b[0m").encode(),
        lambda text: f"\n\nFreeCell game #617\n\n{text}\n\n".encode(),
        lambda text: text.replace("\n", "\n\n").encode(),
    ],
)
def test_boards_as_people_save_them(tmp_path, text, save):
    (tmp_path / "board").write_bytes(save(text))
    assert fewmoves.read_board(tmp_path / "board") == DEAL


@pytest.mark.parametrize(
    ("name", "game", "number"),
    [
        ("card-glyphs.txt", "freecell", 47602),
        ("suit-first.txt", "freecell", 47502),
        ("patsolve-cells-line.txt", "seahaven", 47402),
    ],
)
def test_boards_of_other_programs(name, game, number):
    assert fewmoves.read_board(CASES / name, game=game) == fewmoves.deal(number, game=game)


@pytest.mark.parametrize(
    "spell",
    [
        lambda rank, suit: f"{suit}{rank}",
        lambda rank, suit: f"{suit.lower()}{rank - 1}",
        lambda rank, suit: chr(0x1F0A0 + 16 * "SHDC".index(suit) + rank + (rank > 11)),
    ],
)
def test_other_spellings_of_cards(spell):
    text = re.sub(r"(\w)(\w)", lambda card: spell(RANKS.index(card[1]) + 1, card[2]), COLUMNS)
    assert fewmoves.parse_board(text) == DEAL


def test_columns_joined_on_one_line():
    with pytest.warns(UserWarning, match="column after column, which makes Microsoft deal 47702"):
        assert fewmoves.read_board(CASES / "columns-one-line.txt") == fewmoves.deal(47702)
    unnumbered = fewmoves.deal("pysol50000")
    text = board_to_text(unnumbered)
    joined = text.partition("-\n")[2].replace("\n:", "").lstrip(":")
    with pytest.warns(UserWarning, match="read in dealing order"):
        assert fewmoves.parse_board(joined) != unnumbered
    assert fewmoves.parse_board(joined, format="columns") == unnumbered
    assert fewmoves.parse_board(text.partition("-\n")[2].replace("\n", " ")) == unnumbered


def test_a_drawing_says_which_rules_it_is_for():
    board = fewmoves.deal(1, game="bakers", cells=3)
    text = run("show", 1, "--game", "bakers", "--cells", 3).stdout
    assert fewmoves.parse_board(text, game="bakers", cells=3) == board
    for options, advice in [({}, "give game="), ({"game": "bakers"}, "give cells=")]:
        with pytest.raises(fewmoves.InputError, match=advice):
            fewmoves.parse_board(text, **options)


def test_a_drawing_of_spider_late_in_the_game():
    start = fewmoves.deal(4, game="spider", suits=2)
    board = fewmoves.verify_solution(start, fewmoves.solve(start, fast=True).moves[:-12]).position
    assert any(board.foundations)
    assert fewmoves.parse_board(board_to_text(board, "drawing"), game="spider", suits=2) == board


def test_json_inside_other_text_is_still_json():
    record = json.dumps(json.loads(board_to_text(DEAL, "solvitaire")), indent=2)
    assert fewmoves.parse_board(f"// my deal\n```json\n{record}\n```\n") == DEAL


def test_rows_are_not_taken_for_columns():
    with_colons = "".join(f": {row}\n" for row in ROWS.splitlines()) + ":\n"
    assert fewmoves.parse_board(with_colons) == DEAL


def test_gaps_may_be_marked_in_one_row_and_blank_in_others():
    rows = board_to_text(fewmoves.parse_board(CRAMPED), "rows")
    spaced = rows.replace("--", "  ").replace("KH   ", "KH --", 1)
    assert fewmoves.parse_board(spaced, format="rows") == fewmoves.parse_board(CRAMPED)


def test_cells_keep_their_places():
    board = fewmoves.verify_solution(1, "6a 6b 6h 6h 5c bh").position
    text = board_to_text(board)
    for written in (text, text.replace(" 3D - 6C -", "  3D      6C    ")):
        assert fewmoves.parse_board(written).to_dict()["cells"] == ["3D", None, "6C", None]


def test_a_board_is_traced_to_its_number():
    record, _ = run_json("show", "-", stdin=board_to_text(fewmoves.deal(32001)))
    assert record["name"] == "Microsoft deal 32001"
    assert "PySolFC deal 32001" in run("show", "pysol32001").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)), "binary"),
        (pickle.dumps("PySol"), "Export"),
        (
            COLUMNS.replace("7D", "AD").encode(),
            "AD is doubled (line 1, card 1 and line 2, card 1); 7D is missing",
        ),
        (COLUMNS.replace("7D ", "").encode(), "7D is missing"),
        (COLUMNS.replace("7D", "7X").encode(), "line 1: card 1: '7X' is not a card"),
        (board_to_text(fewmoves.deal(1, game="seahaven")).encode(), "give game="),
        (("FC: - - - - - -\n" + COLUMNS).encode(), "give cells="),
        (("Founds: H-K C-K D-K S-J\n\nQS KS" + "\n" * 12).encode(), "lone ':'"),
        (b'{"tableau piles": [', "not valid JSON"),
        (b"[bold]hello[/bold]", "[bold]hello"),
    ],
)
def test_bad_boards_get_one_line(tmp_path, content, message):
    (tmp_path / "board").write_bytes(content)
    with pytest.raises(fewmoves.InputError, match=re.escape(message)) as refusal:
        fewmoves.read_board(tmp_path / "board")
    assert str(refusal.value).isprintable()


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "board").open("wb") as file:
        file.truncate(100 << 20)
    done = run("solve", tmp_path / "board")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "limit of 1 MB" in done.stderr


@pytest.mark.parametrize("number", [0, -1, 2**33, 10**40])
def test_deal_numbers_out_of_range(number):
    done = run("solve", number)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "out of range" in done.stderr
