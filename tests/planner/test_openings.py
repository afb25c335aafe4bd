"""Plans, hints and boards where autoplay sends cards home before the player's first move."""

import json
import re
from itertools import product

import pytest
from helpers import each_seed, run, run_json
from oracle import optimum, small_freecell

import fewmoves
from fewmoves.cards.moves import parse_moves
from fewmoves.verify.autoplay import automatic_moves
from fewmoves.verify.referee import IllegalMoveError, Referee

RULES = ("horne", "raymond", "greedy")
METRICS = ("cards", "runs", "player")
NOTE = "First send AH home, if the game has not."
# Only a move from under the ace starts a shortest plan.
UNDER_THE_ACE = "Founds: C-K D-K S-K\n: KH QH JH TH 9H 8H 7H 6H 5H 4H 2H 3H AH\n" + ":\n" * 7


def played(board, words, rule, *, waits, by_hand=()):
    """The board after the player's moves, or None if one is illegal."""
    referee = Referee(board, "runs")

    def autoplay():
        for move in automatic_moves(referee, rule):
            referee.play(move)

    for name in by_hand:
        cards = referee.board().to_dict()
        ends = [column[-1:] for column in cards["columns"]] + [[c] for c in cards["cells"]]
        referee.play(parse_moves([[*referee.piles][ends.index([name])] + "F"])[0])
    if not waits:
        autoplay()
    try:
        for move in parse_moves(words):
            referee.play(move)
            autoplay()
    except IllegalMoveError:
        return None
    return referee.board()


def wins(*game, **how):
    end = played(*game, **how)
    return end is not None and not end.cards_in_play()


def own_moves(board, moves, metric, rule):
    """The player's moves, without those that the rule makes."""
    referee, own = Referee(board, "runs"), []
    for move in [] if metric == "player" else parse_moves(moves):
        if next(automatic_moves(referee, rule), None) is None:
            own.append(str(move))
        referee.play(move)
    return list(moves) if metric == "player" else own


@pytest.mark.parametrize("command", ["solve", "solve --fast", "decide", "hint"])
def test_deal_3_is_won_whether_or_not_its_ace_leaves_at_once(command):
    record, _ = run_json(*command.split(), 3, "--metric", "player")
    assert wins(fewmoves.deal(3), record["moves"], "horne", waits=False)
    assert wins(fewmoves.deal(3), record["moves"], "horne", waits=True)
    assert record["home_first"] == []
    assert command != "hint" or record["leaving"] == ["AH", "2H"]


@each_seed(90)
def test_a_shortest_plan_opens_either_way_if_any_does(seed):
    board = small_freecell(seed, "bakers" if seed % 5 == 4 else "freecell")
    for metric, rule in product(METRICS, RULES):
        result = fewmoves.solve(board, metric=metric, autoplay=rule)
        assert result.upper_bound == optimum(board, metric, autoplay=rule)
        if result.upper_bound is None:
            continue
        moves = own_moves(board, result.moves, metric, rule)
        assert wins(board, moves, rule, waits=False)
        assert wins(board, moves, rule, waits=True, by_hand=result.home_first)
        if metric == "player" and result.home_first:
            for move in board.legal_moves(metric="runs"):
                after = played(board, [move], rule, waits=True)
                if after == played(board, [move], rule, waits=False):
                    assert optimum(after, metric, autoplay=rule) != result.upper_bound - 1, move


@pytest.mark.parametrize("notation", ["steps", "golf", "standard"])
def test_a_plan_says_what_to_do_first_and_is_still_read(notation):
    flags = ["--metric", "player"]
    text = run("solve", UNDER_THE_ACE, *flags, "--format", notation).stdout
    assert f"# {NOTE}\n" in text
    assert fewmoves.verify_solution(
        fewmoves.parse_board(UNDER_THE_ACE), text, metric="player"
    ).valid


def test_every_command_says_what_to_do_first(tmp_path):
    flags, page = ["--metric", "player"], tmp_path / "page.html"
    assert NOTE in run("solve", UNDER_THE_ACE, "--autoplay", "horne", "--format", "standard").stdout
    assert NOTE in run("decide", UNDER_THE_ACE, *flags).stdout
    assert NOTE in run("analyze", UNDER_THE_ACE, "1A", *flags).stdout
    record, _ = run_json("solve", UNDER_THE_ACE, *flags, "--html", page)
    assert record["home_first"] == ["AH"]
    assert NOTE in page.read_text()
    assert run("verify", UNDER_THE_ACE, "-", *flags, stdin=json.dumps(record)).returncode == 0


@pytest.mark.parametrize("notation", ["steps", "golf", "standard"])
def test_a_list_says_what_to_do_first_and_is_still_read(notation):
    flags = ["--metric", "player", "--ranks", 6, "--columns", 4, "--cells", 4]
    text = run("solve", "1-30", *flags, "--format", notation).stdout
    assert "# First send" in text
    assert run("verify", "1-30", "-", *flags, stdin=text).returncode == 0


def test_a_limit_in_the_search_for_an_opening_leaves_the_optimum():
    board = fewmoves.deal(32, ranks=7, columns=5, cells=3)
    whole = fewmoves.solve(board, metric="player")
    cut = fewmoves.solve(board, metric="player", state_limit=whole.states * 2 // 3)
    assert (bool(whole.home_first), bool(cut.home_first)) == (False, True)
    assert (cut.status, cut.upper_bound) == ("optimal", whole.upper_bound)
    assert cut.states < whole.states


@pytest.mark.parametrize("counting", ["--metric player", "--autoplay horne"])
def test_a_hint_draws_the_board_that_its_move_is_for(counting):
    text = run("hint", 17, *counting.split()).stdout
    assert "Autoplay sends AD and 2D home, now or after the move" in text
    assert not re.search(r"\bAD\b", text.partition("That leaves:")[2])
    assert run_json("hint", 17, *counting.split())[0]["automatic"] == 2


@each_seed(30)
def test_a_board_replays_plans_and_hints_under_every_rule(seed):
    start = small_freecell(seed, "bakers" if seed % 5 == 4 else "freecell")
    for metric, rule in product(METRICS, RULES):
        counting = {"metric": metric, "autoplay": rule}
        board, hint = start, fewmoves.hint(start, all=True, **counting)
        assert hint.position == played(start, [], rule, waits=False)
        assert hint.automatic == len(start.cards_in_play()) - len(hint.position.cards_in_play())
        assert {each.move for each in hint.options} == {*hint.position.legal_moves(**counting)}
        for move in hint.moves:
            assert move in board.legal_moves(**counting)
            board = board.play(move, **counting)
        assert not (hint.moves and board.cards_in_play())


def test_a_board_has_hornes_rule_under_the_player_metric():
    board = fewmoves.deal(3)
    with pytest.raises(fewmoves.InputError, match="horne autoplay sends AH home first"):
        board.play("1A", autoplay="horne")
    for move in fewmoves.solve(board, metric="player").moves:
        board = board.play(move, metric="player")
    assert not board.cards_in_play()
    with pytest.raises(fewmoves.InputError, match="the open games"):
        fewmoves.deal(1, game="spider").legal_moves(autoplay="greedy")
