"""Whether a board can be won, and the fewest cells with which it can."""

from dataclasses import dataclass, replace
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import MAX_CELLS
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import Result
from fewmoves.planner.run import run_planner
from fewmoves.planner.strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class Decision(Result):
    """The `Result` of `decide`. A board that can be won has a plan, which need not be short.

    Attributes:
        cells_needed: If the fewest cells were asked for, they are at least the first of these two
            numbers, and at most the second. That is None if no win was found.
    """

    cells_needed: tuple[int, int | None] | None = None

    @property
    def fewest_cells(self) -> int | None:
        """The fewest cells with which the board can be won. None if that was left open."""
        at_least, at_most = self.cells_needed or (0, None)
        return at_most if at_least == at_most else None

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves decide --json` prints."""
        record = super().to_dict()
        if self.cells_needed:
            record |= {"fewest_cells": self.fewest_cells, "cells_needed": list(self.cells_needed)}
        return record


def with_fewest_cells(
    problem: Problem, own: Result, strategy: Strategy, budget: Budget
) -> Decision:
    """Adds the fewest cells to the result under the game's own number.

    A plan stays legal with more cells, so the first number that wins is the fewest. They are tried
    upwards, since a loss with few cells is quick to prove.
    """
    cells = problem.board.rules.cells
    at_least = cells + 1 if own.status == "unsolvable" else len(problem.board.cards_in_cells())
    at_most = None if own.upper_bound is None else cells
    last = own
    while last.is_complete and at_least != at_most and at_least <= MAX_CELLS:
        trial = replace(problem, board=_with_cells(problem.board, at_least))
        last = run_planner(trial, strategy, budget.part()).result()
        if last.upper_bound is not None:
            at_most = at_least
        elif last.status == "unsolvable":
            at_least += 1
    totals: dict[str, Any] = {"seconds": budget.seconds(), "states": budget.states()}
    if not last.is_complete:
        totals |= {"stop_reason": last.stop_reason, "audited": last.audited}
    return Decision(**(vars(own) | totals), cells_needed=(at_least, at_most))


def _with_cells(board: Board, count: int) -> Board:
    held = board.cards_in_cells()
    cells = (*held, *[None] * (count - len(held)))
    return replace(board, rules=replace(board.rules, cells=count), cells=cells)
