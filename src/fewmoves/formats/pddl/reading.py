"""A task as a board. The board counts only if stating it again gives the task's own facts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, make_card
from fewmoves.cards.errors import InputError, Remedy, quote
from fewmoves.cards.moves import CELL_NAMES
from fewmoves.cards.rules import GAMES, Rules, make_rules
from fewmoves.formats.pddl import facts
from fewmoves.formats.pddl.facts import Fact
from fewmoves.formats.pddl.names import CARDS, card_at, number, our_name, suit_name
from fewmoves.formats.pddl.syntax import Form, read_forms
from fewmoves.formats.pddl.writing import require_pddl

_PLACE_COMMENT = re.compile(r"; (?:column (\d\d?)|cell ([a-l]))$")
_SECTIONS = ("problem", ":domain", ":requirements", ":objects", ":init", ":goal")
# The predicates that no action changes.
_FIXED = ("successor", "cellsuccessor", "colsuccessor", "value", "suit", "hassuit", "canstack")
# Each predicate, and how many objects it takes.
_PREDICATES = {
    **dict.fromkeys((*_FIXED, "on"), 2),
    **dict.fromkeys(("king", "bottomcol", "clear", "incell", "home", "cellspace", "colspace"), 1),
}


def read_task(text: str, rules: Rules, given: Collection[str]) -> Board:
    """Returns a task's board. It sets the deck, cells and columns; those `given` must agree."""
    require_pddl(rules)
    sections = _sections(text)
    stated, goal = _facts(sections[":init"].parts), _facts(_conjuncts(sections[":goal"]))
    ours = _our_names(stated)
    task = _TaskFacts(text, {_renamed(fact, ours): line for fact, line in stated.items()})
    board = task.board(rules)
    for name in given:
        if (found := getattr(board.rules, name)) != getattr(rules, name):
            raise InputError(f"the task has {found} {name}, and not {getattr(rules, name)}")
    board = replace(board, pddl_names=tuple((name, theirs) for theirs, name in ours.items()))
    task.require_facts_of(board)
    if {_renamed(fact, ours) for fact in goal} != set(facts.home_facts((board.rules.ranks,) * 4)):
        raise _not_freecell(sections[":goal"].line, "the goal is not to have every card home")
    return board


def _not_freecell(line: int | None, reason: str, *remedies: Remedy) -> InputError:
    return InputError(f"{reason}, so the task is not FreeCell", *remedies, line=line)


def _sections(text: str) -> dict[str, Form]:
    forms = read_forms(text).parts
    defined = [form for form in forms if form.head == "define"]
    for form in forms:
        if form.head in _PREDICATES or form.head.startswith(":"):
            raise InputError(f"{quote(form.head)} stands outside the task", line=form.line)
    tasks = [form for form in defined if form.parts and form.parts[0].head == "problem"]
    if len(tasks) != 1:
        raise InputError(f"this PDDL has {len(tasks)} problems; give one, and not its domain")
    sections: dict[str, Form] = {}
    for form in tasks[0].parts:
        if form.head not in _SECTIONS or form.head in sections:
            raise _not_freecell(form.line, f"{quote(form.head)} is out of place")
        sections[form.head] = form
    for name in (":init", ":goal"):
        if name not in sections:
            raise _not_freecell(tasks[0].line, f"there is no {name}")
    for form in (tasks[0], sections[":init"], sections[":goal"], *sections[":goal"].parts):
        if form.head in ("define", ":init", ":goal", "and") and form.words[1:]:
            raise _not_freecell(form.line, f"{quote(form.words[1])} is out of place")
    return sections


def _conjuncts(goal: Form) -> list[Form]:
    return [part for form in goal.parts for part in (form.parts if form.head == "and" else [form])]


def _facts(forms: list[Form]) -> dict[Fact, int]:
    """Returns the facts in order, each with its line."""
    for form in forms:
        if form.parts or _PREDICATES.get(form.head) != len(form.words) - 1:
            raise _not_freecell(form.line, f"{quote(' '.join(form.words))} is no fact of ours")
    return {form.words: form.line for form in forms}


def _renamed(fact: Fact, names: dict[str, str]) -> Fact:
    return fact[0], *(names.get(name, f"?{name}") for name in fact[1:])


def _our_names(stated: dict[Fact, int]) -> dict[str, str]:
    """Returns our name for each object. The facts say what it is; only a suit goes by its name."""
    values = _count_along("successor", stated)
    of_suits = [fact for fact in stated if fact[0] in ("suit", "hassuit")]
    suits = {fact[2]: our_name(fact[2]) for fact in of_suits}
    known = [suit_name(suit) for suit in range(4)]
    if sorted(map(str, suits.values())) != known:
        raise InputError("the task's four suits must be named c, d, h and s, or club and so on")
    suit_of = {fact[1]: known.index(str(suits[fact[2]])) for fact in of_suits}
    names = {name: number(value) for name, value in values.items()}
    if any(fact[0] == "hassuit" for fact in of_suits):
        for kind in ("cell", "col"):
            # With no cells, only the count of free ones names the number 0.
            zero = {fact[1]: 0 for fact in stated if fact[0] == f"{kind}space"}
            counts = _count_along(f"{kind}successor", stated) or zero
            names |= {name: number(value, kind) for name, value in counts.items()}
    ranks = max((values.get(fact[2], 0) for fact in stated if fact[0] == "value"), default=0)
    if ranks > 13:
        raise InputError(f"the task has {ranks} ranks, and a deck has at most 13 ranks")
    names |= {name: str(ours) for name, ours in suits.items()}
    for (predicate, *objects), line in stated.items():
        if predicate == "value":
            card, rank = objects[0], values.get(objects[1], 99)
            if card not in suit_of or rank > 13:
                raise _not_freecell(line, f"{quote(card)} lacks a suit, or a rank from 0 to 13")
            name = card_at(rank, suit_of[card])
            # A plan is read by its names alone, so none may mislead.
            if name in names.values() or card in names or our_name(card) not in (None, name):
                raise _not_freecell(line, f"{quote(card)} is doubled, or is not the card {name}")
            names[card] = name
    return names


