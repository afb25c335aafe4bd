"""Klondike's boards, notations and results as text."""

import json
import random
import re
from functools import cache, reduce

import pytest
from helpers import run, run_json
from oracle import after_random_moves, small_klondike

import fewmoves
from fewmoves import InputError, format_board, format_solution, verify_solution
from fewmoves.formats.words import title

GAME = ["--game", "klondike"]
DEAL = fewmoves.deal(1, game="klondike")
LAYOUT = format_board(DEAL, "pysol")
DIGITS = format_board(DEAL, "minimal-klondike").strip()
ENDGAME = """\
Foundations: H-9 C-9 D-T S-9
Stock: JC KD TH
Waste: QS JD TS
: <KH> <JS> QD
: KS QH
: <TC> KC
: <JH> QC
:
:
:
"""
NOTATIONS = ["steps", "golf", "minimal-klondike", "klondike-solver"]


def parse(text, **options):
    return fewmoves.parse_board(text, game="klondike", **options)


def greedy_moves(board):
    """Sends cards home, turns cards up, plays from the waste, and else draws."""
    moves = []
    while board.cards_in_play() and moves[-10:] != ["S"] * 10:
        legal = board.legal_moves()
        useful = [move for move in legal if move[-1] == "F"]
        useful += [m for m in legal if m[0].isdigit() and board.play(m).face_down < board.face_down]
        moves.append([*useful, *(move for move in legal if move[0] == "W"), "S"][0])
        if moves[-1] not in legal:
            break
        board = board.play(moves[-1])
    return None if board.cards_in_play() else moves


@cache
def won_deals():
    """Two deals with a draw of three, each with its number and a win."""
    boards = {number: fewmoves.deal(number, game="klondike", draw=3) for number in (3, 128)}
    return [(number, board, greedy_moves(board)) for number, board in boards.items()]


def test_the_piles_have_the_stated_order():
    board = parse(ENDGAME)
    assert board.play("WF").to_dict()["foundations"]["S"] == 10
    assert board.play("S").to_dict()["waste"] == ["QS", "JD", "TS", "JC"]
    assert board.face_down == (2, 0, 1, 1, 0, 0, 0)
    talon = ENDGAME.replace("Stock: JC KD TH\nWaste: QS JD TS", "Talon: TS JD QS ==> JC KD TH <==")
    assert parse(talon) == board
    record = json.loads(format_board(board, "solvitaire"))
    assert (record["stock"], record["waste"]) == (["10H", "KD", "JC"], ["QS", "JD", "10S"])
    assert parse(diagram_of(board)) == board


@pytest.mark.parametrize("seed", range(36))
def test_any_position_reads_back_with_its_rules(seed):
    generator = random.Random(seed)
    board = small_klondike(seed)
    if seed % 4 == 0:
        whole = fewmoves.deal(seed + 1, game="klondike", draw=seed % 3 + 1, take_back=seed < 18)
        board = after_random_moves(whole, generator.randrange(150), generator)
    assert parse(json.dumps(board.to_dict())) == board
    assert parse(f"{title(board)}\n{format_board(board, 'drawing')}") == board
    play = {"draw": board.rules.draw, "take_back": board.rules.take_back}
    for name in ("fc-solve", "pysol", "rows", "solvitaire", "drawing"):
        assert parse(format_board(board, name), **play) == board, name


def test_every_position_of_a_win_reads_back():
    _, board, moves = won_deals()[0]
    for number, move in enumerate(moves):
        board = board.play(move)
        name = ("fc-solve", "rows", "solvitaire", "drawing")[number % 4]
        assert parse(format_board(board, name), draw=3) == board


def test_the_digits_deal_rows_from_the_left(tmp_path):
    in_order = "".join(f"{rank:02}{suit}" for rank in range(1, 14) for suit in range(1, 5))
    record = run_json("show", in_order, *GAME)[0]
    assert record["columns"][:3] == [["AC"], ["AD", "2S"], ["AH", "3C", "4D"]]
    assert (record["stock"][:2], record["face_down"]) == (["8C", "8D"], [*range(7)])
    assert parse(f"My deal\nDeal: {DIGITS}\n") == DEAL
    (tmp_path / "deals").write_text(f"{DIGITS}\n1\n")
    assert [*fewmoves.deal_many(tmp_path / "deals", game="klondike")] == [DEAL, DEAL]
    assert [*fewmoves.deal_many(DIGITS, game="klondike")] == [DEAL]


