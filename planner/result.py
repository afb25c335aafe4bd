"""What a run of the planner established."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from fewmoves.cards.board import Board
from fewmoves.cards.problem import Status
from fewmoves.limits import Limit
from fewmoves.planner.explain import LatticeExplanation

StopReason = Literal[
    "proved", "fast", "decided", "interrupted", "worker_died", "solver_failed", Limit
]


@dataclass(frozen=True, kw_only=True)
class Result:
    """What a run established about the shortest solution of one board.

    Attributes:
        status: "optimal" if the bounds met, "solved" if there is a plan that is not proved
            shortest, "unsolvable" if it is proved that there is none, and else "unknown".
        lower_bound: No solution has fewer moves. None if the board is unsolvable.
        upper_bound: The length of `moves`. None if no solution was found.
        moves: The best solution found, such as ("1A", "6F"). The verifier has replayed it.
        home_first: The cards to send home by hand before the first move, in a program whose
            autoplay starts only after that move. Most plans are legal either way.
        metric: How moves are counted.
        autoplay: The rule by which the game sends cards home by itself, or "none". Under the
            "player" metric, `moves` leaves those moves out.
        without: The reductions that the caller switched off.
        clauses: Under `require`, how many of the clauses each engine took, as in
            `{"search": 78, "sat": 2}`. They are those for the plan's horizon, or else the last one
            tried. A solver also obeys the search's.
        constraints: The side constraints, as JSON. None if there are none.
        proved_by: What gave the last lower bound, or showed that there is no solution.
        stop_reason: "proved", "fast" or "decided" if the run did what was asked; else
            "time_limit", "memory_limit", "state_limit", "interrupted", "worker_died" if a solver's
            process was killed, or "solver_failed" beside an error. None while the run goes on.
        seconds: The time taken, by the clock.
        states: The states that the searches expanded.
        conflicts: The conflicts that SAT or CP-SAT met.
        default_time_limit_s: The time limit, if the run was under one that the caller did not set.
        audited: Whether the auditor confirmed the lower bound, or for `decide` the verdict. None
            if it was not asked to.
        certified: Whether a certificate was written.
        certified_bound: The lower bound that the certificate proves. None for a loss.
        why_uncertified: Why no certificate can be made, if one was asked for and none can.
        history: For each change of a bound: the time, both bounds, the engine and its counts.
        board: The board that it is for.
        lattice: From `bound`, the lattice bound in cards, where the game has one.
    """

    status: Status
    lower_bound: int | None
    upper_bound: int | None
    moves: tuple[str, ...]
    home_first: tuple[str, ...] = ()
    metric: str
    autoplay: str = "none"
    without: tuple[str, ...] = ()
    clauses: dict[str, int] | None = field(default=None, hash=False)
    constraints: dict[str, Any] | None = field(default=None, hash=False)
    proved_by: str | None
    stop_reason: StopReason | None
    seconds: float
    states: int
    conflicts: int = 0
    default_time_limit_s: float | None = None
    audited: bool | None = None
    certified: bool = False
    certified_bound: int | None = None
    why_uncertified: str | None = None
    history: tuple[dict[str, Any], ...] = field(default=(), compare=False, repr=False)
    board: Board = field(compare=False, repr=False)
    lattice: LatticeExplanation | None = field(default=None, compare=False, repr=False)

    @property
    def is_complete(self) -> bool:
        """Whether the run did all that was asked, with no limit or signal in its way."""
        return self.stop_reason in ("proved", "fast", "decided")

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves solve --json` prints."""
        record = {item.name: getattr(self, item.name) for item in fields(Result) if item.repr}
        record["seconds"] = round(self.seconds, 3)
        record |= {"moves": list(self.moves), "home_first": list(self.home_first)}
        record |= {"history": [dict(change) for change in self.history]}
        for name in ("audited", "why_uncertified", "clauses", "constraints"):
            if record[name] is None:
                del record[name]
        if self.autoplay == "none":
            del record["home_first"]
        if without := record.pop("without"):
            record["without"] = list(without)
        rules = self.board.rules
        record |= {"board": self.board.name or None, "game": rules.game, "cells": rules.cells}
        # `verify` reads this record, and must not take another game's deal for the usual one.
        record |= rules.departures() | ({"suits": rules.suits} if rules.suits != 4 else {})
        record |= rules.changes_of_play() | rules.caveats()
        return record | ({"lattice": self.lattice.to_dict()} if self.lattice else {})


OnProgress = Callable[[Result], None]
