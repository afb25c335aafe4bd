"""Fits a position's plan to its children. That is far cheaper than a search."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fewmoves.analysis.positions import Node
from fewmoves.cards.autoplay import fit_to_autoplay, write_out
from fewmoves.cards.board import Board
from fewmoves.cards.moves import HOME, Move
from fewmoves.cards.placements import placements_of, spell_moves
from fewmoves.cards.position import board_after
from fewmoves.cards.problem import Problem
from fewmoves.verify.replay import find_fault


def adapt_plan_to_children(parent: Node) -> Iterator[Node]:
    """Yields the children that got a shorter plan from the parent's. Each guess is verified."""
    for child, move in parent.children.items():
        if parent.bounds.plan is None or child.is_settled:
            continue
        for guess in _guesses_under_autoplay(parent.problem, parent.bounds.plan, move):
            if child.upper is not None and len(guess) >= child.upper:
                break
            if not find_fault(child.problem, guess):
                child.update_incumbent(guess)
                yield child
                break


def _guesses_under_autoplay(
    problem: Problem, plan: Iterable[Move], move: Move
) -> Iterator[list[Move]]:
    """Makes the guesses in the game without autoplay, and fits the legal ones to the rule."""
    child = replace(problem, board=board_after(problem.board, [move]))
    for guess in _guesses(problem.board, write_out(problem, plan), move, child.board):
        if problem.autoplay == "none" or not find_fault(child.without_autoplay(), guess):
            yield fit_to_autoplay(child, guess)


def _guesses(before: Board, plan: list[Move], move: Move, after: Board) -> Iterator[list[Move]]:
    """Yields plans that may win `after`, the shortest first. `move` leads there from `before`."""
    if before.rules.kind != "open":
        # The plan may have been going to make this move later.
        if move in plan:
            index = plan.index(move)
            yield plan[:index] + plan[index + 1 :]
        return
    # Placements name no cell or column, so they survive a change in which ones are free.
    placements = placements_of(before, plan)
    [(card, _)] = placements_of(before, [move])
    own = [index for index, (moved, _) in enumerate(placements) if moved == card]
    # The move may do in place of the card's first moves in the plan, or merely do no harm.
    for count in [len(own)] if move.target == HOME else reversed(range(len(own))):
        kept = [item for index, item in enumerate(placements) if index not in own[:count]]
        yield spell_moves(after, kept)
