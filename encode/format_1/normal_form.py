"""Clauses that leave few of the orders in which the same FreeCell moves could be made.

One plan satisfies all five rules together. Put the shortest plans in order, as a dictionary orders
words, by these spellings in turn:

1. each move as "home" or "detour", home first;
2. each detour as "to a column" or "to a cell", column first;
3. each detour as its card, the lowest first.

Call the first plan the normal one. Each rule below shows how a plan that breaks it can be
rearranged into one that is shorter, or as long and earlier in that order. The normal plan has no
such rearrangement, so it breaks no rule. A rearrangement may well break another rule: that does not
matter, as the order is the same for all. Give every variable the value that its name has in the
normal plan, and all the clauses hold.

No rearrangement adds a move into a cell. Only the safe moves could send a card home before one that
a side constraint puts first, so that constraint switches them off.
"""

from fewmoves.cards.card import Card
from fewmoves.cards.constraints import CheckedConstraints
from fewmoves.cards.placements import TO_CELL
from fewmoves.encode.format_1.timeline import Detour, StateV1
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.places import Places


class NormalFormV1:
    def __init__(self, formula: Formula, places: Places, constraints: CheckedConstraints) -> None:
        self._formula = formula
        self._places = places
        self._cards = places.cards
        self._home_before = constraints.home_before
        # Cards that a move into a cell has uncovered, and that nothing has needed yet.
        self._unused = dict.fromkeys(self._cards, FALSE)
        # A card has left the card under it, and neither has been needed since.
        self._idle: dict[tuple[Card, Card], int] = {}
        self._last: tuple[StateV1, Detour, int] | None = None

    def add_state(self, state: StateV1) -> None:
        self._keep_out_only_takers(state)
        if not self._home_before:
            self._play_safe_cards(state)

    def _keep_out_only_takers(self, state: StateV1) -> None:
        """Forbids leaving out a card that could go home, if no card will ever be put on it.

        Send it home in place of the next detour, and drop its later moves: earlier by spelling 1.
        """
        for card in self._cards:
            self._formula.add(
                *self._why_not_ready(card, state), state.home[card], *self._may_land(card, state)
            )

    def _play_safe_cards(self, state: StateV1) -> None:
        """Forbids leaving out a card that is safe by Raymond's rule.

        5H is safe once 4H, both black threes and 2D are home. Send it home in place of the next
        detour. Where the plan put a black four on it, or 3D on that four, send that card home
        instead, as each is next in its suit; and drop the later moves of all these. No card is left
        that could lie on 3D. The plan is no longer, and earlier by spelling 1.
        """
        children = self._places.children
        for card in self._cards:
            followers = {card, *children[card]}
            followers |= {other for child in children[card] for other in children[child]}
            waiting = [-state.home.get(follower - 4, TRUE) for follower in sorted(followers)]
            self._formula.add(*waiting, state.taken[card], state.home[card])

    def add_step(self, before: StateV1, detour: Detour, after: StateV1) -> None:
        formula = self._formula
        went_home = formula.any_of(
            formula.all_of([after.home[card], -before.home[card]]) for card in self._cards
        )
        self._go_home_eagerly(before, detour, after)
        self._fill_cells_lazily(before, detour, after, went_home)
        self._make_detours_lazily(before, detour, after, went_home)
        if self._last:
            self._order_independent_detours(*self._last, detour)
        self._last = before, detour, went_home

    def _landings(self, card: Card, detour: Detour) -> list[int]:
        return [detour.to[child].get(card, FALSE) for child in self._places.children[card]]

    def _may_land(self, card: Card, state: StateV1) -> list[int]:
        return [-state.settled[child] for child in self._places.children[card]]

    def _why_not_ready(self, card: Card, state: StateV1) -> list[int]:
        earlier = [card - 4, *(first for first, second in self._home_before if second == card)]
        return [state.taken[card], *(-state.home.get(other, TRUE) for other in earlier)]

    def _go_home_eagerly(self, before: StateV1, detour: Detour, after: StateV1) -> None:
        """Forbids a card to go home if it could have before the step, and took no card in it.

        Send it home before the detour: earlier by spelling 1, or shorter if the detour was its own.
        """
        for card in self._cards:
            self._formula.add(
                -after.home[card],
                before.home[card],
                *self._why_not_ready(card, before),
                *self._landings(card, detour),
            )

    def _fill_cells_lazily(
        self, before: StateV1, detour: Detour, after: StateV1, went_home: int
    ) -> None:
        """Forbids a move into a cell unless the next move of another kind needs what it uncovered.

        If 9S leaves 4D for a cell, and that move neither moves 4D nor lands on it, 9S can wait
        until after it. That is earlier by spelling 1 for a foundation move, and by spelling 2 for a
        detour to a column. If the move is 9S's own, 9S can skip the cell, which is shorter.
        """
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
        self, before: StateV1, detour: Detour, after: StateV1, went_home: int
    ) -> None:
        """Forbids foundation moves, and a second detour of the same card, while a detour is idle.

        After 9S leaves 4D, its detour is idle until 4D moves or either card takes another. Until
        then no move misses 9S where it went, or minds it where it was, and its target stays free.
        So the detour can wait until after another card has gone home, which is earlier by spelling
        1. If 9S itself moves again, the detour can be left out, which is shorter.
        """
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
        self, earlier: StateV1, first: Detour, went_home: int, second: Detour
    ) -> None:
        """Forbids two detours in a row that could be swapped, unless they are in order.

        They can be swapped if no card went home between them, the second's card and target were
        free before the first, and it does not land on the first's card. Swapping leaves spelling 1
        as it was, and is earlier by spelling 2 or 3.
        """
        for card in self._cards:
            for place, goes in second.to[card].items():
                depends = [earlier.taken[card], earlier.taken[place], first.moves.get(place, FALSE)]
                pair = [-goes, *depends, went_home]
                if place == TO_CELL:
                    self._formula.add(*pair, -first.fills_cell, first.lower[card])
                else:
                    self._formula.add(*pair, first.lower[card])
                    self._formula.add(*pair, -first.fills_cell)
