"""Time steps for small boards of Spider and Simple Simon: one run move, deal or removal a step.

Cards are numbered, since twins are alike. Each lies on another card or on a column's floor.
"""

from dataclasses import dataclass
from itertools import pairwise

from fewmoves.cards.card import card_name, rank_of
from fewmoves.cards.moves import COLUMN_NAMES, DEAL, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.steps import IsTrue


@dataclass
class _Step:
    # By card and the place that it goes to.
    moves: dict[tuple[int, int], int]
    # By king.
    removals: dict[int, int]
    deal: int


class SpiderSteps:
    def __init__(self, problem: Problem, formula: Formula, without: frozenset[str]) -> None:
        board = problem.board
        self._board = board
        self._formula = formula
        self._faces = board.cards_in_play()
        self._cards = range(len(self._faces))
        self._floors = range(len(self._faces), len(self._faces) + len(board.columns))
        numbers = iter(self._cards)
        self._piles = [
            [floor, *(next(numbers) for _ in column)]
            for floor, column in zip(self._floors, board.columns, strict=True)
        ]
        self._stock = list(numbers)
        self._on = {(card, below): TRUE for pile in self._piles for below, card in pairwise(pile)}
        self._is_down = dict.fromkeys(self._cards, FALSE)
        for pile, hidden in zip(self._piles, board.face_down, strict=False):
            self._is_down.update(dict.fromkeys(pile[1 : hidden + 1], TRUE))
        self._column = {(card, pile[0]): TRUE for pile in self._piles for card in pile}
        self._is_dealt = [FALSE] * (len(self._stock) // len(board.columns))
        self._steps: list[_Step] = []
        self.least_moves = problem.fixed_moves
        self.costs: list[int] = []
        self.dividers: list[list[int]] = []
        self.won = [FALSE if self._faces else TRUE]

    def steps_for(self, horizon: int) -> int:
        return horizon

    def _follows(self, card: int, below: int) -> bool:
        return below in self._cards and self._faces[card] + 4 == self._faces[below]

    def add_step(self) -> list[int]:
        formula = self._formula
        places = [*self._cards, *self._floors]
        covered = {p: formula.any_of(x for (_, b), x in self._on.items() if b == p) for p in places}
        in_play = dict.fromkeys(self._floors, TRUE) | {
            card: formula.any_of(x for (c, _), x in self._on.items() if c == card)
            for card in self._cards
        }
        is_end = {place: formula.all_of([in_play[place], -covered[place]]) for place in places}
        self._is_down = {c: formula.all_of([x, covered[c]]) for c, x in self._is_down.items()}
        step = self._choose(is_end, covered)
        self._steps.append(step)
        self._apply(step, is_end)
        self.won.append(formula.all_of([*self._is_dealt, *(-lies for lies in self._on.values())]))
        moves = formula.any_of(step.moves.values())
        return [] if moves == FALSE else [moves]

    def _choose(self, is_end: dict[int, int], covered: dict[int, int]) -> _Step:
        """Forbids anything but one legal move, or none once the game is won."""
        formula, label = self._formula, f"step {len(self._steps) + 1}:"
        heads: dict[int, int] = {}
        complete: dict[int, int] = {}
        for card in sorted(self._cards, key=self._faces.__getitem__):
            links = [(c, x) for (c, b), x in self._on.items() if b == card and self._follows(c, b)]
            is_ace = rank_of(self._faces[card]) == 1
            for runs, may_end in ((heads, True), (complete, is_ace)):
                ways = [formula.all_of([lies, runs[above]]) for above, lies in links]
                reaches_end = formula.any_of([is_end[card] if may_end else FALSE, *ways])
                runs[card] = formula.all_of([reaches_end, -self._is_down[card]])
        step = _Step({}, {}, formula.new(f"{label} deal") if self._stock else FALSE)
        for card in self._cards:
            name, rank = f"{label} card {card} ({card_name(self._faces[card])})", self._rank(card)
            for place in is_end:
                if place in self._floors or self._rank(place) == rank + 1:
                    goes = formula.new(f"{name} moves to place {place}")
                    step.moves[card, place] = goes
                    formula.add(-goes, heads[card])
                    formula.add(-goes, is_end[place])
            if rank == self._board.rules.ranks:
                step.removals[card] = formula.new(f"{name} is removed with its run")
                formula.add(-step.removals[card], complete[card])
        for floor in self._floors:
            formula.add(-step.deal, covered[floor])
        formula.add(-step.deal, *(-dealt for dealt in self._is_dealt))
        choices = [*step.moves.values(), *step.removals.values(), step.deal]
        self.dividers.append(formula.at_most_one(choices)[1:])
        formula.add(self.won[-1], *choices)
        return step

    def _rank(self, card: int) -> int:
        return rank_of(self._faces[card])

    def _apply(self, step: _Step, is_end: dict[int, int]) -> None:
        formula = self._formula
        removed: dict[int, int] = {}
        for card in sorted(self._cards, key=self._faces.__getitem__, reverse=True):
            with_run = [
                formula.all_of([lies, removed[below]])
                for (above, below), lies in self._on.items()
                if above == card and self._follows(card, below)
            ]
            removed[card] = formula.any_of([step.removals.get(card, FALSE), *with_run])
        leaves = {
            card: formula.any_of([gone, *(x for (c, _), x in step.moves.items() if c == card)])
            for card, gone in removed.items()
        }
        ways = {pair: [formula.all_of([x, -leaves[pair[0]]])] for pair, x in self._on.items()}
        for pair, goes in step.moves.items():
            ways.setdefault(pair, []).append(goes)
        rows = [
            formula.all_of([step.deal, earlier, -dealt])
            for earlier, dealt in pairwise([TRUE, *self._is_dealt])
        ]
        for index, card in enumerate(self._stock):
            row, column = divmod(index, len(self._floors))
            for place in is_end.keys() - self._stock[row * len(self._floors) :]:
                there = self._column.get((place, self._floors[column]), FALSE)
                lands = formula.all_of([rows[row], is_end[place], there])
                ways.setdefault((card, place), []).append(lands)
        self._is_dealt = [formula.any_of(pair) for pair in zip(self._is_dealt, rows, strict=True)]
        self._on = {pair: x for pair, way in ways.items() if (x := formula.any_of(way)) != FALSE}
        if self._stock:
            self._track_columns()

    def _track_columns(self) -> None:
        """A card is in the column of what it lies on, and in no other."""
        formula = self._formula
        self._column = {(floor, floor): TRUE for floor in self._floors}
        for card in self._cards:
            self._column |= {(card, floor): formula.new() for floor in self._floors}
            formula.exactly_one_of_few([self._column[card, floor] for floor in self._floors])
        for (card, below), lies in self._on.items():
            for floor in self._floors:
                there = self._column.get((below, floor), FALSE)
                formula.add(-lies, -there, self._column[card, floor])

    def moves(self, is_true: IsTrue) -> list[Move]:
        piles = {name: [*pile] for name, pile in zip(COLUMN_NAMES, self._piles, strict=False)}
        piles[HOME] = []
        stock, moves = iter(self._stock), []

        def pile_of(place: int) -> str:
            return next((name for name, pile in piles.items() if place in pile), HOME)

        for step in self._steps:
            if is_true(step.deal):
                moves.append(DEAL)
                for name in COLUMN_NAMES[: len(self._floors)]:
                    piles[name].append(next(stock))
            chosen = step.moves | {(king, -1): literal for king, literal in step.removals.items()}
            for card, place in (pair for pair, literal in chosen.items() if is_true(literal)):
                source, target = pile_of(card), pile_of(place)
                start = piles[source].index(card)
                run, piles[source] = piles[source][start:], piles[source][:start]
                piles[target] += run
                moves.append(Move(source, target, 1 if target == HOME else len(run)))
        return moves
