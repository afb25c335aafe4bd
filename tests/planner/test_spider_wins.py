"""Our wins at Spider, replayed under rules that are written here from docs/games.md alone."""

import re

import pytest

import fewmoves

RANKS = "A23456789TJQK"


def wins(board, moves):
    """The board is `Board.to_dict()`. A card is a rank, a suit, and whether it lies face up."""

    def card(name, is_up=True):
        return [RANKS.index(name[0]), name[1], is_up]

    def is_run(cards):
        rank, suit, _ = cards[0]
        return cards == [[rank - depth, suit, True] for depth in range(len(cards))]

    stock = [card(name) for name in board["stock"]]
    columns = [
        [card(name, depth >= hidden) for depth, name in enumerate(column)]
        for column, hidden in zip(board["columns"], board["face_down"], strict=True)
    ]
    for move in moves:
        if move == "S":
            if not stock or not all(columns):
                return False
            for column in columns:
                column.append(stock.pop(0))
            continue
        source, target, count = re.fullmatch(r"(10|\d)(10|\d|F)(?:x(\d+))?", move).groups()
        pile, count = columns[int(source) - 1], 13 if target == "F" else int(count or 1)
        run, pile[-count:] = pile[-count:], []
        if len(run) < count or not is_run(run) or source == target:
            return False
        if target != "F":
            onto = columns[int(target) - 1]
            if onto and onto[-1][0] != run[0][0] + 1:
                return False
            onto += run
        if pile:
            pile[-1][2] = True
    return not stock and not any(columns)


@pytest.mark.parametrize("suits", [1, 2, 4])
@pytest.mark.parametrize("number", [2, 4])
def test_a_win_replays_and_a_changed_one_does_not(suits, number):
    board = fewmoves.deal(number, game="spider", suits=suits)
    moves = fewmoves.solve(board, fast=True).moves
    assert wins(board.to_dict(), moves)
    assert not wins(board.to_dict(), moves[1:])
    assert not wins(board.to_dict(), moves[:-1])
