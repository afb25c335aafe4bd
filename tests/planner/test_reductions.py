"""Each decision of the exact search, against true distances on small decks.

A bad cut changes the optimum only if it catches every shortest plan, so comparing optima seldom
finds one. Here every reachable position is a test of its own.

A new reduction is checked as soon as the kernel lists its name, and a test fails until it changes
a decision on one of the small boards: add one below. A new game needs a subclass of `Game`, and
boards.
"""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property
from itertools import zip_longest

import pytest
from helpers import each_seed
from oracle import (
    automatic_cards,
    klondike_endgame,
    klondike_state,
    klondike_successors,
    random_constraints,
    small_freecell,
    small_hole,
    small_klondike,
    small_spider,
    without_cards,
)

import fewmoves
from fewmoves.cards import scopes
from fewmoves.cards.constraints import NO_CONSTRAINTS
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE
from fewmoves.planner import _kernel
from fewmoves.planner.games import kernel_game

UNLIMITED = _kernel.NO_COST_LIMIT
SLACKS = (0, 1, 2, UNLIMITED)
NO_NOTE = 0
FACE_DOWN = 64
RULES_OF_PLAY = ("build", "fill", "run_moves")
# The choice of instructions is the one switch that must change no decision.
FREECELL_REDUCTIONS, KLONDIKE_REDUCTIONS = (
    [name for name in names if name != "vector_instructions"]
    for names in (_kernel.FREECELL_REDUCTIONS, _kernel.KLONDIKE_REDUCTIONS)
)


def distances(sources, neighbours):
    """Dijkstra's search, with a list of positions for each distance."""
    found, waiting = {}, defaultdict(list, {0: list(sources)})
    while waiting:
        distance = min(waiting)
        for position in waiting[distance]:
            if position not in found:
                found[position] = distance
                for other, cost in neighbours[position]:
                    waiting[distance + cost].append(other)
        del waiting[distance]
    return found


def replaced(piles, index, pile):
    return (*piles[:index], pile, *piles[index + 1 :])


class Game:
    """A board under the plain rules, with no pruning.

    A subclass gives `start`, `moves(position)` with their costs, `kernel(without)`, the kernel's
    `reductions`, and `position(piles)` for the piles that the kernel's inspector returns.
    """

    def is_won(self, position):
        return not any(position)

    def piles(self, position):
        return position

    def is_outdone(self, position):
        """Whether a position that is at least as good can be reached at less cost."""
        return False

    @cached_property
    def graph(self):
        """The moves from every reachable position."""
        graph, waiting = {}, [self.start]
        while waiting:
            position = waiting.pop()
            if position not in graph:
                graph[position] = set(self.moves(position))
                waiting.extend(child for child, _ in graph[position])
        return graph

    @cached_property
    def from_start(self):
        return distances([self.start], self.graph)

    @cached_property
    def to_win(self):
        """Lost positions are left out."""
        parents = defaultdict(list)
        for position, moves in self.graph.items():
            for child, cost in moves:
                parents[child].append((position, cost))
        return distances(filter(self.is_won, self.graph), parents)


