"""The plain model as users see it: literals for facts, and their own clauses over those."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fewmoves.cards.card import Card, card_name, card_named, rank_of
from fewmoves.cards.errors import InputError, InternalError, quote
from fewmoves.cards.moves import Move
from fewmoves.cards.placements import TO_CELL, TO_FLOOR, TO_HOME
from fewmoves.cards.problem import Problem
from fewmoves.encode.dimacs import literals_of_values
from fewmoves.encode.encoding import Encoding
from fewmoves.encode.export import plain_export_lines
from fewmoves.encode.formula import FALSE, TRUE, Formula, at_least
from fewmoves.encode.games.plain import ExactFormula, PlainSteps
from fewmoves.options import FormulaFormat
from fewmoves.verify.facts import Fact, broken_clauses, true_facts, values_in
from fewmoves.verify.replay import find_fault

if TYPE_CHECKING:
    from fewmoves.encode.cp_model import CpModel

_PLACES = {"home": TO_HOME, "in_cell": TO_CELL, "on_floor": TO_FLOOR}
# The conflicts that may be spent on values for a user's own variables, given a whole plan.
_CONFLICTS_FOR_A_PLAN = 10_000


class Model:
    """The plans of at most `horizon` moves, as a formula with one move a time step.

    Each plan is exactly one model of the formula. A move names a card and where it goes: home, to
    a cell, to a floor or onto a card. Time 0 is the board, and nothing moves after the win. Where
    runs are unlimited, a card that moves carries those built on it, and they make no move.

    The methods that return a literal take cards by name, such as "7H", and a time `t` from 0 to the
    horizon. A fact that can never hold gives a false literal. They raise `InputError` for a card
    that the deck lacks, or a time out of range.

    Attributes:
        horizon: The most moves that a plan may have.
    """

    # Whether the formula waits until it is needed. Writing it is slow, and the search needs none.
    _is_lazy = False

    def __init__(self, problem: Problem, horizon: int, memory_bytes: float = math.inf) -> None:
        self.horizon = horizon
        self._problem = problem
        self._memory_bytes = memory_bytes
        self._formula = ExactFormula()
        self._written: PlainSteps | None = None
        self._own_clauses = 0
        # What the user has been given: the literals of facts, and new variables.
        self._asked: dict[Fact, int] = {}
        self._new_variables: set[int] = set()
        if not self._is_lazy:
            self._write()

    def __repr__(self) -> str:
        size = f", {len(self.clauses):,} clauses" if self._written else ""
        return f"<Model: horizon {self.horizon}{size}>"

    @property
    def clauses(self) -> list[list[int]]:
        """Lists of integers, as python-sat takes them."""
        self._write()
        return self._formula.clauses

    @clauses.setter
    def clauses(self, clauses: list[list[int]]) -> None:
        self.clauses[:] = clauses

    @property
    def variables(self) -> int:
        """The highest variable in use."""
        self._write()
        return self._formula.variables

    def _write(self) -> PlainSteps:
        """Writes the formula, once. Raises `MemoryError` if it would not fit."""
        if self._written:
            return self._written
        # It is kept only if it is finished.
        formula = ExactFormula()
        formula.variables, shift = self._formula.variables, self._formula.variables - TRUE
        encoding = Encoding(self._problem, PlainSteps, formula)
        for group in _groups_of_costs(self._problem):
            encoding.regroup([cost + shift if cost > 0 else cost - shift for cost in group])
        for steps in range(self.horizon + 1):
            encoding.extend(steps)
            if formula.memory_bytes > self._memory_bytes:
                raise MemoryError
        for literal in encoding.within(self.horizon):
            formula.add(literal)
        assert isinstance(encoding.game, PlainSteps)
        # The facts that were asked for before now have variables of their own.
        for fact, variable in self._asked.items():
            literal = self._literal_in(encoding.game, fact)
            formula.add(-variable, literal)
            formula.add(variable, -literal)
        self._formula, self._own_clauses = formula, len(formula.clauses)
        self._written = encoding.game
        return encoding.game

    def home(self, card: str, t: int) -> int:
        """Returns the literal for: the card is on its foundation after t moves."""
        return self._literal(Fact("home", self._time(t), self._card(card)))

    def in_cell(self, card: str, t: int) -> int:
        """Returns the literal for: the card is in a cell after t moves."""
        return self._literal(Fact("in_cell", self._time(t), self._card(card)))

    def on_floor(self, card: str, t: int) -> int:
        """Returns the literal for: the card is the first of a column after t moves."""
        return self._literal(Fact("on_floor", self._time(t), self._card(card)))

    def on(self, card: str, other: str, t: int) -> int:
        """Returns the literal for: the card lies directly on the other after t moves."""
        return self._literal(Fact("on", self._time(t), self._card(card), self._card(other)))

    def moves(self, card: str, t: int) -> int:
        """Returns the literal for: the card makes move t. The first move is move 1."""
        return self._literal(Fact("moves", self._time(t), self._card(card)))

    def won(self, t: int) -> int:
        """Returns the literal for: every card is home after t moves."""
        return self._literal(Fact("won", self._time(t)))

    def cells_in_use(self, k: int, t: int) -> int:
        """Returns the literal for: at least k cells hold a card after t moves."""
        cells = self._problem.board.rules.cells
        return self._literal(Fact("cells_in_use", self._time(t), _count(k, cells)))

    def empty_columns(self, k: int, t: int) -> int:
        """Returns the literal for: at least k columns are empty after t moves."""
        columns = self._problem.board.rules.columns
        return self._literal(Fact("empty_columns", self._time(t), _count(k, columns)))

    def new_variable(self) -> int:
        """Returns a variable that no clause mentions yet."""
        self._new_variables.add(variable := self._formula.new())
        return variable

    def to_cp_sat(self) -> "CpModel":
        """Returns the clauses as a new OR-Tools `CpModel`, with no objective.

        Its method `literal(number)` gives the Boolean for any literal of this model.
        """
        from fewmoves.encode.cp_model import ClauseModel

        self._write()
        return ClauseModel(self._formula).updated()

    def decode(self, literals: Any) -> tuple[str, ...]:
        """Reads a solver's answer as moves, and has the verifier replay them.

        Args:
            literals: The literals that are true, or a `CpSolver` that has solved `to_cp_sat()`.

        Returns:
            The moves, spelt as in `Result.moves`.

        Raises:
            InputError: The answer is not a model of `clauses`.
        """
        return tuple(move.spelt(self._problem.board.rules) for move in self._plan_in(literals))

    def _plan_in(self, literals: Any) -> list[Move]:
        if hasattr(literals, "response_proto"):
            literals = literals_of_values(literals.response_proto.solution)
        if literals is None or not (true := set(literals)):
            raise InputError("there is no model to decode")
        # A solver may leave out the variables that are false.
        true |= {-variable for variable in range(1, self.variables + 1) if variable not in true}
        if broken_clauses(self.clauses, true):
            raise InputError("this is not a model of the formula of this board and horizon")
        plan = self._write().moves(true.__contains__)
        if fault := find_fault(self._problem, plan):
            raise InternalError(f"the verifier refused the plain model's plan: {fault}")
        return plan

    def _card(self, name: str) -> Card:
        if not isinstance(name, str):
            raise InputError(f"a card is given by its name, such as '7H', and not as {name!r:.40}")
        card = _card_named(name)
        if rank_of(card) > self._problem.board.rules.ranks:
            raise InputError(f"the deck has no {quote(name)}")
        return card

    def _time(self, t: int) -> int:
        if not hasattr(t, "__index__") or not 0 <= t <= self.horizon:
            raise InputError(f"the time must be 0 to the horizon {self.horizon}, not {t!r:.40}")
        return operator.index(t)

    def _literal(self, fact: Fact) -> int:
        if fact not in self._asked:
            steps = self._written
            self._asked[fact] = self._literal_in(steps, fact) if steps else self._formula.new()
        return self._asked[fact]

    def _literal_in(self, steps: PlainSteps, fact: Fact) -> int:
        kind, time, subject, below = fact
        if kind == "won":
            return steps.won[time]
        if kind == "moves":
            return steps.moving[time].get(subject, FALSE)
        # At the horizon every card is home.
        if kind == "cells_in_use":
            return at_least(steps.in_cells[time] if time < self.horizon else [], subject)
        if kind == "empty_columns":
            on_floors = steps.on_floors[time] if time < self.horizon else []
            return -at_least(on_floors, self._problem.board.rules.columns - subject + 1)
        # A card that is home on the board stays there.
        places = steps.at[time].get(subject, {TO_HOME: TRUE})
        return places.get(below if kind == "on" else _PLACES[kind], FALSE)

    def lines(self, format: FormulaFormat = "dimacs") -> Iterator[str]:
        """Yields the lines of a file that holds the model, and names its variables.

        Args:
            format: "dimacs"; or "wcnf", "wcnf-2022" or "cpsat", which minimise the length.
        """
        steps, names = self._write(), self._formula.names
        words = {place: kind for kind, place in _PLACES.items()}
        for time in range(1, self.horizon + 1):
            for card, places in steps.at[time].items():
                name = card_name(card)
                names[steps.moving[time][card]] = f"moves({name}, {time})"
                for place, variable in places.items():
                    fact = (
                        f"{words[place]}({name}"
                        if place in words
                        else f"on({name}, {card_name(place)}"
                    )
                    names[variable] = f"{fact}, {time})"
        return plain_export_lines(self._formula, steps.won, format)


@lru_cache(maxsize=256)
def _card_named(name: str) -> Card:
    return card_named(name.strip().upper().replace("10", "T"))


def _count(k: int, most: int) -> int:
    """Checks a number that a count is to reach. All those that it cannot reach are alike."""
    if not hasattr(k, "__index__") or k < 0:
        raise InputError(f"a count must be a whole number from 0, not {k!r:.40}")
    return min(operator.index(k), most + 1)


@lru_cache(maxsize=8)
def _groups_of_costs(problem: Problem) -> tuple[tuple[int, ...], ...]:
    """Finds the sets of cards of which one must make a detour. They give the lattice bound."""
    from fewmoves.encode.sat_solver import SatSolver, regroup_by_cores

    opening = Encoding(problem, PlainSteps, ExactFormula())
    regroup_by_cores(opening, SatSolver(opening.formula))
    return opening.recipe(None).groups


# Gets a horizon's model, and returns more clauses for it.
Require = Callable[[Model], Iterable[Iterable[int]]]


class ConstrainedModel(Model):
    """The plans of exactly `horizon` moves that satisfy a user's clauses.

    Whatever needs its formula raises `MemoryError` if that would not fit in `memory_bytes`.
    """

    _is_lazy = True

    def __init__(
        self, problem: Problem, horizon: int, require: Require, memory_bytes: float = math.inf
    ) -> None:
        super().__init__(problem, horizon, memory_bytes)
        returned = require(self)
        if not isinstance(returned, Iterable):
            raise InputError(f"`require` must return a list of clauses, not {returned!r:.40}")
        # A generator asks for its literals only now, and the function may also have appended some.
        given = [list(c) if isinstance(c, Iterable) else c for c in returned]
        if self._written:
            given += self.clauses[self._own_clauses :]
        known = {TRUE, *map(abs, self._asked.values()), *self._new_variables}
        self._required = [_checked(clause, number, known) for number, clause in enumerate(given, 1)]

    def formula(self) -> Formula:
        """Writes the formula, with the user's clauses."""
        steps = self._write()
        self.clauses[self._own_clauses :] = [clause or [FALSE] for clause in self._required]
        if self.horizon:
            # Shorter plans have horizons of their own, at which the function may ask otherwise.
            self.clauses.append([-steps.won[self.horizon - 1]])
        return self._formula

    def clauses_of_facts(self) -> list[list[tuple[Fact, bool]] | None]:
        """Returns each of the user's clauses as facts and their signs, less any false constants.

        None stands for one with a new variable. One with a true constant is left out.
        """
        meanings = {literal: (fact, True) for fact, literal in self._asked.items()}
        meanings |= {-literal: (fact, False) for fact, literal in self._asked.items()}
        return [
            [meanings[literal] for literal in clause if literal != FALSE]
            if self._new_variables.isdisjoint(map(abs, clause))
            else None
            for clause in self._required
            if TRUE not in clause
        ]

    def plan_in(self, solver_model: set[int]) -> list[Move]:
        """Returns the plan in a solver's model, once the user's clauses hold on its replay."""
        plan = self._plan_in(solver_model)
        if not self.accepts(plan, solver_model):
            raise InternalError("a plan of the plain model breaks the required clauses")
        return plan

    def accepts(self, plan: Sequence[Move], solver_model: set[int] | None = None) -> bool:
        """Evaluates the user's clauses on the verifier's replay of a winning plan.

        The user's own variables take their values from the solver's model, or else are solved for.
        """
        true = values_in(true_facts(self._problem.board, plan), self._asked) | {TRUE}
        if any(-literal in true for literal in true):
            raise InternalError("the plain model and the verifier's replay disagree on a fact")
        if solver_model is None:
            solver_model = self._values_for_new_variables(true)
        true |= {v if v in solver_model else -v for v in self._new_variables}
        return len(plan) == self.horizon and not broken_clauses(self._required, true)

    def _values_for_new_variables(self, true: set[int]) -> set[int]:
        from pysat.solvers import Cadical195

        left = [
            [literal for literal in clause if abs(literal) in self._new_variables]
            for clause in broken_clauses(self._required, true)
        ]
        if not left or not all(left):
            return set()
        with Cadical195(left) as solver:
            solver.conf_budget(_CONFLICTS_FOR_A_PLAN)
            return set(solver.get_model()) if solver.solve_limited() else set()


def _checked(clause: Any, number: int, known: set[int]) -> list[int]:
    """Returns the clause as a list of integers, or says why it makes no sense."""
    place = f"clause {number} from `require`"
    if not isinstance(clause, list):
        raise InputError(f"{place} is {clause!r:.40}, but a clause is a list of literals")
    for literal in clause:
        if isinstance(literal, bool) or not hasattr(literal, "__index__"):
            raise InputError(f"{place} holds {literal!r:.40}, but a literal is an integer")
        if abs(literal) not in known:
            raise InputError(
                f"{place} holds {literal}, which no method of this horizon's model has returned"
            )
    return list(map(operator.index, clause))
