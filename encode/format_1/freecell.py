"""Time steps for games of open columns: one detour a step, and then any foundation moves.

Cells and columns have no names, only counts. A plan's detours are one for each card that makes
any, and one for each step whose card will move again.
"""

from fewmoves.cards.card import Card, card_name
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import TO_CELL, TO_FLOOR, TO_HOME, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.encode.format_1.normal_form import NormalFormV1
from fewmoves.encode.format_1.timeline import Detour, StateV1
from fewmoves.encode.formula import FALSE, TRUE, Formula, at_least
from fewmoves.encode.home_order import HomeOrder
from fewmoves.encode.places import Places, place_label
from fewmoves.encode.steps import IsTrue


class FreeCellStepsV1:
    def __init__(self, problem: Problem, formula: Formula) -> None:
        board, constraints = problem.board, problem.constraints
        self._board = board
        self._constraints = constraints
        self._formula = formula
        self._places = places = Places(board, constraints)
        self._cards = places.cards
        self._order = HomeOrder(formula, self._cards)
        self._normal_form = NormalFormV1(formula, places, constraints)
        self._cell_moves: list[int] = []
        self._detours: list[Detour] = []
        self._states: list[StateV1] = []
        self.won: list[int] = []
        self.dividers: list[list[int]] = []

        doomed = [card for card in self._cards if places.is_doomed(card)]
        settled = {
            card: FALSE if card in doomed else formula.new(f"{card_name(card)} makes no detour")
            for card in self._cards
        }
        self.least_moves = len(self._cards) + len(doomed)
        self.costs = [-settled[card] for card in self._cards if card not in doomed]
        # Forbids a card that makes no detour to go home after one under it.
        for card, under in places.under.items():
            for below in under:
                formula.add(-settled[card], self._order.before(card, below))
        for first, second in constraints.home_before:
            formula.add(self._order.before(first, second))
        start = {card: {places.start[card]: TRUE} for card in self._cards}
        nobody = dict.fromkeys(self._cards, FALSE)
        no_detour = Detour({card: {} for card in self._cards}, nobody, nobody, FALSE)
        self._add_state(start, no_detour, nobody, settled)

    def steps_for(self, horizon: int) -> int:
        return horizon - len(self._cards)

    def add_step(self) -> list[int]:
        formula, before, step = self._formula, self._states[-1], len(self._states)
        detour = self._choose_detour(before, step)
        settled = {}
        moves_again = formula.new(f"step {step}: its card will move again")
        for card in self._cards:
            moves = detour.moves[card]
            settled[card] = formula.new(f"step {step}: {card_name(card)} makes no later detour")
            # A card was settled before the step exactly if it is after, and does not move in it.
            formula.add(-before.settled[card], settled[card])
            formula.add(-before.settled[card], -moves)
            formula.add(before.settled[card], moves, -settled[card])
            formula.add(-moves, settled[card], moves_again)
            formula.add(-moves, -settled[card], -moves_again)
        formula.add(-self.won[-1], -moves_again)
        self._order_last_stay(before, detour, moves_again)
        self._cap_cell_moves(detour)
        self._detours.append(detour)
        self._add_state(before.at, detour, before.home, settled)
        self._normal_form.add_step(before, detour, self._states[-1])
        return [moves_again]

    def _choose_detour(self, before: StateV1, step: int) -> Detour:
        """Forbids anything but one legal detour, or none once the game is won."""
        formula = self._formula
        to: dict[Card, dict[int, int]] = {}
        moves = {}
        for card in self._cards:
            to[card] = {}
            is_stuck = TRUE in (before.taken[card], before.home[card])
            for place in [] if is_stuck else self._places.targets[card]:
                if before.taken[place] == TRUE:
                    continue
                name = f"step {step}: {card_name(card)} moves to {place_label(place)}"
                goes = formula.new(name)
                for other in to[card].values():
                    formula.add(-goes, -other)
                to[card][place] = goes
                formula.add(-goes, -before.taken[place])
                formula.add(-goes, -before.at[card].get(place, FALSE))
                if place < TO_FLOOR:
                    formula.add(-goes, -before.home[place])
                    formula.add(-goes, -before.at[place].get(TO_CELL, FALSE))
            moves[card] = formula.any_of(to[card].values())
            formula.add(-moves[card], -before.taken[card])
            formula.add(-moves[card], -before.home[card])
        lower = formula.at_most_one(list(moves.values()))
        formula.add(self.won[-1], lower[-1])
        fills_cell = formula.any_of(places.get(TO_CELL, FALSE) for places in to.values())
        return Detour(to, moves, dict(zip(self._cards, lower, strict=False)), fills_cell)

    def _order_last_stay(self, before: StateV1, detour: Detour, moves_again: int) -> None:
        """Forbids a card's last detour to end above a card that goes home before it."""
        formula = self._formula
        buried = {card: formula.new() for card in self._cards}
        for card in self._cards:
            for place, goes in detour.to[card].items():
                if place in buried:
                    formula.add(-goes, moves_again, buried[place])
            for place, lies in before.at[card].items():
                if place in buried:
                    formula.add(-buried[card], -lies, buried[place])
            for other in self._cards:
                formula.add(-detour.moves[card], -buried[other], self._order.before(card, other))

    def _add_state(
        self,
        start: dict[Card, dict[int, int]],
        detour: Detour,
        was_home: dict[Card, int],
        settled: dict[Card, int],
    ) -> None:
        """The position after the detour from `start`, and after any cards have gone home."""
        formula, step = self._formula, len(self._states)
        home: dict[Card, int] = {}
        at: dict[Card, dict[int, int]] = {}
        for card in self._cards:
            label = f"step {step}: {card_name(card)}"
            home[card] = formula.new(f"{label} is home")
            formula.add(-was_home[card], home[card])
            formula.add(-home[card], settled[card])
            formula.add(-home[card], home.get(card - 4, TRUE))
            at[card] = {}
            for place in start[card] | detour.to[card]:
                lay, goes = start[card].get(place, FALSE), detour.to[card].get(place, FALSE)
                lies = at[card][place] = formula.new(f"{label} is on {place_label(place)}")
                # Forbids a card to change its place, except by its detour or by going home.
                formula.add(-lay, detour.moves[card], home[card], lies)
                formula.add(-goes, home[card], lies)
                formula.add(-lies, lay, goes)
                formula.add(-lies, -detour.moves[card], goes)
            formula.exactly_one_of_few([home[card], *at[card].values()])
        occupants: dict[int, list[int]] = {place: [] for place in [*self._cards, TO_FLOOR, TO_CELL]}
        for card in self._cards:
            for place, lies in at[card].items():
                occupants[place].append(lies)
        taken = {card: formula.any_of(occupants[card]) for card in self._cards}
        rules = self._board.rules
        # Nothing is gained by claiming falsely that a resource is used up.
        for place, size in ((TO_CELL, rules.cells), (TO_FLOOR, rules.columns)):
            taken[place] = formula.reaches(occupants[place], size)
        for card in self._cards:
            formula.add(-taken[card], -home[card])
        for first, second in self._constraints.home_before:
            formula.add(-home[second], home[first])
        self._states.append(StateV1(at, home, settled, taken))
        self.won.append(formula.all_of(home.values(), f"step {step}: the game is won"))
        self._normal_form.add_state(self._states[-1])

    def _cap_cell_moves(self, detour: Detour) -> None:
        cap = self._constraints.max_cell_moves
        if cap is not None:
            formula = self._formula
            self._cell_moves = formula.add_sums(self._cell_moves, [detour.fills_cell], cap + 1)
            formula.add(-at_least(self._cell_moves, cap + 1))

    def moves(self, is_true: IsTrue) -> list[Move]:
        placements: list[tuple[Card, int]] = []
        left = set(self._cards)
        for detour, state in zip([None, *self._detours], self._states, strict=True):
            for card, to in detour.to.items() if detour else ():
                placements += [(card, place) for place, goes in to.items() if is_true(goes)]
            going = {card for card in left if is_true(state.home[card])}
            placements += [(card, TO_HOME) for card in self._order.sorted(going, is_true)]
            left -= going
        return spell_moves(self._board, placements)
