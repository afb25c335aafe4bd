"""One self-contained page that plays a solution."""

import html
import json
from importlib.resources import files
from string import Template
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.deals import identify
from fewmoves.cards.moves import CELL_NAMES, HOME, parse_moves
from fewmoves.formats.solutions.writing import describe
from fewmoves.formats.words import title
from fewmoves.grading.verdict import Verdict
from fewmoves.verify.replay import play_through


def replay_page(board: Board, verdict: Verdict) -> str:
    moves = parse_moves(verdict.moves)
    steps = [
        {
            "source": move.source,
            "target": move.target,
            "cards": board.rules.ranks if board.face_down and move.target == HOME else move.cards,
            "text": describe(played),
        }
        for move, played in zip(moves, play_through(board, moves), strict=True)
    ]
    game: dict[str, Any] = {
        "family": board.rules.family,
        "ranks": board.rules.ranks,
        "columns": board.columns,
        "faceDown": board.face_down,
        "cells": dict(zip(CELL_NAMES, board.cells, strict=False)),
        "foundations": board.foundations,
        "hole": board.hole,
        "stock": board.stock,
        "steps": steps,
        "outcome": verdict.outcome,
        "reason": verdict.reason,
    }
    folder = files(__name__)
    return Template(folder.joinpath("page.html").read_text("utf-8")).substitute(
        title=html.escape(title(identify(board))),
        style=folder.joinpath("page.css").read_text("utf-8"),
        # No text can close the script element that holds it.
        game=json.dumps(game).replace("<", "\\u003c"),
        script="".join(
            folder.joinpath(name).read_text("utf-8") for name in ("faces.js", "play.js")
        ),
    )
