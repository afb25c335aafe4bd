"""Plain breadth-first search, with no pruning, and seeded small boards to try it on."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import fewmoves
from fewmoves.cards.constraints import NO_CONSTRAINTS, CheckedConstraints
from fewmoves.cards.moves import DEAL, FOUNDATION_NAMES, HOME, WASTE, Move
from fewmoves.cards.rules import GAMES
from fewmoves.verify.referee import IllegalMoveError, Referee


def _breadth_first(start, successors, is_won):
    seen, layer, length = {start}, [start], 0
    while layer:
        if any(map(is_won, layer)):
            return length
        layer = {child for state in layer for child in successors(state)} - seen
        seen |= layer
        length += 1
    return None


def automatic_cards(rules, autoplay, columns, cells):
    """The uncovered cards that the autoplay rule sends home now."""
    in_play = {card for column in columns for card in column} | set(cells)

    def children(card):
        other_colour = [1, 2] if card % 4 in (0, 3) else [0, 3]
        suits = {"suit": [card % 4], "colour": other_colour, "rank": range(4)}[rules.build]
        return {card // 4 * 4 - 4 + suit for suit in suits} & in_play

    def leaves(card):
        by_horne = card < 8 or not children(card)
        suits = [card % 4] if rules.build == "suit" else range(4)
        far = () if rules.build == "rank" else (card % 4, 3 - card % 4)
        near = [4 * (card // 4 - 1 - (suit in far)) + suit for suit in suits]
        by_raymond = by_horne or all(other - 4 not in in_play for other in near)
        return {"none": False, "horne": by_horne, "raymond": by_raymond, "greedy": True}[autoplay]

    uncovered = [*(column[-1] for column in columns if column), *cells]
    return {card for card in uncovered if card - 4 not in in_play and leaves(card)}


def without_cards(columns, cards):
    return tuple(sorted(tuple(card for card in pile if card not in cards) for pile in columns))


def _freecell_optimum(board, metric, constraints, autoplay):
    rules = board.rules
    needs_room = rules.run_moves == "limited"
    is_by_cards = metric == "cards" and needs_room

    def settled(state):
        columns, cells, fills = state
        while metric == "player" and (gone := automatic_cards(rules, autoplay, columns, cells)):
            columns, cells = without_cards(columns, gone), cells - gone
        return columns, cells, fills

    def under_autoplay(state):
        columns, cells, fills = state
        waiting = automatic_cards(rules, autoplay, columns, cells)
        forced = [(without_cards(columns, {card}), cells - {card}, fills) for card in waiting]
        return forced or map(settled, successors(state))

    def fits(card, below):
        alike = card % 4 == below % 4
        is_mixed = (card % 4 in (1, 2)) != (below % 4 in (1, 2))
        suits_fit = {"suit": alike, "colour": is_mixed, "rank": True}[rules.build]
        return card // 4 + 1 == below // 4 and suits_fit

    def successors(state):
        columns, cells, fills = state
        in_play = {card for column in columns for card in column} | cells
        lifts = [((card,), columns, cells - {card}, None) for card in cells]
        for index, column in enumerate(columns):
            for size in range(1, len(column) + 1):
                if size > 1 and (is_by_cards or not fits(column[1 - size], column[-size])):
                    break
                rest = (*columns[:index], column[:-size], *columns[index + 1 :])
                lifts.append((column[-size:], rest, cells, index))
        for run, rest, held, source in lifts:
            card = run[0]
            earlier = {card - 4} | {a for a, b in constraints.home_before if b == card}
            if len(run) == 1 and not earlier & in_play:
                yield tuple(sorted(rest)), held, fills
            may_fill = card not in constraints.never_in_cell and fills != 0
            if len(run) == 1 and len(cells) < rules.cells and may_fill:
                yield tuple(sorted(rest)), held | {card}, fills and fills - 1
            for index, column in enumerate(rest):
                spare = 0 if rules.fill != "any" else columns.count(()) - (not columns[index])
                is_king = card // 4 + 1 == rules.ranks
                takes_any = {"any": True, "kings": is_king, "none": False}[rules.fill]
                lands = fits(card, column[-1]) if column else takes_any
                has_room = not needs_room or len(run) <= (rules.cells - len(cells) + 1) << spare
                if index != source and lands and has_room:
                    changed = (*rest[:index], column + run, *rest[index + 1 :])
                    yield tuple(sorted(changed)), held, fills

    held = frozenset(card for card in board.cells if card is not None)
    start = (tuple(sorted(board.columns)), held, constraints.max_cell_moves)
    moves = successors if autoplay == "none" else under_autoplay
    return _breadth_first(settled(start), moves, lambda state: not any(state[0]) and not state[1])


def _hole_optimum(board):
    rules = board.rules

    def successors(state):
        piles, hole, cell, uses = state
        neighbours = ((hole + 1) % rules.ranks, (hole - 1) % rules.ranks)
        if cell in neighbours and not (rules.cell_plays_last and any(piles)):
            yield piles, cell, None, uses
        for index, pile in enumerate(piles):
            rest = tuple(sorted((*piles[:index], pile[:-1], *piles[index + 1 :])))
            if pile and pile[-1] in neighbours:
                yield rest, pile[-1], cell, uses
            if pile and rules.cells and cell is None and uses != 0:
                yield rest, hole, pile[-1], uses and uses - 1

    piles = tuple(sorted(tuple(card // 4 for card in pile) for pile in board.columns))
    cell = next((card // 4 for card in board.cells if card is not None), None)
    start = (piles, board.hole // 4, cell, rules.cell_uses and rules.cell_uses - (cell is not None))
    return _breadth_first(start, successors, lambda state: not any(state[0]) and state[2] is None)


def klondike_state(board):
    """The sorted columns, each as its face-down and its face-up cards; the waste; the stock."""
    columns = zip(board.columns, board.face_down, strict=True)
    return (
        tuple(sorted((pile[:down], pile[down:]) for pile, down in columns)),
        board.waste,
        board.stock,
    )


def _is_cleared(state):
    columns, waste, stock = state
    return not (waste or stock or any(up for _, up in columns))


def klondike_successors(rules):
    """Returns the function that yields the states one plain move away."""

    def fits(card, up):
        if not up:
            return card // 4 + 1 == rules.ranks
        return card // 4 + 1 == up[-1] // 4 and (card % 4 in (1, 2)) != (up[-1] % 4 in (1, 2))

    def successors(state):
        columns, waste, stock = state
        in_play = {card for down, up in columns for card in down + up}.union(waste, stock)
        if stock or waste:
            kept, source = (waste, stock) if stock else ((), waste)
            yield columns, kept + source[: rules.draw], source[rules.draw :]
        # What may be lifted, and the columns and the waste that are then left.
        lifts = [(waste[-1:], columns, waste[:-1])] if waste else []
        for index, (down, up) in enumerate(columns):
            for start in range(len(up)):
                left = (down, up[:start]) if start else (down[:-1], down[-1:])
                lifts.append((up[start:], (*columns[:index], left, *columns[index + 1 :]), waste))
        for run, rest, left in lifts:
            if len(run) == 1 and run[0] - 4 not in in_play:
                yield tuple(sorted(rest)), left, stock
        deck = range(4 * rules.ranks)
        home = set(deck) - in_play if rules.take_back else ()
        lifts += [((card,), columns, waste) for card in home if card + 4 not in home]
        for run, rest, left in lifts:
            for index, (down, up) in enumerate(rest):
                # A run that lands where it lay would only turn up the card under it.
                if rest[index] == columns[index] and fits(run[0], up):
                    changed = (*rest[:index], (down, up + run), *rest[index + 1 :])
                    yield tuple(sorted(changed)), left, stock

    return successors


def legal_moves(board):
    """Found by trying every move on the verifier's referee, with the referee after each."""
    referee = Referee(board)
    sizes = range(1, board.rules.ranks + 1) if board.rules.kind in ("spider", "klondike") else [1]
    sources = [*referee.piles, WASTE, *FOUNDATION_NAMES]
    moves = [Move(*parts) for parts in product(sources, referee.piles, sizes)]
    for move in [*moves, *(Move(source, HOME) for source in sources), DEAL]:
        try:
            referee.play(move)
        except IllegalMoveError:
            continue
        yield move, referee
        referee = Referee(board)