class FreeCell(Game):
    """A position is the sorted columns, and then the cards in cells."""

    def __init__(self, board, metric="cards", constraints=NO_CONSTRAINTS):
        self.problem = Problem(board, metric, constraints)
        self.rules, self.runs = board.rules, self.problem.moves_runs
        held = [card for card in board.cells if card is not None]
        self.start = FreeCell.position(self, [*board.columns, held])

    @property
    def reductions(self):
        unused = scopes.refusing(scopes.SEARCH_REDUCTIONS, self.problem)
        if self.problem.autoplay != "none":
            # Safe moves are the rule's own.
            unused |= {"safe_moves", "tight_safe_moves"}
        return [name for name in FREECELL_REDUCTIONS if name not in unused]

    def kernel(self, without):
        return kernel_game(self.problem, frozenset(without))

    def position(self, piles):
        return (*sorted(map(tuple, piles[:-1])), tuple(sorted(piles[-1])))

    def fits(self, card, below):
        if self.rules.build == "suit":
            return card + 4 == below
        suits_fit = self.rules.build == "rank" or (card % 4 in (1, 2)) != (below % 4 in (1, 2))
        return card // 4 + 1 == below // 4 and suits_fit

    def lifts(self, columns, cells):
        """What can be picked up, and the columns and cells without it."""
        for card in cells:
            yield (card,), columns, tuple(other for other in cells if other != card)
        for index, column in enumerate(columns):
            for size in range(1, len(column) + 1):
                yield column[-size:], replaced(columns, index, column[:-size]), cells
                if not (self.runs and column[:-size] and self.fits(column[-size], column[~size])):
                    break

    def moves(self, position):
        rules, columns, cells = self.rules, position[:-1], position[-1]
        in_play = {card for pile in position for card in pile}
        free_cells, constraints = rules.cells - len(cells), self.problem.constraints
        for run, rest, held in self.lifts(columns, cells):
            card = run[0]
            earlier = (card - 4, *(a for a, b in constraints.home_before if b == card))
            if len(run) == 1 and in_play.isdisjoint(earlier):
                yield (*sorted(rest), held), 0
            if len(run) == 1 and free_cells and card not in constraints.never_in_cell:
                yield (*sorted(rest), tuple(sorted(held + run))), 1
            is_king = card // 4 + 1 == rules.ranks
            may_fill_column = {"any": True, "kings": is_king, "none": False}[rules.fill]
            for index, column in enumerate(rest):
                if column == columns[index] and (
                    self.fits(card, column[-1]) if column else may_fill_column
                ):
                    spare_columns = 0 if rules.fill != "any" else columns.count(()) - (not column)
                    has_room = len(run) <= (free_cells + 1) << spare_columns
                    if has_room or rules.run_moves == "unlimited":
                        yield (*sorted(replaced(rest, index, column + run)), held), 1


class AutoplayFreeCell(FreeCell):
    """Every position is one that autoplay has finished with, and every move costs one."""

    def __init__(self, board, metric, autoplay):
        super().__init__(board, metric)
        self.problem = Problem(board, metric, autoplay=autoplay)
        self.runs = self.problem.moves_runs
        self.start = self.settled(self.start)

    def settled(self, position):
        rule = self.problem.autoplay
        while gone := automatic_cards(self.rules, rule, position[:-1], position[-1]):
            position = (*without_cards(position[:-1], gone), *without_cards(position[-1:], gone))
        return position

    def moves(self, position):
        return ((self.settled(child), 1) for child, _ in super().moves(position))


class CappedFreeCell(FreeCell):
    """A position ends in one more pile, which holds the number of moves into cells so far."""

    def __init__(self, *problem):
        super().__init__(*problem)
        self.start = (*self.start, (0,))

    def position(self, piles):
        return (*super().position(piles[:-1]), tuple(piles[-1]))

    def is_won(self, position):
        return not any(position[:-1])

    def is_outdone(self, position):
        thriftier = ((*position[:-1], (fewer,)) for fewer in range(position[-1][0]))
        cost = self.from_start[position]
        return any(self.from_start.get(other, cost) < cost for other in thriftier)

    def moves(self, position):
        *_, cells, (before,) = position
        for child, cost in super().moves(position[:-1]):
            cell_moves = before + (len(child[-1]) > len(cells))
            if cell_moves <= self.problem.constraints.max_cell_moves:
                yield (*child, (cell_moves,)), cost


