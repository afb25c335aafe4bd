"""Clauses that leave few of the orders in which the same moves among open columns could be made.

One plan satisfies all the rules together. Take the shortest plans with the fewest moves into cells.
Put them in order, as a dictionary orders words, by these spellings in turn:

1. each move as "home" or "detour", home first;
2. each move to a column as its card, or the head of its run, the lowest first;
3. each detour as "to a column" or "to a cell", column first.

Call the first plan the normal one. Each rule below shows how a plan that breaks it can be
rearranged into one that is shorter, or as long with fewer moves into cells, or else earlier in that
order. The normal plan has no such rearrangement, so it breaks no rule. A rearrangement may well
break another rule: that does not matter, as the order is the same for all. Give every variable the
value that its name has in the normal plan, and all the clauses hold.

No rearrangement adds a move into a cell. Only `safe_moves` could send a card home before one that a
side constraint puts first, so that constraint switches it off.

The examples build by colour, but the rules hold for any game of open columns:

- Building. A rearrangement puts a card only where the plan put it, or on one parent that it names.
  It never needs that parent to have a twin, or to be the only other. Only `safe_moves` depends on
  which cards fit, and it argues each way of building.
- Filling. A rearrangement moves a card to a floor only if the plan did. It may empty a column
  sooner than the plan, but then drops every move to the cards that lay there.
- Unlimited runs. A card that is carried counts as bared, so a card that is not bared is used by no
  move. A rearrangement may take cards off the end of a run that moves later: what is left is still
  a run, and needs no room. Each rule says what it does about a mover that carries others.
"""

from fewmoves.cards.card import Card
from fewmoves.cards.constraints import CheckedConstraints
from fewmoves.cards.placements import TO_CELL, TO_FLOOR
from fewmoves.encode.formula import FALSE, TRUE, Formula
from fewmoves.encode.places import Places
from fewmoves.encode.timeline import State, Transition

RULES = (
    "safe_moves",
    "eager_home",
    "lazy_digs",
    "lazy_moves",
    "direct_routes",
    "step_order",
    "spare_cells",
    "fewest_digs",
)


