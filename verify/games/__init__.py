"""The move rules of each family of games."""

from collections.abc import Mapping

from fewmoves.cards.board import Board
from fewmoves.cards.rules import Family, Metric
from fewmoves.verify.games.freecell import FreeCellReferee
from fewmoves.verify.games.hole import HoleReferee
from fewmoves.verify.games.spider import SpiderReferee
from fewmoves.verify.referee import Referee

_REFEREES: Mapping[Family, type[Referee]] = {
    "freecell": FreeCellReferee,
    "hole": HoleReferee,
    "spider": SpiderReferee,
}


def referee_for(board: Board, metric: Metric = "cards") -> Referee:
    return _REFEREES[board.rules.family](board, metric)
