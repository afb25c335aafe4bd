"""The one description of a run, which is made from a public function's options."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import Constraints, check_constraints
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Autoplay, Metric, choose_autoplay
from fewmoves.formats.card_names import parse_card
from fewmoves.limits import Limits, usable_cores
from fewmoves.planner.reductions import check_without, reduction_names
from fewmoves.planner.strategy import Goal, Strategy


@dataclass(frozen=True)
class Request:
    """What is asked of each board: how to count, what to find, and within which limits."""

    metric: Metric
    autoplay: Autoplay
    constraints: Constraints | None
    strategy: Strategy
    limits: Limits

    @staticmethod
    def of(options: Mapping[str, Any], goal: Goal = "optimum", **changes: Any) -> "Request":
        """Checks the options of a function, which need not have them all, with these changes."""
        options = {**options, **changes, "goal": "good_plan" if options.get("fast") else goal}
        if options.get("solver") is not None:
            options["solver"] = _words_of_command(options["solver"])
        options["without"] = reduction_names(options.get("without"))
        if options.get("jobs", 1) is None:
            options["jobs"] = usable_cores()

        def fields_of(record: type) -> dict[str, Any]:
            return {f.name: options[f.name] for f in fields(record) if f.name in options}

        return Request(
            options["metric"],
            choose_autoplay(options["autoplay"], options["metric"]),
            options.get("constraints"),
            Strategy(**fields_of(Strategy)),
            Limits(**fields_of(Limits)),
        )

    def problem(self, board: Board) -> Problem:
        constraints = check_constraints(self.constraints, board, parse_card)
        problem = Problem(board, self.metric, constraints, self.autoplay)
        check_without(problem, self.strategy)
        return problem


def _words_of_command(command: str | list[str]) -> tuple[str, ...]:
    import shlex
    import shutil

    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise InputError(f"the solver's command cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"there is no program {quote(words[0] if words else '')} to be the solver")
    return tuple(words)
