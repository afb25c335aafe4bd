"""Prints what `analyze` and `hint` found."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import fewmoves
from fewmoves.cli.output import draw, say
from fewmoves.cli.results import summary
from fewmoves.formats.words import title

if TYPE_CHECKING:
    from fewmoves import Analysis, Board, Hint


def progress_line(analysis: Analysis) -> str:
    settled = sum(step.status in ("optimal", "unsolvable") for step in analysis.steps)
    return f"{settled} of {len(analysis.steps)} positions settled | {analysis.seconds:.1f} s"


def print_analysis(analysis: Analysis) -> None:
    say(title(analysis.board), "bold")
    _print_mistakes(analysis)
    headline, *details = analysis.summary()
    say(headline, "bold")
    for line in details:
        say(line)
    verdict = analysis.verdict
    say(f"Read as: {verdict.format} notation; autoplay: {verdict.autoplay}.")
    for note in verdict.notes:
        say(f"Note: {note}.")
    say(f"Took {analysis.seconds:.2f} s.")


def _print_mistakes(analysis: Analysis) -> None:
    is_rewritten = analysis.verdict.written_moves != analysis.verdict.moves
    rows = []
    for number, step in enumerate(analysis.steps, 1):
        if number == analysis.losing_move:
            cost = "loses"
        elif step.least_cost:
            cost = f"+{step.least_cost}" + " or more" * (step.cost is None)
        else:
            continue
        better = f"{step.better_in_words} ({step.better})" if step.better else ""
        written = f"{step.written_number}. {step.written_move}" if step.written_number else ""
        rows.append([str(number), cost, step.in_words, better, written * is_rewritten])
    _print_table(["Move", "Cost", "Played", "Better", "Written as" * is_rewritten], rows)


def print_hint(board: Board, hint: Hint) -> None:
    say(title(board), "bold")
    draw(board)
    _print_options(hint)
    if hint.best:
        in_words = fewmoves.format_solution(board, [hint.best]).strip().removeprefix("1. ")
        claim = "Best move" if hint.status == "optimal" else "Best move found, not proved best"
        say(f"{claim}: {in_words} ({hint.best}).", "bold green")
    elif hint.status == "optimal":
        say("The game is won.", "bold green")
    elif hint.status == "unsolvable":
        say("No move can win.", "bold red")
    for line in summary(hint, None):
        say(line)


def _print_options(hint: Hint) -> None:
    """Moves that differ only in their empty cell or column share a row."""
    spellings = defaultdict(list)
    for option in hint.options or ():
        spellings[option.same_as or option.move].append(option.move)
    rows = []
    for option in hint.options or ():
        lower, upper = option.lower_bound, option.upper_bound
        if lower is None:
            length, cost = "none", "loses"
        elif upper is None:
            length, cost = f"{lower} or more", "may not win"
        elif lower == upper and hint.status == "optimal":
            excess = upper - len(hint.moves)
            length, cost = str(upper), f"+{excess}" if excess else "best"
        else:
            length, cost = str(upper) if lower == upper else f"{lower} to {upper}", "open"
        if not option.same_as:
            rows.append([length, cost, option.in_words, " ".join(spellings[option.move])])
    _print_table(["Shortest win", "Cost", "Move", "Spelt"], rows)


def _print_table(heads: list[str], rows: list[list[str]]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    for row in (heads, *rows):
        cells = [row[0].rjust(widths[0]), *map(str.ljust, row[1:], widths[1:])]
        say("  ".join(cells).rstrip(), "bold" if row is heads else "")
    say()
