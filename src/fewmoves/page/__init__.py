"""One self-contained page that plays a solution, with its analysis if there is one."""

import html
import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from typing import Any

from fewmoves.analysis.games import Analysis, AnalyzedMove, steps_of_run, summary_of_run
from fewmoves.cards.board import Board
from fewmoves.cards.deals import with_deal_name
from fewmoves.cards.moves import CELL_NAMES, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.formats.words import title
from fewmoves.grading.verdict import Verdict
from fewmoves.planner.run import Run
from fewmoves.verify.replay import play_out


def page_of_run(run: Run) -> str:
    """Returns the page that plays a run's plan, and charts the moves that are still needed."""
    problem, bounds = run.problem, run.bounds
    start = bounds.lower.finite if bounds.lower else None, bounds.upper
    chart = _chart(problem.board, summary_of_run(run), start, steps_of_run(run))
    outcome, reason = ("no_solution", bounds.status) if bounds.plan is None else ("won", None)
    # A plan that lists its automatic moves is played one move at a time.
    played = problem if problem.metric == "player" else problem.without_autoplay()
    return _page(played, bounds.plan or (), outcome, reason, chart)


def page_of_verdict(verdict: Verdict, analysis: Analysis | None = None) -> str:
    """Returns the page that plays a solution, beside its analysis if there is one."""
    chart = None
    if analysis:
        start, steps = (analysis.lower_bound, analysis.upper_bound), analysis.steps
        is_rewritten = verdict.written_moves != verdict.moves
        summary, losing_move = analysis.summary(), analysis.losing_move
        chart = _chart(analysis.board, summary, start, steps, losing_move, is_rewritten)
    return _page(verdict.problem, verdict.plan, verdict.outcome, verdict.reason, chart)


def _page(
    problem: Problem,
    plan: Iterable[Move],
    outcome: str,
    reason: str | None,
    analysis: dict[str, Any] | None,
) -> str:
    board = problem.board
    # The player's moves, each with the automatic ones that follow it. The first entry is the start.
    steps: list[dict[str, Any]] = [{"automatic": []}]
    for played in play_out(problem, plan):
        move = _move(board, played.move, played.in_words())
        if played.is_automatic:
            steps[-1]["automatic"].append(move)
        else:
            steps.append(move | {"automatic": []})
    game: dict[str, Any] = {
        "piles": {"foundations": board.rules.foundations, "stock": board.rules.stock},
        "ranks": board.rules.ranks,
        "columns": board.columns,
        "faceDown": board.face_down,
        "cells": dict(zip(CELL_NAMES, board.cells, strict=False)),
        "foundations": board.foundations,
        "hole": board.hole,
        "stock": board.stock,
        "automatic": steps[0]["automatic"],
        "steps": steps[1:],
        "outcome": outcome,
        "reason": reason,
        "analysis": analysis,
    }
    scripts = ["faces.js", "felt.js", "play.js", *(["chart.js", "analysis.js"] if analysis else [])]
    return Template(_read("page.html")).substitute(
        title=html.escape(title(with_deal_name(board))),
        style=_read("page.css") + (_read("analysis.css") if analysis else ""),
        analysis=_read("analysis.html") if analysis else "",
        # No text can close the script element that holds it.
        game=json.dumps(game).replace("<", "\\u003c"),
        script="".join(map(_read, scripts)),
    )


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _move(board: Board, move: Move, text: str | None) -> dict[str, Any]:
    is_removal = board.rules.foundations == "runs" and move.target == HOME
    cards = board.rules.ranks if is_removal else move.cards
    return {"source": move.source, "target": move.target, "cards": cards, "text": text}


def _chart(
    board: Board,
    summary: list[str],
    start: tuple[int | None, int | None],
    steps: Sequence[AnalyzedMove],
    losing_move: int | None = None,
    is_rewritten: bool = False,
) -> dict[str, Any]:
    """Returns the analysis as the page's script takes it. `start` has the board's two bounds."""
    bounds = [start, *((step.lower_bound, step.upper_bound) for step in steps)]
    return {
        "summary": summary,
        "positions": [{"lower": lower, "upper": upper} for lower, upper in bounds],
        "steps": [
            {
                "cost": step.cost,
                "leastCost": step.least_cost,
                "loses": number == losing_move,
                "written": f"{step.written_number}. {step.written_move}"
                if is_rewritten and step.written_number
                else None,
                "better": step.better_move and _move(board, step.better_move, step.better_in_words),
            }
            for number, step in enumerate(steps, 1)
        ],
    }
