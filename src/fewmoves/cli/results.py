"""Prints what `solve` and `bound` established."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fewmoves.cli.output import say
from fewmoves.formats.words import plural

if TYPE_CHECKING:
    from fewmoves import Result

_PROVERS = {
    "search": "exhaustive search",
    "sat": "the SAT solver",
    "cpsat": "CP-SAT",
    "lattice": "the lattice bound",
    "relaxation": "counting",
}
_STOPS = {
    "time_limit": "The time limit was reached.",
    "memory_limit": "The memory limit was reached.",
    "state_limit": "The state limit was reached.",
    "interrupted": "Interrupted.",
}


def print_summary(result: Result, certificate: Path | None) -> None:
    headline, *details = summary(result, certificate)
    say(headline, {"optimal": "bold green", "unsolvable": "bold red"}.get(result.status, "bold"))
    for line in details:
        say(line)


def summary(result: Result, certificate: Path | None) -> list[str]:
    prover = _PROVERS.get(result.proved_by or "", result.proved_by)
    unit = "" if result.metric == "cards" else " (a run counts as one)"
    moves = plural(result.upper_bound or 0, "move") + unit
    lines = [
        {
            "optimal": f"Optimal: {moves}, verified. None is shorter, proved by {prover}.",
            "solved": f"Solved: {moves}, verified. The optimum is between {result.lower_bound} "
            f"and {result.upper_bound} (lower bound by {prover}).",
            "unsolvable": f"Unsolvable, proved by {prover}.",
            "unknown": f"Unknown: no solution was found. Any needs at least {result.lower_bound} "
            f"moves (by {prover}).",
        }[result.status]
    ]
    if result.stop_reason in _STOPS:
        lines.append(_STOPS[result.stop_reason])
    if result.audited is not None:
        lines.append("The auditor confirms it." if result.audited else "The audit did not finish.")
    if result.certified:
        bound = result.certified_bound
        claim = "that there is no solution" if bound is None else f"the lower bound {bound}"
        lines.append(f"{certificate} certifies {claim}.")
    elif certificate:
        lines.append("No certificate was written: the SAT solver refuted nothing.")
    return [*lines, f"Took {result.seconds:.2f} s."]
