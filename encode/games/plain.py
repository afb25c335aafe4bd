"""The plain model of games of open columns: one move a time step, and no plan left out.

A plan is a sequence of cards and the places that they go to. Cells and columns have no names, so
"a cell" and "a floor" are each one place. Every variable is fixed by the plan, so plans and models
match one to one. Where runs are unlimited, a card that moves carries those built on it. They stay
on the same cards, so only its own place changes.

`_move` and `_new_position` are the rules. `_count_detours` only helps the solver: every plan
satisfies its clauses.
"""

from collections.abc import Sequence

from fewmoves.cards.card import Card
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import TO_CELL, TO_FLOOR, TO_HOME, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, TRUE, Formula, at_least
from fewmoves.encode.home_order import HomeOrder
from fewmoves.encode.places import Places
from fewmoves.encode.steps import IsTrue

# For each card and each place where it could be, the literal that says that it is there.
Whereabouts = dict[Card, dict[int, int]]


class ExactFormula(Formula):
    """A formula whose counters are true only if they must be, so that they add no models."""

    def add_sums(self, left: list[int], right: list[int], most: int | None = None) -> list[int]:
        total = super().add_sums(left, right, most)
        for i, first in enumerate([*left, FALSE]):
            for j, second in enumerate([*right, FALSE]):
                if i + j < len(total):
                    self.add(first, second, -total[i + j])
        return total


