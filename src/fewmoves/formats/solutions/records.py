"""Makes an entry of named fields: a row below a table's header, or a JSON object."""

import re
from collections.abc import Iterator, Mapping

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import SIZES
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats import remarks
from fewmoves.formats.deal_numbers import is_deal_number, is_digit_deck
from fewmoves.formats.remarks import GAVE_UP, SOLVED, UNSOLVABLE, TextClaim
from fewmoves.formats.solutions.entry import Entry
from fewmoves.formats.table import stated_settings
from fewmoves.formats.text import Passage, TextLine

MOVES_FIELDS = {
    *("moves", "solution", "plan", "steps", "actions", "path", "sequence", "answer", "output"),
    *("move_list", "move_sequence", "solution_moves"),
}
DEAL_FIELD = re.compile(r"(?:ms_?)?(?:(?:deal|game)_?(?:number|num|no|nr|id)|deal)|board|deck")
# These fields give the deal only if no field matches DEAL_FIELD.
LIKELY_DEAL_FIELDS = ("game", "number", "seed")
_LENGTH_FIELD = re.compile(
    r"(?:(?:solution|plan|path)_?)?len(?:gth)?|(?:n|num|number_of|total)_?(?:moves|steps)"
    r"|(?:move|step)s?_?count"
)
_SIZE_FIELDS = {size: size for size in SIZES}
_SIZE_FIELDS |= dict.fromkeys(("freecells", "free_cells", "num_cells", "numfcs"), "cells")
_STATUS_FIELDS = ("status", "result", "outcome")
# What "no" means in each of these fields.
_FLAG_FIELDS = {"solved": GAVE_UP, "won": GAVE_UP, "success": GAVE_UP, "solvable": UNSOLVABLE}
_STATISTIC_FIELD = re.compile("time|sec|nodes|states|iter|expan|depth|cost|bound|memory")

# An empty field, as pandas, R and spreadsheets write it.
_BLANKS = ("", "-", "[]", "nan", "na", "<na>", "n/a", "none", "null")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,20})(?:[.,]0+)?", re.ASCII)
# Ours, unless all are empty. A SAT solver's field of that name is a count.
_SOME_CONSTRAINT = re.compile(r"max_cell_moves\W+\d|(?:never_in_cell|home_before)\W: \[[^]]")
_SUIT = re.compile("[cdhs♣♦♥♠]", re.I)


def field_name(text: str) -> str:
    """Returns a name in lower case, with underscores between its words."""
    return "_".join(re.findall(r"[^\W_]+", text.lower()))


def whole_number(text: str) -> str | None:
    """Returns the digits of a whole number, which a spreadsheet may have saved as `87.0`."""
    match = _WHOLE_NUMBER.fullmatch(text)
    return match and match[1]


def is_blank(text: str) -> bool:
    return len(text) < 5 and text.lower() in _BLANKS


def record_entry(fields: Mapping[str, str], line: int) -> Entry:
    """Returns the entry of one record. Fields with other names than those above are statistics."""
    record = {name: text for name, text in fields.items() if not is_blank(text)}
    settings = stated_settings(record.get("rules", ""))
    record |= settings
    claims = [*_deal_claims(record, line), *_other_claims(record, line)]
    if _SOME_CONSTRAINT.search(record.get("constraints", "")):
        # A loss under side constraints says nothing of the plain game.
        claims = [c._replace(value=GAVE_UP) if c.value == UNSOLVABLE else c for c in claims]
    # "none" is a value of `fill`, and no blank.
    stated = {name: text for name, text in fields.items() if name in record or text == "none"}
    own_game = record.get("game") if settings or "proved_by" in fields else None
    play = remarks.rules_of_play_in({**stated, **settings}, own_game)
    claims += (TextClaim(name, value, line) for name, value in play.items())
    # A number in a field of moves is their count, and not a solution.
    moves = [t for name, t in record.items() if name in MOVES_FIELDS and whole_number(t) is None]
    # The rule matters if its moves are left out, as under the player metric, or for a loss.
    if record.get("autoplay") in AUTOPLAY_RULES and (record.get("metric") == "player" or not moves):
        claims.append(TextClaim("autoplay", record["autoplay"], line))
    entry = Entry(Passage("".join(moves[:1]), line), claims, is_one_line=True)
    has_outcome = any(claim.subject == "outcome" for claim in claims)
    status = next((record[name] for name in _STATUS_FIELDS if name in record), None)

    # Even the smallest deck has four cards.
    deal = entry.deal and entry.deal.value
    if deal and not (is_deal_number(deal) or is_digit_deck(deal)) and len(_SUIT.findall(deal)) < 4:
        return Entry.refused(f"{quote(deal)} is not a deal's number, or its cards", line)
    if len(moves) > 1:
        reason = "two fields hold moves"
    elif not moves and not has_outcome and status:
        reason = f"the entry has no moves, and its status {quote(status)} is not understood"
    elif MOVES_FIELDS.isdisjoint(fields) and not has_outcome:
        reason = "the entry has no field named 'moves'"
    else:
        return entry
    return entry._replace(error=InputError(reason, line=line))


def _deal_claims(record: Mapping[str, str], line: int) -> Iterator[TextClaim]:
    texts = [text for name, text in record.items() if DEAL_FIELD.fullmatch(name)]
    likely = [record[name] for name in LIKELY_DEAL_FIELDS if name in record]
    texts = texts or [text for text in likely if is_deal_number(whole_number(text) or text)][:1]
    for text in texts:
        # Our own JSON has "Microsoft deal 617".
        named = [] if text[0].isdigit() else [*remarks.claims_in(TextLine(line, text[:200]))]
        yield from named or [TextClaim("deal", whole_number(text) or text, line)]
    if not texts:
        for name, text in record.items():
            number = whole_number(text)
            if number and not _has_meaning(name):
                yield TextClaim("possible deal", number, line)


def _has_meaning(name: str) -> bool:
    is_known = name in MOVES_FIELDS or name in _SIZE_FIELDS or name in _FLAG_FIELDS
    is_known |= name in remarks.RULES_OF_PLAY
    return is_known or bool(_LENGTH_FIELD.fullmatch(name) or _STATISTIC_FIELD.search(name))


def _other_claims(record: Mapping[str, str], line: int) -> Iterator[TextClaim]:
    for name, text in record.items():
        number = whole_number(text)
        # What `solve` prints gives the length as a bound.
        is_length = name in MOVES_FIELDS or (name == "upper_bound" and "length" not in record)
        if number is not None and name in _SIZE_FIELDS:
            yield TextClaim(_SIZE_FIELDS[name], number, line)
        elif number is not None and (is_length or _LENGTH_FIELD.fullmatch(name)):
            yield TextClaim("length", number, line)
        elif name in ("game", "variant") and (game := remarks.game_in(text)):
            yield TextClaim("game", game, line)
        elif name in _STATUS_FIELDS and (outcome := remarks.outcome_in(text.replace("_", " "))):
            yield TextClaim("outcome", outcome, line)
        elif name in _FLAG_FIELDS and text.lower() in ("false", "no", "0"):
            yield TextClaim("outcome", _FLAG_FIELDS[name], line)
        elif _FLAG_FIELDS.get(name) == GAVE_UP and text.lower() in ("true", "yes", "1"):
            yield TextClaim("outcome", SOLVED, line)
