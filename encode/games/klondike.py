"""Time steps for small boards of Klondike.

A detour is any move but the first move home of a card that starts in play: a draw, a move to a
column, or the return of a card that came back from its foundation. A step makes one detour, and
then any number of first moves home. Step 0 has only those. Columns have no names, only a count.

No clause prunes: every plan is a model, and its length is the cards in play plus its steps.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise

from fewmoves.cards.card import Card, card_name
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import TO_FLOOR, TO_HOME, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.home_order import HomeOrder
from fewmoves.encode.places import place_label
from fewmoves.encode.steps import IsTrue


@dataclass
class _Detour:
    draws: int
    # By card, and then by the place that it goes to: a card, a floor or home.
    moves: dict[Card, dict[int, int]]
    # The card makes one of those moves. The cards that it carries make none.
    moved: dict[Card, int]


class KlondikeSteps:
    def __init__(self, problem: Problem, formula: Formula, without: frozenset[str]) -> None:
        board, in_play = problem.board, sorted(problem.board.cards_in_play())
        self._board = board
        self._rules = rules = board.rules
        self._formula = formula
        self._deck = range(4 * rules.ranks)
        self._order = HomeOrder(formula, in_play)
        self._detours: list[_Detour] = []
        # For each step from 0, and each card that starts in play: it makes its first move home.
        self._first_moves_home: list[dict[Card, int]] = []
        self.least_moves = len(in_play)
        self.costs: list[int] = []
        self.won: list[int] = []
        self.dividers: list[list[int]] = []

        # The position after the steps so far. A card in a column lies on a card or a floor.
        self._on: dict[Card, dict[int, int]] = {card: {} for card in self._deck}
        self._is_down = dict.fromkeys(self._deck, FALSE)
        for column, hidden in zip(board.columns, board.face_down, strict=True):
            self._is_down |= dict.fromkeys(column[:hidden], TRUE)
            self._on |= {card: {below: TRUE} for below, card in pairwise([TO_FLOOR, *column])}
        self._home = {card: FALSE if card in in_play else TRUE for card in self._deck}
        self._has_been_home = dict.fromkeys(in_play, FALSE)
        # Both list the same cards, in the order in which every pass draws those that are left.
        self._waste = dict.fromkeys(board.waste, TRUE) | dict.fromkeys(board.stock, FALSE)
        self._stock = {card: -is_drawn for card, is_drawn in self._waste.items()}
        self._send_home()

    def steps_for(self, horizon: int) -> int:
        return horizon - self.least_moves

    def add_step(self) -> list[int]:
        formula = self._formula
        in_column = {card: formula.any_of(on.values()) for card, on in self._on.items()}
        covered = {
            card: formula.any_of(on.get(card, FALSE) for on in self._on.values())
            for card in self._deck
        }
        is_last = {card: formula.all_of([in_column[card], -covered[card]]) for card in self._deck}
        # A card turns up once it is uncovered. No step both uncovers a card and covers it.
        self._is_down = {c: formula.all_of([x, covered[c]]) for c, x in self._is_down.items()}
        detour = self._choose(self._movable(in_column), is_last)
        self._detours.append(detour)
        self._move(detour)
        self._draw(detour.draws)
        self._send_home()
        return [-self.won[-2]]

    def _name(self, fact: str) -> str:
        return f"step {len(self.won)}: {fact}"

    def _movable(self, in_column: dict[Card, int]) -> dict[Card, int]:
        """Says of each card that it is face up in a column, or tops the waste or a foundation.

        A column's face-up cards always form a run, so each can carry those on it.
        """
        formula = self._formula
        ways = {c: [formula.all_of([x, -self._is_down[c]])] for c, x in in_column.items()}
        is_buried = FALSE
        for card, in_waste in reversed(self._waste.items()):
            ways[card].append(formula.all_of([in_waste, -is_buried]))
            is_buried = formula.any_of([in_waste, is_buried])
        if self._rules.take_back:
            for card, is_home in self._home.items():
                ways[card].append(formula.all_of([is_home, -self._home.get(card + 4, FALSE)]))
        return {card: formula.any_of(ways[card]) for card in self._deck}

    def _choose(self, movable: dict[Card, int], is_last: dict[Card, int]) -> _Detour:
        """Forbids anything but one legal detour, or none once the game is won."""
        formula, rules = self._formula, self._rules
        on_floor = [on[TO_FLOOR] for on in self._on.values() if TO_FLOOR in on]
        has_free_floor = -formula.reaches(on_floor, rules.columns)
        has_cards = formula.any_of([*self._stock.values(), *self._waste.values()])
        draws = self._choice("a draw", [has_cards])
        moves = {}
        for card in self._deck:
            needs = {p: [movable[card], is_last[p]] for p in sorted(rules.parents[card])}
            if rules.fills(card):
                needs[TO_FLOOR] = [movable[card], has_free_floor]
            if rules.take_back:
                is_due = self._home.get(card - 4, TRUE)
                needs[TO_HOME] = [is_last[card], is_due, self._has_been_home.get(card, TRUE)]
            moves[card] = {
                place: self._choice(f"{card_name(card)} moves to {place_label(place)}", conditions)
                for place, conditions in needs.items()
            }
            formula.at_most_one(list(moves[card].values()))
        moved = {card: formula.any_of(moves[card].values()) for card in self._deck}
        # The win counts as one of the choices, so nothing moves after it.
        choices = [x for x in (draws, *moved.values(), self.won[-1]) if x != FALSE]
        self.dividers.append(formula.at_most_one(choices)[1:-1])
        formula.add(*choices)
        return _Detour(draws, moves, moved)

    def _choice(self, name: str, conditions: list[int]) -> int:
        """Returns a literal that may be true only if all the conditions are."""
        if FALSE in conditions:
            return FALSE
        choice = self._formula.new(self._name(name))
        for condition in conditions:
            self._formula.add(-choice, condition)
        return choice

    def _move(self, detour: _Detour) -> None:
        """Forbids a card to change its place, except as the detour says."""
        formula, moves, moved = self._formula, detour.moves, detour.moved

        def after(card: Card, place: int, was_there: int) -> int:
            stays = formula.all_of([was_there, -moved[card]])
            return formula.any_of([stays, moves[card].get(place, FALSE)])

        self._on = {
            card: {p: after(card, p, on.get(p, FALSE)) for p in on | moves[card] if p != TO_HOME}
            for card, on in self._on.items()
        }
        self._home = {card: after(card, TO_HOME, x) for card, x in self._home.items()}
        self._waste = {card: formula.all_of([x, -moved[card]]) for card, x in self._waste.items()}

    def _draw(self, draws: int) -> None:
        """Forbids the stock to change, except that a draw puts its next cards on the waste."""
        formula, stock, waste = self._formula, {}, {}
        # A draw from an empty stock first turns the waste over.
        turns = formula.all_of([draws, *(-in_stock for in_stock in self._stock.values())])
        # Item k says that the draw has more than k cards yet to take.
        wanted = [draws] * self._rules.draw
        for card, in_waste in self._waste.items():
            waits = formula.any_of([self._stock[card], formula.all_of([turns, in_waste])])
            stock[card] = formula.all_of([waits, -wanted[0]])
            is_taken = formula.all_of([waits, wanted[0]])
            waste[card] = formula.any_of([is_taken, formula.all_of([in_waste, -turns])])
            wanted = [
                formula.any_of([more, formula.all_of([so_many, -waits])])
                for so_many, more in zip(wanted, [*wanted[1:], FALSE], strict=True)
            ]
        self._stock, self._waste = stock, waste

    def _send_home(self) -> None:
        """Ends a step with first moves home.

        Forbids one from the stock, before the lower card of the suit is home, or before the cards
        on top have gone. `HomeOrder` keeps the moves from waiting for each other in a circle.
        """
        formula = self._formula
        goes: dict[Card, int] = {}
        for card, has_been_home in self._has_been_home.items():
            conditions = [-has_been_home, -self._stock.get(card, FALSE)]
            goes[card] = self._choice(f"{card_name(card)} goes home", conditions)
            formula.add(-goes[card], self._home.get(card - 4, TRUE), goes.get(card - 4, FALSE))
        covers = [(c, below, [lies]) for c, on in self._on.items() for below, lies in on.items()]
        covers += [
            (card, below, [self._waste[card], self._waste[below]])
            for below, card in combinations(self._waste, 2)
        ]
        for card, below, conditions in covers:
            unless = [-goes.get(below, FALSE), *(-condition for condition in conditions)]
            formula.add(*unless, goes.get(card, FALSE))
            if card in goes and below in goes:
                formula.add(*unless, self._order.before(card, below))

        def unless_gone(card: Card, is_there: int) -> int:
            return formula.all_of([is_there, -goes.get(card, FALSE)])

        self._on = {c: {p: unless_gone(c, x) for p, x in on.items()} for c, on in self._on.items()}
        self._waste = {card: unless_gone(card, x) for card, x in self._waste.items()}
        self._home = {c: formula.any_of([x, goes.get(c, FALSE)]) for c, x in self._home.items()}
        self._has_been_home = {
            card: formula.any_of([was, goes[card]]) for card, was in self._has_been_home.items()
        }
        self._first_moves_home.append(goes)
        self.won.append(formula.all_of(self._home.values(), self._name("the game is won")))

    def moves(self, is_true: IsTrue) -> list[Move]:
        """Returns the plan. `spell_moves` puts in the draws, each as late as it can be."""
        placements: list[tuple[Card, int]] = []
        for detour, goes in zip([None, *self._detours], self._first_moves_home, strict=True):
            for card, moves in detour.moves.items() if detour else ():
                placements += [(card, place) for place in moves if is_true(moves[place])]
            going = [card for card, literal in goes.items() if is_true(literal)]
            placements += [(card, TO_HOME) for card in self._order.sorted(going, is_true)]
        return spell_moves(self._board, placements)
