"""Certificates of a loss, read as docs/certificate-formats.md says, one real position at a time.

A member is a tuple of 52 codes. A position is a tuple of 52 places: a card, FLOOR, CELL or HOME.
"""

from itertools import pairwise, product

FLOOR, CELL, HOME = "floor", "cell", "home"


def read_members(records):
    codes, members = [0] * 52, []
    for byte in records:
        if byte == 255:
            members.append(tuple(codes))
        else:
            codes[byte % 64] ^= 1 << byte // 64
    return members


def write_members(members):
    records = []
    for before, after in pairwise([(0,) * 52, *members]):
        for card in range(52):
            if change := before[card] ^ after[card]:
                records += [64 * bit + card for bit in range(3) if change >> bit & 1]
        records.append(255)
    return bytes(records)


def _parents(board, card):
    return [card + 4] if board.rules.build == "suit" else [(card + 4) ^ 1, (card + 4) ^ 2]


def _start(board):
    places = [HOME] * 52
    for column in board.columns:
        for below, card in pairwise([FLOOR, *column]):
            places[card] = below
    for card in board.cells:
        if card is not None:
            places[card] = CELL
    return tuple(places)


def positions_of(board, member):
    """The positions that the member stands for."""
    start = _start(board)

    def allowed(card):
        parents = _parents(board, card)
        choices = [[HOME], parents[:1], parents[1:], parents, [FLOOR], [CELL], [start[card]]]
        return choices[member[card]]

    for position in product(*map(allowed, range(52))):
        covered = [place for place in position if isinstance(place, int)]
        if len(covered) == len(set(covered)):
            yield position


def _moved(position, card, place):
    return (*position[:card], place, *position[card + 1 :])


def _free_cards(position):
    covered = set(position)
    return [card for card in range(52) if position[card] != HOME and card not in covered]


def _is_due(position, card):
    return card < 4 or position[card - 4] == HOME


def _settled(board, position):
    def children(cards):
        return [child for card in cards for child in _parents(board, card - 8) if child >= 0]

    for card in _free_cards(position):
        if not _is_due(position, card):
            continue
        followers = [*children([card]), *children(children([card]))]
        if all(_is_due(position, follower) for follower in followers):
            return _settled(board, _moved(position, card, HOME))
    return position


def _successors(board, position):
    rules, free = board.rules, _free_cards(position)
    for card in free:
        places = [
            parent
            for parent in _parents(board, card)
            if parent in free and position[parent] != CELL
        ]
        if _is_due(position, card):
            places.append(HOME)
        if position.count(CELL) < rules.cells:
            places.append(CELL)
        is_king = card // 4 + 1 == rules.ranks
        if position.count(FLOOR) < rules.columns and (is_king or rules.fill == "any"):
            places.append(FLOOR)
        for place in places:
            yield _moved(position, card, place)


def reachable_positions(board, plays_safe_cards=True):
    def settled(position):
        return _settled(board, position) if plays_safe_cards else position

    frontier = {settled(_start(board))}
    seen = set(frontier)
    while frontier:
        children = {child for position in frontier for child in _successors(board, position)}
        frontier = set(map(settled, children)) - seen
        seen |= frontier
    return seen