def test_only_a_deal_may_leave_out_the_marks():
    assert parse(re.sub("[<>]", "", LAYOUT)) == DEAL
    with pytest.raises(InputError, match="JS lies on KH in column 1, but the face-up cards"):
        parse(re.sub("[<>]", "", ENDGAME))
    with pytest.raises(InputError, match="in column 7, but the face-up cards"):
        parse(re.sub(r"<(..)>( ..\n)$", r"\1\2", LAYOUT))
    with pytest.raises(InputError, match="in column 2, but the face-up cards"):
        parse(json.dumps(DEAL.to_dict() | {"face_down": [0] * 7}))


@pytest.mark.parametrize(
    "text",
    [
        *(re.sub("<..>", mark, LAYOUT) for mark in ("??", "XX", "##", "<>", "<??>", "<##>", "**")),
        re.sub("<..> ", "", LAYOUT),
        LAYOUT.partition("\n")[2],
        re.sub("Talon: .*", "Stock: 24 cards", LAYOUT),
        DIGITS[:-3] + "000",
        json.dumps(DEAL.to_dict() | {"stock": ["??"] * 24}),
        json.dumps(DEAL.to_dict() | {"stock": [None] * 24}),
    ],
)
def test_unknown_cards_are_refused(text):
    with pytest.raises(InputError, match="the solver needs every card"):
        parse(text)


@pytest.mark.parametrize(
    ("heading", "draw", "take_back"),
    [
        ("Klondike by Threes", 3, True),
        ("Klondike, turn 3", 3, True),
        ("Turn Two Solitaire", 2, True),
        ("Klondike (3-card draw)", 3, True),
        ("Draw 3, no take-back", 3, False),
        ("Klondike without takebacks", 1, False),
        ("Draw by threes; take-back: no", 3, False),
        ("Draw mode: 2, take_back=false", 2, False),
        ("Passes: no limit", 1, True),
        ("Draw 1, at turn 3", 1, True),
        ("Klondike deal 3, turn 30", 1, True),
    ],
)
def test_a_title_states_the_rules(heading, draw, take_back):
    rules = parse(f"{heading}\n{ENDGAME}").rules
    assert (rules.draw, rules.take_back) == (draw, take_back)


@pytest.mark.parametrize(
    "heading",
    ["Turn 3", "Flip three", "3 Turn Solitaire", "Klondike, deal 3", "Three card Klondike"],
)
def test_a_title_that_may_state_the_draw_needs_the_option(heading):
    with pytest.raises(InputError, match=r"states the draw; give draw=1"):
        parse(f"{heading}\n{ENDGAME}")
    for draw in (1, 3):
        assert parse(f"{heading}\n{ENDGAME}", draw=draw).rules.draw == draw


