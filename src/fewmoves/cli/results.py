"""Prints what `solve` and `bound` established."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import fewmoves
from fewmoves.cli.output import draw, say
from fewmoves.formats.terminal import printable_lines
from fewmoves.formats.words import plural, title

if TYPE_CHECKING:
    from fewmoves import Board, Result

_PROVERS = {
    "search": "exhaustive search",
    "sat": "the SAT solver",
    "cpsat": "CP-SAT",
    "lattice": "the lattice bound",
    "relaxation": "counting",
}
_STOPS = {
    "time_limit": "The time limit was reached.",
    "memory_limit": "The memory limit was reached.",
    "state_limit": "The state limit was reached.",
    "interrupted": "Interrupted.",
}


def print_solution(board: Board, result: Result, notation: str, certificate: Path | None) -> None:
    """Under another notation than `steps`, standard output gets the moves alone."""
    moves = fewmoves.format_solution(board, result.moves, notation) if result.moves else ""
    if notation == "steps":
        print_report(board, result, moves, certificate)
    else:
        print(moves, end="")
        print(
            printable_lines("\n".join([title(board), *summary(result, certificate)])),
            file=sys.stderr,
        )


def print_report(board: Board, result: Result, body: str, certificate: Path | None) -> None:
    say(title(board), "bold")
    draw(board)
    if body:
        say(body)
    headline, *details = summary(result, certificate)
    say(headline, {"optimal": "bold green", "unsolvable": "bold red"}.get(result.status, "bold"))
    for line in details:
        say(line)


def summary(result: Result, certificate: Path | None) -> list[str]:
    prover = _PROVERS.get(result.proved_by or "", result.proved_by)
    unit = "" if result.metric == "cards" else " (a run counts as one)"
    moves = plural(result.upper_bound or 0, "move") + unit
    lines = [
        {
            "optimal": f"Optimal: {moves}, verified. None is shorter, proved by {prover}.",
            "solved": f"Solved: {moves}, verified. The optimum is between {result.lower_bound} "
            f"and {result.upper_bound} (lower bound by {prover}).",
            "unsolvable": f"Unsolvable, proved by {prover}.",
            "unknown": f"Unknown: no solution was found. Any needs at least {result.lower_bound} "
            f"moves (by {prover}).",
        }[result.status]
    ]
    if result.stop_reason in _STOPS:
        lines.append(_STOPS[result.stop_reason])
    if result.audited is not None:
        lines.append("The auditor confirms it." if result.audited else "The audit did not finish.")
    if result.certified:
        bound = result.certified_bound
        claim = "that there is no solution" if bound is None else f"the lower bound {bound}"
        lines.append(f"{certificate} certifies {claim}.")
    elif certificate:
        is_lost = result.status == "unsolvable" and result.proved_by == "search"
        advice = " For FreeCell's family, --engine search certifies a loss." * is_lost
        lines.append(f"No certificate was written.{advice}")
    return [*lines, f"Took {result.seconds:.2f} s."]


def record_of(board: Board, result: Result) -> dict[str, object]:
    about = {"board": board.name or None, "game": board.rules.game, "cells": board.rules.cells}
    return result.to_dict() | about