def _count_along(successor: str, stated: dict[Fact, int]) -> dict[str, int]:
    """Returns the value of each number in the chain that this predicate makes."""
    following = {fact[2]: fact[1] for fact in stated if fact[0] == successor}
    chain = sorted(following.keys() - following.values())[:1]
    while chain and chain[-1] in following and len(chain) <= len(following):
        chain.append(following[chain[-1]])
    return {name: value for value, name in enumerate(chain)}


class _TaskFacts:
    """A task's facts, in our names."""

    def __init__(self, text: str, stated: dict[Fact, int]) -> None:
        self._lines = text.split("\n")
        self._stated = stated

    def board(self, rules: Rules) -> Board:
        above = {fact[2]: fact[1] for fact in self._stated if fact[0] == "on"}
        piles = []
        for (_, name), line in self._about("bottomcol"):
            pile = [name]
            while pile[-1] in above:
                pile.append(above.pop(pile[-1]))
            piles.append((line, tuple(self._card(card, line) for card in pile)))
        held = [(line, (self._card(fact[1], line),)) for fact, line in self._about("incell")]
        columns = self._placed(piles, self._count("colspace"))
        cells = tuple(
            pile[0] if pile else None for pile in self._placed(held, self._count("cellspace"))
        )
        named = {fact[1] for fact, _ in self._about("value")}
        ranks = max((card // 4 + 1 for name, card in CARDS.items() if name in named), default=0)
        homes = {fact[1] for fact, _ in self._about("home")}
        heights = [[r for r in range(14) if card_at(r, suit) in homes] or [0] for suit in range(4)]
        rules = make_rules(
            **{**rules.options(), "cells": len(cells), "ranks": ranks, "columns": len(columns)}
        )
        return Board(rules, columns, cells, tuple(map(min, heights)))

    def require_facts_of(self, board: Board) -> None:
        """Refuses the task unless it has the board's facts, and no other that matters."""
        wanted, rules = set(facts.all_facts(board)), board.rules
        tops = enumerate(board.foundations)
        due = [make_card(r, suit) for suit, top in tops for r in range(top + 1, rules.ranks + 1)]
        if sorted(board.cards_in_play()) != sorted(due):
            raise InputError("the task's cards are not each in one place, so it is not FreeCell")
        # A task may also describe numbers that it never needs, and cards that are already home.
        whole = replace(board, columns=(tuple(range(52)),), cells=(), foundations=(0,) * 4)
        plenty = len(self._stated)
        whole = replace(whole, rules=replace(rules, ranks=13, cells=plenty, columns=plenty))
        harmless = {fact for fact in facts.all_facts(whole) if fact[0] in _FIXED}
        for fact, line in self._stated.items():
            if fact not in wanted and fact not in harmless:
                raise _not_freecell(line, f"{_shown(fact)} does not fit", *self._remedies(board))
        if missing := wanted - self._stated.keys():
            raise _not_freecell(None, f"it lacks {_shown(min(missing))}", *self._remedies(board))

    def _remedies(self, board: Board) -> list[Remedy]:
        """Returns the game whose rules the task states, if it is another of ours."""
        stated = {fact for fact in self._stated if fact[0] in ("canstack", "king")}
        for game, other in GAMES.items():
            kin = replace(board.rules, build=other.build, fill=other.fill)
            cards = board.cards_in_play()
            its = {
                fact for card in cards for fact in facts.rule_facts(replace(board, rules=kin), card)
            }
            if other.foundations == "suits" and kin != board.rules and its == stated:
                return [Remedy("game", condition=f"for {game}")]
        return []

    def _about(self, predicate: str) -> list[tuple[Fact, int]]:
        return [(fact, line) for fact, line in self._stated.items() if fact[0] == predicate]

    def _card(self, name: str, line: int) -> Card:
        if name not in CARDS:
            raise _not_freecell(line, f"{quote(name.lstrip('?'))} lies in play, but is no card")
        return CARDS[name]

    def _count(self, predicate: str) -> int:
        counts = [fact[1] for fact, _ in self._about(predicate)]
        if len(counts) != 1 or not re.fullmatch(r"[a-z]*n\d+", counts[0]):
            raise InputError(f"the task must state one {predicate}, with a number")
        return int(counts[0].rpartition("n")[2])

    def _placed(
        self, piles: Sequence[tuple[int, tuple[Card, ...]]], empty: int
    ) -> tuple[tuple[Card, ...], ...]:
        """Returns the piles in the order of their facts, unless our comments place them."""
        size, by_place = len(piles) + empty, {}
        for line, pile in piles:
            if place := _PLACE_COMMENT.search(self._lines[line - 1].rstrip()):
                by_place[int(place[1]) - 1 if place[1] else CELL_NAMES.find(place[2].upper())] = (
                    pile
                )
        if len(by_place.keys() & range(size)) == len(piles):
            return tuple(by_place.get(index, ()) for index in range(size))
        return (*(pile for _, pile in piles), *[()] * empty)


def _shown(fact: Fact) -> str:
    return quote(f"({' '.join(name.lstrip('?') for name in fact)})")