@cache
def optimum(board, metric="cards", constraints=NO_CONSTRAINTS, autoplay="none"):
    """None if the board cannot be won."""
    if board.rules.kind == "open":
        return _freecell_optimum(board, metric, constraints, autoplay)
    if board.rules.kind == "klondike":
        return _breadth_first(klondike_state(board), klondike_successors(board.rules), _is_cleared)
    if board.rules.foundations == "hole":
        return _hole_optimum(board)
    return _breadth_first(
        board,
        lambda position: [_in_order(referee.board()) for _, referee in legal_moves(position)],
        lambda position: not position.cards_in_play(),
    )


def _in_order(board):
    """Sorts the columns if nothing tells them apart, or ten would have too many orders."""
    if board.stock or any(board.face_down):
        return board
    return replace(board, columns=tuple(sorted(board.columns)))


def after_random_moves(board, count, generator):
    for _ in range(count):
        choices = [referee.board() for _, referee in legal_moves(board)]
        board = generator.choice(choices or [board])
    return replace(board, name="")


# Ranks, columns and cells that leave little room, and few enough positions for the oracle.
_FREECELL_SIZES = [
    *((3, 2, 4), (3, 2, 3), (3, 3, 2), (3, 3, 1), (3, 4, 0), (3, 2, 2)),
    *((4, 3, 1), (4, 5, 0), (4, 2, 3), (4, 3, 2), (4, 4, 1), (2, 3, 4)),
]
_OPEN_SIZES = [(3, 2, 1), (3, 2, 2), (3, 3, 0), (3, 3, 1), (4, 2, 2), (4, 3, 0), (4, 4, 0)]