def test_json_states_the_rules_under_other_names():
    record = json.loads(format_board(DEAL, "solvitaire"))
    assert parse(json.dumps(record | {"draw_count": 3})).rules.draw == 3
    assert not parse(json.dumps(record | {"takeBack": False})).rules.take_back
    assert parse(json.dumps(record | {"mode": "Draw 3", "max_passes": None})).rules.draw == 3
    assert parse(json.dumps(record | {"vegas": False, "passes": 0})) == DEAL
    for doubt in ({"draw3": False}, {"game": "klondike", "turn": 3}):
        with pytest.raises(InputError, match="states the draw"):
            parse(json.dumps(record | doubt))
    with pytest.raises(InputError, match="gives draw both as 3 and as 1"):
        parse(json.dumps(record | {"draw": 1, "numDraw": 3}))
    for limit in ({"passes": 1}, {"redeals": 0}, {"maxPasses": 3}, {"scoring": "vegas"}):
        with pytest.raises(InputError, match="no limit on passes"):
            parse(json.dumps(record | limit))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (DIGITS[1:], {}, "156 digits, and this has 155"),
        (DIGITS[:-3] + DIGITS[:3], {}, r"is doubled \(card 1 and card 52\)"),
        (format_board(DEAL, "golf").partition(": ")[2], {}, "deal Klondike in different orders"),
        (f"Draw 3\n{LAYOUT}", {"draw": 1}, "`draw 3`, but the game has `draw 1`; give draw=3"),
        (f"Klondike, three passes\n{LAYOUT}", {}, "'three passes', but our Klondike has no limit"),
        (f"Draw 3, Passes: 3\n{LAYOUT}", {}, "no limit on passes"),
        (f"One time through the deck\n{LAYOUT}", {}, "no limit on passes"),
        (f"Vegas Klondike\n{LAYOUT}", {}, "no limit on passes"),
        (f"Draw 4\n{LAYOUT}", {}, "draw must be 1 or 2 or 3"),
        (json.dumps(DEAL.to_dict()), {"take_back": False}, "give take_back=True"),
    ],
)
def test_a_doubtful_board_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        parse(text, **options)


@pytest.mark.parametrize(
    "words",
    [
        ["show", DIGITS],
        ["show", LAYOUT],
        ["show", ENDGAME],
        ["show", LAYOUT, "--game", "simple-simon"],
        ["show", "Founds: H-K C-K D-K S-J\n: <QS> KS\n" + ":\n" * 6],
        ["verify", 1, "S S W3"],
        ["verify", 1, "@@AF GB"],
        ["verify", 1, "DR2 W3"],
    ],
)
def test_another_game_refuses_klondikes_text(words):
    done = run(*words)
    assert done.returncode == 2
    assert "give --game" in done.stderr


def test_each_notation_spells_every_kind_of_move():
    board = parse(ENDGAME, draw=2)
    moves = ["WF", "W4", "FS4", "25x2", "S", "S", "S", "13"]
    expected = {
        "minimal-klondike": "AD AI DI GJ @@@FH\n",
        "klondike-solver": "WS W4 S4 25-2 DR2 NEW DR1 13 F1\n",
    }
    for name in NOTATIONS:
        text = format_solution(board, moves, name)
        assert text == expected.get(name, text)
        verdict = verify_solution(board, text)
        assert (verdict.outcome, verdict.format, [*verdict.moves]) == ("unfinished", name, moves)


@pytest.mark.parametrize("name", NOTATIONS)
def test_wins_read_back_alone_and_in_lists(name):
    texts = []
    for number, board, moves in won_deals():
        text = format_solution(board, moves, name)
        for above in ("", f"{title(board)}\n{format_board(board, 'drawing')}\n"):
            assert [*verify_solution(board, above + text).moves] == moves
        texts.append(f"Deal {number}\n{text}" if name == "steps" else f"{number}: {text}")
    assert fewmoves.grade("".join(texts), game="klondike", draw=3).counts == {"won": 2}


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("WF W2 W2", "move 2: JD cannot go on QH: they have the same colour"),
        ("15x2", "move 1: JS lies face down"),
        ("W5", "move 1: TS cannot fill an empty column: only a king can"),
        ("@ AB", "move 2: JC cannot go home before TC"),
        ("AB", "move 1: TS cannot go to the foundation of another suit"),
        ("CC", "move 1: TD is home already"),
        ("1. draw: KD is on top", "move 1: the draw shows JC, not KD"),
        ("1. JD: the waste to column 4", "move 1: the waste would move TS, not JD"),
    ],
)
def test_an_illegal_move_names_its_card_and_rule(moves, reason):
    assert run_json("verify", ENDGAME, moves, *GAME)[0]["reason"] == reason


def test_moves_for_other_rules_say_so():
    number, board, moves = won_deals()[0]
    text = format_solution(board, moves, "minimal-klondike")
    assert "these moves win with a draw of 3" in run("verify", number, text, *GAME).stdout
    headed = f"{title(board)}\n{text}"
    assert "give --draw 3" in run("verify", number, headed, *GAME).stderr
    record, status = run_json("verify", "-", *GAME, stdin=headed)
    assert (record["draw"], status) == (3, 0)
    strict = headed.replace("draw 3", "draw 3, no take-back")
    assert "give --no-take-back" in run("verify", number, strict, *GAME, "--draw", 3).stderr
    verdict = verify_solution(parse(ENDGAME, take_back=False), "WF W4 FS4")
    assert verdict.reason == "move 3: no card may leave a foundation"


