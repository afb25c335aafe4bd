"""Plans as planners write them."""

import re
from collections.abc import Sequence

from fewmoves.cards.card import card_name, rank_of, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_INDEX, COLUMN_INDEX, HOME, Move, Played
from fewmoves.formats.pddl.facts import Fact, empty_columns, free_cells
from fewmoves.formats.pddl.names import (
    CARDS,
    card_at,
    card_object,
    number,
    our_name,
    spelt,
    suit_name,
)
from fewmoves.formats.solutions.written import ANY_CELL, ANY_COLUMN, ANYWHERE, Written
from fewmoves.formats.text import Passage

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
# Planners put a step's number or time before it, and its cost or duration after.
ACTION = re.compile(
    r"""["']?(?:(?:step)? *+[\d.]++ ?: *+)?\(? *+"""
    rf"((?:{'|'.join(_TARGETS)})(?:[ \t,]++[a-z][\w-]*+){{3,7}})"
    r"""[ ,]*+\)?[ \d.()\[\]"',]*+(?:;.*)?""",
    re.I,
)


def action_of(played: Played) -> Fact | None:
    """None for what PDDL cannot say: a run's move, or one between two cells or two floors."""
    move, card, board = played.move, played.card, played.before
    assert card is not None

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
            return "cell", [number(free_cells(board)), number(free_cells(board) + change)]
        pile = board.columns[COLUMN_INDEX[place]]
        if below := pile[:-1] if is_source else pile:
            return "card", [card_object(below[-1])]
        return "floor", [number(empty_columns(board)), number(empty_columns(board) + change)]

    ends = {"source": end(move.source, True), "target": end(move.target, False)}
    action = _ACTIONS.get((ends["source"][0], ends["target"][0]))
    if action is None or move.cards > 1:
        return None
    return action[0], card_object(card), *(word for side in action[1:] for word in ends[side][1])


def write_plan(plan: Sequence[Played]) -> str:
    lines = []
    for index, played in enumerate(plan, 1):
        if (action := action_of(played)) is None:
            raise InputError(f"move {index}: PDDL has no action for {played.move}")
        lines.append(spelt(played.before, action) + "\n")
    return "".join(lines) + f"; cost = {len(plan)} (unit cost)\n"


def read_plan(passage: Passage) -> Written:
    moves, cards, spellings = [], [], []
    for line, text in passage.lines():
        if not (match := ACTION.fullmatch(text)):
            if text[0] == "(" or text.lower().partition(" ")[0] in _TARGETS:
                raise InputError(f"line {line}: {quote(text)} is not an action of FreeCell")
            continue
        name, *objects = re.findall(r"[\w-]+", match[1].lower())
        # The card, and for a move onto another, that card.
        named = [objects[0], *[objects[2 if name == "move" else 1]] * (_TARGETS[name] == "card")]
        if unknown := [word for word in named if our_name(word) not in CARDS]:
            raise InputError(f"line {line}: {quote(unknown[0])} is not a card such as h10 or clubA")
        card, *parent = (CARDS[str(our_name(word))] for word in named)
        moves.append(Move(ANYWHERE, card_name(parent[0]) if parent else _PLACES[_TARGETS[name]]))
        cards.append(card)
        spellings.append(f"({' '.join([name, *objects])})")
    return Written("pddl", moves, spellings=spellings, cards=cards)


def why_misstated(spelling: str, played: Played) -> str | None:
    """An action names much beside its card and target, and a validator holds it to all of that."""
    name, *objects = spelling.strip("()").split()
    action = action_of(played)
    if action is None:
        return f"no action makes the move {played.move}"
    if spelling == spelt(played.before, action) or (name, *map(our_name, objects)) == action:
        return None
    return f"this move is the action {spelt(played.before, action)}"
