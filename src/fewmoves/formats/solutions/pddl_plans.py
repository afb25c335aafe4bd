"""PDDL plans, as planners write them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_INDEX, COLUMN_INDEX, HOME, Move
from fewmoves.cards.rules import Rules
from fewmoves.formats.pddl.facts import Fact, empty_columns, free_cells, may_be_stacked
from fewmoves.formats.pddl.names import (
    CARDS,
    card_at,
    card_object,
    has_typed_numbers,
    number,
    our_name,
    spelt,
    suit_name,
)
from fewmoves.formats.remarks import TextClaim
from fewmoves.formats.solutions.entry import Body
from fewmoves.formats.solutions.solution import ANY_CELL, ANY_COLUMN, ANYWHERE, Written
from fewmoves.formats.solutions.spelled_out import NamedMove, from_named_moves
from fewmoves.formats.text import TextLine
from fewmoves.verify.replay import Played

# By source and target: the action's name, and the order of its parameters after the card.
_ACTIONS = {
    ("card", "card"): ("move", "source", "target"),
    ("card", "floor"): ("sendtonewcol", "source", "target"),
    ("card", "cell"): ("sendtofree", "source", "target"),
    ("card", "home"): ("sendtohome", "source", "target"),
    ("floor", "card"): ("move-b", "target", "source"),
    ("floor", "cell"): ("sendtofree-b", "target", "source"),
    ("floor", "home"): ("sendtohome-b", "target", "source"),
    ("cell", "card"): ("colfromfreecell", "target", "source"),
    ("cell", "floor"): ("newcolfromfreecell", "target", "source"),
    ("cell", "home"): ("homefromfreecell", "target", "source"),
}
_TARGETS = {name: target for (_, target), (name, *_) in _ACTIONS.items()}
_PLACES = {"floor": ANY_COLUMN, "cell": ANY_CELL, "home": HOME}
_NAMES = "|".join(name.replace("-", "[-_]") for name in sorted(_TARGETS, reverse=True))
# Planners put a step's number or time before its actions, and a cost or duration after each.
_TIME = re.compile(r"""[\s"',\[]*+(?:(?:step)?\s*+(\d{1,9}(?:\.\d{1,9})?)\s*+:)?""", re.I)
_ACTION = re.compile(
    rf"""[\s"',]*+\(?\s*+((?:{_NAMES})(?:[\s,(]++(?!(?:{_NAMES})\b)[a-z][\w-]*+){{3,7}})"""
    r"""[\s,]*+\)?(?:\s*+[\[(][\d.DC:; ]++[\])])?[\s"',\]]*+""",
    re.I,
)
_TYPED = re.compile(r" (?:cell|col)n\d")
_COMMENT_LINE = re.compile(r"^[ \t]*+;.*", re.MULTILINE)
# A line that looks like an action of any domain, and so cannot be skipped as part of a log.
_ANY_ACTION = re.compile(
    r"^\W*+(?:step\s*+[\d.]++\s*+:|[\d.]++\s*+:\s*+\(|(?<=\()[a-z][\w-]*+(?: [\w-]++)++\))"
    r"|^\W*+[\w-]++\([\w, -]*+\)\s*+$"
    rf"|\b(?:{_NAMES})[\s(]++[a-z]+\d*[\s,]++[a-z]+\d",
    re.I,
)
# The words with which LPG, Madagascar, Fast Downward and FF announce a plan in their logs.
_ANNOUNCEMENT = re.compile(r"Plan computed:|PLAN FOUND:|Solution found!|found legal plan")
_LOGGED_LENGTH = re.compile(
    r"^ *+Actions: ++(\d{1,9}) *+$|^(\d{1,9}) actions in the plan|Plan length: (\d{1,9})",
    re.MULTILINE,
)


def _action_of(played: Played, *, is_typed: bool) -> Fact | None:
    """Returns a move's action in our names, with typed numbers or plain ones.

    PDDL has none for a run, nor for a move between two cells or two empty columns.
    """
    move, card, board = played.move, played.card, played.before
    assert card is not None

    def counts(now: int, change: int, kind: str) -> list[str]:
        return [number(count, kind if is_typed else "") for count in (now, now + change)]

    def end(place: str, is_source: bool) -> tuple[str, list[str]]:
        change = 1 if is_source else -1
        if place == HOME:
            rank, suit = rank_of(card), suit_of(card)
            return "home", [
                suit_name(suit),
                number(rank),
                card_at(rank - 1, suit),
                number(rank - 1),
            ]
        if place in CELL_INDEX:
            return "cell", counts(free_cells(board), change, "cell")
        pile = board.columns[COLUMN_INDEX[place]]
        if below := pile[:-1] if is_source else pile:
            return "card", [card_object(below[-1])]
        return "floor", counts(empty_columns(board), change, "col")

    ends = {"source": end(move.source, True), "target": end(move.target, False)}
    action = _ACTIONS.get((ends["source"][0], ends["target"][0]))
    is_forbidden = ends["target"][0] == "card" and not may_be_stacked(board, card)
    if action is None or move.cards > 1 or is_forbidden:
        return None
    return action[0], card_object(card), *(word for side in action[1:] for word in ends[side][1])