class PlainSteps:
    def __init__(self, problem: Problem, formula: Formula) -> None:
        self._problem = problem
        self._formula = formula
        self._places = places = Places(problem.board, problem.constraints)
        self._cards = places.cards
        # These are by time. Time 0 is the board, and no card makes move 0.
        self.at: list[Whereabouts] = [{card: {places.start[card]: TRUE} for card in self._cards}]
        self.moving: list[dict[Card, int]] = [{}]
        self.won = [FALSE if self._cards else TRUE]
        # How many cards are in cells, and on floors, in unary. The last time has no counts.
        self.in_cells: list[list[int]] = []
        self.on_floors: list[list[int]] = []
        self.dividers: list[list[int]] = []
        self._cell_moves: list[int] = []

        # A detour is a move that does not go home. A card is settled once it has made its last.
        doomed = [card for card in self._cards if places.is_doomed(card)]
        self._settled = {card: FALSE if card in doomed else formula.new() for card in self._cards}
        self.least_moves = len(self._cards) + len(doomed)
        self.costs = [-self._settled[card] for card in self._cards if card not in doomed]
        self._order = HomeOrder(formula, self._cards)
        for card, under in places.under.items():
            for below in under:
                # Forbids the card to go home after the one under it, unless a detour parts them.
                detours = (-self._settled[mover] for mover in places.movers(card, below))
                formula.add(*detours, self._order.before(card, below))
        for first, second in problem.constraints.home_before:
            formula.add(self._order.before(first, second))

    def steps_for(self, horizon: int) -> int:
        return horizon

    def add_step(self) -> list[int]:
        moves, to = self._move(self.at[-1])
        self.moving.append(moves)
        self.at.append(self._new_position(self.at[-1], moves, to))
        self.won.append(self._formula.all_of(places[TO_HOME] for places in self.at[-1].values()))
        return [self._count_detours(moves, to)]

    def _move(self, at: Whereabouts) -> tuple[dict[Card, int], dict[int, int]]:
        """Returns the literals for the card that moves, and for the place that it goes to."""
        formula, rules = self._formula, self._problem.board.rules
        moves = {card: formula.new() for card in self._cards}
        to = {place: formula.new() for place in [*self._cards, TO_FLOOR, TO_CELL, TO_HOME]}
        # Forbids other than one card and one place until the game is won, and any after that.
        for choice in (moves, to):
            is_made = formula.at_most_one(list(choice.values()))[-1]
            formula.add(is_made, self.won[-1])
            formula.add(-is_made, -self.won[-1])

        def everyone_at(place: int) -> list[int]:
            return [places[place] for places in at.values() if place in places]

        carried = self._carry(at, moves, to)
        for card in self._cards:
            # Forbids a move to a place that does not take the card.
            formula.add(-moves[card], to[TO_HOME], *(to[p] for p in self._places.targets[card]))
            # Forbids a card to go home before the one under it in its suit.
            if card - 4 in at:
                formula.add(-moves[card], -to[TO_HOME], at[card - 4].get(TO_HOME, FALSE))
            # Forbids a covered card to take another, or to leave without carrying its cover.
            for cover in self._cards:
                lies = at[cover].get(card, FALSE)
                formula.add(-moves[card], -lies, carried[cover])
                formula.add(-carried[card], -lies, carried[cover])
                formula.add(-to[card], -lies)
            # Forbids a card that is home to move, or to take another.
            formula.add(-moves[card], -at[card].get(TO_HOME, FALSE))
            formula.add(-to[card], -at[card].get(TO_HOME, FALSE))
            # Forbids a card in a cell to take another.
            formula.add(-to[card], -at[card].get(TO_CELL, FALSE))
            # This follows from the rest: only a card that fits on another can go there.
            formula.add(-to[card], *(moves[child] for child in self._places.children[card]))
        # Forbids a move to a cell or to a floor when all are taken.
        self.in_cells.append(formula.sum_of(everyone_at(TO_CELL), rules.cells))
        formula.add(-to[TO_CELL], -at_least(self.in_cells[-1], rules.cells))
        self.on_floors.append(formula.sum_of(everyone_at(TO_FLOOR), rules.columns))
        formula.add(-to[TO_FLOOR], -at_least(self.on_floors[-1], rules.columns))
        if (cap := self._problem.constraints.max_cell_moves) is not None:
            self._cell_moves = formula.add_sums(self._cell_moves, [to[TO_CELL]], cap + 1)
            formula.add(-at_least(self._cell_moves, cap + 1))
        return moves, to

    def _carry(
        self, at: Whereabouts, moves: dict[Card, int], to: dict[int, int]
    ) -> dict[Card, int]:
        """Returns for each card the literal that says that it goes along with the one that moves.

        It does if runs are unlimited, and it is built on that card or on another that goes along.
        """
        formula = self._formula
        carried: dict[Card, int] = {}
        for card in reversed(self._cards):
            carried[card] = formula.any_of(
                formula.all_of([at[card][parent], formula.any_of([moves[parent], carried[parent]])])
                for parent in self._places.carriers[card]
                if parent in at[card]
            )
            # Forbids a run to go home, or into a cell.
            formula.add(-carried[card], -to[TO_HOME])
            formula.add(-carried[card], -to[TO_CELL])
        return carried

    def _new_position(
        self, at: Whereabouts, moves: dict[Card, int], to: dict[int, int]
    ) -> Whereabouts:
        """Returns the next position: the card that moves is at its target, and the others stay."""
        formula, after = self._formula, {}
        for card in self._cards:
            targets = [*self._places.targets[card], TO_HOME]
            after[card] = {place: formula.new() for place in dict.fromkeys([*at[card], *targets])}
            for place, is_there in after[card].items():
                was_there = at[card].get(place, FALSE)
                goes_there = to[place] if place in targets else FALSE
                formula.add(moves[card], -was_there, is_there)
                formula.add(moves[card], was_there, -is_there)
                formula.add(-moves[card], -goes_there, is_there)
                formula.add(-moves[card], goes_there, -is_there)
            # These follow from the rest, and let a solver reason without knowing each move.
            formula.exactly_one_of_few(list(after[card].values()))
            formula.add(-at[card].get(TO_HOME, FALSE), after[card][TO_HOME])
        return after

    def _count_detours(self, moves: dict[Card, int], to: dict[int, int]) -> int:
        """Returns a literal that says that the move is a detour, but not its card's last.

        A plan's length is its cards, plus those that are not settled at first, plus such moves.
        The order in which the cards go home shows which cannot be settled: the lattice bound.
        """
        formula, before, after = self._formula, self.at[-2], self.at[-1]
        is_last = []
        for card in self._cards:
            detours = formula.all_of([moves[card], -to[TO_HOME]])
            was_settled, settled = self._settled[card], formula.new()
            formula.add(-was_settled, settled)
            formula.add(-was_settled, -detours)
            formula.add(was_settled, detours, -settled)
            formula.add(-after[card][TO_HOME], settled)
            is_last.append(formula.all_of([detours, settled]))
            self._settled[card] = settled
        settles = formula.any_of(is_last)
        # A card that has just settled goes home before those under it. An unlimited run could carry
        # it away, so there this follows the column down only through cards that are settled too.
        pinned = {card: formula.new() for card in self._cards}
        stays = self._settled if self._places.moves_runs else dict.fromkeys(self._cards, TRUE)
        for card in self._cards:
            causes = [formula.all_of([to[card], settles])]
            causes += [
                formula.all_of([pinned[c], before[c][card], stays[c]])
                for c in before
                if card in before[c]
            ]
            self._define_as_any(pinned[card], causes)
            for other in self._cards:
                formula.add(-moves[card], -pinned[other], self._order.before(card, other))
                if other != card:
                    is_ahead = [after[card][TO_HOME], -after[other][TO_HOME]]
                    formula.add(*(-fact for fact in is_ahead), self._order.before(card, other))
        return formula.all_of([-self.won[-2], -to[TO_HOME], -settles])

    def _define_as_any(self, variable: int, causes: Sequence[int]) -> None:
        self._formula.add(-variable, *causes)
        for cause in causes:
            self._formula.add(-cause, variable)

    def moves(self, is_true: IsTrue) -> list[Move]:
        placements = [
            (card, place)
            for moving, position in zip(self.moving, self.at, strict=True)
            for card, moves in moving.items()
            if is_true(moves)
            for place, is_there in position[card].items()
            if is_true(is_there)
        ]
        return spell_moves(self._problem.board, placements)
