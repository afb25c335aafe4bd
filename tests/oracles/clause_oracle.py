"""Breadth-first search under any clauses, one horizon at a time, and seeded clauses to try.

A rule is a function from a horizon to clauses. A literal is a sign, a fact and a time. A fact is
the name of one of `Model`'s methods and its other arguments, or `NEW`, the one new variable.
"""

import functools
from collections import defaultdict

from fewmoves.cards.card import card_name
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.position import Position

NEW = ("new_variable",)
COUNTS = ("cells_in_use", "empty_columns")


@functools.cache
def facts(board):
    """The position without the order of its cells and columns."""
    found = {("in_cell", card) for card in board.cells if card is not None}
    for column in board.columns:
        found |= {("on", *pair) for pair in zip(column[1:], column, strict=False)}
        found |= {("on_floor", card) for card in column[:1]}
    deck = set(range(4 * board.rules.ranks))
    return frozenset(found | {("home", card) for card in deck - set(board.cards_in_play())})


def children(board, cache):
    """Each card that can move with the position after it, whichever free place it takes."""
    if facts(board) not in cache:
        moves = [
            ((after := Position(board)).make(move)[0], after.board())
            for move in Position(board).legal_moves("cards")
        ]
        cache[facts(board)] = {(card, facts(after)): after for card, after in moves}
    return cache[facts(board)]


@functools.cache
def all_facts(board):
    found = {("cells_in_use", k) for k in range(len(board.cards_in_cells()) + 1)}
    found |= {("empty_columns", k) for k in range(board.columns.count(()) + 1)}
    return facts(board) | found | (set() if board.cards_in_play() else {("won",)})


def has_plan(board, horizon, clauses, cache):
    """Whether a plan of exactly so many moves satisfies the clauses."""
    for value in {False, any(fact == NEW for clause in clauses for _, fact, _ in clause)}:
        left = [
            [literal for literal in clause if literal[1] != NEW]
            for clause in clauses
            if (value, NEW, 0) not in clause
        ]
        if all(left) and _has_plan(board, horizon, left, cache):
            return True
    return False


def _has_plan(board, horizon, clauses, cache):
    """A state is a position, and the clauses that are still open but satisfied already."""
    by_time = defaultdict(list)
    for number, clause in enumerate(clauses):
        for time in {time for *_, time in clause}:
            literals = [(sign, fact) for sign, fact, t in clause if t == time]
            by_time[time].append((number, literals, time == max(t for *_, t in clause)))

    def arrive(layer, time, position, mover, satisfied):
        true, satisfied = all_facts(position) | {("moves", mover)}, set(satisfied)
        for number, literals, is_last in by_time[time]:
            if any((fact in true) == sign for sign, fact in literals):
                satisfied.add(number)
            if is_last:
                if number not in satisfied:
                    return
                satisfied.remove(number)
        layer[facts(position), frozenset(satisfied)] = position

    arrive(layer := {}, 0, board, None, ())
    for time in range(1, horizon + 1):
        following = {}
        for (_, satisfied), position in layer.items():
            for (card, _), child in children(position, cache).items():
                if len(child.cards_in_play()) <= horizon - time:
                    arrive(following, time, child, card, satisfied)
        layer = following
    return any(not position.cards_in_play() for position in layer.values())


def as_require(rule):
    """Turns a rule into the function that a user would write."""

    def require(model):
        new = model.new_variable()

        def literal(fact, time):
            kind, *arguments = fact
            names = arguments if kind in COUNTS else map(card_name, arguments)
            return new if fact == NEW else getattr(model, kind)(*names, time)

        for clause in rule(model.horizon):
            yield [literal(fact, time) * (1 if sign else -1) for sign, fact, time in clause]

    return require


# At which times a clause holds, given the horizon, the time of its example, and that from the end.
TIMES = {
    "always": lambda horizon, time, back: range(horizon + 1),
    "from": lambda horizon, time, back: range(time, horizon + 1),
    "until": lambda horizon, time, back: range(time + 1),
    "once": lambda horizon, time, back: [time],
    "every other": lambda horizon, time, back: range(time % 2, horizon + 1, 2),
    "but the last": lambda horizon, time, back: range(horizon),
    "near the end": lambda horizon, time, back: range(horizon - back, horizon + 1),
    "some horizons": lambda horizon, time, back: range(horizon + 1) if horizon % 3 else [],
    "short horizons": lambda horizon, time, back: (
        range(horizon + 1) if horizon <= time + back else []
    ),
}


def rule_against(board, moves, generator, times, shape):
    """Draws a rule from the negation of what a plan does at some time, so that it tends to bind.

    The shape is "cells", "position", "step", or "far" for a clause that the search cannot obey.
    """
    position, true = Position(board), [all_facts(board)]
    for move in parse_moves(moves):
        card = position.make(move)[0]
        true.append(all_facts(position.board()) | {("moves", card)})
    time = generator.randrange(1, len(true))
    pool = sorted(set().union(*true))
    if shape == "cells":
        pool = [fact for fact in pool if fact[0] in ("home", "in_cell", "cells_in_use")]
    elif shape == "position":
        pool = [fact for fact in pool if fact[0] != "moves"]

    def denial(ago):
        now = true[max(time - ago, 0)]
        is_true = generator.random() < 0.7
        choices = [fact for fact in pool if (fact in now) == is_true] or pool
        choices = [fact for fact in choices if ago != 1 or fact[0] != "moves"] or choices
        kind = generator.choice(sorted({fact[0] for fact in choices}))
        fact = generator.choice([fact for fact in choices if fact[0] == kind])
        return fact not in now, fact, ago

    agos = {"step": [0, 1, 0], "far": [0, generator.randint(2, 4), 0]}.get(shape, [0, 0, 0])
    literals = [denial(ago) for ago in agos[: generator.randint(1 + (shape == "far"), 3)]]
    is_split = shape == "far" and generator.random() < 0.5

    def rule(horizon):
        clauses = [
            [(sign, fact, t - ago) for sign, fact, ago in literals]
            for t in TIMES[times](horizon, time, len(moves) - time)
            if max(ago for *_, ago in literals) <= t <= horizon
        ]
        if is_split:
            # All of them hold by their first literal, or all by the others.
            firsts = [[(True, NEW, 0), clause[0]] for clause in clauses]
            return firsts + [[(False, NEW, 0), *clause[1:]] for clause in clauses]
        return clauses

    return rule
