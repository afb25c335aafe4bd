"""Self-contained pages: one that replays a solution, with any analysis, and one to play on."""

import html
import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING, Any, NamedTuple

from fewmoves.cards.board import Board
from fewmoves.cards.deals import with_deal_name
from fewmoves.cards.moves import Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE, GAMES, Rules
from fewmoves.formats.words import title
from fewmoves.grading.verdict import Verdict
from fewmoves.page.table import describe_move, table_of

if TYPE_CHECKING:
    from fewmoves.analysis.games import Analysis, AnalyzedMove
    from fewmoves.planner.run import Run


class Page(NamedTuple):
    """A page's HTML, and the one style sheet and one script that it holds."""

    text: str
    style: str
    script: str


def page_of_run(run: "Run") -> str:
    """Returns the page that plays a run's plan, and charts the moves that are still needed."""
    # A replay's page needs no analysis, and starts sooner without it.
    from fewmoves.analysis.games import steps_of_run, summary_of_run

    problem, bounds = run.problem, run.bounds
    start = bounds.lower.finite if bounds.lower else None, bounds.upper
    chart = _chart(problem.board, summary_of_run(run), start, steps_of_run(run))
    outcome, reason = ("no_solution", bounds.status) if bounds.plan is None else ("won", None)
    # A plan that lists its automatic moves is played one move at a time.
    played = problem if problem.metric == "player" else problem.without_autoplay()
    return _replay_page(played, bounds.plan or (), outcome, reason, chart)


def page_of_verdict(verdict: Verdict, analysis: "Analysis | None" = None) -> str:
    """Returns the page that plays a solution, beside its analysis if there is one."""
    chart = None
    if analysis:
        start, steps = (analysis.lower_bound, analysis.upper_bound), analysis.steps
        is_rewritten = verdict.written_moves != verdict.moves
        summary, losing_move = analysis.summary(), analysis.losing_move
        chart = _chart(analysis.board, summary, start, steps, losing_move, is_rewritten)
    return _replay_page(verdict.problem, verdict.plan, verdict.outcome, verdict.reason, chart)


def page_to_play_on(start: Mapping[str, Any], time_limit_s: float | None) -> Page:
    """Returns the server's page, given the keywords of its first game and the server's limit."""
    games = {game: _choices(rules) for game, rules in GAMES.items()}
    scripts = ["client.js", "solver.js", "advice.js", "game.js", "hand.js"]
    scripts += ["remedies.js", "setup.js"]
    data = {"start": start, "games": games, "mostSeconds": time_limit_s}
    return _page("fewmoves", _read("game.html"), ["game.css"], scripts, **data)


def _choices(rules: Rules) -> dict[str, Any]:
    """Returns the rules that a player may change in a game, and the metrics that differ in it."""
    choices = {name: [*rules.choices(name)] for name in ADJUSTABLE[rules.kind]}
    return {
        "rules": {
            name: {"own": getattr(rules, name), "choices": values}
            for name, values in choices.items()
            if len(values) > 1
        },
        "metrics": ["runs", "cards", "player"] if rules.kind == "open" else ["runs"],
    }


def _replay_page(
    problem: Problem,
    plan: Iterable[Move],
    outcome: str,
    reason: str | None,
    analysis: dict[str, Any] | None,
) -> str:
    return _page(
        title(with_deal_name(problem.board)),
        _read("replay.html") + (_read("analysis.html") if analysis else ""),
        ["analysis.css"] if analysis else [],
        ["replay.js", *(["chart.js", "analysis.js"] if analysis else [])],
        table=table_of(problem, plan),
        outcome=outcome,
        reason=reason,
        analysis=analysis,
    ).text


def _page(heading: str, body: str, styles: list[str], scripts: list[str], **data: object) -> Page:
    """Puts a page together. Every page has the same cards, and the same table to lay them on."""
    style = "".join(map(_read, ["page.css", *styles]))
    script = '"use strict";\n' + "".join(map(_read, ["faces.js", "felt.js", *scripts]))
    text = Template(_read("page.html")).substitute(
        title=html.escape(heading),
        style=style,
        body=body,
        # No text can close the script element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )
    return Page(text, style, script)


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _chart(
    board: Board,
    summary: list[str],
    start: tuple[int | None, int | None],
    steps: Sequence["AnalyzedMove"],
    losing_move: int | None = None,
    is_rewritten: bool = False,
) -> dict[str, Any]:
    """Returns the analysis as the page's script takes it. `start` has the board's two bounds."""
    bounds = [start, *((step.lower_bound, step.upper_bound) for step in steps)]
    return {
        "summary": summary,
        "positions": [{"lower": lower, "upper": upper} for lower, upper in bounds],
        "steps": [
            {
                "cost": step.cost,
                "leastCost": step.least_cost,
                "loses": number == losing_move,
                "written": f"{step.written_number}. {step.written_move}"
                if is_rewritten and step.written_number
                else None,
                "better": step.better_move
                and describe_move(board, step.better_move, step.better_in_words),
            }
            for number, step in enumerate(steps, 1)
        ],
    }
