"""Phrases that several outputs share."""

from collections.abc import Iterable

from fewmoves.cards.board import Board
from fewmoves.cards.drawing import changes_in_words
from fewmoves.cards.rules import SIZES, Rules

SEES_FACE_DOWN = "The solver sees the face-down cards"
EMPTY_COLUMN_PHRASES = {
    "one": "one card",
    "longest": "the longest run",
    "search": "inferred counts",
}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def as_csv_text(text: str | None) -> str:
    """Keeps a spreadsheet from running a user's text, such as a file's name, as a formula."""
    return f"'{text}" if text and not text[0].isalnum() else text or ""


def title(board: Board) -> str:
    """Returns a heading such as "Microsoft deal 1 (freecell, 4 cells)"."""
    rules = board.rules
    sizes = rules.size() | rules.departures()
    counts = [plural(count, name[:-1]) for name, count in sizes.items() if name in SIZES]
    return f"{board.name or 'Board'} ({', '.join([rules.game, *counts, *changes_in_words(rules)])})"


def face_down_notes(rules: Rules) -> list[str]:
    """Returns the sentence that each result of a game with hidden cards has; else none."""
    play = f" ({', '.join(changes_in_words(rules))})" if rules.changes_of_play() else ""
    return [f"{SEES_FACE_DOWN}{play}."] if rules.hides_cards else []


def counting_note(metric: str | None, autoplay: str | None) -> str:
    """Returns what follows a count of moves, unless it is of single cards with no autoplay."""
    notes = [] if metric == "cards" else ["a run counts as one"]
    if autoplay != "none":
        is_free = metric == "player"
        notes.append(f"{autoplay} autoplay is free" if is_free else f"under {autoplay} autoplay")
    return f" ({'; '.join(notes)})" if notes else ""


def home_first_note(cards: Iterable[str]) -> str:
    """Says what to do before a plan, in a program whose autoplay waits for the first move."""
    return f"First send {listing(cards)} home, if the game has not."


def why_stopped(stop_reason: str | None, default_time_limit_s: float | None) -> str | None:
    """Says what cut a run short, without a full stop. Returns None if nothing did."""
    if stop_reason == "time_limit" and default_time_limit_s:
        return f"The default time limit of {default_time_limit_s:g} s was reached"
    return {
        "time_limit": "The time limit was reached",
        "memory_limit": "The memory limit was reached",
        "state_limit": "The state limit was reached",
        "interrupted": "Interrupted",
        "solver_failed": "The solver failed",
        "worker_died": "The solver's process was killed",
    }.get(stop_reason or "")
