"""The values that the API's options take, for a front end to offer."""

from fewmoves.cards.rules import GAMES, Metric
from fewmoves.encode.recipe import FormulaFormat
from fewmoves.planner.strategy import EngineName

__all__ = ["GAMES", "EngineName", "FormulaFormat", "Metric"]