def diagram_of(board):
    """Returns the board in the shape of Klondike-Solver's diagram."""
    record = board.to_dict()
    columns = [
        " ".join(cards[hidden:][::-1]) + " " + "".join(f"-{card}" for card in cards[:hidden][::-1])
        for cards, hidden in zip(record["columns"], record["face_down"], strict=True)
    ]
    home = [
        " ".join(rank + suit for rank in "A23456789TJQK"[: record["foundations"][suit]][::-1])
        for suit in "CDSH"
    ]
    piles = [" ".join(record["waste"][::-1]), *columns, " ".join(record["stock"]), *home]
    return "".join(f"{n:2}: {pile}\n" for n, pile in enumerate(piles)) + "Minimum Moves Needed: 9\n"


def minimal_output(board, moves, result="Minimal"):
    return (
        f"Deal: {format_board(board, 'minimal-klondike')}\n"
        "  A        B  C  D  E\n\n  F  G  H  I  J  K  L\n+7D TH 2H 4D 9S KS JC\n\n AH KD JC\n\n"
        f"Moves: {format_solution(board, moves, 'minimal-klondike')}\n"
        f"(Deal Result: {result} Foundation: 52 Moves: {len(moves)} Rounds: 2 States: 9 Took: "
        "00:00:01.5)\nDone 00:00:01.6\n"
    )


def solver_output(board, moves, result="Minimal"):
    if result == "Impossible":
        return (
            f"{diagram_of(board)}\nImpossible. Max cards in foundation 9 at 50 moves. Took 5 ms.\n"
        )
    text = format_solution(board, moves, "klondike-solver")
    return f"{diagram_of(board)}\nMinimal solution in {len(moves) + 21} moves. Took 5 ms.\n{text}\n"


@pytest.mark.parametrize("output", [minimal_output, solver_output])
def test_a_solvers_whole_output_is_read(output):
    (_, first, moves), (_, second, other_moves) = won_deals()
    text = output(first, moves) + output(second, ["S"], "Impossible")
    book = fewmoves.grade(text + output(second, other_moves), game="klondike", draw=3)
    assert [grade.board for grade in book.grades] == [first, second, second]
    won, lost, last = (grade.verdict for grade in book.grades)
    assert ([*won.moves], lost.claims_unsolvable, last.valid) == (moves, True, True)
    assert (f"count is {len(moves) + 21}" in "".join(won.notes)) == (output is solver_output)
    with pytest.raises(InputError, match=r"another position|no solution is for this board"):
        verify_solution(second, output(first, moves))
    with pytest.raises(InputError, match="the length is given as 1"):
        verify_solution(first, re.sub(r"(in|52 Moves:) \d+", r"\1 1", output(first, moves)))


def test_klondike_solvers_replay_is_read():
    text = (
        "Move TS from waste on to foundation\n\nMove JD from waste on to tableau 4\n"
        "Move TS from foundation on to tableau 4\nMove 2 cards from tableau 2 on to tableau 5\n"
        "Move QD from tableau 1 on to tableau 3 and flip tableau 1\n"
        "Draw 2 times and move KD from waste on to tableau 6\n"
    )
    moves = verify_solution(parse(ENDGAME), text).moves
    assert moves == ("WF", "W4", "FS4", "25x2", "13", "S", "S", "W6")


def test_a_game_ends_when_it_is_won():
    _, board, moves = won_deals()[0]
    verdict = verify_solution(board, [*moves, "FH1"])
    assert (verdict.valid, verdict.winning_move) == (True, len(moves))
    won = reduce(fewmoves.Board.play, moves, board)
    assert won.legal_moves() == []
    with pytest.raises(InputError, match="not a legal move"):
        won.play("FH1")
