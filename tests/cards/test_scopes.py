"""What the scopes refuse, and how they say why."""

from dataclasses import replace

import pytest

import fewmoves
from fewmoves.cards.deals import deal_board
from fewmoves.cards.rules import GAMES
from fewmoves.cards.shuffles import DealNumber


@pytest.mark.parametrize(
    ("game", "change"),
    [("worm-hole", {"cells": 2}), ("spider", {"cells": 1}), ("spider", {"columns": 11})],
)
def test_a_preset_of_a_size_that_no_engine_plays_is_refused(game, change):
    board = deal_board(replace(GAMES[game], ranks=3, **change), DealNumber(1))
    with pytest.raises(fewmoves.InputError, match="the search does not take"):
        fewmoves.solve(board)


def test_a_refusal_names_all_that_must_come_together():
    with pytest.raises(fewmoves.InputError, match="take horne autoplay with side constraints"):
        fewmoves.solve(2, metric="player", constraints=fewmoves.Constraints(["AS"]))


def test_a_report_takes_other_spellings_of_the_rules(tmp_path):
    rules = {"game": "ko_bakers_game", "build": "color", "ranks": 3}
    fewmoves.run_batch([1], tmp_path / "store", jobs=1, **rules)
    assert fewmoves.report(tmp_path / "store", **rules).deals == 1
