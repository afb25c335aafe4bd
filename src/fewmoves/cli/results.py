"""Prints the results that several commands share: one board's, and the totals of many."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import fewmoves
from fewmoves.cli.output import Exit, as_flags, draw, say, say_headed, say_title
from fewmoves.formats.words import counting_note, face_down_notes, plural, why_stopped

if TYPE_CHECKING:
    from fewmoves import Analysis, Result, Totals
    from fewmoves.cards.rules import Rules

LIFTING_THE_DEFAULT = "Give --time-limit for another, or --time-limit inf for none."
_PROVERS = {
    "search": "exhaustive search",
    "sat": "the SAT solver",
    "cpsat": "CP-SAT",
    "lattice": "the lattice bound",
    "relaxation": "counting",
}


def print_result(result: Result, body: str, certificate: str | None) -> None:
    say_title(result.board)
    draw(result.board)
    if body:
        say(body)
    style = {"optimal": "bold green", "unsolvable": "bold red"}.get(result.status, "bold")
    say_headed(summary(result, certificate), style)


def moves_as_text(result: Result, notation: str) -> str:
    """Writes the result's moves under its metric and autoplay."""
    counting: dict[str, Any] = {"metric": result.metric, "autoplay": result.autoplay}
    return fewmoves.format_solution(result.board, result.moves, notation, **counting)


def moves_in_short(result: Result, notation: str = "golf") -> str:
    """Writes the result's moves as short words, under any comment on what to do first."""
    if notation == "golf" and result.metric != "player":
        # The result's own spelling is the same, and needs no replay.
        return " ".join(result.moves)
    return moves_as_text(result, notation).rstrip()


def summary(result: Result, certificate: str | None) -> list[str]:
    """Returns the result in a few sentences, of which the first is the headline."""
    prover = _PROVERS.get(result.proved_by or "", result.proved_by)
    is_outside = str(prover).startswith("the outside solver")
    proof = f"on the word of {prover}" if is_outside else f"proved by {prover}"
    unit = counting_note(result.metric, result.autoplay)
    moves = plural(result.upper_bound or 0, "move") + unit
    rule = "" if result.autoplay == "none" else f" under {result.autoplay} autoplay"
    if result.constraints:
        rule += f" {'and' if rule else 'under'} the side constraints"
    lines = [
        {
            "optimal": f"Optimal: {moves}, verified. None is shorter, {proof}.",
            "solved": f"Solved: {moves}, verified. The optimum is between {result.lower_bound} "
            f"and {result.upper_bound} (lower bound by {prover}).",
            "unsolvable": f"Unsolvable{rule}, proved by {prover}.",
            "unknown": f"Unknown: no solution was found. Any needs at least {result.lower_bound} "
            f"moves{unit} (by {prover}).",
        }[result.status],
        *stop_notes(result),
        *face_down_notes(result.board.rules),
    ]
    if result.without:
        lines.append(f"Switched off: {', '.join(result.without)}.")
    if result.audited is not None:
        claim = "it" if result.status in ("optimal", "unsolvable") else "the lower bound"
        lines.append(
            f"The auditor confirms {claim}." if result.audited else "The audit did not finish."
        )
    if result.certified:
        bound = result.certified_bound
        claim = "that there is no solution" if bound is None else f"the lower bound {bound}"
        lines.append(f"{certificate} certifies {claim}.")
    elif certificate:
        reason = f": {result.why_uncertified}" if result.why_uncertified else ""
        lines.append(f"No certificate was written{reason}.")
    return [*lines, f"Took {result.seconds:.2f} s."]


def stop_notes(result: Result) -> list[str]:
    """Says what cut the run short, if anything did."""
    cause = why_stopped(result.stop_reason, result.default_time_limit_s)
    if cause is None:
        return []
    return [f"{cause}.", LIFTING_THE_DEFAULT] if hit_default_limit(result) else [f"{cause}."]


def hit_default_limit(result: Result | Analysis) -> bool:
    return result.stop_reason == "time_limit" and result.default_time_limit_s is not None


def exit_status(result: Result) -> Exit:
    if result.status == "unsolvable":
        return Exit.UNSOLVABLE
    return Exit.DONE if result.is_complete else Exit.LIMIT


def print_rules_and_totals(totals: Totals) -> None:
    say(as_flags(totals.variant.settings()), "bold")
    print_totals(totals)


def print_totals(totals: Totals) -> None:
    unit = counting_note(totals.variant.metric, totals.variant.autoplay)
    say(f"{plural(totals.deals, 'deal')}: {_listed(totals.counts)}", "bold")
    needed = f"at least {totals.total_lower_bound:,} are needed"
    say(f"Total: {totals.total_moves:,} moves{unit}, and {needed}")
    if totals.deals:
        low, high = totals.win_rate_interval()
        say(f"Won: {totals.wins / totals.deals:.3%} (95% interval {low:.3%} to {high:.3%})")
    say_face_down_note(totals.variant.rules)
    if totals.causes:
        say(f"Stopped by: {_listed(totals.causes).replace('_', ' ')}")
    if totals.imported:
        say(f"Proved here: {_listed(totals.counts - totals.claimed) or 'none'}")
        say(f"Imported claims, not proved here: {_listed(+totals.claimed)}")
    if totals.audited:
        say(f"Audited here: {totals.audited:,}")
    if totals.audit_claimed:
        say(f"Imported as audited, and not audited here: {totals.audit_claimed:,}")
    if totals.cpu_seconds:
        say(f"CPU time: {totals.cpu_seconds:,.1f} s")


def say_face_down_note(*rules: Rules) -> None:
    """Says, once for each set of rules that hides cards, that the solver sees them."""
    for note in dict.fromkeys(
        note for each in dict.fromkeys(rules) for note in face_down_notes(each)
    ):
        say(note)


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
