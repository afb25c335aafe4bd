"""Prints how a solver did on the whole: its gaps, the gate, and the change from an earlier run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fewmoves.cli.output import say
from fewmoves.formats.words import plural

if TYPE_CHECKING:
    from fewmoves import Gradebook

_LISTED = 10


def print_marks(book: Gradebook, *, with_gaps: bool) -> None:
    marks = book.marks()
    if with_gaps:
        say(
            f"Solved: {book.solved_share:.1%} of {plural(len(book.grades) + book.missing, 'deal')}."
        )
        if marks.get("mean_gap") is not None:
            _print_gaps(marks)
    if marks.get("from_table"):
        say(f"Optima from the published table, not proved here: {marks['from_table']:,}.")
    if "against" in marks:
        _print_comparison(marks["against"])
    if book.max_gap is not None:
        demand = (
            f"every winnable deal is solved within {plural(book.max_gap, 'move')} of its optimum"
        )
        verdicts = {
            True: (f"Passed: {demand}.", "bold green"),
            False: (f"Failed: not {demand}.", "bold red"),
            None: (f"Unknown: a limit left it open whether {demand}.", "bold"),
        }
        say(*verdicts[book.is_within_max_gap])


def _print_gaps(marks: dict[str, Any]) -> None:
    say("Gap: mean {mean_gap:.2f}, worst {worst_gap}, total {total_gap:,}.".format_map(marks))
    if marks["open"]:
        say(f"A limit left {plural(marks['open'], 'deal')} open, so the true gaps may be smaller.")
    if worst := [f"{item['deal']} (+{item['gap']})" for item in marks["worst_deals"]]:
        say(f"Worst deals: {', '.join(worst)}.")


def _print_comparison(against: dict[str, Any]) -> None:
    saved = against["moves_saved"]
    say(
        f"Against the earlier run: {len(against['better']):,} better, {len(against['worse']):,} "
        f"worse, {against['same']:,} the same; {plural(abs(saved), 'move')} "
        f"{'more' if saved < 0 else 'fewer'} on the deals that both won.",
        "bold",
    )
    for name in ("better", "worse"):
        changes = [
            f"{change['deal']} ({change['before'] or 'none'} to {change['now'] or 'none'})"
            for change in against[name]
        ]
        if changes:
            more = ", ..." if len(changes) > _LISTED else ""
            say(f"{name.capitalize()}: {', '.join(changes[:_LISTED])}{more}")
    if against["unmatched"]:
        say(f"In only one of the runs: {plural(against['unmatched'], 'deal')}.")
