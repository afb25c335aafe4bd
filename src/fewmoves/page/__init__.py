"""One self-contained page that plays a solution, with its analysis if there is one."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.deals import with_deal_name
from fewmoves.cards.moves import CELL_NAMES, HOME, Move, parse_moves
from fewmoves.files import keeping_result, replacing_text
from fewmoves.formats.words import title
from fewmoves.grading.analysis import Analysis, analysis_of_result
from fewmoves.grading.verdict import Verdict, problem_of
from fewmoves.planner.result import Result
from fewmoves.verify.replay import play_out


def write_result_page(path: Path, result: Result) -> None:
    """Writes the page that plays a run's plan, and charts the moves that are still needed."""
    analysis = analysis_of_result(result)
    with keeping_result(result), replacing_text(path) as file:
        file.write(replay_page(result.board, analysis.verdict, analysis))


def replay_page(board: Board, verdict: Verdict, analysis: Analysis | None = None) -> str:
    """Returns the page's HTML."""
    problem = problem_of(board, verdict)
    # The player's moves, each with the automatic ones that follow it. The first entry is the start.
    steps: list[dict[str, Any]] = [{"automatic": []}]
    for played in play_out(problem, parse_moves(verdict.moves)):
        move = _move(board, played.move, played.in_words())
        if played.is_automatic:
            steps[-1]["automatic"].append(move)
        else:
            steps.append(move | {"automatic": []})
    game: dict[str, Any] = {
        "family": board.rules.family,
        "ranks": board.rules.ranks,
        "columns": board.columns,
        "faceDown": board.face_down,
        "cells": dict(zip(CELL_NAMES, board.cells, strict=False)),
        "foundations": board.foundations,
        "hole": board.hole,
        "stock": board.stock,
        "automatic": steps[0]["automatic"],
        "steps": steps[1:],
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "analysis": analysis and _analysis(analysis),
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
    cards = board.rules.ranks if board.face_down and move.target == HOME else move.cards
    return {"source": move.source, "target": move.target, "cards": cards, "text": text}


def _analysis(analysis: Analysis) -> dict[str, Any]:
    is_rewritten = analysis.verdict.written_moves != analysis.verdict.moves
    return {
        "summary": analysis.summary(),
        # The start comes first, and then the position after each move.
        "positions": [
            {"lower": analysis.lower_bound, "upper": analysis.upper_bound},
            *({"lower": step.lower_bound, "upper": step.upper_bound} for step in analysis.steps),
        ],
        "steps": [
            {
                "cost": step.cost,
                "leastCost": step.least_cost,
                "loses": number == analysis.losing_move,
                "written": f"{step.written_number}. {step.written_move}"
                if is_rewritten and step.written_number
                else None,
                "better": step.better
                and _move(analysis.board, parse_moves([step.better])[0], step.better_in_words),
            }
            for number, step in enumerate(analysis.steps, 1)
        ],
    }
