"""Starts the solver that a run has asked for, on the formula that it needs."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fewmoves.cards.errors import InputError, printable
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.encode.export import decision_formula
from fewmoves.encode.games import families_of
from fewmoves.planner.bounds import Bounds
from fewmoves.planner.budget import Budget
from fewmoves.planner.engines import Engine, Share
from fewmoves.planner.engines.sat.command import CommandEngine, Question
from fewmoves.planner.engines.sat.engine import SolverEngine
from fewmoves.planner.engines.sat.horizons import Horizons
from fewmoves.planner.engines.sat.messages import Job
from fewmoves.planner.games import relaxation
from fewmoves.planner.requirement import Requirement
from fewmoves.planner.strategy import Strategy


def start_solver(
    engine: str, problem: Problem, strategy: Strategy, bounds: Bounds, budget: Budget
) -> Engine:
    share = budget.solver_share()
    # Only where the optimum is all that matters may a horizon be skipped.
    time_to_skip = budget.seconds_left if strategy.goal == "optimum" else None
    without = strategy.without.intersection(families_of(problem))
    if not strategy.solver:
        job = Job(engine, problem, share.threads, strategy.proof_path, without)
        return SolverEngine(job, bounds.horizon, share.memory_bytes, time_to_skip)
    question = partial(_fast_question, problem, without)
    first = max(bounds.lower_moves, relaxation(problem).moves - 1)
    return _run_as_program(engine, strategy, share, question, Horizons(first - 1, time_to_skip))


def start_plain_solver(
    engine: str, strategy: Strategy, requirement: Requirement, bounds: Bounds, budget: Budget
) -> Engine:
    """Starts a solver on the plain model, with the user's clauses."""

    def question(horizon: int) -> Question:
        model = requirement.model(horizon)
        return Question(model.formula(), model.plan_in)

    # Each horizon has only the plans of its own length, so none may be skipped.
    horizons = Horizons(bounds.lower_moves - 1)
    return _run_as_program(engine, strategy, budget.solver_share(), question, horizons)


def _run_as_program(
    engine: str,
    strategy: Strategy,
    share: Share,
    question: Callable[[int], Question],
    horizons: Horizons,
) -> Engine:
    if strategy.solver:
        command = strategy.solver
        name = f"the outside solver {printable(Path(command[0]).name)}"
    else:
        program = (sys.executable, "-P", "-m", "fewmoves.planner.engines.sat.dimacs_solver")
        name, command = engine, (*program, engine, str(share.threads), str(os.getpid()))
    return CommandEngine(name, command, question, horizons, share.memory_bytes)


def _fast_question(problem: Problem, without: frozenset[str], horizon: int) -> Question:
    encoding = decision_formula(problem, horizon, without)

    def decode(true: set[int]) -> list[Move]:
        if any(true.isdisjoint(clause) for clause in encoding.formula.clauses):
            raise InputError("its model does not satisfy the formula")
        return encoding.game.moves(true.__contains__)

    return Question(encoding.formula, decode)
