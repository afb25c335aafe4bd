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
from fewmoves.encode.formula import FALSE, TRUE, Formula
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
        clauses: Lists of integers, as python-sat takes them.
    """

    def __init__(self, problem: Problem, horizon: int, memory_bytes: float = math.inf) -> None:
        self.horizon = horizon
        self._problem = problem
        encoding = Encoding(problem, PlainSteps, ExactFormula())
        for group in _groups_of_costs(problem):
            encoding.regroup(group)
        for steps in range(horizon + 1):
            encoding.extend(steps)
            if encoding.formula.memory_bytes > memory_bytes:
                raise MemoryError
        for literal in encoding.within(horizon):
            encoding.formula.add(literal)
        assert isinstance(encoding.game, PlainSteps)
        self._steps, self._formula = encoding.game, encoding.formula
        self.clauses = self._formula.clauses
        self._own_clauses = len(self.clauses)
        # What the user has been given: the literals of facts, and new variables.
        self._asked: dict[Fact, int] = {}
        self._new_variables: set[int] = set()

    def __repr__(self) -> str:
        return f"<Model: horizon {self.horizon}, {len(self.clauses):,} clauses>"

    @property
    def variables(self) -> int:
        """The highest variable in use."""
        return self._formula.variables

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

    def new_variable(self) -> int:
        """Returns a variable that no clause mentions yet."""
        self._new_variables.add(variable := self._formula.new())
        return variable

    def to_cp_sat(self) -> "CpModel":
        """Returns the clauses as a new OR-Tools `CpModel`, with no objective.

        Its method `literal(number)` gives the Boolean for any literal of this model.
        """
        from fewmoves.encode.cp_model import ClauseModel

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
        plan = self._steps.moves(true.__contains__)
        if fault := find_fault(self._problem, plan):
            raise InternalError(f"the verifier refused the plain model's plan: {fault}")
        return plan

    def _card(self, name: str) -> Card:
        if not isinstance(name, str):
            raise InputError(f"a card is given by its name, such as '7H', and not as {name!r:.40}")
        card = card_named(name.strip().upper().replace("10", "T"))
        if rank_of(card) > self._problem.board.rules.ranks:
            raise InputError(f"the deck has no {quote(name)}")
        return card

    def _time(self, t: int) -> int:
        if not hasattr(t, "__index__") or not 0 <= t <= self.horizon:
            raise InputError(f"the time must be 0 to the horizon {self.horizon}, not {t!r:.40}")
        return operator.index(t)

    def _literal(self, fact: Fact) -> int:
        kind, time, card, below = fact
        if card is None:
            literal = self._steps.won[time]
        elif kind == "moves":
            literal = self._steps.moving[time].get(card, FALSE)
        else:
            # A card that is home on the board stays there.
            places = self._steps.at[time].get(card, {TO_HOME: TRUE})
            literal = places.get(_PLACES[kind] if below is None else below, FALSE)
        self._asked[fact] = literal
        return literal

    def lines(self, format: FormulaFormat = "dimacs") -> Iterator[str]:
        """Yields the lines of a file that holds the model, and names its variables.

        Args:
            format: "dimacs"; or "wcnf", "wcnf-2022" or "cpsat", which minimise the length.
        """
        steps, names = self._steps, self._formula.names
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

    Making one raises `MemoryError` if its formula would not fit in `memory_bytes`.
    """

    def __init__(
        self, problem: Problem, horizon: int, require: Require, memory_bytes: float = math.inf
    ) -> None:
        super().__init__(problem, horizon, memory_bytes)
        returned = require(self)
        if not isinstance(returned, Iterable):
            raise InputError(f"`require` must return a list of clauses, not {returned!r:.40}")
        # A generator asks for its literals only now, and the function may also have appended some.
        given = [list(c) if isinstance(c, Iterable) else c for c in returned]
        given += self.clauses[self._own_clauses :]
        known = {TRUE, *map(abs, self._asked.values()), *self._new_variables}
        self._required = [_checked(clause, number, known) for number, clause in enumerate(given, 1)]
        self.clauses[self._own_clauses :] = [clause or [FALSE] for clause in self._required]
        if horizon:
            # Shorter plans have horizons of their own, at which the function may ask otherwise.
            self.clauses.append([-self._steps.won[horizon - 1]])

    @property
    def formula(self) -> Formula:
        return self._formula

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
