"""Clauses that leave few of the orders in which the same FreeCell moves could be made.

Among the shortest plans take those whose foundation moves come earliest, the first move counting
most. Among these take those that put detours to columns before detours to cells, and among these
the one whose sequence of cards comes first. Each clause here forbids a pattern that could be
rearranged into a shorter plan, or an earlier one of the same length, so that plan satisfies them
all. No rearrangement adds a move into a cell, or sends a card home before one that a side
constraint puts first.
"""

from fewmoves.cards.card import Card
from fewmoves.cards.constraints import Conditions
from fewmoves.cards.spelling import TO_CELL
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.places import Places
from fewmoves.encode.timeline import Detour, State

RULES = ("safe_moves", "eager_home", "lazy_cells", "lazy_detours", "step_order")


class NormalForm:
    def __init__(
        self, formula: Formula, places: Places, conditions: Conditions, without: frozenset[str]
    ) -> None:
        self._formula = formula
        self._places = places
        self._cards = places.cards
        self._home_before = conditions.home_before
        self._rules = set(RULES) - without
        # Cards that a move into a cell has uncovered, and that nothing has needed yet.
        self._unused = dict.fromkeys(self._cards, FALSE)
        # A card has left the card under it, and neither has been needed since.
        self._idle: dict[tuple[Card, Card], int] = {}
        self._last: tuple[State, Detour, int] | None = None

    def add_state(self, state: State) -> None:
        if "eager_home" in self._rules:
            self._keep_out_only_takers(state)
        if "safe_moves" in self._rules and not self._home_before:
            self._play_safe_cards(state)

    def _keep_out_only_takers(self, state: State) -> None:
        """Forbids leaving out a card that could go home, if no card will ever be put on it."""
        for card in self._cards:
            self._formula.add(
                *self._why_not_ready(card, state), state.home[card], *self._may_land(card, state)
            )

    def _play_safe_cards(self, state: State) -> None:
        """Forbids leaving a safe card out. Whatever could be put on it, or on that, can go home
        instead; so a shortest plan has no use for it, and it can go home at once."""
        children = self._places.children
        for card in self._cards:
            followers = {card, *children[card]}
            followers |= {other for child in children[card] for other in children[child]}
            waiting = [-state.home.get(follower - 4, TRUE) for follower in sorted(followers)]
            self._formula.add(*waiting, state.taken[card], state.home[card])

    def add_step(self, before: State, detour: Detour, after: State) -> None:
        formula = self._formula
        went_home = formula.any_of(
            formula.all_of([after.home[card], -before.home[card]]) for card in self._cards
        )
        if "eager_home" in self._rules:
            self._go_home_eagerly(before, detour, after)
        if "lazy_cells" in self._rules:
            self._fill_cells_lazily(before, detour, after, went_home)
        if "lazy_detours" in self._rules:
            self._make_detours_lazily(before, detour, after, went_home)
        if "step_order" in self._rules and self._last:
            self._order_independent_detours(*self._last, detour)
        self._last = before, detour, went_home

    def _landings(self, card: Card, detour: Detour) -> list[int]:
        return [detour.to[child].get(card, FALSE) for child in self._places.children[card]]

    def _may_land(self, card: Card, state: State) -> list[int]:
        return [-state.settled[child] for child in self._places.children[card]]

    def _why_not_ready(self, card: Card, state: State) -> list[int]:
        earlier = [card - 4, *(first for first, second in self._home_before if second == card)]
        return [state.taken[card], *(-state.home.get(other, TRUE) for other in earlier)]

    def _go_home_eagerly(self, before: State, detour: Detour, after: State) -> None:
        """Forbids a card to go home if it could have before the step, and took no card in it."""
        for card in self._cards:
            self._formula.add(
                -after.home[card],
                before.home[card],
                *self._why_not_ready(card, before),
                *self._landings(card, detour),
            )

    def _fill_cells_lazily(
        self, before: State, detour: Detour, after: State, went_home: int
    ) -> None:
        """Forbids a move into a cell unless the next move of another kind needs what it uncovered.
        It could be made after that move, which leaves the cell free meanwhile."""
        formula = self._formula
        unused = {card: formula.new() for card in self._cards}
        for card in self._cards:
            for place, lies in before.at[card].items():
                if place in unused:
                    fills = detour.to[card].get(TO_CELL, FALSE)
                    formula.add(-fills, -lies, after.home[place], unused[place])
            was_unused, moves = self._unused[card], detour.moves[card]
            formula.add(-was_unused, moves, -detour.fills_cell, after.home[card], unused[card])
            formula.add(-was_unused, moves, detour.fills_cell, *self._landings(card, detour))
            formula.add(-unused[card], -went_home)
        self._unused = unused

    def _make_detours_lazily(
        self, before: State, detour: Detour, after: State, went_home: int
    ) -> None:
        """A detour off a card is idle until that card moves, or either of the two takes a card.
        Forbids a foundation move meanwhile, as the detour could wait until after it. Forbids
        another detour of the same card too, as the first could be left out."""
        formula = self._formula
        idle = {}
        for card in self._cards:
            for below, lies in before.at[card].items():
                if below not in before.home:
                    continue
                is_idle = idle[card, below] = formula.new()
                was_idle, moves = self._idle.get((card, below), FALSE), detour.moves[card]
                landings = self._landings(card, detour) + self._landings(below, detour)
                formula.add(-moves, -lies, after.home[below], is_idle)
                formula.add(-was_idle, detour.moves[below], *landings, after.home[below], is_idle)
                formula.add(-was_idle, -moves)
                formula.add(-is_idle, -went_home)
                # So one of the two will be needed, or the lower is the next card to go home.
                takers = self._may_land(card, after) + self._may_land(below, after)
                is_due = after.home.get(below - 4, TRUE)
                formula.add(-is_idle, -after.settled[below], *takers, is_due)
        self._idle = idle

    def _order_independent_detours(
        self, earlier: State, first: Detour, went_home: int, second: Detour
    ) -> None:
        """Forbids two detours in a row that could be swapped, unless they are in order."""
        for card in self._cards:
            for place, goes in second.to[card].items():
                depends = [earlier.taken[card], earlier.taken[place], first.moves.get(place, FALSE)]
                pair = [-goes, *depends, went_home]
                if place == TO_CELL:
                    self._formula.add(*pair, -first.fills_cell, first.lower[card])
                else:
                    self._formula.add(*pair, first.lower[card])
                    self._formula.add(*pair, -first.fills_cell)