class NormalForm:
    def __init__(
        self,
        formula: Formula,
        places: Places,
        constraints: CheckedConstraints,
        without: frozenset[str],
    ) -> None:
        self._formula = formula
        self._places = places
        self._cards = places.cards
        self._home_before = constraints.home_before
        self._has_short_step_order = "short_step_order" not in without
        self._rules = set(RULES) - without
        # A card has left this place for a column, and nothing has gained from that yet.
        self._idle: dict[tuple[Card, int], int] = {}
        # A card made a detour when it could have lain on this one, which is unused since.
        self._passed: dict[tuple[Card, Card], int] = {}
        # A card has moved to a column, where it has taken none, and a cell was spare all along.
        self._parked: dict[Card, int] = {}
        # The step before the one that is being added.
        self._last: Transition | None = None

    def add_state(self, state: State) -> None:
        if "safe_moves" in self._rules:
            self._play_safe_cards(state)
        if "eager_home" in self._rules:
            self._keep_out_only_takers(state)

    def add_change(self, change: Transition) -> None:
        if "safe_moves" in self._rules:
            self._play_bared_safe_cards(change)
        if "eager_home" in self._rules:
            self._go_home_eagerly(change)
        if "lazy_digs" in self._rules:
            self._dig_lazily(change)
        if "lazy_moves" in self._rules:
            self._idle = self._leave_cards_lazily(change) | self._leave_cells_lazily(change)
        if "spare_cells" in self._rules:
            self._park_in_spare_cell(change)
        if "fewest_digs" in self._rules:
            self._wait_on_free_parent(change)
        if "direct_routes" in self._rules:
            self._pass_no_target(change)
            if self._last:
                self._go_straight_to_cells(self._last, change)
        if "step_order" in self._rules and self._last:
            if self._has_short_step_order:
                self._order_independent_steps(self._last, change)
            else:
                self._order_steps_by_needs(self._last, change)
        self._last = change

    def _may_take(self, card: Card, state: State) -> list[int]:
        """Returns literals of which one is true if a card is ever put on this one.

        A run is put on a card by the detour of its head, so a settled child never comes.
        """
        return [-state.settled[child] for child in self._places.children[card]]

    def _not_due(self, card: Card, state: State) -> list[int]:
        """Returns literals of which one is true if another card must go home before this one."""
        earlier = [card - 4, *(first for first, second in self._home_before if second == card)]
        return [-state.home.get(other, TRUE) for other in earlier]

    def _not_safe(self, card: Card, state: State) -> list[int]:
        """Returns literals that are all false if the card, its children and theirs are due."""
        children = self._places.children
        followers = {card, *children[card]}
        followers |= {other for child in children[card] for other in children[child]}
        return [-state.home.get(follower - 4, TRUE) for follower in sorted(followers)]

    def _play_safe_cards(self, state: State) -> None:
        """Forbids leaving out a card that is safe by Raymond's rule.

        5H is safe once 4H, both black threes and 2D are home. Send it home in place of the next
        detour. Where the plan put a black four on it, or 3D on that four, send that card home
        instead, as each is next in its suit; and drop the later moves of all these. No card is left
        that could lie on 3D. The plan is no longer, and earlier by spelling 1.

        Building by rank, 5H is safe once 4H and all threes are home, so no card is left for a four.
        Building in suit, none is left for 5H. A run that the plan put on any of these cards holds
        only such cards, and goes home from its end. That adds no move, as each goes home once.
        """
        for card in self._cards:
            self._formula.add(*self._not_safe(card, state), state.covered[card], state.home[card])

    def _play_bared_safe_cards(self, change: Transition) -> None:
        """Forbids baring a safe card, except to send it home with the next move.

        That is `_play_safe_cards` within a step. Nor is a safe card in a run that moves: the cards
        built on it are safe too, so the last of the run would have gone home.
        """
        step = change.step
        for card in self._cards:
            not_safe = self._not_safe(card, change.before)
            self._formula.add(*not_safe, -step.bared[card], step.aim[card])
            self._formula.add(*not_safe, -step.bared[card], -step.has_column_move)

    def _keep_out_only_takers(self, state: State) -> None:
        """Forbids leaving out a card that could go home, if no card will ever be put on it.

        Send it home in place of the next detour, and drop its later moves: earlier by spelling 1.
        A card that stays in its cell takes none either.
        """
        formula = self._formula
        for card in self._cards:
            not_due, in_cell = self._not_due(card, state), state.at[card].get(TO_CELL, FALSE)
            may_take = self._may_take(card, state)
            formula.add(state.covered[card], *not_due, state.home[card], *may_take)
            formula.add(-in_cell, *not_due, -state.settled[card])

    def _go_home_eagerly(self, change: Transition) -> None:
        """Forbids a card to go home if it could have before the step, and took no card in it.

        Send it home before the step: earlier by spelling 1. Nor does a card that is due make a
        detour after which it takes no card: send it home instead, which is shorter. The head of a
        run could not go home, so its move is allowed.
        """
        formula, before, step, after = self._formula, change.before, change.step, change.after
        for card in self._cards:
            not_due = self._not_due(card, before)
            goes_home = [-after.home[card], before.home[card]]
            formula.add(*goes_home, before.covered[card], *not_due, step.aim[card])
            formula.add(-step.dug[card], *not_due, *self._may_take(card, after))
            formula.add(-step.moves[card], *not_due, *self._may_take(card, after), step.has_run)
            formula.add(-step.dug[card], *not_due, -after.settled[card], step.moves[card])

    def _dig_lazily(self, change: Transition) -> None:
        """Forbids digging a card unless the step needs the place that it leaves.

        The dig can wait until after the step's other move. That is earlier by spelling 1 for a
        foundation move, and by spelling 3 for a move to a column. If that move is the dug card's
        own, the card can skip the cell, which is shorter. A floor is needed only by a move to a
        floor, so a column that can never be filled again is never cleared by a dig. A run needs
        the place on its last card, which is carried and so bared.
        """
        step = change.step
        for card in self._cards:
            for place, lies in change.before.at[card].items():
                if place != TO_CELL:
                    is_needed = step.aim[TO_FLOOR] if place == TO_FLOOR else step.bared[place]
                    self._formula.add(-step.dug[card], -lies, is_needed)

    def _leave_cards_lazily(self, change: Transition) -> dict[tuple[Card, int], int]:
        """Forbids foundation moves, and a second detour of the same card, while a move is idle.

        After 9S leaves 4D for a column, its move is idle until 4D moves or either card takes
        another. Until then no move misses 9S where it went, or minds it where it was, and its
        target stays free. So the move can wait until after another card has gone home, which is
        earlier by spelling 1. If 9S itself moves again, its first move can be left out, unless the
        second must wait for 4D to be dug.

        The move of a run is never idle. A run may carry 9S meanwhile: it moves without 9S, which
        joins it later. A run that carries 4D ends the idleness.
        """
        formula, step, after, idle = self._formula, change.step, change.after, {}
        for card in self._cards:
            for below, lies in change.before.at[card].items():
                if below in (TO_CELL, TO_FLOOR):
                    continue
                is_idle = idle[card, below] = formula.new()
                was_idle, moves = self._idle.get((card, below), FALSE), step.moves[card]
                is_home = after.home[below]
                formula.add(-moves, -lies, step.dug[card], step.has_run, is_home, is_idle)
                formula.add(-was_idle, step.bared[below], step.aim[card], is_home, is_idle)
                formula.add(-was_idle, -step.dug[card])
                formula.add(-was_idle, -moves, step.dug[below])
                formula.add(-is_idle, -change.sends_home)
                # The idleness must end before any other card goes home. If 4D makes no detour, then
                # one of the two takes a card, or 4D is carried, or it is the next card to go home.
                takers = self._may_take(card, after) + self._may_take(below, after)
                in_run = [after.at[below][parent] for parent in self._places.carriers[below]]
                is_due = after.home.get(below - 4, TRUE)
                formula.add(-is_idle, -after.settled[below], *takers, *in_run, is_due)
        return idle

    def _leave_cells_lazily(self, change: Transition) -> dict[tuple[Card, int], int]:
        """As `_leave_cards_lazily`, for a move out of a cell.

        That is idle until the cell is needed, or until the card takes another. While a cell is
        spare, the card could still be in it, and a run that carried it could move without it.
        """
        formula, step, idle = self._formula, change.step, {}
        needs_cell = _needs_spare_cell(change)
        for card in self._cards:
            is_idle = idle[card, TO_CELL] = formula.new()
            was_idle, moves = self._idle.get((card, TO_CELL), FALSE), step.moves[card]
            formula.add(-moves, -change.before.at[card].get(TO_CELL, FALSE), is_idle)
            formula.add(-was_idle, needs_cell, step.aim[card], is_idle)
            formula.add(-was_idle, -step.dug[card])
            formula.add(-was_idle, -moves, needs_cell)
            formula.add(-is_idle, -change.sends_home)
        return idle

    def _park_in_spare_cell(self, change: Transition) -> None:
        """Forbids digging a card that could have gone into a cell in place of its column move.

        If 9S has taken no card since it moved, and a cell has been spare all along, let it go there
        at once, or stay there. Its moves up to this dig are dropped, which is shorter. A run could
        not have gone into the cell, so only the move of a single card counts.
        """
        formula, step, fills_cells, parked = self._formula, change.step, change.fills_cells, {}
        assert fills_cells is not None
        for card in self._cards:
            is_parked = parked[card] = formula.new()
            was_parked = self._parked.get(card, FALSE)
            formula.add(-step.moves[card], step.has_run, fills_cells, is_parked)
            formula.add(-step.moves[card], -step.held[card], is_parked)
            formula.add(-was_parked, fills_cells, step.aim[card], is_parked)
            formula.add(-was_parked, -step.dug[card])
        self._parked = parked

    def _wait_on_free_parent(self, change: Transition) -> None:
        """Forbids a stay in a cell, if a card that takes this one lies free and unused throughout.

        Let 9S wait on TD instead, and leave from there. That is as long, with one move fewer into
        a cell. A stay that spans steps is seen only with `direct_routes`, which tracks such cards.
        TD is not bared meanwhile, so no run would carry 9S away.
        """
        formula, before, step, after = self._formula, change.before, change.step, change.after
        for card in self._cards:
            stays = after.at[card].get(TO_CELL, FALSE)
            for parent in self._places.parents[card]:
                is_not_free = step.bared[parent], step.held[parent], after.home[parent]
                was_passed = self._passed.get((card, parent), FALSE)
                formula.add(-step.held[card], -was_passed, stays, *is_not_free)
                formula.add(-step.dug[card], before.covered[parent], stays, *is_not_free)

    def _pass_no_target(self, change: Transition) -> None:
        """Forbids a move onto a card that has lain bare and unused since an earlier detour.

        If 9S could have gone to TD then, or stayed on it, let it do so, and drop its moves up to
        this one. No other move needed TD, so the plan stays legal, and is shorter. What lies on 9S
        is the same at all times in both plans, so any of these moves may be a run's.
        """
        formula, before, step, passed = self._formula, change.before, change.step, {}
        for card in self._cards:
            for parent in self._places.parents[card]:
                is_passed = passed[card, parent] = formula.new()
                was_passed, is_used = self._passed.get((card, parent), FALSE), step.bared[parent]
                lay_on_it, moves = before.at[card].get(parent, FALSE), step.moves[card]
                for detour in (step.dug[card], moves):
                    formula.add(-detour, before.covered[parent], is_used, is_passed)
                formula.add(-moves, -lay_on_it, is_used, is_passed)
                formula.add(-was_passed, is_used, is_passed)
                formula.add(-was_passed, -moves, -step.aim[parent])
        self._passed = passed

    def _go_straight_to_cells(self, first: Transition, second: Transition) -> None:
        """Forbids digging the card that has just moved, if no card went home in between.

        Its cell was free already, so it can go there at once, or stay there: that is shorter. If
        it carried a run, that is dug too, and can be dug from where it was.
        """
        for card in self._cards:
            self._formula.add(-first.step.moves[card], first.sends_home, -second.step.dug[card])

    def _order_independent_steps(self, first: Transition, second: Transition) -> None:
        """Forbids two steps with column moves that could be swapped, if the higher card is first.

        They can be swapped if no card went home between them, and the second needs nothing of the
        first: no card that it dug, moved or uncovered, no cell and no floor that it emptied.
        Swapping leaves spelling 1 as it was, and is earlier by spelling 2. The second step may move
        a run, whose cards are all bared. If the first does, the steps may come in either order.
        """
        formula, one, two = self._formula, first.step, second.step
        is_out_of_order = formula.new()
        # The second step leaves the first's mover alone, and the place that it came from, and the
        # cards that the first dug.
        spares_mover, spares_source, spares_digs = formula.new(), formula.new(), formula.new()
        for card in self._cards:
            moved = one.moves[card]
            for is_lower in two.lower[card]:
                formula.add(-moved, -is_lower, is_out_of_order)
            formula.add(-moved, two.bared[card], spares_mover)
            formula.add(-moved, -one.held[card], _needs_spare_cell(second), spares_source)
            for place, lay in first.before.at[card].items():
                if place != TO_CELL:
                    is_needed = two.aim[TO_FLOOR] if place == TO_FLOOR else two.bared[place]
                    formula.add(-moved, -lay, one.dug[card], is_needed, spares_source)
            formula.add(-two.moves[card], one.dug[card], spares_digs)
        is_needed_first = -spares_mover, -spares_source, -spares_digs
        formula.add(-is_out_of_order, first.sends_home, one.has_run, *is_needed_first)

    def _order_steps_by_needs(self, first: Transition, second: Transition) -> None:
        """As `_order_independent_steps`, with a variable for each possible need."""
        formula, links = self._formula, []
        needs_cell, needs_floor, is_out_of_order = formula.new(), formula.new(), formula.new()
        for card in self._cards:
            moved, needs_card = first.step.moves[card], formula.new()
            for is_lower in second.step.lower[card]:
                formula.add(-moved, -is_lower, first.sends_home, is_out_of_order)
            formula.add(-needs_card, is_out_of_order)
            formula.add(-needs_card, second.step.bared[card])
            formula.add(-needs_card, moved, first.step.dug[card], first.before.covered[card])
            formula.add(-needs_card, moved, -first.after.covered[card])
            formula.add(-needs_cell, -moved, first.step.held[card])
            formula.add(-needs_floor, -moved, first.before.at[card].get(TO_FLOOR, FALSE))
            links.append(needs_card)
        formula.add(-needs_cell, _needs_spare_cell(second))
        formula.add(-needs_floor, second.step.aim[TO_FLOOR])
        formula.add(-is_out_of_order, first.step.has_run, needs_cell, needs_floor, *links)


def _needs_spare_cell(change: Transition) -> int:
    """Returns a literal that is true if the step could not do with one empty cell fewer.

    Without `spare_cells` the cells are not counted exactly, so any dig is taken to need it.
    """
    return change.step.has_dig if change.fills_cells is None else change.fills_cells
