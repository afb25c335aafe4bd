"""Finds out which notation each solution of a text is in, and reads it."""

import re
from dataclasses import replace
from itertools import islice

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import Rules, check_choice
from fewmoves.choices import SOLUTION_FORMATS
from fewmoves.formats.pddl import plans
from fewmoves.formats.solutions import entries, fc_solve, golf_pairs, named, ours, short
from fewmoves.formats.solutions.entries import Entry
from fewmoves.formats.solutions.positions import split_opening_board
from fewmoves.formats.solutions.written import NO_FORMAT, Written, check_length, require_readable
from fewmoves.formats.text import MAX_SOLUTION_BYTES, Passage, check_size, clean, find_json

_SHORT_FORMATS = ("golf", "standard", "macroxue", "pirorikinn39")
_BY_LINE = {
    "pddl": plans.ACTION.fullmatch,
    "steps": ours.STEP.match,
    "patsolve": named.PATSOLVE.fullmatch,
    "hart": named.HART.fullmatch,
}


def read_solutions(
    text: str, rules: Rules, cards_in_play: int, name: str = "auto", listed_deals: int | None = None
) -> list[Written]:
    """An entry that cannot be read is marked so, unless none can.

    If the user listed the deals, a line with no deal's number may be a solution of its own.
    """
    check_choice("solution format", name, ("auto", *SOLUTION_FORMATS))
    check_size(len(text), MAX_SOLUTION_BYTES)
    file = Passage(clean(text))
    if not file.text.strip():
        raise InputError("the solution is empty")
    if name in ("auto", "golf") and (record := find_json(file.text)):
        written = ours.read_json(record)
        check_length(len(written.moves))
        return [written]
    found = [
        _read_entry(entry, rules, cards_in_play, name)
        for entry in entries.split(file, _notation(file, name), listed_deals)
    ]
    if not found:
        raise _no_moves(file)
    require_readable(found)
    # An entry with no moves is in the notation of its neighbours.
    usual = next((written.format for written in found if written.moves), NO_FORMAT)
    usual = usual if name == "auto" else name
    return [replace(w, format=usual) if w.format == NO_FORMAT else w for w in found]


def _notation(passage: Passage, name: str) -> str:
    """The name of a format, or "short" for any of those of two characters a move."""
    if name != "auto":
        return "short" if name in _SHORT_FORMATS else name
    if " -> " in passage.text and named.DBM.search(passage.text):
        return "dbm"
    if fc_solve.is_fc_solve(passage.text):
        return "fc-solve"
    if golf_pairs.OPENING.search(passage.text):
        return "golf-pairs"
    lines = list(islice(passage.lines(), 200))
    fitting = (name for name, fits in _BY_LINE.items() if any(fits(line.text) for line in lines))
    return next(fitting, "short")


def _read_entry(entry: Entry, rules: Rules, cards: int, name: str) -> Written:
    written = Written(NO_FORMAT, [], unreadable=entry.fault)
    try:
        if not entry.fault:
            written = _read_body(entry, rules, cards, name)
            check_length(len(written.moves))
    except InputError as error:
        written = Written(NO_FORMAT, [], unreadable=str(error))
    return replace(written, deal=entry.deal, cells=entry.cells, has_header=entry.has_header)


def _read_body(entry: Entry, rules: Rules, cards: int, name: str) -> Written:
    body = entry.body
    if name == "auto" and entry.format:
        name = entry.format
    notation = _notation(body, name)
    if notation == "dbm":
        return named.read_dbm(body, rules)
    if notation == "fc-solve":
        return fc_solve.read(body, rules)
    if notation == "golf-pairs":
        return golf_pairs.read(body)
    start, body = split_opening_board(body, rules)
    cards = len(start.cards_in_play()) if start else cards
    if notation == "steps":
        written = ours.read_steps(body.lines())
    elif notation != "short" and rules.family != "freecell":
        raise InputError(f"{rules.game} has no {notation} notation")
    elif notation == "pddl":
        written = plans.read_plan(body)
    elif notation == "patsolve":
        written = named.read_patsolve(body.lines(), cards)
    elif notation == "hart":
        written = named.read_hart(body.lines(), rules)
    else:
        written = _read_short(body, rules, cards, name)
    if not written.moves:
        lines = [line.text for line in islice(body.lines(), 200) if line.text[0] != "#"]
        if not any(map(entries.GAVE_UP.fullmatch, lines)) and (lines or entry.deal is None):
            raise _no_moves(body if lines else entry.body)
        written = Written(entry.format or NO_FORMAT, [], gave_up=True)
    return replace(written, start=start)


def _read_short(body: Passage, rules: Rules, cards: int, name: str) -> Written:
    words = short.words_of(
        line for line in body.lines() if not entries.GAVE_UP.fullmatch(line.text)
    )
    notes: tuple[str, ...] = ()
    # Some files open with the number of cells, on a line of its own.
    if len(words) > 1 and words[0].number < words[1].number and re.fullmatch(r"\d", words[0].text):
        cells = int(words.pop(0).text)
        if cells != rules.cells:
            notes = (f"the first line says {cells} cells; --cells would hold the moves to it",)
    if not words:
        return Written(NO_FORMAT, [])
    return replace(short.read(words, rules, cards, name), notes=notes)


def _no_moves(passage: Passage) -> InputError:
    first = passage.text.strip().partition("\n")[0]
    return InputError(f"no moves found; the text starts with {quote(first)}")