def small_freecell(seed, game="freecell"):
    generator = random.Random(seed)
    ranks, columns, cells = generator.choice(_FREECELL_SIZES)
    if dealt := len(GAMES[game].dealt_cells):
        ranks, columns, cells = 4, 3, generator.choice([2, 3]) if dealt == 2 else dealt
    board = fewmoves.deal(seed + 1, game=game, ranks=ranks, columns=columns, cells=cells)
    return after_random_moves(board, generator.choice([0, 0, 3, 9]), generator)


def small_open_board(seed, **rules):
    """The seeds go through every way to build and to fill."""
    generator = random.Random(seed)
    build, fill = ("rank", "colour", "rank", "suit")[seed % 4], ("any", "kings", "none")[seed % 3]
    ranks, columns, cells = generator.choice(_OPEN_SIZES)
    sizes = {"ranks": ranks, "columns": columns, "cells": cells}
    board = fewmoves.deal(seed + 1, **{"build": build, "fill": fill} | sizes | rules)
    return after_random_moves(board, generator.choice([0, 0, 3]), generator)


def middling_board(seed):
    """Too large for breadth-first search, and quick for any search with a bound."""
    generator = random.Random(seed)
    ranks, columns, cells = generator.choice(
        [(7, 5, 2), (6, 4, 3), (8, 6, 1), (7, 4, 4), (8, 5, 3)]
    )
    game = generator.choice(["freecell"] * 4 + ["bakers", "seahaven"])
    board = fewmoves.deal(seed + 1, game=game, ranks=ranks, columns=columns, cells=max(cells, 2))
    return after_random_moves(board, generator.choice([0, 6]), generator)


CONSTRAINT_KINDS = ("never_in_cell", "home_before", "max_cell_moves", "all")