def write_plan(plan: Sequence[Played], rules: Rules) -> str:
    """Returns a plan's file, in the names of the task that its board came from."""
    lines = []
    for index, played in enumerate(plan, 1):
        if (action := _action_of(played, is_typed=has_typed_numbers(played.before))) is None:
            raise InputError(f"move {index}: PDDL has no action for {played.move.spelt(rules)}")
        lines.append(spelt(played.before, action) + "\n")
    return "".join(lines) + f"; cost = {len(plan)} (unit cost)\n"


def actions_in(text: str) -> list[str] | None:
    """Returns the actions of a line; None if it has anything else. A step may have several."""
    time = _TIME.match(text)
    assert time
    actions, position = [], time.end()
    while action := _ACTION.match(text, position):
        actions.append(action[1])
        position = action.end()
    rest = text[position:].strip()
    is_whole = rest.startswith(";") or (not rest and bool(actions or "step" in time[0].lower()))
    return actions if is_whole else None


def read_plan(body: Body, board: Board) -> Written:
    """Reads a plan's file, or the plan within a planner's log."""
    is_logged = bool(_ANNOUNCEMENT.search(body.passage.text))
    # A semicolon opens a comment.
    body.passage = replace(body.passage, text=_COMMENT_LINE.sub("", body.passage.text))
    lines = list(
        body.move_lines(
            lambda text: actions_in(text) is not None,
            "is not an action of FreeCell",
            lambda text: is_logged and not _ANY_ACTION.search(text[:1000]),
        )
    )
    _check_times(lines)
    if is_logged and lines:
        lengths = body.passage.matches(_LOGGED_LENGTH)
        below = (
            TextClaim("length", "".join(m.groups("")), n)
            for m, n in lengths
            if n > lines[-1].number
        )
        body.claims += islice(below, 1)
    steps = [_named_move(action, line) for line, text in lines for action in actions_in(text) or ()]
    return from_named_moves("pddl", steps)


def _check_times(lines: Sequence[TextLine]) -> None:
    """Refuses steps that are not in the order of their times, which a validator would follow."""
    latest = 0.0
    for line, text in lines:
        if (time := _TIME.match(text)) and time[1]:
            # Madagascar's step 3.10 follows its step 3.9.
            now = float(time[1].partition(".")[0] if "step" in time[0].lower() else time[1])
            if now < latest:
                raise InputError(f"the time {time[1]} is earlier than the one above", line=line)
            latest = now


def _named_move(action: str, line: int) -> NamedMove:
    name, *objects = re.findall(r"[\w-]+", action.lower())
    name = name.replace("_", "-")

    def card_at_index(index: int) -> Card:
        card = CARDS.get(our_name(objects[index]) or "")
        if card is None:
            reason = f"{quote(objects[index])} is not a card such as h10 or clubA"
            raise InputError(reason, line=line)
        return card

    card = card_at_index(0)
    target = _PLACES.get(_TARGETS[name]) or card_name(card_at_index(2 if name == "move" else 1))
    return NamedMove(Move(ANYWHERE, target), card, f"({' '.join([name, *objects])})")


def why_misstated(spelling: str, played: Played) -> str | None:
    """Returns what is wrong with an action's other parameters, which a validator checks too."""
    name, *objects = spelling.strip("()").split()
    board = played.before
    # With no task to say which numbers it has, the plan may use either kind.
    is_typed = has_typed_numbers(board) or (not board.pddl_names and bool(_TYPED.search(spelling)))
    action = _action_of(played, is_typed=is_typed)
    if action is None:
        return f"no action makes the move {played.move.spelt(board.rules)}"
    if spelling == spelt(played.before, action) or (name, *map(our_name, objects)) == action:
        return None
    return f"this move is the action {spelt(played.before, action)}"
