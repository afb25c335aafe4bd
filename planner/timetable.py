"""Sorts a user's clauses by time, and hands the kernel those that its search can obey.

The search obeys a *step clause*: one that looks only at one move and at the positions before and
after it. It follows a *timetable*, which gives the step clauses of every time, without end.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from fewmoves.cards.constraints import circular_pair
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.planner.games import kernel_game, side_constraints
from fewmoves.planner.model import ConstrainedModel
from fewmoves.verify.facts import Fact, Kind, true_facts

# The reduction that gives the kernel's side constraints the clauses that state one.
AS_CONSTRAINTS = "clauses_as_constraints"
REDUCTIONS = (*_kernel.CLAUSE_REDUCTIONS, AS_CONSTRAINTS)
# Clauses that repeat less often than this are taken not to repeat.
_LONGEST_LOOP = 16


class StepLiteral(NamedTuple):
    """A `Fact` or its negation, with a time that is relative to a move."""

    kind: Kind
    subject: int = 0
    below: int = 0
    # It is about the position before the move, and not the one after it.
    is_before: bool = False
    is_positive: bool = True


StepClause = frozenset[StepLiteral]
# The step clauses of one time.
Phase = frozenset[StepClause]

_NOT_WON: StepClause = frozenset([StepLiteral("won", is_positive=False)])


class SortedClauses(NamedTuple):
    """The clauses of one horizon."""

    # For each time up to the horizon, the clauses about the move that ends there.
    by_time: list[Phase]
    # How many of the user's clauses those are, and how many others there are.
    steps: int
    others: int

    @staticmethod
    def of(model: ConstrainedModel, problem: Problem) -> "SortedClauses":
        on_board, clauses = true_facts(problem.board, []), model.clauses_of_facts()
        by_time: dict[int, set[StepClause]] = {}
        others = 0
        for clause in clauses:
            if clause is not None and _time_of(clause) is None:
                # The board is known, so its facts can go with those of any time.
                if any((fact in on_board) == sign for fact, sign in clause if not fact.time):
                    continue
                clause = [(fact, sign) for fact, sign in clause if fact.time]
            if clause is None or (time := _time_of(clause)) is None:
                others += 1
                continue
            by_time.setdefault(time, set()).add(
                frozenset(
                    StepLiteral(fact.kind, fact.subject, fact.below, fact.time < time, sign)
                    for fact, sign in clause
                )
            )
        phases: list[Phase] = [frozenset()] * (model.horizon + 1)
        for time, phase in by_time.items():
            phases[time] = frozenset(phase)
        return SortedClauses(phases, len(clauses) - others, others)

    @property
    def allow_no_win(self) -> bool:
        """Whether a clause is empty, or is false once all cards are home at the horizon."""
        values = (map(_value_after_win, clause) for clause in self.by_time[-1])
        is_broken = any(all(value is False for value in clause) for clause in values)
        return is_broken or frozenset() in self.by_time[0]

    def without_early_wins(self) -> list[Phase]:
        """Returns the phases, with clauses that forbid a win before the horizon."""
        return [*(phase | {_NOT_WON} for phase in self.by_time[:-1]), self.by_time[-1]]


def _time_of(clause: Sequence[tuple[Fact, bool]]) -> int | None:
    """Returns the time at which the clause's step ends, or None if it is no step clause."""
    last = max((fact.time for fact, _ in clause), default=0)
    fits = all(fact.time >= last - (fact.kind != "moves") for fact, _ in clause)
    return last if fits else None