def random_constraints(board, kind, seed):
    """Side constraints of one kind, or of all three, that are likely to bind."""
    generator = random.Random(seed)
    cards = sorted(board.cards_in_play())
    # Any order that keeps each suit's own is one in which the cards could go home.
    speeds = [generator.uniform(1, 3) for _ in range(4)]
    order = sorted(cards, key=lambda card: (card // 4 + 1) * speeds[card % 4])
    pairs = [(first, second) for first, second in combinations(order, 2) if first > second]
    choices = {
        "never_in_cell": frozenset(generator.sample(cards, len(cards) // 5)),
        "home_before": tuple(generator.sample(pairs, min(len(pairs), generator.randint(1, 3)))),
        "max_cell_moves": generator.randint(len(cards) // 8, len(cards) // 3),
    }
    return CheckedConstraints(**(choices if kind == "all" else {kind: choices[kind]}))


def small_hole(seed, game):
    generator = random.Random(seed)
    ranks, columns = generator.choice([(3, 3), (4, 4), (5, 4), (5, 5), (5, 6), (7, 5)])
    board = fewmoves.deal(seed + 1, game=game, ranks=ranks, columns=columns)
    return after_random_moves(board, generator.choice([0, 0, 2]), generator)


def small_spider(seed):
    """Two or three short runs, partly face down and partly in the stock."""
    generator = random.Random(seed)
    ranks, runs = generator.choice([(3, 2), (4, 2), (2, 3), (2, 4)])
    board = fewmoves.deal(1, game="spider", suits=2, ranks=ranks, columns=3)
    suits = [generator.choice([0, 2]) for _ in range(runs)]
    cards = [4 * rank + suit for suit in suits for rank in range(ranks)]
    generator.shuffle(cards)
    stock = 3 * generator.randrange(2)
    columns = tuple(tuple(cards[stock + index :: 3]) for index in range(3))
    return replace(
        board,
        columns=columns,
        stock=tuple(cards[:stock]),
        face_down=tuple(generator.randrange(len(column)) for column in columns),
        foundations=(4 - suits.count(0), 0, 4 - suits.count(2), 0),
    )


def small_klondike(seed):
    """The seeds go through every draw, with and without cards coming back."""
    generator = random.Random(seed)
    ranks, columns = generator.choice([(2, 2), (2, 3), (3, 2), (3, 3), (3, 3), (3, 4), (4, 4)])
    rules = {"ranks": ranks, "columns": columns, "draw": seed % 3 + 1, "take_back": seed % 2 == 0}
    board = fewmoves.deal(seed + 1, game="klondike", **rules)
    return after_random_moves(board, generator.choice([0, 0, 4, 12]), generator)


def klondike_endgame(seed):
    """A few cards of five to seven ranks, with uneven foundations, in any columns, waste and stock.

    Small decks have too few ranks for a card to be unsafe, or to be worth taking back.
    """
    generator = random.Random(seed)
    ranks, width = generator.randint(5, 7), generator.randint(2, 4)
    rules = {"ranks": ranks, "columns": width, "draw": seed % 3 + 1, "take_back": seed % 2 == 0}
    board = fewmoves.deal(1, game="klondike", **rules)
    heights = [ranks] * 4
    for suit in generator.choices(range(4), weights=(4, 3, 2, 2), k=generator.randint(9, 14)):
        heights[suit] = max(0, heights[suit] - 1)
    cards = [card for card in range(4 * ranks) if card // 4 >= heights[card % 4]]
    generator.shuffle(cards)
    size = generator.randint(0, 6)
    talon, waste = tuple(cards[:size]), generator.randint(0, size)
    columns = [[] for _ in range(width)]
    for card in cards[size:]:
        generator.choice(columns).append(card)

    def face_down(column):
        hidden = max(0, len(column) - 1)
        while hidden and board.rules.builds_on(column[hidden], column[hidden - 1]) and seed % 5:
            hidden -= 1
        return hidden

    return replace(
        board,
        columns=tuple(map(tuple, columns)),
        face_down=tuple(map(face_down, columns)),
        foundations=tuple(heights),
        waste=talon[:waste],
        stock=talon[waste:],
        name="",
    )
