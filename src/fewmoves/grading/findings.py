"""An analysis in a few sentences, for the terminal and the page alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewmoves.formats.words import plural

if TYPE_CHECKING:
    from fewmoves.grading.analysis import Analysis, Step


def findings(analysis: Analysis) -> list[str]:
    """The first is the headline."""
    verdict = analysis.verdict
    lines = [_length(analysis) if verdict.valid else _fate(analysis)]
    if not verdict.valid:
        # The reason counts written moves, which the analysis's own numbers can run ahead of.
        written = "written " if verdict.failed_move else ""
        lines.append(f"The solution does not win: {written}{verdict.reason}.")
    if costs := [step.least_cost for step in analysis.steps if step.least_cost]:
        at_least = "" if analysis.stop_reason == "proved" else "at least "
        total, worst = f"{at_least}{sum(costs)}", f"{at_least}{max(costs)}"
        lines.append(f"{plural(len(costs), 'move')} wasted {total} in all; the worst, {worst}.")
    if analysis.stop_reason not in ("proved", None):
        cause = f"The {analysis.stop_reason.replace('_', ' ')} was reached"
        cause = "Interrupted" if analysis.stop_reason == "interrupted" else cause
        unsettled = sum(s.cost is None and s.status != "unsolvable" for s in analysis.steps)
        left = f", with the cost of {plural(unsettled, 'move')} not settled" if unsettled else ""
        lines.append(f"{cause}{left}.")
    return lines


def _length(analysis: Analysis) -> str:
    length, lower, upper = len(analysis.steps), analysis.lower_bound, analysis.upper_bound
    assert lower is not None
    assert upper is not None
    won = f"Won in {plural(length, 'move')}"
    if analysis.gap is None:
        excess = f"{length - upper} to {length - lower}"
        return f"{won}: {excess} above the optimum, which is between {lower} and {upper}."
    if analysis.gap:
        return f"{won}: {analysis.gap} above the optimum of {upper}."
    return f"{won}: optimal."


def _fate(analysis: Analysis) -> str:
    """A win can only be thrown away, so the positions with a plan come first and the lost last."""
    positions: list[Analysis | Step] = [analysis, *analysis.steps]
    winnable = sum(position.upper_bound is not None for position in positions)
    not_lost = sum(position.status != "unsolvable" for position in positions)
    if number := analysis.losing_move:
        step = analysis.steps[number - 1]
        is_rewritten = step.written_number not in (number, None) or step.written_move != step.move
        written = f"; written as {step.written_number}. {step.written_move}" * is_rewritten
        return f"Lost at move {number} ({step.in_words}{written}). No win is possible after it."
    if not not_lost:
        return "The board could never be won."
    if winnable == len(positions):
        last = positions[-1]
        if last.status == "optimal":
            return f"It can still be won, in {plural(last.upper_bound or 0, 'more move')}."
        return f"It can still be won, in {last.lower_bound} to {last.upper_bound} more moves."
    before = f" It could still be won after move {winnable - 1}." if winnable > 1 else ""
    if not_lost < len(positions):
        return f"Lost by move {not_lost} at the latest.{before}"
    return f"It is unknown if the last position can be won.{before}"