class Timetable(NamedTuple):
    """The step clauses of every time. After the last phase, those from `loop_start` come again."""

    phases: list[Phase]
    loop_start: int

    @staticmethod
    def continuing(by_time: Sequence[Phase]) -> "Timetable":
        """Returns the shortest timetable that starts with these phases. The rest is a guess."""

        def with_loop_of(period: int) -> Timetable:
            start = len(by_time) - period
            while start and by_time[start - 1] == by_time[start - 1 + period]:
                start -= 1
            return Timetable(list(by_time[: start + period]), start)

        periods = range(1, min(len(by_time), _LONGEST_LOOP) + 1)
        return min(map(with_loop_of, periods), key=lambda table: len(table.phases))

    def at(self, time: int) -> Phase:
        start, period = self.loop_start, len(self.phases) - self.loop_start
        return self.phases[min(time, start + (time - start) % period)]

    def is_relaxation_of(self, clauses: SortedClauses) -> bool:
        """Whether every plan of the clauses' horizon that satisfies them also follows this."""
        return all(own <= theirs for own, theirs in self._beside(clauses))

    def is_exact_for(self, clauses: SortedClauses) -> bool:
        """Whether a plan of the clauses' horizon follows this just if it obeys their steps."""
        return all(own == theirs for own, theirs in self._beside(clauses))

    def _beside(self, clauses: SortedClauses) -> Iterable[tuple[Phase, Phase]]:
        """Pairs its phases with the horizon's, less the clauses that all such plans satisfy."""
        *earlier, last = clauses.by_time
        yield _open_after_win(self.at(len(earlier))), _open_after_win(last)
        # No plan of this horizon has won before it.
        for own, theirs in set(zip(map(self.at, range(len(earlier))), earlier, strict=True)):
            yield own - {_NOT_WON}, theirs - {_NOT_WON}

    def game(self, problem: Problem, without: frozenset[str]) -> _kernel.Game:
        """Returns the kernel's game whose plans are those that follow this timetable."""
        phases = self.phases
        # The kernel has no side constraints in games of unlimited runs.
        if AS_CONSTRAINTS not in without and not problem.moves_runs:
            always = frozenset.intersection(*phases[min(1, self.loop_start) :])
            problem, stated = _with_stated_constraints(problem, always)
            phases = [phase - stated for phase in phases]
            if not any(phases):
                return kernel_game(problem, without.intersection(_kernel.FREECELL_REDUCTIONS))
        names = sorted(without.intersection(_kernel.CLAUSE_REDUCTIONS))
        constraints = side_constraints(problem)
        return _kernel.under_clauses(problem.board, names, phases, self.loop_start, **constraints)


def _open_after_win(phase: Phase) -> Phase:
    """Leaves out the clauses that hold after the last move, since all cards are then home."""
    return frozenset(clause for clause in phase if not any(map(_value_after_win, clause)))


def _value_after_win(literal: StepLiteral) -> bool | None:
    """Returns its value at the last move of every plan, or None if that is not known."""
    kind, subject, _, is_before, is_positive = literal
    if is_before or kind in ("moves", "empty_columns"):
        return None
    is_true = kind in ("home", "won") or (kind == "cells_in_use" and not subject)
    return is_true == is_positive


def _with_stated_constraints(problem: Problem, always: Phase) -> tuple[Problem, Phase]:
    """Adds the side constraints that some clauses state, and returns those clauses too.

    `always` has the clauses of every move. Each one that is taken holds on the board as well, and
    allows just the plans that its constraint does. The search has a better bound and more
    reductions for constraints than it can have for clauses in general.
    """
    board, constraints = problem.board, problem.constraints
    in_play, in_cells = set(board.cards_in_play()), set(board.cards_in_cells())
    never_in_cell: dict[StepClause, int] = {}
    home_before: dict[StepClause, tuple[int, int]] = {}
    for clause in sorted(always, key=sorted):
        literals = sorted(clause, key=lambda literal: not literal.is_positive)
        shape = [(each.kind, each.is_positive) for each in literals]
        cards = [each.subject for each in literals]
        if any(each.is_before for each in clause) or not in_play.issuperset(cards):
            continue
        if shape == [("in_cell", False)] and cards[0] not in in_cells:
            never_in_cell[clause] = cards[0]
        elif shape == [("home", True), ("home", False)] and cards[0] != cards[1]:
            home_before[clause] = cards[0], cards[1]
    # The kernel refuses an order that no plan can keep. As clauses, it only leaves no plan.
    if circular_pair((*constraints.home_before, *home_before.values())):
        home_before = {}
    constraints = replace(
        constraints,
        never_in_cell=constraints.never_in_cell.union(never_in_cell.values()),
        home_before=(*constraints.home_before, *home_before.values()),
    )
    return replace(problem, constraints=constraints), frozenset([*never_in_cell, *home_before])
