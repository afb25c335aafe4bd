"""A second checker of closed sets, from docs/certificate-formats.md. It imports nothing of ours.

A position is a sorted tuple of columns, and a set of the cards in cells.
"""

import json
import struct
import zipfile
from functools import cache

FLOOR, CELL, HOME = 52, 53, 54


def card_number(name):
    return 4 * "A23456789TJQK".index(name[0]) + "CDHS".index(name[1])


def position_of(columns, cells):
    return tuple(sorted(column for column in columns if column)), frozenset(cells)


def in_play(position):
    columns, cells = position
    return cells.union(*columns)


def free_cards(position):
    columns, cells = position
    return cells | {column[-1] for column in columns}


def is_due(card, playing):
    return card - 4 not in playing


@cache
def bound(columns):
    """Cards in cells cover nothing and lie on nothing, so they make no difference."""
    cards = {card for column in columns for card in column}
    lowest = [min(suit) for s in range(4) if (suit := [c for c in cards if c % 4 == s])]
    choices = []
    for first in lowest:
        [column] = [column for column in columns if first in column]
        rest = [other for other in columns if other != column] + [column[: column.index(first)]]
        choices.append((len(column) - 1 - column.index(first), position_of(rest, ())[0]))
    free = [choice for choice in choices if choice[0] == 0]
    return min((paying + bound(rest) for paying, rest in free[:1] or choices), default=0)


class Game:
    def __init__(self, rules):
        # Early files name only the game.
        build = "colour" if rules["game"] == "freecell" else "suit"
        fill = "any" if rules["game"] in ("freecell", "bakers") else "kings"
        self.rules = {"build": build, "fill": fill} | rules
        deck = range(4 * rules["ranks"])
        self.children = {card: [other for other in deck if self.fits(other, card)] for card in deck}

    def fits(self, card, below):
        if card // 4 + 1 != below // 4:
            return False
        if self.rules["build"] == "colour":
            return (card % 4 in (1, 2)) != (below % 4 in (1, 2))
        return self.rules["build"] == "rank" or card % 4 == below % 4

    def moves(self, position):
        columns, cells = position
        for card in free_cards(position):
            yield from ((card, column[-1]) for column in columns if self.fits(card, column[-1]))
            has_floor = (card,) not in columns and len(columns) < self.rules["columns"]
            is_king = card // 4 + 1 == self.rules["ranks"]
            if has_floor and {"any": True, "kings": is_king, "none": False}[self.rules["fill"]]:
                yield card, FLOOR
            if card not in cells and len(cells) < self.rules["cells"]:
                yield card, CELL
            if is_due(card, in_play(position)):
                yield card, HOME

    def after(self, position, card, target):
        columns, cells = position
        columns = [column[:-1] if column[-1] == card else column for column in columns]
        columns = [(*column, card) if column[-1:] == (target,) else column for column in columns]
        cells = cells | {card} if target == CELL else cells - {card}
        position = position_of([*columns, (card,)] if target == FLOOR else columns, cells)
        playing = in_play(position)
        for free in free_cards(position):
            children = self.children[free]
            grandchildren = [other for child in children for other in self.children[child]]
            if all(is_due(other, playing) for other in [free, *children, *grandchildren]):
                return self.after(position, free, HOME)
        return position


def read(path):
    """The claim, and each record as a parent, a card and a target."""
    with zipfile.ZipFile(path) as archive:
        claim, data = json.loads(archive.read("certificate.json")), archive.read("members.bin")
    records, parent = [], 0
    for step, card, target in struct.iter_unpack("<iBB", data):
        parent += step
        records.append((parent, card, target))
    return claim, records


def start_of(claim):
    _, cells, *columns = [line.split()[1:] for line in claim["board"].splitlines()]
    held = [card_number(name) for name in cells if name != "-"]
    return position_of([tuple(map(card_number, column)) for column in columns], held)


def proves(claim, records):
    game, start = Game(claim["rules"]), start_of(claim)
    has_limit = claim["lower_bound"] is not None
    limit = claim["lower_bound"] - 1 - len(in_play(start)) if has_limit else float("inf")

    def child(member, card, target):
        position, count = member
        return game.after(position, card, target), count + (has_limit and target != HOME)

    members = [(start, 0)]
    for parent, *move in records:
        if not 0 <= parent < len(members) or tuple(move) not in game.moves(members[parent][0]):
            return False
        members.append(child(members[parent], *move))
    least = dict(sorted(members, key=lambda member: -member[1]))

    def is_covered(position, count):
        if position in least and least[position] <= count:
            return True
        return has_limit and count + bound(position[0]) > limit

    return all(in_play(position) or count > limit for position, count in members) and all(
        is_covered(*child(member, *move)) for member in members for move in game.moves(member[0])
    )
