"""Certificates of a loss, read as docs/certificate-formats.md says, one real position at a time.

A member is a tuple of 52 codes and 12 sets of ways. A position is a tuple of 52 places: a card,
FLOOR, CELL or HOME.
"""

from itertools import islice, pairwise, permutations, product

FLOOR, CELL, HOME = "floor", "cell", "home"
WON = (0,) * 52 + (0xFFFFFF,) * 12
WAYS = list(permutations(range(4)))


def read_members(records):
    member, members, stream = list(WON), [], iter(records)
    for byte in stream:
        if byte == 255:
            members.append(tuple(member))
        elif byte >= 192:
            member[52 + byte - 192] = int.from_bytes(bytes(islice(stream, 3)), "little")
        else:
            member[byte % 64] ^= 1 << byte // 64
    return members


def write_members(members):
    records = []
    for before, after in pairwise([WON, *members]):
        for card in range(52):
            if change := before[card] ^ after[card]:
                records += [64 * bit + card for bit in range(3) if change >> bit & 1]
        for rank, (old, new) in enumerate(zip(before[52:], after[52:], strict=False)):
            if old != new:
                records += [192 + rank, *new.to_bytes(3, "little")]
        records.append(255)
    return bytes(records)


def _parents(board, card):
    flips = {"suit": [0], "colour": [1, 2], "rank": [0, 1, 2, 3]}[board.rules.build]
    return [(card + 4) ^ flip for flip in flips]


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

    def allowed_in(rank):
        cards = range(4 * rank, 4 * rank + 4)
        if board.rules.build != "rank" or rank == 12:
            return product(*map(allowed, cards))
        return {
            tuple(4 * rank + 4 + way[c % 4] if member[c] == 1 else allowed(c)[0] for c in cards)
            for index, way in enumerate(WAYS)
            if member[52 + rank] >> index & 1
        }

    for ranks in product(*map(allowed_in, range(13))):
        position = sum(ranks, ())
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


def _heads_of_runs(board, position):
    for card in _free_cards(position):
        yield card
        while board.rules.run_moves == "unlimited" and position[card] in _parents(board, card):
            yield (card := position[card])


def _successors(board, position):
    rules, free = board.rules, _free_cards(position)
    for card in _heads_of_runs(board, position):
        places = [
            parent
            for parent in _parents(board, card)
            if parent in free and position[parent] != CELL
        ]
        if card in free and _is_due(position, card):
            places.append(HOME)
        if card in free and position.count(CELL) < rules.cells:
            places.append(CELL)
        if position.count(FLOOR) < rules.columns and rules.fills(card):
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
