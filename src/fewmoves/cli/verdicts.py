"""Prints what `verify` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

import fewmoves
from fewmoves.cli.marks import print_marks
from fewmoves.cli.output import draw, print_json, say
from fewmoves.formats.words import EMPTY_COLUMN_PHRASES, plural, title

if TYPE_CHECKING:
    from fewmoves import Grade, Gradebook

_OUTCOMES = {
    "won": "valid",
    "illegal": "illegal",
    "unfinished": "unfinished",
    "no_solution": "no solution",
    "unreadable": "unreadable",
}


def print_one(book: Gradebook, as_json: bool, with_steps: bool) -> None:
    [grade] = book.grades
    verdict = grade.verdict
    if as_json:
        print_json(grade.to_dict() | book.marks())
        return
    say(title(grade.board), "bold")
    if with_steps:
        print(fewmoves.format_solution(grade.board, verdict.moves))
    if verdict.valid:
        runs = f", {len(verdict.moves)} counting a run as one" * (verdict.metric == "runs")
        say(
            f"Valid: {plural(verdict.moves_written, 'move')} written, "
            f"{plural(verdict.single_card_moves, 'single-card move')}{runs}.",
            "bold green",
        )
    else:
        if verdict.failed_move or verdict.outcome == "unfinished":
            draw(verdict.position)
        say(f"{_OUTCOMES[verdict.outcome].capitalize()}: {verdict.reason}.", "bold red")
    if verdict.moves_written:
        say(
            f"Read as: {verdict.format} notation; autoplay: {verdict.autoplay}; "
            "to an empty column, if no count is given: "
            f"{EMPTY_COLUMN_PHRASES[verdict.empty_column]}."
        )
    for note in verdict.notes:
        say(f"Note: {note}.")
    if grade.result:
        say(_gap_text(grade), "bold")
    if grade.position_result:
        say(_position_text(grade), "bold")
    print_marks(book, with_gaps=False)


def print_many(book: Gradebook, as_json: bool) -> None:
    if as_json:
        print_json(book.to_dict())
        return
    names = [grade.board.name or f"solution {n}" for n, grade in enumerate(book.grades, 1)]
    width = max([21, *map(len, names)])
    say(f"{'deal':<{width}} {'result':<13}{'written':>7}{'single':>8}  read as", "bold")
    for name, grade in zip(names, book.grades, strict=True):
        verdict = grade.verdict
        reading = f"{verdict.format}, autoplay {verdict.autoplay}" * bool(verdict.moves_written)
        remarks = [reading, verdict.reason, *verdict.notes, _gap_text(grade), _position_text(grade)]
        say(
            f"{name:<{width}} {_OUTCOMES[verdict.outcome]:<13}"
            f"{verdict.moves_written:>7}{verdict.single_card_moves:>8}  "
            + "; ".join(filter(None, remarks))
        )
    tally = ", ".join(f"{count:,} {_OUTCOMES[outcome]}" for outcome, count in book.counts.items())
    if book.absence:
        say(f"Missing: {book.absence}.", "bold red")
    say(
        f"{plural(len(book.grades), 'solution')}: {tally or 'none'}. The valid ones have "
        f"{book.moves_written:,} moves written and {book.single_card_moves:,} single-card moves.",
        "bold green" if book.valid else "bold red",
    )
    print_marks(book, with_gaps=True)


def _gap_text(grade: Grade) -> str:
    result, gap = grade.result, grade.gap
    if result is None:
        return ""
    if result.status in ("unsolvable", "unknown"):
        is_lost = result.status == "unsolvable"
        return "The deal is proved unsolvable." if is_lost else "It is unknown if it can be won."
    span = f"between {result.lower_bound} and {result.upper_bound}"
    optimum = str(result.upper_bound) if result.status == "optimal" else span
    if gap is None:
        return f"The deal can be won; the optimum is {optimum}."
    if result.status == "optimal":
        return f"{plural(gap, 'move')} above the optimum of {optimum}." if gap else "Optimal."
    least = len(grade.verdict.moves) - (result.upper_bound or 0)
    return f"{least} to {gap} moves above the optimum, which is {span}."


def _position_text(grade: Grade) -> str:
    result = grade.position_result
    if result is None:
        return ""
    if result.upper_bound is None:
        if result.status == "unsolvable":
            return "The position reached is lost: it is proved unsolvable."
        return "It is unknown if the position reached can be won."
    least = "" if result.status == "optimal" else f"between {result.lower_bound} and "
    return f"The position reached can be won in {least}{plural(result.upper_bound, 'more move')}."