class Hole(Game):
    """A position is the piles, the cell and the hole's rank.

    The cell may be used any number of times: a cap on its uses is a slack.
    """

    reductions = _kernel.HOLE_REDUCTIONS

    def __init__(self, board):
        self.board, self.rules = board, board.rules
        piles = tuple(tuple(card // 4 for card in pile) for pile in board.columns)
        cell = tuple(card // 4 for card in board.cells if card is not None)
        self.start = (*piles, cell, board.hole // 4)
        # The kernel counts along the way, so it needs the hole's cards on some path.
        self.walks = {self.start: (board.hole // 4,)}

    def kernel(self, without):
        return _kernel.hole(replace(self.board, rules=replace(self.rules, cell_uses=None)), without)

    def piles(self, position):
        return (*position[:-1], self.walks[position])

    def position(self, piles):
        return (*map(tuple, piles[:-1]), piles[-1][-1])

    def is_won(self, position):
        return not any(position[:-1])

    def moves(self, position):
        piles, cell, hole = position[:-1], position[-2], position[-1]
        for index, pile in enumerate(piles):
            rest = replaced(piles, index, pile[:-1])
            must_wait = self.rules.cell_plays_last and index == len(piles) - 1 and any(piles[:-1])
            fits = pile and (pile[-1] - hole) % self.rules.ranks in (1, self.rules.ranks - 1)
            if fits and not must_wait:
                child = (*rest, pile[-1])
                self.walks.setdefault(child, (*self.walks[position], pile[-1]))
                yield child, 0
            if pile and self.rules.cells and not cell:
                child = (*rest[:-1], pile[-1:], hole)
                self.walks.setdefault(child, self.walks[position])
                yield child, 1


class Spider(Game):
    """A position is the columns in their places, and then the stock."""

    reductions = _kernel.SPIDER_REDUCTIONS

    def __init__(self, board):
        self.board = board
        columns = [
            [card + FACE_DOWN * (height < hidden) for height, card in enumerate(column)]
            for column, hidden in zip_longest(board.columns, board.face_down, fillvalue=0)
        ]
        self.start = self.position([*columns, board.stock])

    def kernel(self, without):
        return _kernel.spider(self.board, without)

    def position(self, piles):
        columns, stock = tuple(map(tuple, piles[:-1])), tuple(piles[-1])
        return (*(columns if stock else sorted(columns)), stock)

    def moves(self, position):
        columns, stock = position[:-1], position[-1]
        if stock and all(columns):
            dealt = [(*column, card) for column, card in zip(columns, stock, strict=False)]
            yield self.position([*dealt, stock[len(columns) :]]), 0
        for source, column in enumerate(columns):
            for size in range(1, len(column) + 1):
                run, left = column[-size:], column[:-size]
                if run[0] != run[-1] + 4 * (size - 1):
                    break
                turned_up = left and (*left[:-1], left[-1] % FACE_DOWN)
                rest = replaced(position, source, turned_up)
                if size == self.board.rules.ranks:
                    yield self.position(rest), 0
                for target, pile in enumerate(columns):
                    if target != source and (not pile or pile[-1] // 4 == run[0] // 4 + 1):
                        yield self.position(replaced(rest, target, pile + run)), 1


class Klondike(Game):
    """A position is the oracle's. Its moves cost one, but nothing home and two coming back."""

    reductions = KLONDIKE_REDUCTIONS

    def __init__(self, board):
        self.board, self.start = board, klondike_state(board)
        self.successors = klondike_successors(board.rules)

    def kernel(self, without):
        return _kernel.klondike(self.board, without)

    def piles(self, position):
        columns, waste, stock = position
        return (
            *((*(card + FACE_DOWN for card in down), *up) for down, up in columns),
            waste,
            stock,
        )

    def position(self, piles):
        *columns, waste, stock = map(tuple, piles)
        parts = (
            (tuple(c - FACE_DOWN for c in pile[:down]), pile[down:])
            for pile in columns
            for down in [sum(card >= FACE_DOWN for card in pile)]
        )
        return tuple(sorted(parts)), waste, stock

    def in_play(self, position):
        columns, waste, stock = position
        return len(waste + stock) + sum(len(down + up) for down, up in columns)

    def is_won(self, position):
        return not self.in_play(position)

    def moves(self, position):
        before = self.in_play(position)
        return ((child, 1 + self.in_play(child) - before) for child in self.successors(position))


class Decisions:
    """What the kernel decides in a game's positions."""

    def __init__(self, game, without=()):
        self.game = game
        self.inspector = game.kernel(without).inspector()
        self.bound = cache(lambda position: self.inspector.bound(game.piles(position)))

    def children(self, position, slack, note=NO_NOTE):
        """Each child's position, cost, bound and note."""
        found = self.inspector.children(self.game.piles(position), note, slack)
        return [(self.game.position(piles), *rest) for piles, *rest in found]


def check_steps(game, decisions):
    """Wherever the slack allows a win, a step of a shortest plan is left and the bounds hold."""
    # The greedy rule loses a few of the boards.
    assert game.start in game.to_win or game.problem.autoplay == "greedy"
    for position, distance in game.to_win.items():
        bound = decisions.bound(position)
        assert bound <= distance, position
        if game.is_won(position):
            continue
        least_slack = distance - bound
        for slack in {least_slack, *(slack for slack in SLACKS if slack > least_slack)}:
            totals = []
            for child, cost, child_bound, _ in decisions.children(position, slack):
                assert child in game.graph, (position, child)
                assert child_bound == decisions.bound(child), (position, child)
                assert bound <= cost + child_bound, (position, child)
                if child in game.to_win:
                    assert child_bound <= game.to_win[child], (position, child)
                    totals.append(cost + game.to_win[child])
            assert min(totals, default=None) == distance, (position, slack)


def check_notes_within(game, decisions, cost_limit):
    """Whichever of its shortest paths each position keeps, the notes lose no position.

    A position is safe if some parent has a step to it under every note that the parent could hold.
    Under a cost limit, only the positions that can be won within it matter.
    """

    def matters(position):
        total = game.from_start[position] + game.to_win.get(position, UNLIMITED)
        return (cost_limit == UNLIMITED or total <= cost_limit) and not game.is_outdone(position)

    def shortest_steps(position, note):
        spent = game.from_start[position]
        slack = cost_limit - spent - decisions.bound(position)
        return {
            (child, child_note)
            for child, cost, _, child_note in decisions.children(position, slack, note)
            if spent + cost == game.from_start[child] and matters(child)
        }

    def progress(position):
        """Every step costs something or sends a card home, so parents sort before children."""
        return game.from_start[position], -sum(map(len, position))

    notes, reached, safe = defaultdict(set), {game.start}, {game.start}
    notes[game.start].add(NO_NOTE)
    for position in sorted(game.graph, key=progress):
        if position not in reached:
            continue
        assert position in safe, (position, cost_limit)
        children = {child for child, _ in shortest_steps(position, NO_NOTE)}
        reached |= children
        for note in notes[position]:
            steps = shortest_steps(position, note)
            children &= {child for child, _ in steps}
            for child, child_note in steps:
                notes[child].add(child_note)
        safe |= children


def check_notes(game, decisions):
    for slack in SLACKS:
        check_notes_within(
            game, decisions, min(game.to_win.get(game.start, UNLIMITED) + slack, UNLIMITED)
        )


def is_within(game, start, end, cost):
    """Whether some path between the two positions costs at most so much."""
    if cost <= 0:
        return cost == 0 and start == end
    moves = game.graph[start]
    return start == end or any(is_within(game, child, end, cost - 1) for child, _ in moves)


def check_rivals(game, decisions):
    """A rival beats a child only as the same position, or by giving a cheaper way to it."""
    for position in game.graph:
        for piles, cost, rival_piles, max_cost in decisions.inspector.rivals(game.piles(position)):
            child, rival = game.position(piles), game.position(rival_piles)
            if rival == child:
                assert max_cost <= cost, (position, child)
            elif rival in game.graph:
                assert is_within(game, rival, child, cost - 1 - max_cost), (position, child)


def two_steps_from(game, without):
    """The rivals and steps of each position in turn, and the steps that their notes leave."""
    inspector = game.kernel(without).inspector()

    def steps(piles, note, slack):
        return sorted(inspector.children(piles, note, slack))

    for position in game.to_win:
        yield inspector.rivals(game.piles(position))
        for slack in SLACKS:
            yield [
                (child, cost, bound, [step[:2] for step in steps(child, note, slack)])
                for child, cost, bound, note in steps(game.piles(position), NO_NOTE, slack)
            ]


def changes_a_decision(game, reduction):
    pairs = zip(two_steps_from(game, []), two_steps_from(game, [reduction]), strict=True)
    return any(on != off for on, off in pairs)


def piles_in(text):
    return tuple(
        tuple(4 * "A23456789".index(rank) + "CDHS".index(suit) for rank, suit in pile.split())
        for pile in text.split("/")
    )


def endgame(ranks, cells, text):
    """FreeCell columns between slashes, buried card first. The other cards are home."""
    columns = piles_in(text)
    return replace(
        fewmoves.deal(1, ranks=ranks, columns=len(columns), cells=cells), columns=columns
    )


def five_ranks(number, columns, cells):
    return fewmoves.deal(number, ranks=5, columns=columns, cells=cells)


# Each needs a clause of some rule that random boards of this size hardly ever need.
ENDGAMES = {
    "a safe card's grandchildren": endgame(5, 0, "AC 4C 3H / 5H 2C / 4H 3C 5S 5C 4S"),
    "back to its own column": endgame(5, 3, "AC 4D 3C 3H 5C 2H 5H 5D / 2D 4C AD 3D 2C AH 4H"),
    "which column to clear": endgame(7, 1, "4S 5S 4H 7H 7S 6S / 5H / 6H 3H"),
    "a doubtful card's target": endgame(5, 0, "5H / AS 2S 5C / 4C 3S 2C 4S / 5S 4H 3C AC"),
    "a target on the floor": endgame(4, 0, "3H 2D AC 4S 2H / 4D 3C AD 3D 2C 4H 4C /"),
    "a floor cleared later": endgame(6, 0, "3D 4C 5H 6S 5D 6C / 6D 5C 6H 4D 4S / 5S 3S 4H"),
    "a last step that dug": endgame(6, 2, "2C 4H 6S 5H 4C 6C 4S 6H 5C / 3C 5S 2S / 3S"),
    "a run in two circles": endgame(5, 1, "5C / 4C 3D 4S 4H 3C 2H 2D / 3H 2C 5D 5S 4D 5H AC"),
    "a run with a doomed card": endgame(5, 1, "3C / 3D 5C 4D / 4C 5D"),
}
# The seeds and deals are those that can be won and have at most some thousands of positions.
SMALL_BOARDS = ENDGAMES | {
    f"freecell {seed}": small_freecell(seed) for seed in (14, 16, 17, 21, 23)
}
LARGER_BOARDS = {
    **{f"freecell {seed}": small_freecell(seed) for seed in (0, 2, 5, 28)},
    **{f"bakers {seed}": small_freecell(seed, "bakers") for seed in (3, 7, 14)},
    **{f"seahaven {seed}": small_freecell(seed, "seahaven") for seed in (6, 14)},
    "eight-off 11": small_freecell(11, "eight-off"),
    "five ranks, no cell": five_ranks(3, columns=5, cells=0),
    "five ranks, one cell": five_ranks(11, columns=4, cells=1),
    "five ranks, two cells": five_ranks(17, columns=3, cells=2),
    "five ranks, four cells": five_ranks(20, columns=2, cells=4),
}


def cramped_board(seed):
    """A small board under random rules, which can be won, but only with several detours."""
    generator = random.Random(seed)
    while True:
        rules = {name: generator.choice(ADJUSTABLE["open"][name]) for name in RULES_OF_PLAY}
        ranks, columns, cells = generator.choice([(3, 2, 1), (4, 3, 0), (4, 2, 1), (3, 3, 0)])
        number = generator.randint(1, 32000)
        board = fewmoves.deal(number, ranks=ranks, columns=columns, cells=cells, **rules)
        if len(fewmoves.solve(board).moves) >= len(board.cards_in_play()) + 3:
            return board


def under(metric, boards):
    return {f"{metric}, {name}": FreeCell(board, metric) for name, board in boards.items()}


def with_autoplay(boards, *pairs):
    return {
        f"{metric}, {rule}, {name}": AutoplayFreeCell(board, metric, rule)
        for metric, rule in pairs
        for name, board in boards.items()
    }


GREEDY = [("cards", "greedy"), ("player", "greedy")]
PLAYER = [("player", "horne"), ("player", "raymond")]


def constrained(kind, seeds):
    games = {}
    for seed in seeds:
        board = small_freecell(seed)
        constraints = random_constraints(board, kind, seed)
        rules = FreeCell if constraints.max_cell_moves is None else CappedFreeCell
        games[f"{kind} {seed}"] = rules(board, "cards", constraints)
    return games


def holes(game, seeds):
    return {f"{game} {seed}": Hole(small_hole(seed, game)) for seed in seeds}


def simons(numbers, **size):
    boards = {number: fewmoves.deal(number, game="simple-simon", **size) for number in numbers}
    return {f"simple-simon {number}, {size}": Spider(board) for number, board in boards.items()}


def klondike(ranks, text, **rules):
    """Columns, the waste and the stock. A face-down card has a small suit. The others are home."""
    *columns, waste, stock = piles_in(text.upper())
    board = fewmoves.deal(1, game="klondike", ranks=ranks, columns=len(columns), **rules)
    face_down = tuple(sum(map(str.islower, column)) for column in text.split("/")[:-2])
    return Klondike(
        replace(board, columns=tuple(columns), face_down=face_down, waste=waste, stock=stock)
    )


NEEDED_PARENT = klondike(5, "2h 4H / / / 5H 3H 5C 5S", draw=3, take_back=False)
# In each, a plausible rule that is a little stronger than ours goes wrong.
KLONDIKE_ENDGAMES = {
    "klondike, back though its children are home": klondike(4, "4H 3S / / 4S AS 2S /", draw=3),
    "klondike, two back from one suit": klondike(5, "2h 3H / 4h 5H / / /"),
    "klondike, a twin to uncover first": klondike(6, "6D 5S / 4s 5h 6h 6S / / /"),
    "klondike, both ends to uncover": klondike(5, "2h 3h 5C / 4h 5H / / /"),
    "klondike, lost unless a card comes back": klondike(4, "2s 3S / / 4S /", draw=2),
    # Each needs a step that empties a column for a king, among other moves of runs.
    "klondike, two columns to empty": klondike(4, "Ah 4c 4h 2H / 3C / 3H / /", take_back=False),
    "klondike, a column to fill and one to empty": klondike(5, "3S / 2s 5s 5H 4S / / /"),
    "klondike, a column to empty later": klondike(3, "2C / 2d 3d Ac 2h 3C / 3H / /"),
}


def klondikes(board_of, seeds):
    return {f"{board_of.__name__} {seed}": Klondike(board_of(seed)) for seed in seeds}


# These are also played with each reduction off, in case one hides the fault of another.
SMALL_GAMES = {
    "cards": under("cards", SMALL_BOARDS),
    "runs": under("runs", SMALL_BOARDS),
    "greedy": with_autoplay(SMALL_BOARDS, *GREEDY),
    "player": with_autoplay(SMALL_BOARDS, *PLAYER),
    "constraints": constrained("all", (3, 7, 14, 21)) | constrained("home_before", (0, 28)),
    "hole": holes("black-hole", (1, 2, 3, 4, 7, 8, 9))
    | holes("worm-hole", (1, 2, 14))
    | holes("strict-worm-hole", (52,)),
    "spider": {f"spider {seed}": Spider(small_spider(seed)) for seed in range(20)}
    | simons(ranks=2, columns=3, numbers=(3, 11, 24))
    | simons(ranks=3, columns=3, numbers=(14, 23)),
    "klondike": klondikes(small_klondike, (4, 8, 11, 15))
    | klondikes(klondike_endgame, (11, 22, 41))
    | {"klondike, a needed parent": NEEDED_PARENT},
}
LARGER_GAMES = {
    "cards": under("cards", LARGER_BOARDS),
    "runs": under("runs", LARGER_BOARDS),
    "greedy": with_autoplay(LARGER_BOARDS, *GREEDY),
    "player": with_autoplay(LARGER_BOARDS, *PLAYER),
    "constraints": constrained("never_in_cell", (0, 3, 5, 8, 15, 21, 28, 34))
    | constrained("home_before", (2, 3, 7, 8, 15, 21, 29, 32))
    | constrained("max_cell_moves", (3, 4, 7, 14, 21, 26, 32))
    | constrained("all", (0, 1, 18, 26, 34)),
    "hole": holes("black-hole", (0, 5, 6)) | holes("worm-hole", (8, 11, 15)),
    "spider": simons(ranks=3, columns=4, numbers=(9, 11)),
    "klondike": klondikes(klondike_endgame, (3, 13, 17, 27, 38, 39, 43, 45, 49, 50, 51))
    | KLONDIKE_ENDGAMES,
}
WITH_NOTES = ("cards", "runs", "greedy", "player", "constraints")
SWITCHES = [
    (family, reduction)
    for family, games in SMALL_GAMES.items()
    for reduction in sorted({name for game in games.values() for name in game.reductions})
]


def each_game(*families):
    games = [
        pytest.param(game, id=name, marks=marks)
        for tier, marks in [(SMALL_GAMES, ()), (LARGER_GAMES, pytest.mark.slow)]
        for family in families
        for name, game in tier.get(family, {}).items()
    ]
    return pytest.mark.parametrize("game", games)


@each_game(*SMALL_GAMES)
def test_a_step_of_a_shortest_plan_is_left_everywhere(game):
    check_steps(game, Decisions(game))


@each_game(*WITH_NOTES)
def test_no_choice_of_notes_loses_a_position(game):
    check_notes(game, Decisions(game))


@each_game(*WITH_NOTES)
def test_no_rival_beats_a_child_on_its_shortest_path(game):
    check_rivals(game, Decisions(game))


@each_seed(90)
def test_every_decision_holds_under_random_rules(seed):
    board = cramped_board(seed)
    rule = ("horne", "raymond", "greedy")[seed % 3]
    for game in FreeCell(board), FreeCell(board, "runs"), AutoplayFreeCell(board, "player", rule):
        decisions = Decisions(game)
        check_steps(game, decisions)
        check_notes(game, decisions)
        check_rivals(game, decisions)


@pytest.mark.parametrize(("family", "reduction"), SWITCHES)
def test_the_other_reductions_hold_without_one(family, reduction):
    for game in SMALL_GAMES[family].values():
        decisions = Decisions(game, [reduction])
        check_steps(game, decisions)
        if family in WITH_NOTES:
            check_notes(game, decisions)


@pytest.mark.parametrize(("family", "reduction"), SWITCHES)
def test_each_reduction_changes_a_decision(family, reduction):
    assert any(changes_a_decision(game, reduction) for game in SMALL_GAMES[family].values())


@pytest.mark.parametrize("check", [check_steps, check_notes])
def test_a_bad_cut_is_caught(check):
    class Careless(Decisions):
        def children(self, position, slack, note=NO_NOTE):
            children = super().children(position, slack, note)
            return children[:-1] if note or check is check_steps else children

    game = SMALL_GAMES["cards"]["cards, freecell 14"]
    with pytest.raises(AssertionError):
        check(game, Careless(game))


@pytest.mark.parametrize("family", SMALL_GAMES)
def test_the_inspector_refuses_piles_that_are_no_position(family):
    game = next(iter(SMALL_GAMES[family].values()))
    piles = game.piles(game.start)
    for wrong in (piles[1:], replaced(piles, 0, (200,)), replaced(piles, 0, (0,) * 200)):
        with pytest.raises(ValueError, match="position"):
            game.kernel([]).inspector().children(wrong, NO_NOTE, 0)
