"""Time steps for games of open columns.

A step digs cards into cells, makes the one move that needed those digs, to a column or home, and
then makes any foundation moves. Cells and columns have no names, only counts. A plan's detours are
one for each card that makes any, and one for each that is not its card's last. docs/encodings.md
has the whole argument.

The rules for building and for filling a column only decide each card's `Places.targets`. Where runs
are unlimited, the card that moves to a column carries those built on it. That is its detour alone.

A solver tries the steps in order of play, and spends its time on unit propagation. The `OPTIONS`
write the same rules so that less is propagated. None of them rules out a plan.
"""

from itertools import groupby, product

from fewmoves.cards import scopes
from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import TO_CELL, TO_FLOOR, TO_HOME, spell_moves
from fewmoves.cards.problem import Problem
from fewmoves.encode.formula import FALSE, TRUE, Formula, at_least
from fewmoves.encode.home_order import HomeOrder
from fewmoves.encode.normal_form import NormalForm
from fewmoves.encode.places import Places, place_label
from fewmoves.encode.steps import IsTrue
from fewmoves.encode.timeline import State, Step, Transition

OPTIONS = ("guards", "forward_frame", "short_counters", "short_step_order", "column_move_costs")


class FreeCellSteps:
    def __init__(self, problem: Problem, formula: Formula, without: frozenset[str]) -> None:
        board, constraints = problem.board, problem.constraints
        self._board = board
        self._constraints = constraints
        self._formula = formula
        self._without = without
        self._places = places = Places(board, constraints)
        self._cards = places.cards
        # A solver decides the lowest variables first. Keep those for the steps' aims and moves.
        formula.reserve(len(self._cards) * (2 * len(self._cards) + 1))
        self._order = HomeOrder(formula, self._cards)
        refused = scopes.refusing(scopes.FORMULA_REDUCTIONS, problem)
        self._normal_form = NormalForm(formula, places, constraints, without | refused)
        self._cell_moves: list[int] = []
        # For each card that starts in a cell: it has been dug since.
        self._was_dug = dict.fromkeys(board.cards_in_cells(), FALSE)
        self._steps: list[Step] = []
        self._states: list[State] = []
        self.won: list[int] = []
        self.dividers: list[list[int]] = []

        doomed = [card for card in self._cards if places.is_doomed(card)]
        settled = {
            card: FALSE if card in doomed else formula.new(f"{card_name(card)} makes no detour")
            for card in self._cards
        }
        self.least_moves = len(self._cards) + len(doomed)
        self.costs = [-settled[card] for card in self._cards if card not in doomed]
        # Forbids a card to go home after one that was dealt under it, unless a detour parts them.
        for card, under in places.under.items():
            for below in under:
                detours = (-settled[mover] for mover in places.movers(card, below))
                formula.add(*detours, self._order.before(card, below))
        for first, second in constraints.home_before:
            formula.add(self._order.before(first, second))
        home = self._new_homes(dict.fromkeys(self._cards, FALSE), settled, TRUE)
        self._add_state({card: {places.start[card]: -home[card]} for card in home}, home, settled)

    def steps_for(self, horizon: int) -> int:
        return horizon - len(self._cards)

    def add_step(self) -> list[int]:
        formula, before = self._formula, self._states[-1]
        step = self._choose_step(before)
        self._dig(before, step)
        self._carry(before, step)
        fills_cells = self._keep_within_space(before, step)
        guard = self._guard(step) if self._uses("guards") else TRUE
        settled = self._settle(before, step, guard)
        count = (
            self._count_at_column_move if self._uses("column_move_costs") else self._count_repeats
        )
        moves_again, cost = count(step, settled)
        self._order_last_stay(before, step, moves_again)
        home = self._new_homes(before.home, settled, guard)
        # Forbids a step without a column move, unless it uncovers its aim and sends it home.
        for card in self._cards:
            for needed in (home[card], before.covered[card], before.home.get(card - 4, TRUE)):
                formula.add(-step.aim[card], step.has_column_move, needed)
        at = {card: self._follow(card, before, step, home[card]) for card in self._cards}
        self._steps.append(step)
        self._add_state(at, home, settled)
        sends_home = self._sends_home(before.home, home)
        self._normal_form.add_change(
            Transition(before, step, self._states[-1], sends_home, fills_cells)
        )
        return cost

    def _uses(self, family: str) -> bool:
        return family not in self._without

    def _name(self, fact: str) -> str:
        return f"step {len(self._states)}: {fact}"

    def _choose_step(self, before: State) -> Step:
        """Forbids other than one aim until the game is won, and a move that does not fit on it."""
        formula, targets = self._formula, self._places.targets
        aim = {
            place: formula.new_reserved(self._name(f"the aim is {place_label(place)}"))
            for place in [*self._cards, TO_FLOOR]
        }
        dug, moves, carried, bared, held = {}, {}, {}, {}, {}
        for card in self._cards:
            name, in_cell = card_name(card), before.at[card].get(TO_CELL, FALSE)
            may_be_dug = TO_CELL in targets[card]
            dug[card] = formula.new(self._name(f"{name} is dug")) if may_be_dug else FALSE
            moves[card] = formula.new_reserved(self._name(f"{name} moves to a column"))
            may_ride = bool(self._places.carriers[card])
            carried[card] = formula.new(self._name(f"{name} is carried")) if may_ride else FALSE
            bared[card] = formula.any_of([dug[card], moves[card], carried[card], aim[card]])
            held[card] = formula.any_of([dug[card], in_cell])
            formula.add(-moves[card], *(aim.get(place, FALSE) for place in targets[card]))
            formula.add(-bared[card], -before.home[card])
            formula.add(-dug[card], -in_cell)
            formula.add(-aim[card], -held[card])
        choose = self._choose_by_rank if self._uses("short_counters") else self._choose_by_card
        lower, has_column_move = choose(aim, moves)
        formula.add(-aim[TO_FLOOR], has_column_move)
        for card, children in self._places.children.items():
            formula.add(-aim[card], -has_column_move, *(moves[child] for child in children))
        has_dig, has_run = formula.any_of(dug.values()), formula.any_of(carried.values())
        return Step(dug, moves, carried, aim, bared, held, lower, has_column_move, has_dig, has_run)

    def _choose_by_card(
        self, aim: dict[int, int], moves: dict[Card, int]
    ) -> tuple[dict[Card, list[int]], int]:
        """Counts aims and moves a card at a time. Returns `lower` and `has_column_move`."""
        formula = self._formula
        *earlier_moves, has_column_move = formula.at_most_one(list(moves.values()))
        earlier_aims = formula.at_most_one(list(aim.values()))
        formula.add(self.won[-1], earlier_aims[-1])
        self.dividers += [earlier_aims[1:], [*earlier_moves[1:], has_column_move]]
        return {card: [x] for card, x in zip(moves, earlier_moves, strict=True)}, has_column_move

    def _choose_by_rank(
        self, aim: dict[int, int], moves: dict[Card, int]
    ) -> tuple[dict[Card, list[int]], int]:
        """As `_choose_by_card`, but a rank at a time, which takes a quarter of the variables."""
        formula = self._formula
        ranks = [list(cards) for _, cards in groupby(self._cards, rank_of)]
        earlier_moves = formula.at_most_one_in_groups([moves[c] for c in rank] for rank in ranks)
        earlier_aims = formula.at_most_one_in_groups(
            [aim[place] for place in places] for places in [*ranks, [TO_FLOOR]]
        )
        formula.add(self.won[-1], *aim.values())
        has_column_move = formula.any_of(moves.values())
        self.dividers += [earlier_aims[1:], [*earlier_moves[1:], has_column_move]]
        lower = {
            card: [lower_rank, *(moves[other] for other in rank if other < card)]
            for rank, lower_rank in zip(ranks, earlier_moves, strict=True)
            for card in rank
        }
        return lower, has_column_move

    def _guard(self, step: Step) -> int:
        """Returns a literal that every model makes true, but not before the step is chosen.

        The clauses that carry a fact over the step depend on it. Without it, each fact about a
        position would be propagated through all the later steps, which play seldom reaches.
        """
        formula = self._formula
        is_chosen = formula.new(self._name("the step is chosen"))
        formula.add(-self.won[-1], is_chosen)
        for card in self._cards:
            formula.add(-step.moves[card], is_chosen)
            formula.add(-step.aim[card], step.has_column_move, is_chosen)
        return is_chosen

    def _dig(self, before: State, step: Step) -> None:
        """Forbids a card to stay on a bared one unless it is carried, or to move to where it is."""
        for card in self._cards:
            leaves = step.dug[card], step.carried[card]
            for place, lies in before.at[card].items():
                self._formula.add(-lies, -step.bared.get(place, FALSE), *leaves)
                self._formula.add(-lies, -step.moves[card], -step.aim.get(place, FALSE))

    def _carry(self, before: State, step: Step) -> None:
        """Forbids carrying a card, unless it is built on one that goes from column to column.

        With `_dig`, that makes the cards that stay on the mover a run. The aim is never among
        them, since its rank is higher than the mover's.
        """
        formula = self._formula
        for card, carried in step.carried.items():
            lies_on = {p: before.at[card].get(p, FALSE) for p in self._places.carriers[card]}
            formula.add(-carried, *lies_on.values())
            formula.add(-carried, -step.dug[card])
            for parent, lies in lies_on.items():
                formula.add(-carried, -lies, step.moves[parent], step.carried[parent])
                formula.add(-carried, -lies, -step.dug[parent])

    def _keep_within_space(self, before: State, step: Step) -> int | None:
        """Forbids too many cards in cells, and a move to a floor when all are taken.

        Returns the literal that says that every cell is in use, if `spare_cells` needs it.
        """
        formula, rules, held = self._formula, self._board.rules, list(step.held.values())
        if self._uses("spare_cells"):
            fills_cells = at_least(formula.count_within(held, rules.cells), rules.cells)
        else:
            fills_cells = None
            formula.add(-formula.reaches(held, rules.cells + 1))
        both = formula.implied_by_all if self._uses("short_counters") else formula.all_of
        on_floor = [
            both([places[TO_FLOOR], -step.dug[card]])
            for card, places in before.at.items()
            if TO_FLOOR in places
        ]
        formula.add(-step.aim[TO_FLOOR], -formula.reaches(on_floor, rules.columns))
        if (cap := self._constraints.max_cell_moves) is not None:
            digs = formula.sum_of(list(step.dug.values()), rules.cells)
            self._cell_moves = formula.add_sums(self._cell_moves, digs, cap + 1)
            formula.add(-at_least(self._cell_moves, cap + 1))
        return fills_cells

    def _settle(self, before: State, step: Step, guard: int) -> dict[Card, int]:
        """A card was settled before the step exactly if it is after, and makes no detour in it."""
        formula, settled = self._formula, {}
        for card in self._cards:
            was_settled, detours = before.settled[card], (step.dug[card], step.moves[card])
            settled[card] = formula.new(self._name(f"{card_name(card)} makes no later detour"))
            formula.add(-was_settled, settled[card], -guard)
            formula.add(was_settled, *detours, -settled[card], -guard)
            for detour in detours:
                formula.add(-was_settled, -detour)
        return settled

    def _count_repeats(self, step: Step, settled: dict[Card, int]) -> tuple[int, list[int]]:
        """Returns `_moves_again`, and a count of the step's detours that are not a card's last."""
        formula, dug_again = self._formula, []
        moves_again = self._moves_again(step, settled)
        for card in self._cards:
            dug, moves, again = step.dug[card], step.moves[card], formula.new()
            formula.add(-dug, settled[card], again)
            formula.add(-dug, -moves, again)
            formula.add(-again, dug)
            dug_again.append(again)
        digs = formula.sum_of(dug_again, self._board.rules.cells)
        return moves_again, formula.add_sums([moves_again], digs)

    def _count_at_column_move(self, step: Step, settled: dict[Card, int]) -> tuple[int, list[int]]:
        """As `_count_repeats`, with the same total over the plan, but no count of the step's digs.

        A dig that is not its card's last detour is followed by a column move out of the cell. It is
        counted there, so a step costs at most two.
        """
        formula = self._formula
        moves_again = self._moves_again(step, settled)
        from_cell = formula.new(self._name("the card of the column move was dug"))
        for card, was_dug in self._was_dug.items():
            self._was_dug[card] = formula.any_of([was_dug, step.dug[card]])
        for card in self._cards:
            was_dug = self._was_dug.get(card, TRUE)
            formula.add(-step.moves[card], -step.held[card], -was_dug, from_cell)
        return moves_again, formula.sum_of([moves_again, from_cell])

    def _moves_again(self, step: Step, settled: dict[Card, int]) -> int:
        """Returns a literal that says that there is a column move, and that its card has another
        detour to come."""
        formula = self._formula
        moves_again = formula.new(self._name("the card of the column move will move again"))
        formula.add(step.has_column_move, -moves_again)
        for card, moves in step.moves.items():
            formula.add(-moves, settled[card], moves_again)
            formula.add(-moves, -settled[card], -moves_again)
        return moves_again

    def _order_last_stay(self, before: State, step: Step, moves_again: int) -> None:
        """Forbids a card's last detour to end above a card that goes home before it.

        An unlimited run could carry it away again. There the clauses follow the column down only
        through settled cards, each of which stays on the next until it goes home.
        """
        formula = self._formula
        buried = {card: formula.new() for card in self._cards}
        for card in self._cards:
            formula.add(-step.aim[card], -step.has_column_move, moves_again, buried[card])
            stays = before.settled[card] if self._places.moves_runs else TRUE
            for place, lies in before.at[card].items():
                if place in buried:
                    formula.add(-buried[card], -lies, -stays, buried[place])
            for other in self._cards:
                formula.add(-step.moves[card], -buried[other], self._order.before(card, other))

    def _new_homes(
        self, was_home: dict[Card, int], settled: dict[Card, int], guard: int
    ) -> dict[Card, int]:
        """Forbids a card to leave home, or to go there too early."""
        formula = self._formula
        home = {card: formula.new(self._name(f"{card_name(card)} is home")) for card in self._cards}
        for card in self._cards:
            formula.add(-was_home[card], home[card], -guard)
            formula.add(-home[card], settled[card])
            formula.add(-home[card], home.get(card - 4, TRUE))
        for first, second in self._constraints.home_before:
            formula.add(-home[second], home[first])
        return home

    def _sends_home(self, was_home: dict[Card, int], home: dict[Card, int]) -> int:
        """Returns a literal that is true exactly if some card goes home in the step."""
        formula = self._formula
        if not self._uses("short_counters"):
            return formula.any_of(formula.all_of([home[c], -was_home[c]]) for c in home)
        sends_home = formula.new(self._name("a card goes home"))
        stands_still = {suit: formula.new() for suit in sorted(set(map(suit_of, home)))}
        for card in self._cards:
            formula.add(was_home[card], -home[card], sends_home)
            # A foundation stands still if its next card stays out, or if it is complete.
            is_still = stands_still[suit_of(card)]
            formula.add(-was_home.get(card - 4, TRUE), home[card], is_still)
            if card + 4 not in home:
                formula.add(-was_home[card], is_still)
        formula.add(-sends_home, *(-is_still for is_still in stands_still.values()))
        return sends_home

    def _follow(self, card: Card, before: State, step: Step, is_home: int) -> dict[int, int]:
        """Forbids a card to change its place, except by its detours or by going home."""
        formula, at = self._formula, {}
        dug, moves, targets = step.dug[card], step.moves[card], self._places.targets[card]
        for place in dict.fromkeys([*before.at[card], *targets]):
            name = f"{card_name(card)} is on {place_label(place)}"
            lies = at[place] = formula.new(self._name(name))
            if place == TO_CELL:
                formula.add(-step.held[card], moves, is_home, lies)
                continue
            formula.add(-before.at[card].get(place, FALSE), dug, moves, is_home, lies)
            if place in targets:
                formula.add(-moves, -step.aim[place], is_home, lies)
        formula.exactly_one_of_few([is_home, *at.values()])
        if not self._uses("forward_frame"):
            self._trace_back(card, before, step, at)
        return at

    def _trace_back(self, card: Card, before: State, step: Step, at: dict[int, int]) -> None:
        """Forbids a card to be where nothing put it. `_follow` implies that already."""
        formula, dug, moves = self._formula, step.dug[card], step.moves[card]
        for place, lies in at.items():
            lay = before.at[card].get(place, FALSE)
            if place == TO_CELL:
                formula.add(-lies, step.held[card])
                formula.add(-lies, -moves)
            elif place in self._places.targets[card]:
                aim = step.aim[place]
                formula.add(-lies, lay, moves)
                formula.add(-lies, lay, aim)
                formula.add(-lies, -moves, aim)
                formula.add(-lies, -dug, moves)
            else:
                formula.add(-lies, lay)
                formula.add(-lies, -moves)
                formula.add(-lies, -dug)

    def _add_state(
        self, at: dict[Card, dict[int, int]], home: dict[Card, int], settled: dict[Card, int]
    ) -> None:
        formula = self._formula
        covered = {
            card: formula.any_of(places.get(card, FALSE) for places in at.values()) for card in at
        }
        # Forbids a card to go home from under another.
        for card in self._cards:
            formula.add(-covered[card], -home[card])
        self.won.append(formula.all_of(home.values(), self._name("the game is won")))
        self._states.append(State(at, home, settled, covered))
        self._normal_form.add_state(self._states[-1])

    def moves(self, is_true: IsTrue) -> list[Move]:
        placements: list[tuple[Card, int]] = []
        left = set(self._cards)
        for number, state in enumerate(self._states):
            if number:
                placements += _detours(self._states[number - 1], self._steps[number - 1], is_true)
            going = {card for card in left if is_true(state.home[card])}
            placements += [(card, TO_HOME) for card in self._order.sorted(going, is_true)]
            left -= going
        return spell_moves(self._board, placements)


def _detours(before: State, step: Step, is_true: IsTrue) -> list[tuple[Card, int]]:
    def chosen(literals: dict[int, int]) -> list[int]:
        return [key for key, literal in literals.items() if is_true(literal)]

    def height(place: int) -> int:
        return 1 + height(*chosen(before.at[place])) if place in before.at else 0

    digs = [(card, TO_CELL) for card in sorted(chosen(step.dug), key=height, reverse=True)]
    return digs + list(product(chosen(step.moves), chosen(step.aim)))
